package graph

import (
	"fmt"
	"path"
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
	count := 0
	note := func(f File, what Change) {
		count++
		if count <= maxNamed {
			reasons = append(reasons, path.Join(now.Root, f.Path)+" "+string(what))
		}
	}
	Compare(r.Files, now.Files, note)
	Compare(r.Extras, now.Extras, note)
	if count > maxNamed {
		reasons = append(reasons, fmt.Sprintf("%d more files changed", count-maxNamed))
	}
	return reasons
}

// Change is what happened to a file, in the words of a reason.
type Change string

// The changes.
const (
	Added   Change = "was added"
	Changed Change = "changed"
	Removed Change = "was removed"
)

// Compare walks two sorted lists side by side, and notes each file in which they differ.
func Compare(was, now []File, note func(File, Change)) {
	for len(was) > 0 || len(now) > 0 {
		switch {
		case len(now) == 0 || len(was) > 0 && was[0].Path < now[0].Path:
			note(was[0], Removed)
			was = was[1:]
		case len(was) == 0 || now[0].Path != was[0].Path:
			note(now[0], Added)
			now = now[1:]
		default:
			if was[0].Hash != now[0].Hash {
				note(now[0], Changed)
			}
			was, now = was[1:], now[1:]
		}
	}
}
