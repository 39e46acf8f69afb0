package build

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// intermediates returns the IDs of the targets whose outputs no game fetches: others are made from
// them, and they lie apart from what ships. That is the base of an index, and the outputs of the
// targets that feed no other.
func (p *Project) intermediates(targets []*Target, base string) (ids []string) {
	feeds := map[*Target]bool{}
	for _, t := range targets {
		for _, up := range t.Upstream {
			feeds[up] = true
		}
	}
	shipped := []string{base}
	for _, t := range targets {
		if !feeds[t] {
			shipped = append(shipped, t.Outs...)
		}
	}
	for _, t := range targets {
		shipsWith := func(folder string) bool { return p.shipTogether(t.Out, folder) }
		if feeds[t] && !slices.ContainsFunc(shipped, shipsWith) {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// shipTogether reports whether a server that has one of two folders may have the other: one holds the
// other, or some folder holds both and not the whole project.
func (p *Project) shipTogether(a, b string) bool {
	for dir := range disk.Upward(a) {
		if disk.Within(dir, b) {
			return dir == a || dir == b || !disk.Within(dir, p.Dir)
		}
	}
	return false
}
