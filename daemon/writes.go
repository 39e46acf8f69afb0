package daemon

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
)

const (
	// No event says that a file has been closed, so it is asked again: soon at first, then less often.
	shortestAskPause = time.Millisecond
	longestAskPause  = 250 * time.Millisecond
	// longWrite is how long a file may be held back before the user is told.
	longWrite = 5 * time.Second
)

// writes is the sources of one target that another program is still writing. Like the watcher, it
// waits for the system, and so goes by the system's clock.
type writes struct {
	since map[string]time.Time // by path below the root
	due   time.Time            // when to ask again
	told  map[string]bool
}

// update takes the notes of such sources out of a listing, and returns their sorted paths. Those of
// other inputs stay, since nothing can stand in for a template or a script.
func (w *writes) update(now *scan.Listing, t *build.Target) (_ []scan.Note, paths []string) {
	at, since := time.Now(), map[string]time.Time{}
	w.due = time.Time{}
	notes := slices.DeleteFunc(slices.Clone(now.Notes), func(n scan.Note) bool {
		if n.Severity != scan.Unfinished || strings.HasPrefix(n.Path, "../") || !t.Takes(n.Path) {
			return false
		}
		since[n.Path] = schedule.Earliest(w.since[n.Path], at)
		pause := min(shortestAskPause+at.Sub(since[n.Path])/4, longestAskPause)
		w.due = schedule.Earliest(w.due, at.Add(pause))
		return true
	})
	w.since = since
	maps.DeleteFunc(w.told, func(path string, _ bool) bool { return since[path].IsZero() })
	return notes, slices.Sorted(maps.Keys(since))
}

// overdue returns the paths that have been held back for long, each only once.
func (w *writes) overdue() (paths []string) {
	for path, since := range w.since {
		if !w.told[path] && time.Since(since) > longWrite {
			w.told[path], paths = true, append(paths, path)
		}
	}
	return paths
}
