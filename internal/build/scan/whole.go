package scan

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
)

// walkAll walks the whole root, which mostly takes one core, while the others look at the stamps of the
// files that were listed before. It leaves in w.paths only the files that are new or may have changed,
// and returns those together with the ones that are gone.
func (w *walker) walkAll(old graph.Files) (differing []string) {
	var untouched []bool
	parallel.Do(func() { w.walkSorted(nil) }, func() { untouched = w.untouched(old) })
	var changed []string
	at := 0
	for _, path := range w.paths {
		for ; at < old.Len() && old.At(at).Path < path; at++ {
			differing = append(differing, old.At(at).Path)
		}
		isListed := at < old.Len() && old.At(at).Path == path
		if !isListed || !untouched[at] {
			changed, differing = append(changed, path), append(differing, path)
		}
		if isListed {
			at++
		}
	}
	for ; at < old.Len(); at++ {
		differing = append(differing, old.At(at).Path)
	}
	w.paths = changed
	return differing
}

func (w *walker) walkSorted(only focus) {
	w.walkRoot(only)
	slices.Sort(w.paths)
}

// untouched reports, for each file, whether its stamp vouches for it.
func (s *Scanner) untouched(files graph.Files) []bool {
	vouched := make([]bool, files.Len())
	parallel.For((files.Len()+chunk-1)/chunk, func(n int) {
		cursor := &disk.Cursor{Root: s.Root}
		defer cursor.Close()
		for i := n * chunk; i < min(files.Len(), (n+1)*chunk); i++ {
			if f := files.At(i); f.Stamp.Trusted() {
				now, err := cursor.Stat(f.Path)
				vouched[i] = err == nil && f.Stamp.Vouches(now)
			}
		}
	})
	return vouched
}
