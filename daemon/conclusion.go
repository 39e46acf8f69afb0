package daemon

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// conclude tells what came of an update, and arranges what has to follow. With midSave, a failure
// may be half a save, and is told only once its cause has stood still for a while.
func (f *follower) conclude(r *build.Result, midSave bool) {
	d, now := f.daemon, f.daemon.clock.Now()
	f.pauses.note(r, now)
	if !midSave {
		f.halfSaves = newHalfSaves() // a command takes the disk as it is
	}
	var retryAt time.Time
	if r.Report.Status == spec.StatusFailed {
		retryAt = f.concludeFailure(r, midSave, now)
	} else {
		f.concludeSuccess(r, midSave, now)
	}
	f.retry.Set(schedule.Earliest(retryAt, f.halfSaves.Due()))
	if extras := d.builder.Extras(d.project.Load(), r.Target, r.State.Listing); !slices.Equal(extras, f.extras) {
		f.extras = extras
		d.mail.post(func() { d.setExtras(f.id, extras) })
	}
	rootIsGone := r.State.Listing.Hides("")
	d.mail.post(func() { d.updated(rootIsGone) })
	if r.Target.Kind.ListsOthers {
		d.mail.post(d.clearAway)
	}
}

func (f *follower) concludeSuccess(r *build.Result, midSave bool, now time.Time) {
	hub, isNews := f.daemon.hub, r.Report.Status != spec.StatusFresh
	before := hub.snapshot(f.id)
	hasArrived := f.state == encoding && !r.Report.Pending
	if !midSave || isNews || hasArrived || len(hub.errorsOf(f.id)) > 0 || r.State.Packed != before.atlas() {
		f.announce(r, snapshotOf(r, before))
	}
	if midSave && isNews {
		f.flowDown()
	}
	f.state, f.failure = current, schedule.Failure{}
	if r.Report.Pending {
		f.state = encoding
		f.encode.Set(now.Add(encodeDelay))
	}
}

// concludeFailure returns when to try again, or zero.
func (f *follower) concludeFailure(r *build.Result, midSave bool, now time.Time) time.Time {
	d := f.daemon
	isEarly := r.Target.Kind.ListsOthers && d.isBuildingFirstOutputs(r.Target.Upstream)
	settled, retryAt := f.failure.Note(failureSignature(r), r.Failure >= build.Silent || isEarly, now)
	f.state = failing
	if midSave && (!settled || isEarly || slices.Equal(d.hub.errorsOf(f.id), spec.FailuresOf(r.Report))) {
		return retryAt
	}
	var s *snapshot
	if d.hub.snapshot(f.id) == nil { // or games keep what they have
		outputs, views := d.builder.Salvage(r.Target)
		s = newSnapshot(r.Target, outputs, nil)
		s.show(views, nil, false)
		s.shown.views = views
	}
	f.announce(r, s)
	return retryAt
}

// announce tells games and the caller of a result. s is nil if games are shown nothing new.
func (f *follower) announce(r *build.Result, s *snapshot) {
	f.daemon.hub.report(f.id, r.Report, s)
	f.daemon.callbacks.report(r.Report)
}

// isBuildingFirstOutputs reports whether one of some targets is at work, and has no outputs yet.
func (d *daemon) isBuildingFirstOutputs(targets []*build.Target) bool {
	return slices.ContainsFunc(targets, func(t *build.Target) bool {
		return d.builder.State(t.ID).Record == nil && d.scheduler.Busy(t.ID)
	})
}

// failureSignature changes whenever the errors of a result do, or the files they name.
func failureSignature(r *build.Result) string {
	var b strings.Builder
	named := map[string]bool{}
	for _, e := range r.Report.Errors {
		b.WriteString(e.Error())
		named[e.File] = true
	}
	for _, file := range r.State.Listing.Files.All() {
		if named[path.Join(r.Target.ShownRoot, file.Path)] {
			b.Write(file.Hash[:])
		}
	}
	return b.String()
}

// flowDown has what is made from a target's outputs follow them, without waiting for the watcher.
func (f *follower) flowDown() {
	for _, t := range f.daemon.project.Load().Downstream(f.id) {
		f.daemon.follower(t.ID).touch(scan.All...)
	}
}
