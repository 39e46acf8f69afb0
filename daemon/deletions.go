package daemon

import (
	"slices"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/schedule"
)

// deleteGrace is how long a deleted file has to be created again, as some editors save.
const deleteGrace = 120 * time.Millisecond

// deletions is the files of one target that went only a moment ago, and still count.
type deletions struct {
	schedule.Absences
	heldSince time.Time // when builds began to wait for them
}

func newDeletions() deletions { return deletions{Absences: schedule.Absences{Grace: deleteGrace}} }

// review puts such files back in a listing that was begun at lookedAt, and reports whether to
// build. Waiting for them makes a rename one revision, but the wait is bounded, so a stream of
// deletions cannot starve the output.
func (d *deletions) review(before build.State, now *scan.Listing, lookedAt time.Time) (*scan.Listing, bool) {
	built := before.Built()
	var absent []string
	was, is := now.Against(before.Listing.Files)
	graph.Compare(was, is, func(f graph.File, change graph.Change) {
		// Only what was built can stand in: there is no file left to read.
		if _, found := scan.Find(built, f.Path); found && change == graph.Removed {
			absent = append(absent, f.Path)
		}
	})
	excused := d.Update(absent, lookedAt)
	if len(excused) == 0 {
		d.heldSince = time.Time{}
		return now, true
	}
	files := slices.Clone(now.Files)
	for _, rel := range excused {
		at, _ := scan.Find(built, rel)
		standIn := built[at]
		standIn.Stamp = scan.StandIn
		files = append(files, standIn)
	}
	scan.Sort(files)
	held := scan.NewListing(files, now.Extras, now.Notes)
	d.heldSince = schedule.Earliest(d.heldSince, lookedAt)
	if !schedule.Passed(d.heldSince.Add(2*deleteGrace), lookedAt) {
		return held, false
	}
	d.heldSince = lookedAt
	return held, true
}
