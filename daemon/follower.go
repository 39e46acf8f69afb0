package daemon

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// maxTouched is more paths than are worth looking at one by one.
	maxTouched = 1000
	// verifyDelay lets the stamps of outputs that were just written settle.
	verifyDelay = 2 * disk.Tick
	// encodeDelay lets games fetch a save before its slow encodings take the cores.
	encodeDelay = 100 * time.Millisecond
)

// follower keeps one target up to date, and tells the hub.
type follower struct {
	daemon *daemon
	id     string
	// Each alarm submits a job.
	retry, ask, verify, encode *schedule.Alarm

	mu      sync.Mutex
	touched []string // paths below the root to look at; "" is the root

	restoring atomic.Bool // the deletion of its outputs is over

	// The rest belongs to the target's running job.
	halfSaves halfSaves
	pauses    pauses
	failure   schedule.Failure
	told      string        // the failure that was last reported
	cleaned   bool          // the outputs were removed on request, and stay away until an input changes
	shown     *build.Packed // the atlas that games were last told of
	extras    []string      // as the loop was last told of them
}

// followers holds one follower for each target that the daemon has met and not seen depart.
type followers struct {
	mu   sync.Mutex
	byID map[string]*follower
}

// follower returns the one of a target, which is made when first asked for.
func (d *daemon) follower(id string) *follower {
	all := &d.followers
	all.mu.Lock()
	defer all.mu.Unlock()
	if f := all.byID[id]; f != nil {
		return f
	}
	f := &follower{daemon: d, id: id, halfSaves: newHalfSaves()}
	f.retry = schedule.NewAlarm(d.clock, func() { f.touch() })
	f.ask = schedule.NewAlarm(schedule.SystemClock{}, func() { f.touch() })
	f.verify = schedule.NewAlarm(d.clock, func() { f.submit(schedule.Idle, "verify", f.verifyOutputs) })
	f.encode = schedule.NewAlarm(d.clock, func() {
		f.submit(schedule.Idle, "encode", func(ctx context.Context) bool { return f.update(ctx, build.Live) })
	})
	if all.byID == nil {
		all.byID = map[string]*follower{}
	}
	all.byID[id] = f
	return f
}

func (all *followers) remove(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if f := all.byID[id]; f != nil {
		f.silence()
		delete(all.byID, id)
	}
}

func (all *followers) silenceAll() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, f := range all.byID {
		f.silence()
	}
}

func (f *follower) silence() {
	for _, alarm := range []*schedule.Alarm{f.retry, f.ask, f.verify, f.encode} {
		alarm.Stop()
	}
}

func (f *follower) submit(priority schedule.Priority, kind string, run func(context.Context) bool) {
	f.daemon.scheduler.Submit(f.daemon.ctx, schedule.Job{Target: f.id, Priority: priority, Kind: kind, Run: run})
}

// touch has the target looked at again, and with it some paths below its root.
func (f *follower) touch(paths ...string) {
	f.mu.Lock()
	f.touched = append(f.touched, paths...)
	if len(f.touched) > maxTouched {
		f.touched = []string{""}
	}
	f.mu.Unlock()
	d := f.daemon
	d.scheduler.Submit(d.ctx, schedule.Job{
		Target: f.id, Priority: schedule.Save, Kind: "save", Waits: d.runsPrograms(f.id),
		Run: func(ctx context.Context) bool {
			return d.follower(f.id).update(ctx, build.Quick) // f itself may have departed and come back
		},
	})
}

// takeTouched returns the paths that the next scan has to look at.
func (f *follower) takeTouched() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	paths := slices.Concat(f.touched, f.halfSaves.Names())
	f.touched = nil
	if f.failure.Standing() {
		paths = append(paths, scan.All...)
	}
	return paths
}

// update is the job that follows a save.
func (f *follower) update(ctx context.Context, goal build.Goal) (finished bool) {
	d := f.daemon
	project := d.project.Load()
	t := project.Target(f.id)
	if t == nil {
		f.halfSaves = newHalfSaves() // if its folder comes back, its files get their time too
		return true
	}
	began := d.clock.Now()
	if d.git.underWay() || f.pauses.holds(d.builder.MeetsOldOutputs(project, t), began) {
		f.retry.Set(began.Add(checkoutPoll))
		return true
	}
	result := d.session(goal).Update(ctx, project, t, f.takeTouched(), func(before build.State, now *scan.Listing) (*scan.Listing, bool) {
		listing, proceed := f.halfSaves.review(t, before, now, began)
		return listing, proceed && !f.staysClean(t, before, listing) && !f.yieldsToDeletion(t, before.Record, listing)
	})
	f.ask.Set(f.halfSaves.writes.due)
	for _, rel := range f.halfSaves.writes.overdue() {
		d.callbacks.warn(path.Join(t.ShownRoot, rel) + " is held back until the program that is writing it has closed it")
	}
	if result == nil {
		f.retry.Set(f.halfSaves.Due())
		return ctx.Err() == nil
	}
	for _, text := range result.Notices {
		d.callbacks.warn(text)
	}
	f.conclude(result, true)
	return true
}

