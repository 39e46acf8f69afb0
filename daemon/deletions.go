package daemon

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// longestDeletion is how long the daemon keeps from writing while files go on vanishing.
const longestDeletion = 10 * time.Second

// yieldsToDeletion reports whether a job should leave its target for the restore that follows
// restoreDelay. That is so when outputs are missing and nothing was saved: `git clean` or `rm -r`
// may still be at work, and fails if a file appears in a folder that it has emptied.
func (f *follower) yieldsToDeletion(t *build.Target, built *graph.Record, l *scan.Listing) bool {
	if built == nil || f.state != current || hasNews(t, built, l) || !lacksOutputs(t, built) {
		return false
	}
	f.daemon.mail.post(func() { f.daemon.verified(f.id, false) })
	return true
}

// hasNews reports whether anything but the loss of sources has happened since a build.
func hasNews(t *build.Target, built *graph.Record, l *scan.Listing) bool {
	for _, changes := range []iter.Seq2[*graph.File, graph.Change]{l.Files.Since(built.Files), l.Extras.Since(built.Extras)} {
		for _, change := range changes {
			if change != graph.Removed {
				return true
			}
		}
	}
	return t.Settings != built.Settings
}

// lacksOutputs reports whether a file that a build wrote has gone.
func lacksOutputs(t *build.Target, built *graph.Record) bool {
	gone := func(name string) bool { return !exists(filepath.Join(t.Out, name)) }
	if len(built.Outputs) == 0 {
		return false
	}
	return gone(publish.LedgerName(built.Basename)) ||
		slices.ContainsFunc(built.Outputs, func(o spec.Output) bool { return gone(o.Name) })
}

// restoreOutputs has the target built, and its missing outputs put back without further waiting.
func (f *follower) restoreOutputs() {
	f.submit(schedule.Save, "restore", func(ctx context.Context) bool {
		f := f.daemon.follower(f.id) // which may have departed and come back
		if f.state == current {
			f.state = restoring
		}
		return f.update(ctx, false)
	})
}
