package daemon

import (
	"os"
	"slices"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/watch"
)

const (
	// claimDelay lets a deletion of the state folder finish: a new file in it would make that fail.
	claimDelay = 2 * time.Second
	// claimGrace is long enough for the watcher to say that more than the state folder is going.
	claimGrace = 300 * time.Millisecond
)

// claim is what makes a daemon the project's own. `git clean` takes both the lock and the card
// away, and without them a build would run beside the daemon.
type claim struct {
	lock      *control.Lock
	card      *control.Daemon
	claimLost time.Time // when they were found gone; zero if they are in place
	claimDue  time.Time // when to put them back; likewise
}

// checkClaim notes whether the lock or the card has gone.
func (d *daemon) checkClaim() {
	if d.lock.Held() && d.card.Announced() {
		return
	}
	delay := claimGrace
	switch {
	case d.lock.Replaced():
		delay = 0
	case exists(control.StateDir(d.card.Dir)):
		delay = claimDelay
	}
	now := d.clock.Now()
	d.claimLost = schedule.Earliest(d.claimLost, now)
	d.claimDue = schedule.Earliest(d.claimDue, now.Add(delay))
}

// postponeClaim leaves the state folder away while other files are going too. The whole project may
// be on its way out, with the config yet to follow.
func (d *daemon) postponeClaim(batch watch.Batch) {
	if d.claimDue.IsZero() || d.lock.Replaced() || !exists(d.config.Load().File) {
		return
	}
	state := control.StateDir(d.card.Dir)
	vanished := func(path string) bool { return !disk.Within(state, path) && !exists(path) }
	due := schedule.Earliest(d.clock.Now().Add(restoreDelay), d.claimLost.Add(longestDeletion))
	if due.After(d.claimDue) && (batch.Rescan || slices.ContainsFunc(batch.Paths, vanished)) {
		d.claimDue = due
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// reclaim puts back the lock and the card. It returns a reason if the project is no longer this
// daemon's to write in: it is gone, or has another daemon, or a build that outlasts this daemon.
func (d *daemon) reclaim() (lost string) {
	d.claimLost, d.claimDue = time.Time{}, time.Time{}
	if !d.lock.Held() && !exists(d.config.Load().File) {
		return "the project was moved or deleted" // and no command could find this daemon to stop it
	}
	var err error
	if !d.lock.Held() {
		var lock *control.Lock
		var other *control.Daemon
		lock, other, err = control.Await(d.ctx, d.card.Dir, func() {})
		if lock != nil {
			d.lock.Release()
			d.lock = lock
		} else if other != nil || d.ctx.Err() != nil {
			return "another packrat has taken this project over"
		}
	}
	if err == nil && !d.card.Announced() {
		err = d.card.Announce()
	}
	if err != nil {
		d.callbacks.warn(".packrat was deleted and cannot be made again, so `packrat stop` will not find this daemon: " + disk.Cause(err).Error())
	}
	return ""
}
