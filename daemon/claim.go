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
	delay := configSettle // for the rest of a project that is being deleted to go too
	if d.lock.Replaced() {
		delay = 0
	} else if exists(control.StateDir(d.card.Dir)) {
		delay = claimDelay
	}
	d.claimDue = earliest(d.claimDue, time.Now().Add(delay))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// reclaim puts back the lock and the card. It returns a reason if the project is no longer this
// daemon's to write in: it is gone, or has another daemon, or a build that outlasts ctx.
func (d *daemon) reclaim(ctx context.Context) (lost string) {
	d.claimDue = time.Time{}
	if !d.lock.Held() && !exists(d.project.Load().File) {
		return "the project was moved or deleted" // and no command could find this daemon to stop it
	}
	var err error
	if !d.lock.Held() {
		var lock *control.Lock
		var other *control.Daemon
		if lock, other, err = control.Await(ctx, d.card.Dir, func() {}); lock != nil {
			d.lock.Release()
			d.lock = lock
		} else if other != nil || ctx.Err() != nil {
			return "another packrat has taken this project over"
		}
	}
	if err == nil && !d.card.Announced() {
		err = d.card.Announce()
	}
	if err != nil {
		d.ears.warn(".packrat was deleted and cannot be made again, so `packrat stop` will not find this daemon: " + disk.Cause(err).Error())
	}
	return ""
}
