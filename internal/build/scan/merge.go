package scan

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
)

// merge returns listed with fresh in place of what it had at some paths and below them, except where
// a fatal note says that nothing could be seen.
func merge(listed graph.Files, fresh []graph.File, paths []string, notes []Note) []graph.File {
	old := listed.Slice()
	looked := make([]bool, len(old))
	mark := func(path string, value bool) {
		for i, end := span(listed, path); i < end; i++ {
			looked[i] = value
		}
		if i, found := listed.Find(path); found {
			looked[i] = value
		}
	}
	for _, path := range paths {
		mark(path, true)
	}
	for _, n := range notes {
		if n.Severity >= Fatal {
			mark(n.Path, false)
		}
	}
	if !slices.Contains(looked, false) {
		return fresh
	}
	files := make([]graph.File, 0, len(old)+len(fresh))
	at := 0
	// keepUntil copies the files that were not looked at a stretch at a time, since they are most.
	keepUntil := func(end int) {
		for at < end {
			length := slices.Index(looked[at:end], true)
			if length < 0 {
				length = end - at
			}
			files = append(files, old[at:at+length]...)
			at = min(at+length+1, end)
		}
	}
	for _, f := range fresh {
		place, replaces := listed.Find(f.Path)
		keepUntil(place)
		files = append(files, f)
		if replaces {
			at = place + 1
		}
	}
	keepUntil(len(old))
	return files
}
