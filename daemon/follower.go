package daemon

import (
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
)

const (
	// maxTouched is more paths than are worth looking at one by one.
	maxTouched = 1000
	// verifyDelay lets the stamps of outputs that were just written settle.
	verifyDelay = 2 * disk.Tick
	// encodeDelay lets games fetch a save before its slow encodings take the cores.
	encodeDelay = 100 * time.Millisecond
)

// state is what a follower is waiting for.
type state uint8

const (
	current   state = iota // a change
	encoding               // its turn at the slow outputs of what games have been shown
	restoring              // its turn at outputs whose deletion is over
	cleaned                // a change to an input, since the outputs were removed on request
	failing                // the cause of a failure to go
)

// follower keeps one target up to date, and tells the hub.
type follower struct {
	daemon *daemon
	id     string
	// Each alarm submits a job.
	retry, ask, recheck, verify, encode *schedule.Alarm

	mu      sync.Mutex
	touched []string // paths below the root to look at; "" is the root
	// doubted holds the absolute paths at which outputs have changed since they were verified. "" stands for all.
	doubted []string

	putOff atomic.Bool // its last job has left a change for a moment later

	// The rest belongs to the target's running job.
	state     state
	halfSaves halfSaves
	pauses    pauses
	failure   schedule.Failure // times the state failing
	extras    []string         // as the loop was last told of them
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
	f.recheck = schedule.NewAlarm(schedule.SystemClock{}, func() { f.touch() })
	f.verify = schedule.NewAlarm(d.clock, func() { f.submit(schedule.Idle, "verify", f.verifyOutputs) })
	f.encode = schedule.NewAlarm(d.clock, func() {
		f.submit(schedule.Idle, "encode", func(ctx context.Context) bool { return d.finishEncoding(ctx, id) })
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
	for _, alarm := range []*schedule.Alarm{f.retry, f.ask, f.recheck, f.verify, f.encode} {
		alarm.Stop()
	}
}

func (f *follower) submit(priority schedule.Priority, kind string, run func(context.Context) bool) {
	d := f.daemon
	waits := priority == schedule.Save && d.runsPrograms(f.id)
	d.scheduler.Submit(d.ctx, schedule.Job{Target: f.id, Priority: priority, Kind: kind, Waits: waits, Run: run})
}

// touch has the target looked at again, and with it some paths below its root.
func (f *follower) touch(paths ...string) {
	f.mu.Lock()
	f.touched = append(f.touched, paths...)
	if len(f.touched) > maxTouched {
		f.touched = []string{""}
	}
	f.mu.Unlock()
	f.submit(schedule.Save, "save", func(ctx context.Context) bool {
		return f.daemon.follower(f.id).update(ctx, false) // f itself may have departed and come back
	})
}

// takeTouched returns the paths that the next scan has to look at.
func (f *follower) takeTouched() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	paths := slices.Concat(f.touched, f.halfSaves.Names())
	f.touched = nil
	if f.state == failing {
		paths = append(paths, scan.All...)
	}
	return paths
}

// finishEncoding makes the slow outputs that a save of a target has left, if any. The caller has the
// target to itself.
func (d *daemon) finishEncoding(ctx context.Context, id string) (finished bool) {
	if d.project.Load().Target(id) == nil || d.follower(id).state != encoding {
		return true
	}
	return d.follower(id).update(ctx, true)
}

// update is the job that follows a save. Unless it is patient, slow outputs are left for later.
func (f *follower) update(ctx context.Context, patient bool) (finished bool) {
	d := f.daemon
	configSettles := d.configSettles.Load() // first, so that the project is no older than this
	project := d.project.Load()
	t := project.Target(f.id)
	if t == nil {
		f.halfSaves = newHalfSaves() // if its folder comes back, its files get their time too
		return true
	}
	began := d.clock.Now()
	// Art and a config that come together are built together, or sprites might lose their places.
	if d.git.underWay() || configSettles || f.pauses.holds(d.builder.MeetsOldOutputs(project, t), began) {
		f.putOff.Store(true)
		f.retry.Set(began.Add(checkoutPoll))
		return true
	}
	result := f.build(ctx, project, t, began, patient)
	f.ask.Set(f.halfSaves.writes.due)
	for _, rel := range f.halfSaves.writes.overdue() {
		d.callbacks.warn(path.Join(t.ShownRoot, rel) + " is held back until the program that is writing it has closed it")
	}
	if result == nil {
		f.retry.Set(f.halfSaves.Due())
		return ctx.Err() == nil
	}
	if result.Failure == build.Lost {
		return f.update(ctx, patient)
	}
	for _, text := range result.Notices {
		d.callbacks.warn(text)
	}
	if !d.scheduler.Crowded() { // or the last of a burst writes it for all
		d.saveLock()
	}
	f.conclude(result, true)
	return true
}

// build returns nil if it was cancelled, or if the target is to wait.
func (f *follower) build(ctx context.Context, p *build.Project, t *build.Target, began time.Time, patient bool) *build.Result {
	session := f.daemon.session()
	session.IsSave = true
	j := session.Scan(p, t, f.takeTouched())
	var proceed bool
	j.Listing, proceed = f.halfSaves.review(t, j.State, j.Listing, began)
	proceed = proceed && !f.waitsForCheckout(j, p)
	f.putOff.Store(!proceed)
	if !proceed || f.staysClean(t, j.State.Record, j.Listing) || f.yieldsToDeletion(t, j.State.Record, j.Listing) {
		j.Postpone()
		return nil
	}
	j.Load(ctx)
	if !patient && j.NeedsSlowSteps(ctx) {
		return j.Preview(ctx)
	}
	return j.Update(ctx)
}

// staysClean reports whether the outputs were removed on request, and no input has changed since.
func (f *follower) staysClean(t *build.Target, r *graph.Record, l *scan.Listing) bool {
	if f.state != cleaned || r == nil {
		return false
	}
	inputs := r.Inputs
	inputs.Settings, inputs.Files, inputs.Extras = t.Settings, l.Files, l.Extras
	return inputs.Sum() == r.Key
}

// doubt notes some paths for verifyOutputs.
func (f *follower) doubt(paths ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.doubted = append(f.doubted, paths...); len(f.doubted) > maxTouched {
		f.doubted = []string{""}
	}
}

// verifyOutputs is the job that follows a change in the output folder, which is mostly packrat's own.
func (f *follower) verifyOutputs(ctx context.Context) (finished bool) {
	d := f.daemon
	project := d.project.Load()
	t := project.Target(f.id)
	if t == nil || f.state == cleaned || f.state == failing {
		return true
	}
	f.mu.Lock()
	changed := f.doubted
	f.doubted = nil
	f.mu.Unlock()
	intact := d.session().Verify(ctx, project, t, changed)
	if ctx.Err() != nil {
		f.doubt(changed...)
		return false
	}
	d.mail.post(func() { d.verified(f.id, intact) })
	return true
}
