package daemon

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// fileSnapshot describes the outputs of a group or an index, as its last good build left them.
// before is the snapshot that it follows, or nil.
func fileSnapshot(r *build.Result, before *snapshot) *snapshot {
	s := newSnapshot("", outputsOf(r))
	var earlier []graph.Output
	if before != nil {
		earlier = before.outputs
	}
	first, was, is := withoutEqualEnds(earlier, s.outputs)
	s.addBlobs(was[first:])
	s.addBlobs(is[first:])
	s.isOutput = lookupOf(s.outputs)
	target, record := r.Target, r.State.Record
	if target.Group == nil {
		return s
	}
	s.groupFile = func(i int) spec.File {
		o, origin := &record.Outputs[i], &record.Origins[i]
		file := spec.File{Group: target.Name, Path: o.Name, URL: "/blob/" + o.Hash.String() + url.PathEscape(path.Ext(o.Name))}
		if target.Group.HashedNames() {
			file.Unhashed = strings.TrimSuffix(origin.Asset, path.Ext(origin.Asset)) + origin.Ending
		}
		return file
	}
	return s
}

// groupOutputs returns the outputs that games are told of one by one. s may be nil.
func (s *snapshot) groupOutputs() []graph.Output {
	if s == nil || s.groupFile == nil {
		return nil
	}
	return s.outputs
}

// lookupOf returns a test for the hashes of some outputs, which makes its table when first used.
func lookupOf(outputs []graph.Output) func(spec.Hash) bool {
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
func withoutEqualEnds(was, is []graph.Output) (first int, _, _ []graph.Output) {
	for first < min(len(was), len(is)) && was[first] == is[first] {
		first++
	}
	for first < min(len(was), len(is)) && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return first, was, is
}

// fileNews returns a message for each file of a group that is new, different or gone.
func fileNews(before, now *snapshot) (messages []any) {
	first, was, is := withoutEqualEnds(before.groupOutputs(), now.groupOutputs())
	// A file whose name holds its hash is the same file under each of those names.
	identity := func(f spec.File) string { return cmp.Or(f.Unhashed, f.Path) }
	gone := map[string]spec.File{}
	for i := first; i < len(was); i++ {
		f := before.groupFile(i)
		gone[identity(f)] = f
	}
	for i := first; i < len(is); i++ {
		f := now.groupFile(i)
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
