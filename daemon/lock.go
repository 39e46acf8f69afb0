package daemon

import (
	"slices"
	"time"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
)

// followLock looks at the lock after a write to it, which is mostly the daemon's own. An atlas whose lines
// somebody else has changed is built after a pause, like one whose outputs were deleted: the file may be
// on its way out with the whole project.
func (d *daemon) followLock() {
	if d.git.underWay() {
		d.lockDue = d.clock.Now().Add(checkoutPoll)
		return
	}
	d.lockDue = time.Time{}
	d.builder.Lock.Refresh()
	if !d.builder.Lock.HasNews() {
		return
	}
	d.reloadConfig(true)
	project := d.resolve()
	changed := d.builder.Lock.TakeNews()
	for _, t := range project.Targets {
		if changed[t.LockName()] {
			d.verified(t.ID, false)
			d.touchUpstream(t)
		}
	}
}

func (d *daemon) touchUpstream(t *build.Target) {
	for _, up := range t.Upstream {
		d.follower(up.ID).touch(scan.All...)
		d.touchUpstream(up)
	}
}

// waitsForCheckout reports whether a job has met new lines without all that may have come with them: a
// config, or sources that a group has yet to make. It would give up the places that the lines keep for
// those, so it is tried again.
func (f *follower) waitsForCheckout(j *build.Job, p *build.Project) bool {
	d := f.daemon
	switch {
	case !j.IsRelocked():
		return false
	case d.builder.Lock.HasNews() || p != d.project.Load():
		d.mail.post(d.followLock)
	case !d.isBuildingAny(j.Target.Upstream):
		return false
	}
	f.recheck.Set(time.Now().Add(checkoutPoll))
	return true
}

// isBuildingAny reports whether one of some targets is at work or about to be, or one that they are made from.
func (d *daemon) isBuildingAny(targets []*build.Target) bool {
	return slices.ContainsFunc(targets, func(t *build.Target) bool {
		return d.scheduler.Busy(t.ID) || d.follower(t.ID).putOff.Load() || d.isBuildingAny(t.Upstream)
	})
}

// saveLock writes the places that builds have changed. It warns of each cause of failure once in a row.
func (d *daemon) saveLock() {
	var trouble string
	if err := d.builder.Lock.Save(); err != nil {
		trouble = err.Error()
	}
	if before := d.lockTrouble.Swap(trouble); trouble != "" && before != trouble {
		d.callbacks.warn(trouble)
	}
}
