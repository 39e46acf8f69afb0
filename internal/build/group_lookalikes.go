package build

import (
	"image"
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// lookalikes warns of the pictures that no file cuts, and that have the size of one whose parts move. A game may
// draw with one in that one's place, as a second skin or a normal map, or may draw it whole. Nothing says which.
func (g *groupJob) lookalikes(w *web) (warnings spec.Problems) {
	var pages []*member
	folders := map[string]bool{}
	for i := range w.members {
		if m := &w.members[i]; m.cut != nil && slices.ContainsFunc(slices.Collect(maps.Keys(m.cut.layouts)), m.cut.reshapes) {
			pages, folders[path.Dir(m.path)] = append(pages, m), true
		}
	}
	uncut := map[image.Point][]string{}
	for i := range w.members {
		// Only a PNG's size is known without reading it.
		if m := &w.members[i]; pages != nil && m.cut == nil && (m.gist != nil || folders[path.Dir(m.path)]) {
			size := m.size()
			uncut[size] = append(uncut[size], m.path)
		}
	}
	for _, m := range pages {
		if others := uncut[m.size()]; others != nil && m.cut.movesParts() {
			user := m.uses[slices.IndexFunc(m.uses, drawsIt)].from.path
			warnings = append(warnings, spec.Problemf(g.shown(m.treatment.file), "its tiles or frames move, and those of %s, of the same size, would not; "+
				"if the game cuts that in the same way, as a second skin or a normal map, name it in a file like %s, and if not, move it to another group",
				firstFew(others), user))
			delete(uncut, m.size()) // Other pages of that size would only repeat it.
		}
	}
	return warnings
}

// movesParts reports whether a plain copy of the picture would not do at one of its scales.
func (c *cut) movesParts() bool {
	for scale, layOut := range c.layouts {
		if c.reshapes(scale) {
			if layout, err := layOut(); err == nil && !layout.Plain {
				return true
			}
		}
	}
	return false
}
