package build

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// pagePlace says which page of an atlas is meant, whatever its map and encoding.
type pagePlace struct {
	scale float64
	page  int // from 1
}

func (m *atlasMaker) trace(g *Graph, r *Result) {
	name, files := r.Target.Name, g.inputs(r)
	layout := g.node("layout", name, "layout", spec.Hash{})
	pages := map[pagePlace][]string{}
	for _, o := range r.State.Record.Outputs {
		kind := "manifest"
		if o.IsPage() {
			kind = "page"
		}
		id := g.output(r, kind, name, &o)
		g.edge(layout, id)
		if at := (pagePlace{o.Scale, o.Page}); o.IsPage() {
			pages[at] = append(pages[at], id)
		}
		if o.Template > 0 {
			g.edge(files[m.templates[o.Template-1]], id)
		}
	}
	if len(m.Fonts)+len(m.SVGFonts) > 0 {
		for _, extra := range r.State.Record.Extras.Paths() {
			if !slices.Contains(m.templates, extra) {
				g.edge(files[extra], layout)
			}
		}
	}
	for _, s := range r.State.Packed.Sprites() {
		sprite := g.node("sprite", name, s.Key, spec.Hash{})
		for _, file := range s.Files {
			g.edge(files[file], sprite)
		}
		g.edge(sprite, layout)
		for n, page := range s.Pages {
			for _, id := range pages[pagePlace{r.State.Packed.Views[n*(1+len(m.Maps))].Scale, page + 1}] {
				g.edge(sprite, id)
			}
		}
	}
}

func (m *atlasMaker) useOf(r *Result, rel string) (use Use) {
	images := map[pagePlace]string{} // the last is in the encoding that every format names
	for _, o := range r.State.Record.Outputs {
		if o.IsPage() && o.Map == "" {
			images[pagePlace{o.Scale, o.Page}] = r.pathOf(&o)
		}
	}
	var parts []string
	for _, s := range r.State.Packed.Sprites() {
		if !slices.Contains(s.Files, rel) {
			continue
		}
		use.Frames = append(use.Frames, Placement{s.Frame, images[pagePlace{r.State.Packed.Views[0].Scale, s.Page + 1}]})
		if s.Part != "" && s.Files[0] == rel && !slices.Contains(parts, s.Part) {
			parts = append(parts, s.Part)
			use.Rules = append(use.Rules, m.ExplainPart(rel, s.Part)...)
		}
	}
	if len(use.Frames) == 0 {
		use.Skipped = cmp.Or(r.State.Packed.Skipped[rel], "it gives no frame")
	}
	return use
}
