package build

import (
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/scan"
)

// summary is what a job works out from the whole list of a target's sources. The next job keeps
// whatever its own few edits leave true.
type summary struct {
	graph.Summary
	files []graph.File
	paths []string
}

// summarise describes the inputs that a listing gives. earlier may be nil.
func summarise(inputs *graph.Inputs, listing *scan.Listing, earlier *summary) *summary {
	if earlier != nil {
		if edited, known := listing.EditedSince(earlier.files); known {
			return &summary{earlier.Edit(inputs, edited), listing.Files, earlier.paths}
		}
	}
	return &summary{inputs.Summarise(), listing.Files, PathsOf(listing.Files)}
}
