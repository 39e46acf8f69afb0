package daemon

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// handedOn returns the outputs that games are told of one by one. s may be nil.
func (s *snapshot) handedOn() []spec.Output {
	if s == nil || !s.target.Kind.HandsOn {
		return nil
	}
	return s.outputs
}

// file returns one of those as games are told of it.
func (s *snapshot) file(i int) spec.File {
	o := &s.outputs[i]
	file := spec.File{Group: s.target.Name, Path: o.Name, URL: blobURL(o.Hash, url.PathEscape(path.Ext(o.Name)))}
	if s.target.HashesNames {
		file.Unhashed = o.Unhashed()
	}
	return file
}

// lookupOf returns a test for the hashes of some outputs, which makes its table when first used.
func lookupOf(outputs []spec.Output) func(spec.Hash) bool {
	table := sync.OnceValue(func() map[spec.Hash]bool {
		has := make(map[spec.Hash]bool, len(outputs))
		for _, o := range outputs {
			has[o.Hash] = true
		}
		return has
	})
	return func(h spec.Hash) bool { return table()[h] }
}

// withoutEqualEnds returns where two lists first differ, and both less what they share at the end.
// A save leaves long equal stretches at both ends, which need no table.
func withoutEqualEnds(was, is []spec.Output) (first int, _, _ []spec.Output) {
	for first < min(len(was), len(is)) && was[first].SameAs(&is[first]) {
		first++
	}
	for first < min(len(was), len(is)) && was[len(was)-1].SameAs(&is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return first, was, is
}

// fileNews returns a message for each file of a group that is new, different or gone.
func fileNews(before, now *snapshot) (messages []spec.FileChange) {
	first, was, is := withoutEqualEnds(before.handedOn(), now.handedOn())
	// A file whose name holds its hash is the same file under each of those names.
	identity := func(f spec.File) string { return cmp.Or(f.Unhashed, f.Path) }
	gone := map[string]spec.File{}
	for i := first; i < len(was); i++ {
		f := before.file(i)
		gone[identity(f)] = f
	}
	for i := first; i < len(is); i++ {
		f := now.file(i)
		if gone[identity(f)] != f {
			messages = append(messages, spec.FileChange{Type: "file", File: f})
		}
		delete(gone, identity(f))
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		f := gone[name]
		f.URL = ""
		messages = append(messages, spec.FileChange{Type: "file", File: f, Removed: true})
	}
	return messages
}
