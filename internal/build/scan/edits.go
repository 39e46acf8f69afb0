package scan

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
)

// NewListing returns the listing that has some files.
func NewListing(files, extras graph.Files, notes []Note) *Listing {
	l := &Listing{Files: files, Extras: extras, Notes: notes}
	for _, f := range files.All() {
		if isDocument(*f) {
			l.Documents = append(l.Documents, *f)
		}
	}
	return l
}

func isDocument(f graph.File) bool { return f.Foreign || len(f.Needs) > 0 }

// isEditedBy reports whether a look at some paths found just one file at each, which l has already.
func (l *Listing) isEditedBy(fresh []graph.File, paths []string) bool {
	return slices.EqualFunc(fresh, paths, func(f graph.File, path string) bool { return f.Path == path && l.Files.Get(path) != nil })
}

// withEdits returns l's files with some replaced by those of the same paths, in a new listing.
func (l *Listing) withEdits(fresh []graph.File) *Listing {
	files := l.Files.With(fresh)
	if slices.ContainsFunc(fresh, func(f graph.File) bool { return isDocument(f) || isDocument(*l.Files.Get(f.Path)) }) {
		return NewListing(files, graph.Files{}, nil)
	}
	return &Listing{Files: files, Documents: l.Documents}
}
