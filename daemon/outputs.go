package daemon

import (
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// serveOutputs lets a web page that loaded files by itself find out which of them are outputs, and how old.
func (d *daemon) serveOutputs(w http.ResponseWriter, _ *http.Request) {
	listing := spec.Listing{Project: d.hub.project, Targets: []spec.ListedTarget{}}
	for _, s := range d.hub.snapshotsByID() {
		listing.Targets = append(listing.Targets, s.listed(d.project.Load().Dir))
	}
	listing.Now = time.Now().UnixMilli()
	writeJSON(w, listing)
}

// snapshotsByID returns what games know of each target that has built.
func (h *hub) snapshotsByID() (snapshots []*snapshot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(h.targets)) {
		if s := h.targets[id].snapshot; s != nil {
			snapshots = append(snapshots, s)
		}
	}
	return snapshots
}

func (s *snapshot) listed(projectDir string) spec.ListedTarget {
	t := s.target
	listed := spec.ListedTarget{Kind: t.Kind.Name, Name: t.Name, Outputs: []spec.ListedOutput{}}
	if s.revision.Revision != "" {
		listed.Revision = &s.revision
		listed.CounterClockwise = t.Options().Rotation == spec.CounterClockwise
	}
	// Where the project lies on this computer is no business of a web page.
	folder, inside := disk.Below(projectDir, t.Out)
	if !inside {
		folder = filepath.Base(t.Out)
	}
	for i := range s.outputs {
		o := &s.outputs[i]
		listed.Outputs = append(listed.Outputs, spec.ListedOutput{
			Path: path.Join(folder, o.Name), Hash: o.Hash.String(), Written: writtenAt(t.Out, o).UnixMilli(),
			Format: o.Format, Scale: o.Scale, Page: o.Page, Map: o.Map, Encoding: o.Encoding,
			IsPage: t.Kind.HasPages && o.IsPage(),
		})
	}
	return listed
}

// writtenAt returns when an output took its place. Unlike the time of modification, that of change follows a rename.
func writtenAt(out string, o *spec.Output) time.Time {
	stamp := o.Stamp
	if !stamp.Trusted() {
		stamp, _ = disk.Stat(filepath.Join(out, o.Name))
	}
	if !stamp.Trusted() {
		return time.Now()
	}
	return time.Unix(0, stamp.Changed)
}
