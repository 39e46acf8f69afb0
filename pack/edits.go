package pack

import (
	"errors"
	"slices"
	"strings"
)

var errNotEditable = errors.New("pack: Input.Edited needs a Previous that Build returned for the same Options and Root")

// editUnits returns the previous result's selection with the edited files in place of their
// earlier versions, and the positions of the units that this changes.
func editUnits(r *request) (s selection, edited []int, err error) {
	if r.old.plan == nil || r.old.settings != r.settings {
		return s, nil, errNotEditable
	}
	s = r.old.selection
	s.units = slices.Clone(s.units)
	for _, f := range r.Edited {
		for _, i := range s.unitsOf(f.Path) {
			s.units[i] = s.units[i].with(&f)
			edited = append(edited, i)
		}
	}
	slices.Sort(edited)
	return s, slices.Compact(edited), nil
}

// unitsOf returns the positions of the units that are made from a file.
func (s *selection) unitsOf(file string) (positions []int) {
	// A file that names a unit serves no other.
	at, found := slices.BinarySearchFunc(s.units, file, func(u unit, file string) int { return strings.Compare(u.file.Path, file) })
	if found {
		return []int{at}
	}
	for i := range s.units {
		if slices.Contains(s.units[i].companions(), file) {
			positions = append(positions, i)
		}
	}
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
	return u
}

// editSources is reuseSources for a build in which only some units can differ from the previous result's.
func (l *loader) editSources(edited []int) (sources []source, todo []int) {
	keys := newSourceKeys(l.request)
	sources = slices.Clone(l.old.sources)
	l.costs = l.old.costs.clone()
	for _, i := range edited {
		key := keys.of(&l.units[i])
		if key != sources[i].key {
			sources[i] = source{path: sources[i].path, key: key}
			l.costs.forget(i)
			todo = append(todo, i)
		}
	}
	return sources, todo
}
