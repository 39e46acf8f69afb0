package daemon

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// fileSnapshot describes the outputs of a group or an index, as its last good build left them.
func fileSnapshot(r *build.Result) *snapshot {
	s := newSnapshot("")
	record := r.State.Record
	if record == nil {
		return s
	}
	for i, o := range record.Outputs {
		s.files[o.Name], s.blobs[o.Hash] = o.Hash, nil
		if r.Target.Group == nil {
			continue
		}
		file := spec.File{Group: r.Target.Name, Path: o.Name, URL: "/blob/" + o.Hash.String() + url.PathEscape(path.Ext(o.Name))}
		origin := record.Origins[i]
		if plain := strings.TrimSuffix(origin.Asset, path.Ext(origin.Asset)) + origin.Ending; r.Target.Group.HashedNames() {
			file.Unhashed = plain
		}
		s.groupFiles = append(s.groupFiles, file)
	}
	return s
}

// fileNews returns a message for each file of a group that is new, different or gone.
func fileNews(before, now *snapshot) (messages []any) {
	// A file whose name holds its hash is the same file under each of those names.
	identity := func(f spec.File) string { return cmp.Or(f.Unhashed, f.Path) }
	gone := map[string]spec.File{}
	if before != nil {
		for _, f := range before.groupFiles {
			gone[identity(f)] = f
		}
	}
	if now != nil {
		for _, f := range now.groupFiles {
			if gone[identity(f)] != f {
				messages = append(messages, spec.FileChange{Type: "file", File: f})
			}
			delete(gone, identity(f))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		f := gone[name]
		f.URL = ""
		messages = append(messages, spec.FileChange{Type: "file", File: f, Removed: true})
	}
	return messages
}
