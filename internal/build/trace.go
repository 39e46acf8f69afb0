package build

import (
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// Graph says what is made from what.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`

	known   map[string]bool
	outputs map[string][]string // the nodes that an index names, by target
}

// Node is a file, sprite, layout, program, page or manifest.
type Node struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Atlas string `json:"atlas,omitempty"` // none for a file, which atlases may share
	Label string `json:"label"`
	Hash  string `json:"hash,omitempty"` // the SHA-256 of a file, page or manifest
}

// Edge says that To is made from From.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// NewGraph returns an empty one.
func NewGraph() *Graph {
	return &Graph{Nodes: []Node{}, Edges: []Edge{}, known: map[string]bool{}, outputs: map[string][]string{}}
}

// Add takes the good result of a loaded job, after those of the targets that it is made from.
func (g *Graph) Add(r *Result) { r.Target.maker.trace(g, r) }

func (g *Graph) node(kind, atlas, label string, hash spec.Hash) (id string) {
	n := Node{ID: kind + ":" + path.Join(atlas, label), Kind: kind, Atlas: atlas, Label: label}
	if hash != (spec.Hash{}) { // which is also that of an output that only a run of its program could give
		n.Hash = hash.String()
	}
	if !g.known[n.ID] {
		g.known[n.ID], g.Nodes = true, append(g.Nodes, n)
	}
	return n.ID
}

func (g *Graph) edge(from, to string) { g.Edges = append(g.Edges, Edge{from, to}) }

// inputs adds the input files of a result, and returns their IDs by their paths below its root.
func (g *Graph) inputs(r *Result) map[string]string {
	ids := map[string]string{}
	for _, f := range slices.Concat(r.State.Listing.Files.Slice(), r.State.Listing.Extras.Slice()) {
		ids[f.Path] = g.node("file", "", path.Join(r.Target.ShownRoot, f.Path), f.Hash)
	}
	return ids
}

func (g *Graph) output(r *Result, kind, atlas string, o *spec.Output) string {
	id := g.node(kind, atlas, r.pathOf(o), o.Hash)
	g.outputs[r.Target.ID] = append(g.outputs[r.Target.ID], id)
	return id
}

// pathOf returns that of an output, relative to the project.
func (r *Result) pathOf(o *spec.Output) string { return path.Join(r.State.Record.Out, o.Name) }

// Use is what a target makes of one source.
type Use struct {
	Outputs []string // relative to the project
	Frames  []Placement
	Rules   []string // that concern its parts
	Skipped string   // why it gives nothing
}

// Placement is a frame and the file of its page.
type Placement struct {
	spec.Frame
	Image string `json:"image"` // relative to the project
}

// UseOf says what the good result of a loaded job makes of the source at a path below the root.
func (r *Result) UseOf(rel string) Use { return r.Target.maker.useOf(r, rel) }
