package build

import (
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// summary is what a job works out from the whole list of a target's sources. The next job keeps
// whatever its own few edits leave true.
type summary struct {
	files scan.Files
	parts []spec.Hash // of each page of files, for the key
	paths []string
}

// summarise describes a target's sources. earlier may be nil.
func summarise(files scan.Files, earlier *summary) *summary {
	if earlier == nil {
		earlier = &summary{}
	}
	s := &summary{files: files, parts: make([]spec.Hash, files.PageCount()), paths: earlier.paths}
	var stale []int
	for n := range s.parts {
		if files.Shares(earlier.files, n) {
			s.parts[n] = earlier.parts[n]
		} else {
			stale = append(stale, n)
		}
	}
	parallel.For(len(stale), func(i int) { s.parts[stale[i]] = graph.HashPart(files.Page(stale[i])) })

	samePaths := files.Len() == len(s.paths)
	for i := range files.Unshared(earlier.files) {
		samePaths = samePaths && files.At(i).Path == s.paths[i]
	}
	if !samePaths {
		s.paths = PathsOf(files.Slice())
	}
	return s
}
