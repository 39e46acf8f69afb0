package pack

import (
	"errors"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/paged"
)

// A result shares with the one before it all but the parts of these lists that an edit touches. That
// makes a save in a large atlas five times as fast.
type (
	unitList   = paged.List[unit]
	sourceList = paged.List[source]
)

func listOf[T any](items []T) paged.List[T] { return paged.Of(items) }

var errNotEditable = errors.New("pack: Input.Edited needs a Previous that Draw returned for the same Options and Root")

// editUnits returns the previous result's selection with the edited files in place of their
// earlier versions, and the positions of the units that this changes.
func editUnits(r *request) (s selection, edited []int, err error) {
	if r.old.plan == nil || r.old.settings != r.settings {
		return s, nil, errNotEditable
	}
	s = r.old.selection
	restated := false
	for _, f := range r.Edited {
		positions := s.unitsOf(f.Path)
		s.units = s.units.Edit(positions, func(_ int, u *unit) {
			*u = u.with(&f)
			density := r.statedDensity(u)
			u.density, restated = density, restated || density != u.density
		})
		edited = append(edited, positions...)
	}
	if restated { // One sheet's scale may settle the density of all.
		s.settleDensity(r)
		for i := range s.units.Len() {
			edited = append(edited, i)
		}
	}
	slices.Sort(edited)
	return s, slices.Compact(edited), nil
}

// unitsOf returns the positions of the units that are made from a file.
func (s *selection) unitsOf(file string) (positions []int) {
	// A file that names a unit serves no other, unless a drawing shows it.
	at, found := s.units.Search(func(u *unit) int {
		if u.glyph != nil {
			return 1
		}
		return strings.Compare(u.file.Path, file)
	})
	if found {
		positions = []int{at}
	}
	if found && !s.hasLinks {
		return positions
	}
	for i, u := range s.units.All() {
		if (!found || i != at) && slices.Contains(u.companions(), file) {
			positions = append(positions, i)
		}
	}
	slices.Sort(positions)
	return positions
}

// with returns a copy of u that has f in place of the file of the same path.
func (u unit) with(f *File) unit {
	replace := func(old **File) {
		if *old != nil && (*old).Path == f.Path {
			*old = f
		}
	}
	replace(&u.file)
	u.images = slices.Clone(u.images)
	for i := range u.images {
		image := &u.images[i]
		replace(&image.file)
		image.maps = slices.Clone(image.maps)
		for n := range image.maps {
			replace(&image.maps[n])
		}
	}
	u.links = slices.Clone(u.links)
	for i := range u.links {
		replace(&u.links[i])
	}
	return u
}

// editSources is reuseSources for a build in which only some units can differ from the previous result's.
func (l *loader) editSources(edited []int) (sources sourceList, todo []int) {
	keys := newSourceKeys(l)
	l.cost = l.old.cost
	sources = l.old.sources.Edit(edited, func(n int, s *source) {
		key := keys.of(l.units.At(edited[n]))
		if key != s.key {
			l.cost = l.cost.Minus(s.Cost())
			*s = source{path: s.path, key: key}
			todo = append(todo, edited[n])
		}
	})
	return sources, todo
}
