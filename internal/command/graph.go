package command

import (
	"context"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Dependencies is the graph of a project, and the object that `graph --json` prints.
type Dependencies struct {
	Nodes  []Node        `json:"nodes"`
	Edges  []Edge        `json:"edges"`
	Errors spec.Problems `json:"errors,omitempty"`
	// Misuse says that an error lies in the config or the command.
	Misuse bool `json:"misuse,omitempty"`
}

// Node is a file, sprite, layout, page or manifest.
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

// dependencies returns the graph that a build of the named targets, or of all, would record.
func (r *Runner) dependencies(ctx context.Context, names []string) Dependencies {
	chosen, unknown := r.choose(names)
	g := &graphWriter{project: r.Project, known: map[string]bool{}, outputs: map[string][]string{}}
	g.Dependencies = Dependencies{Nodes: []Node{}, Edges: []Edge{}, Errors: slices.Concat(r.Project.Errors, unknown)}
	g.Misuse = len(g.Errors) > 0
	chosen = withUpstream(chosen)
	results := r.each(ctx, chosen, r.patiently(r.Session.Examine))
	for _, t := range chosen {
		result := results[t.ID]
		if result == nil {
			continue
		}
		g.Errors = append(g.Errors, result.Report.Errors...)
		switch t := result.Target; {
		case len(result.Report.Errors) > 0:
		case t.Atlas != nil:
			g.addAtlas(t, result.State)
		case t.Group != nil:
			g.addGroup(t, result.State)
		default:
			g.addIndex(t, result.State)
		}
	}
	return g.Dependencies
}

type graphWriter struct {
	Dependencies
	project *build.Project
	known   map[string]bool
	outputs map[string][]string // the nodes that an index names, by target
}

func (g *graphWriter) node(kind, atlas, label, hash string) (id string) {
	id = kind + ":" + path.Join(atlas, label)
	if !g.known[id] {
		g.known[id] = true
		g.Nodes = append(g.Nodes, Node{id, kind, atlas, label, hash})
	}
	return id
}

func (g *graphWriter) edge(from, to string) { g.Edges = append(g.Edges, Edge{from, to}) }

// inputs adds a target's input files, and returns their IDs by their paths below its root.
func (g *graphWriter) inputs(t *build.Target, state build.State) map[string]string {
	ids := map[string]string{}
	for _, f := range slices.Concat(state.Listing.Files.Slice(), state.Listing.Extras) {
		ids[f.Path] = g.node("file", "", path.Join(t.ShownRoot, f.Path), f.Hash.String())
	}
	return ids
}

func (g *graphWriter) addAtlas(t *build.Target, state build.State) {
	files := g.inputs(t, state)
	layout := g.node("layout", t.Name, "layout", "")
	output := func(kind string, o pack.Output) string {
		return g.node(kind, t.Name, g.project.Relative(t.Out)+"/"+o.Name, o.Hash.String())
	}
	for i, o := range state.Record.Outputs {
		origin, kind := state.Record.Origins[i], "manifest"
		if origin.IsPage() {
			kind = "page"
		}
		id := output(kind, pack.Output(o))
		g.outputs[t.ID] = append(g.outputs[t.ID], id)
		g.edge(layout, id)
		if origin.Template > 0 {
			g.edge(files[t.Templates[origin.Template-1]], id)
		}
	}
	for _, s := range state.Packed.Sprites() {
		sprite := g.node("sprite", t.Name, s.Key, "")
		for _, file := range s.Files {
			g.edge(files[file], sprite)
		}
		g.edge(sprite, layout)
		for _, page := range s.Pages {
			g.edge(sprite, output("page", page))
		}
	}
}

// addGroup gives a group's outputs as files, so that what is made from them joins on.
func (g *graphWriter) addGroup(t *build.Target, state build.State) {
	files := g.inputs(t, state)
	for i, o := range state.Record.Outputs {
		id := g.node("file", "", path.Join(g.project.Relative(t.Out), o.Name), knownHash(o.Hash))
		g.outputs[t.ID] = append(g.outputs[t.ID], id)
		g.edge(files[state.Record.Origins[i].Source], id)
		for _, extra := range state.Record.Extras {
			g.edge(files[extra.Path], id)
		}
	}
}

// knownHash is empty for an output that only a run of its program could give.
func knownHash(h spec.Hash) string {
	if h == (spec.Hash{}) {
		return ""
	}
	return h.String()
}

func (g *graphWriter) addIndex(t *build.Target, state build.State) {
	id := g.node("manifest", "", t.Name, state.Record.Outputs[0].Hash.String())
	for _, upstream := range state.Record.Files.All() {
		for _, output := range g.outputs[upstream.Path] {
			g.edge(output, id)
		}
	}
}
