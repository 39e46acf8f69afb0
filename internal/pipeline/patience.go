package pipeline

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// Nothing tells a watcher that a save is over. A complete file is packed at once; only what
// looks like the middle of a save is given time to pass.
const (
	deleteGrace   = 120 * time.Millisecond // for a deleted file to be created again
	folderGrace   = 400 * time.Millisecond // for an atlas's folder to come back
	firstRetry    = 60 * time.Millisecond  // for a file that its editor still has locked
	failureGrace  = 700 * time.Millisecond // for a broken file to grow whole
	retryInterval = 2 * time.Second        // for a cause that sends no event, such as a full disk
	// maxTouched is more paths than are worth looking at one by one.
	maxTouched = 1000
)

// watchState is what is pending for one atlas between a daemon's passes.
type watchState struct {
	touched      []string // paths below the root to look at; "" is the root
	extraTouched bool     // a pass is wanted even if no path below the root is touched
	due          time.Time
	cleaned      bool // its outputs were removed on request

	extras   []string // absolute
	extrasOf *scan.Listing

	missing   map[string]time.Time // deleted files that still count, and since when
	lookedAt  time.Time            // when the latest scan began: a file it missed may have come back since
	heldSince time.Time            // when builds began to wait for them

	failure  string // tells one failure from the next; empty when there is none
	failedAt time.Time
	told     string // the failure that was last reported
}

func (w *watchState) touch(rel string) {
	if w.touched = append(w.touched, rel); len(w.touched) > maxTouched {
		w.touched = []string{""}
	}
}

func (w *watchState) takeTouched() []string {
	touched := w.touched
	w.touched, w.extraTouched, w.lookedAt = nil, false, time.Now()
	return touched
}

// wake turns a deadline into work.
func (w *watchState) wake() {
	w.due, w.extraTouched = time.Time{}, true
	if w.failure != "" {
		w.touch("")
	}
	for rel := range w.missing {
		w.touch(rel)
	}
}

// graceDeletions puts back in the listing the files that went only a moment ago, and reports
// whether to build. Waiting for them makes a rename one revision, but the wait is bounded, so a
// stream of deletions cannot starve the output.
func (a *atlas) graceDeletions(old, now *scan.Listing, at time.Time) (*scan.Listing, bool) {
	var kept []graph.File
	waiting := map[string]time.Time{}
	rest := now.Files
	for _, f := range old.Files {
		for len(rest) > 0 && rest[0].Path < f.Path {
			rest = rest[1:]
		}
		since, known := a.missing[f.Path]
		if len(rest) > 0 && rest[0].Path == f.Path {
			// A file in its grace that was not looked at is still the stand-in put there below.
			// Where its folder has gone too, the grace starts afresh when that comes back.
			if known && rest[0].Stamp == scan.StandIn && !hidden(now, f.Path) {
				waiting[f.Path] = since
			}
			continue
		}
		if !known {
			since = at
		}
		if passed(since.Add(deleteGrace), a.lookedAt) || a.packed == nil {
			continue
		}
		// Only what was packed can stand in: there is no file left to decode.
		if i, packed := scan.Find(a.record.Files, f.Path); packed {
			f = a.record.Files[i]
			f.Stamp = scan.StandIn
			waiting[f.Path], kept = since, append(kept, f)
		}
	}
	if a.missing = waiting; len(waiting) == 0 {
		a.heldSince = time.Time{}
		return now, !a.staysClean(now)
	}
	for since := range maps.Values(waiting) {
		a.due = earlier(a.due, since.Add(deleteGrace))
	}
	held := *now
	held.Files = slices.Concat(now.Files, kept)
	slices.SortFunc(held.Files, func(a, b graph.File) int { return strings.Compare(a.Path, b.Path) })
	if a.heldSince.IsZero() {
		a.heldSince = at
	}
	if passed(a.heldSince.Add(2*deleteGrace), at) {
		a.heldSince = at
		return &held, true
	}
	return &held, false
}

// staysClean reports whether the outputs were removed on request, and no input has changed since.
func (a *atlas) staysClean(l *scan.Listing) bool {
	same := func(a, b graph.File) bool { return a.Path == b.Path && a.Hash == b.Hash }
	r := a.record
	return a.cleaned && a.failure == "" && r != nil && r.Settings == a.settings &&
		slices.EqualFunc(r.Files, l.Files, same) && slices.EqualFunc(r.Extras, l.Extras, same)
}

// hidden reports whether a path below the root, or a folder above it, could not be read.
func hidden(l *scan.Listing, file string) bool {
	return slices.ContainsFunc(l.Notes, func(n scan.Note) bool {
		return n.Fatal && (n.Path == "" || strings.HasPrefix(file+"/", n.Path+"/"))
	})
}

// worthTelling decides whether a daemon's users hear of this update, and when to try again. A
// failure is told once, and only after its cause has stood still for a while.
func (u *update) worthTelling() bool {
	a, now := u.a, time.Now()
	if u.report.Status != spec.StatusFailed {
		recovered := a.told != ""
		a.failure, a.told, a.cleaned = "", "", false
		return recovered || !u.quiet || u.report.Status != spec.StatusFresh || u.packed != nil
	}
	failure, blamesArt := u.signature()
	if failure != a.failure {
		a.failure, a.failedAt = failure, now
		a.due = earlier(a.due, now.Add(firstRetry))
	}
	if deadline := a.failedAt.Add(failureGrace); u.quiet && !passed(deadline, now) {
		a.due = earlier(a.due, deadline)
		return false
	}
	if !blamesArt {
		a.due = earlier(a.due, now.Add(retryInterval))
	}
	news := !u.quiet || a.told != u.report.Errors.Error()
	a.told = u.report.Errors.Error()
	return news
}

// signature changes whenever the errors do, or the files they name. blamesArt says that only a
// change to the inputs can clear them, so that there is no point in trying again until then.
func (u *update) signature() (signature string, blamesArt bool) {
	var b strings.Builder
	named := map[string]bool{}
	for _, e := range u.report.Errors {
		b.WriteString(e.Error())
		named[e.File] = true
	}
	for _, f := range u.a.listing.Files {
		if named[path.Join(u.a.root, f.Path)] {
			b.Write(f.Hash[:])
		}
	}
	unreadable := slices.ContainsFunc(u.a.listing.Notes, func(n scan.Note) bool { return n.Fatal && n.Path != "" })
	return b.String(), !u.unwritable && !unreadable && !u.stash.raced.Load()
}
