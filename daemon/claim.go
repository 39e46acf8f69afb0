package daemon

import (
	"context"
	"os"
	"time"

	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/disk"
)

// claimDelay lets a deletion of the state folder finish: a new file in it would make that fail.
const claimDelay = 2 * time.Second

// claim is what makes a daemon the project's own. `git clean` takes both the lock and the card
// away, and without them a build would run beside the daemon.
type claim struct {
	lock     *control.Lock
	card     *control.Daemon
	claimDue time.Time // when to put them back; zero if they are in place
}

// checkClaim notes whether the lock or the card has gone.
func (d *daemon) checkClaim() {
	if d.lock.Held() && d.card.Announced() {
		return
	}
	due := time.Now()
	if _, err := os.Stat(control.StateDir(d.card.Dir)); err == nil && !d.lock.Replaced() {
		due = due.Add(claimDelay)
	}
	d.claimDue = earliest(d.claimDue, due)
}

// reclaim puts back the lock and the card. It reports false if another packrat has the project:
// a daemon, or a build that outlasts ctx.
func (d *daemon) reclaim(ctx context.Context) bool {
	d.claimDue = time.Time{}
	if _, err := os.Stat(d.project.Load().File); err != nil {
		return true // the whole project may be on its way out, and must not be made again
	}
	var err error
	if !d.lock.Held() {
		var lock *control.Lock
		var other *control.Daemon
		if lock, other, err = control.Await(ctx, d.card.Dir, func() {}); lock != nil {
			d.lock.Release()
			d.lock = lock
		} else if other != nil || ctx.Err() != nil {
			return false
		}
	}
	if err == nil && !d.card.Announced() {
		err = d.card.Announce()
	}
	if err != nil {
		d.ears.warn(".packrat was deleted and cannot be made again, so `packrat stop` will not find this daemon: " + disk.Cause(err).Error())
	}
	return true
}
