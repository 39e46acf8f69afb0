package pipeline

import (
	"context"
	"path"
	"slices"
	"strings"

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

// dependencies returns the graph that a build of the named atlases, or of all, would record.
func (p *Pipeline) dependencies(ctx context.Context, names []string) Dependencies {
	p.resolve()
	chosen, unknown := p.choose(Request{Atlases: names})
	d := Dependencies{Nodes: []Node{}, Edges: []Edge{}, Errors: slices.Concat(p.errors, unknown)}
	d.Misuse = len(d.Errors) > 0
	known := map[string]bool{}
	for _, a := range chosen {
		view := *a
		view.touched = []string{""}
		u, _ := p.attempt(ctx, &view, mode{Request: Request{Check: true}, full: true})
		if d.Errors = append(d.Errors, u.report.Errors...); len(u.report.Errors) == 0 {
			d.add(u, known)
		}
	}
	return d
}

func (d *Dependencies) add(u *update, known map[string]bool) {
	a := u.a
	node := func(kind, atlas, label, hash string) string {
		id := kind + ":" + path.Join(atlas, label)
		if !known[id] {
			known[id] = true
			d.Nodes = append(d.Nodes, Node{id, kind, atlas, label, hash})
		}
		return id
	}
	edge := func(from, to string) { d.Edges = append(d.Edges, Edge{from, to}) }
	files := map[string]string{}
	for _, f := range slices.Concat(a.listing.Files, a.listing.Extras) {
		files[f.Path] = node("file", "", path.Join(a.root, f.Path), f.Hash.String())
	}
	layout := node("layout", a.Name, "layout", "")
	isPage := map[string]bool{}
	out := func(kind string, o pack.Output) string {
		return node(kind, a.Name, u.relative(a.Out)+"/"+o.Name, o.Hash.String())
	}
	for _, view := range a.packed.Views {
		for _, page := range view.Pages {
			isPage[page.Name] = true
			edge(layout, out("page", page))
		}
	}
	for _, o := range a.packed.Outputs {
		if isPage[o.Name] {
			continue
		}
		manifest := out("manifest", o)
		edge(layout, manifest)
		for i, rel := range u.scanner(a, nil).Templates {
			if stem, _, _ := strings.Cut(a.Templates[i].File, "."); strings.HasPrefix(o.Name, stem) && path.Ext(o.Name) == path.Ext(a.Templates[i].File) {
				edge(files[rel], manifest)
			}
		}
	}
	for _, s := range a.packed.Sprites() {
		sprite := node("sprite", a.Name, s.Key, "")
		for _, file := range s.Files {
			edge(files[file], sprite)
		}
		edge(sprite, layout)
		for _, page := range s.Pages {
			edge(sprite, out("page", page))
		}
	}
}