// staysClean reports whether the outputs were removed on request, and no input has changed since.
func (f *follower) staysClean(t *build.Target, before build.State, l *scan.Listing) bool {
	r := before.Record
	if !f.cleaned || f.failure.Standing() || r == nil {
		return false
	}
	inputs := r.Inputs
	inputs.Settings, inputs.Files, inputs.Extras = t.Settings, l.Files.Slice(), l.Extras
	return inputs.Sum() == r.Key
}

// conclude tells what came of an update, and arranges what has to follow. With midSave, a failure
// may be half a save, and is told only once its cause has stood still for a while.
func (f *follower) conclude(r *build.Result, midSave bool) {
	d, now := f.daemon, f.daemon.clock.Now()
	if !r.Report.Pending { // a slow encoding is part of the restore
		f.restoring.Store(false)
	}
	f.pauses.note(r, now)
	retryAt := f.halfSaves.Due()
	if !midSave {
		f.halfSaves, retryAt = newHalfSaves(), time.Time{} // a command takes the disk as it is
	}
	if r.Report.Status == spec.StatusFailed {
		isEarly := r.Target.Index != nil && d.isBuildingFirstOutputs(r.Target.Upstream)
		settled, again := f.failure.Note(failureSignature(r), r.Transient || isEarly, now)
		retryAt = schedule.Earliest(retryAt, again)
		text := r.Report.Errors.Error()
		if !midSave || settled && !isEarly && text != f.told {
			f.told = text
			f.announce(r)
		}
	} else {
		if !midSave || f.told != "" || r.Report.Status != spec.StatusFresh || r.State.Packed != f.shown {
			f.announce(r)
		}
		f.failure, f.told, f.cleaned = schedule.Failure{}, "", false
		if midSave && r.Report.Status != spec.StatusFresh {
			f.flowDown()
		}
		if r.Report.Pending {
			f.encode.Set(now.Add(encodeDelay))
		}
	}
	f.retry.Set(retryAt)
	f.followExtras(r)
	rootIsGone := r.State.Listing.Hides("")
	d.mail.post(func() { d.updated(rootIsGone) })
	if r.Target.Index != nil {
		d.mail.post(d.clearAway)
	}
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

// announce tells games and the caller of a result.
func (f *follower) announce(r *build.Result) {
	d := f.daemon
	var s *snapshot
	switch failed := r.Report.Status == spec.StatusFailed; {
	case failed && d.hub.snapshot(f.id) != nil: // games keep what they have
	case r.Target.Atlas == nil:
		s = fileSnapshot(r, d.hub.snapshot(f.id))
		if failed && r.State.Record != nil {
			d.builder.Memory.Published(f.id, r.Target.Out, r.State.Record.Outputs, nil)
		}
	case failed:
		s = d.lastGood(r.Target)
	default:
		s = atlasSnapshot(r, f.shown)
		f.shown = r.State.Packed
	}
	d.hub.report(f.id, r.Report, s)
	d.callbacks.report(r.Report)
}

// flowDown has what is made from a target's outputs follow them, without waiting for the watcher.
func (f *follower) flowDown() {
	for _, t := range f.daemon.project.Load().Downstream(f.id) {
		f.daemon.follower(t.ID).touch(scan.All...)
	}
}

// followExtras has the loop watch the templates and textures that an update found.
func (f *follower) followExtras(r *build.Result) {
	d := f.daemon
	extras := d.project.Load().Scanner(r.Target).ExtraPaths(r.State.Listing)
	if r.Target.Group != nil {
		extras = build.PathsOf(r.State.Listing.Extras)
	}
	for i, rel := range extras {
		extras[i] = disk.Absolute(r.Target.Root, rel)
	}
	extras = append(extras, d.builder.NamedInputs(d.project.Load(), r.Target)...) // one that is missing may come
	if !slices.Equal(extras, f.extras) {
		f.extras = extras
		d.mail.post(func() { d.setExtras(f.id, extras) })
	}
}

// verifyOutputs is the job that follows a change in the output folder, which is mostly packrat's own.
func (f *follower) verifyOutputs(ctx context.Context) (finished bool) {
	d := f.daemon
	project := d.project.Load()
	t := project.Target(f.id)
	if t == nil || f.cleaned || f.failure.Standing() {
		return true
	}
	intact := d.session(build.Live).Verify(ctx, project, t)
	if ctx.Err() != nil {
		return false
	}
	d.mail.post(func() { d.verified(f.id, intact) })
	return true
}
