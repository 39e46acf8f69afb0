package scan

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/paged"
)

// NewListing returns the listing that has some lists, which must be sorted.
func NewListing(files, extras []graph.File, notes []Note) *Listing {
	l := &Listing{Files: paged.Of(files), Extras: extras, Notes: notes}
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
	positions := make([]int, len(fresh))
	for n := range fresh {
		positions[n], _ = Find(l.Files, fresh[n].Path)
	}
	documents := false
	files := l.Files.Edit(positions, func(n int, f *graph.File) {
		documents = documents || isDocument(f) || isDocument(&fresh[n])
		*f = fresh[n]
	})
	now := &Listing{Files: files, Documents: l.Documents}
	if documents {
		now.Documents = NewListing(files.Slice(), nil, nil).Documents
	}
	return now
}

// Against returns an earlier list of files and l's own, for comparing. Most of the files that are
// the same in both are left out.
func (l *Listing) Against(earlier Files) (was, now []graph.File) {
	return earlier.Without(l.Files), l.Files.Without(earlier)
}
