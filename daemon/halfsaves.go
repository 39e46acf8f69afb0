package daemon

import (
	"maps"
	"slices"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// saveGrace is how long a file may be gone or empty in the middle of a save. Some editors delete a
// file before they write it, and most empty it first.
const saveGrace = 120 * time.Millisecond

var emptyHash = spec.Sum(nil)

// halfSaves is the files of one target that are being written, or that went or were found empty
// only a moment ago. They still count as what they were.
type halfSaves struct {
	absences  schedule.Absences
	writes    writes
	heldSince time.Time // when builds began to wait for them
}

func newHalfSaves() halfSaves {
	return halfSaves{absences: schedule.Absences{Grace: saveGrace}, writes: writes{told: map[string]bool{}}}
}

// Names returns their paths, in no order.
func (h *halfSaves) Names() []string {
	return slices.AppendSeq(h.absences.Names(), maps.Keys(h.writes.since))
}

// Due returns when the first grace ends, or zero.
func (h *halfSaves) Due() time.Time { return h.absences.Due() }

// review puts such files back as they were in a listing that was begun at lookedAt, and reports
// whether to build. Waiting for them makes a rename one revision, and the deletion of a large folder
// too. The wait is short if something was saved, so a stream of deletions cannot hold that back.
func (h *halfSaves) review(t *build.Target, before build.State, now *scan.Listing, lookedAt time.Time) (*scan.Listing, bool) {
	built := before.Built()
	var absent []string
	for f, change := range now.Files.Since(before.Listing.Files) {
		if change == graph.Removed && built.Get(f.Path) != nil || change != graph.Removed && f.Hash == emptyHash {
			absent = append(absent, f.Path)
		}
	}
	excused := h.absences.Update(absent, lookedAt)
	notes, unfinished := h.writes.update(now, t)
	if len(excused)+len(unfinished) == 0 {
		h.heldSince = time.Time{}
		return now, true
	}
	held := asBuilt(now, built, slices.Compact(slices.Sorted(slices.Values(slices.Concat(excused, unfinished)))))
	held.Notes = notes
	h.heldSince = schedule.Earliest(h.heldSince, lookedAt)
	longest := 2 * saveGrace
	switch isSave := before.Record == nil || hasNews(t, before.Record, held); {
	case isSave && len(excused) == 0:
		longest = 0 // a download may take minutes
	case !isSave && len(excused) > 0:
		longest = longestDeletion
	}
	if !schedule.Passed(h.heldSince.Add(longest), lookedAt) {
		return held, false
	}
	h.heldSince = lookedAt
	return held, true
}

// asBuilt returns a listing in which some sorted paths are as they were last built. Only what was
// built can stand in, since its bytes are no longer there to read.
func asBuilt(now *scan.Listing, built graph.Files, paths []string) *scan.Listing {
	files := slices.DeleteFunc(slices.Clone(now.Files.Slice()), func(f graph.File) bool {
		_, replaced := slices.BinarySearch(paths, f.Path)
		return replaced
	})
	for _, rel := range paths {
		if f := built.Get(rel); f != nil {
			standIn := *f
			standIn.Stamp = scan.StandIn
			files = append(files, standIn)
		}
	}
	return scan.NewListing(graph.NewFiles(files), now.Extras, now.Notes)
}
