package graph

import (
	"fmt"
	"iter"
	"path"

	"github.com/packrat-build/packrat/internal/spec/places"
)

// maxNamed is how many files a list of reasons names before it only counts.
const maxNamed = 8

// Stale says how the inputs now differ from those of r, which may be nil. It is empty when they
// do not.
func (r *Record) Stale(now *Inputs) []string {
	switch {
	case r == nil:
		return []string{"no earlier build is on record"}
	case r.Version != now.Version:
		return []string{"it was built by another version of packrat"}
	}
	var reasons []string
	if r.Settings != now.Settings || r.Root != now.Root {
		reasons = append(reasons, "its settings changed")
	}
	if r.Lock != now.Lock {
		reasons = append(reasons, "its lines in "+places.FileName+" changed")
	}
	count := 0
	for _, changes := range []iter.Seq2[*File, Change]{now.Files.Since(r.Files), now.Extras.Since(r.Extras)} {
		for f, what := range changes {
			count++
			if count <= maxNamed {
				reasons = append(reasons, path.Join(now.Root, f.Path)+" "+string(what))
			}
		}
	}
	if count > maxNamed {
		reasons = append(reasons, fmt.Sprintf("%d more files changed", count-maxNamed))
	}
	return reasons
}
