package daemon

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// fileSnapshot describes the outputs of a group or an index, as its last good build left them.
func fileSnapshot(r *build.Result) *snapshot {
	s := newSnapshot("", outputsOf(r))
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

// fileNews returns a message for each file of a group that is new, different or gone.
func fileNews(before, now *snapshot) (messages []any) {
	// A save leaves long equal stretches at both ends, which need no table.
	was, is := before.groupOutputs(), now.groupOutputs()
	first := 0
	for first < min(len(was), len(is)) && was[first] == is[first] {
		first++
	}
	for first < min(len(was), len(is)) && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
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
