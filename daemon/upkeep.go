package daemon

import (
	"context"
	"slices"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// The graph and the cache are written once the project has been still for flushDelay, or busy
	// for maxDelay. They are only caches, so being behind costs nothing but a rebuild after a kill.
	flushDelay = time.Second
	// restoreDelay lets a deletion of output folders finish: a new file in one would make it fail.
	restoreDelay = time.Second
)

var maxDelay = 30 * time.Second // a variable, so that tests can tell the two apart

// upkeep is the work that the loop puts off until the project is still.
type upkeep struct {
	flush, restore schedule.Debounce
	damaged        map[string]bool // the targets whose outputs have to be put back
	warned         spec.Problems
}

func newUpkeep() upkeep {
	return upkeep{
		flush:   schedule.Debounce{Quiet: flushDelay, AtMost: maxDelay},
		restore: schedule.Debounce{Quiet: restoreDelay, AtMost: maxDelay},
		damaged: map[string]bool{},
	}
}

// updated hears that a job has updated a target.
func (d *daemon) updated(rootIsGone bool) {
	d.flush.Note(d.clock.Now())
	// Polling says nothing of an `each` folder that came and went between two of its looks.
	if rootIsGone && len(d.parents) > 0 {
		d.resolveAt = d.clock.Now()
	}
}

// verified hears whether a target's outputs are as packrat left them.
func (d *daemon) verified(id string, intact bool) {
	d.flush.Note(d.clock.Now())
	if !intact {
		d.damaged[id] = true
		d.restore.Note(d.clock.Now())
	}
}

// keepUp starts the work whose time has come.
func (d *daemon) keepUp() {
	now := d.clock.Now()
	if d.restore.Take(now) {
		for id := range d.damaged {
			d.follower(id).restoreOutputs()
		}
		clear(d.damaged)
	}
	if !d.flush.Take(now) {
		return
	}
	if !d.claimDue.IsZero() {
		d.flush.Note(now) // the state folder is being deleted
		return
	}
	d.builder.Recall(d.project.Load())
	d.clearAway()
	d.warnOfProject()
	d.scheduler.Submit(d.ctx, schedule.Job{Priority: schedule.Idle, Kind: "flush", Run: func(context.Context) bool {
		d.saveLock()
		d.builder.Flush(d.store.Load())
		d.hub.written.save()
		return true
	}})
}

// warnOfProject passes on the project's warnings that are new.
func (d *daemon) warnOfProject() {
	warnings := d.project.Load().AllWarnings(d.builder.State)
	for _, w := range warnings {
		if !slices.Contains(d.warned, w) {
			d.callbacks.warn(w.Error())
		}
	}
	d.warned = warnings
}
