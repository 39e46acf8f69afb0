package daemon

import (
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/watch"
)

// loop follows the project until the daemon is told to stop. It sleeps unless something changed
// or has come due, and leaves all building to jobs.
func (d *daemon) loop() {
	built := d.start()
	defer func() { <-built }()
	if d.ctx.Err() != nil {
		return
	}
	batches := make(chan watch.Batch)
	go d.collect(batches)
	alarm := schedule.NewAlarm(d.clock, func() { d.mail.post(func() {}) })
	defer alarm.Stop()
	for {
		alarm.Set(schedule.Earliest(d.configDue, d.lockDue, d.claimDue, d.resolveAt, d.flush.Due(), d.restore.Due()))
		var batch watch.Batch
		select {
		case <-d.ctx.Done():
			return
		case batch = <-batches:
			d.noteOwnFiles(batch)
		case <-d.mail.arrived:
			d.mail.deliver()
		}
		if lost := d.turn(batch); lost != "" {
			d.callbacks.notice(lost + "; stopping")
			d.stop()
			return
		}
	}
}

// turn acts on a batch of changes, which may be empty, and on whatever has come due. It returns a
// reason if the project is no longer this daemon's.
func (d *daemon) turn(batch watch.Batch) (lost string) {
	if schedule.Passed(d.claimDue, d.clock.Now()) {
		if lost := d.reclaim(); lost != "" {
			return lost
		}
	}
	if schedule.Passed(d.configDue, d.clock.Now()) {
		d.reloadConfig(true)
	}
	if schedule.Passed(d.lockDue, d.clock.Now()) {
		d.followLock()
	}
	if schedule.Passed(d.resolveAt, d.clock.Now()) || d.reshapes(batch) {
		d.resolve()
	}
	d.configSettles.Store(!d.configDue.IsZero())
	d.route(batch)
	d.watchNewExtras()
	d.tellProjectErrors()
	d.keepUp()
	return ""
}

func (d *daemon) collect(batches chan<- watch.Batch) {
	for {
		batch, err := d.watcher.Next(d.ctx)
		if err != nil {
			return
		}
		select {
		case batches <- batch:
		case <-d.ctx.Done():
			return
		}
	}
}

// noteOwnFiles looks in a batch for the config file, the lock and the state folder.
func (d *daemon) noteOwnFiles(batch watch.Batch) {
	project := d.config.Load()
	state := control.StateDir(project.Dir)
	touchesConfig, touchesState := batch.Rescan, batch.Rescan
	if batch.Rescan || slices.Contains(batch.Paths, filepath.Join(project.Dir, places.FileName)) {
		d.lockDue = d.clock.Now()
	}
	for _, path := range batch.Paths {
		touchesConfig = touchesConfig || disk.Within(path, project.File)
		touchesState = touchesState || disk.Within(state, path)
	}
	if touchesConfig {
		d.configChanged()
	}
	if touchesConfig || touchesState {
		d.checkClaim()
	}
	d.postponeClaim(batch)
}
