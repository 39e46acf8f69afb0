package daemon

import (
	"os"
	"time"

	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/schedule"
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
	d.claimDue = schedule.Earliest(d.claimDue, d.clock.Now().Add(delay))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// reclaim puts back the lock and the card. It returns a reason if the project is no longer this
// daemon's to write in: it is gone, or has another daemon, or a build that outlasts this daemon.
func (d *daemon) reclaim() (lost string) {
	d.claimDue = time.Time{}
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
