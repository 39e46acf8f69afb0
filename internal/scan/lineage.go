package scan

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
)

// lineage says that a list of files is an earlier one with other stamps or bytes at a few places.
// It lets a save in a large target skip the files that it did not touch.
type lineage struct {
	base   []graph.File
	edited []int
}

// NewListing returns the listing that has some lists, which must be sorted.
func NewListing(files, extras []graph.File, notes []Note) *Listing {
	l := &Listing{Files: files, Extras: extras, Notes: notes}
	for i := range files {
		if isDocument(&files[i]) {
			l.Documents = append(l.Documents, files[i])
		}
	}
	return l
}

func isDocument(f *graph.File) bool { return f.Foreign || f.Texture != "" }

// isEditedBy reports whether a look at some paths found just one file at each, which l has already.
func (l *Listing) isEditedBy(fresh []graph.File, paths []string) bool {
	return slices.EqualFunc(fresh, paths, func(f graph.File, path string) bool {
		_, listed := Find(l.Files, path)
		return listed && f.Path == path
	})
}

// withEdits returns l's files with some replaced by those of the same paths, in a new listing.
func (l *Listing) withEdits(fresh []graph.File) *Listing {
	now := &Listing{Files: l.Files, Documents: l.Documents, lineage: lineage{base: l.Files}}
	if len(fresh) > 0 {
		now.Files = slices.Clone(l.Files)
	}
	documents := false
	for _, f := range fresh {
		at, _ := Find(l.Files, f.Path)
		documents = documents || isDocument(&f) || isDocument(&l.Files[at])
		now.Files[at] = f
		now.edited = append(now.edited, at)
	}
	if documents {
		now.Documents = NewListing(now.Files, nil, nil).Documents
	}
	return now
}

// EditedSince returns the only positions at which l's files can differ from an earlier list, if it
// knows them. It does when that list is the very one that it was made from, or its own.
func (l *Listing) EditedSince(earlier []graph.File) (positions []int, known bool) {
	isEarlier := func(files []graph.File) bool {
		return len(files) == len(earlier) && (len(files) == 0 || &files[0] == &earlier[0])
	}
	switch {
	case isEarlier(l.Files):
		return nil, true
	case len(l.base) > 0 && isEarlier(l.base):
		return l.edited, true
	}
	return nil, false
}

// Against returns an earlier list of files and l's own, for comparing. Files that are known to be
// the same in both are left out.
func (l *Listing) Against(earlier []graph.File) (was, now []graph.File) {
	positions, known := l.EditedSince(earlier)
	if !known {
		return earlier, l.Files
	}
	for _, i := range positions {
		was, now = append(was, earlier[i]), append(now, l.Files[i])
	}
	return was, now
}
