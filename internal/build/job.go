package build

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/lock"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
)

// Job is one attempt at one target. Scan begins it, Load may follow, and one of Update, Check, Preview
// and Postpone ends it. Those that take a context return nil if it ended first.
type Job struct {
	Result // starts with the state before, and is filled in
	// Listing is the inputs that the scan found. The caller may put others in their place.
	Listing *scan.Listing

	session *Session
	project *Project
	stash   *stash
	began   time.Time

	publishes bool           // Update is ending it
	helper    sync.WaitGroup // of the work that goes on beside it

	planned bool
	err     error // what has stopped it so far
	lock    lock.Lines
	inputs  graph.Inputs
	plan    plan
	steps   steps
	packed  *Packed        // once the target has been drawn
	listed  []listedTarget // by an index
}

func (s *Session) newJob(p *Project, t *Target) *Job {
	return &Job{
		Result:  Result{Target: t, Report: spec.Report{Name: t.Name, Kind: t.Kind.Name}, State: s.Builder.State(t.ID)},
		session: s, project: p, stash: newStash(s, t.Root), began: time.Now(),
		steps: steps{known: map[spec.Key]*graph.Result{}},
	}
}

// Scan looks again at some paths below a target's root, where "" is all of it.
func (s *Session) Scan(p *Project, t *Target, paths []string) *Job {
	if t.Kind.ListsOthers {
		s.Builder.indexing.RLock()
	}
	j := s.newJob(p, t)
	j.err = j.readLock()
	old := j.State.Listing
	switch {
	case s.Force:
		old, paths = &scan.Listing{}, scan.All
	case j.IsRelocked():
		paths = scan.All // a sprite that came with its line, and was not seen, would lose its place
	}
	j.Listing = t.maker.scan(j, old, paths)
	return j
}

// Load has the job keep in memory what games are shown of the target, even if nothing is stale.
func (j *Job) Load(ctx context.Context) {
	j.attempt(func() (err error) {
		j.packed, err = j.Target.maker.load(ctx, j)
		return err
	})
}

// Update brings the outputs up to date.
func (j *Job) Update(ctx context.Context) *Result {
	j.publishes = true
	j.attempt(func() error { return j.deliver(ctx, j.publish) })
	result := j.end(ctx, j.keepState)
	if result != nil && !j.session.Builder.waitsForIndex(j.project, j.Target.ID) {
		result.Notices = append(result.Notices, j.session.Tidy(ctx, j.project, j.Target.ID)...)
	}
	return result
}

// Check says what Update would do, and changes no output and no record.
func (j *Job) Check(ctx context.Context) *Result {
	j.attempt(func() error { return j.deliver(ctx, j.compare) })
	return j.end(ctx, func() {
		j.session.checked.Store(j.Target.ID, j.State)
		before := j.session.Builder.State(j.Target.ID)
		if before.lost != j.State.lost {
			before.lost = j.State.lost
			j.session.Builder.setState(j.Target.ID, before)
		}
	})
}

// NeedsSlowSteps reports whether a loaded job has outputs to make that a save should not wait for.
func (j *Job) NeedsSlowSteps(ctx context.Context) bool {
	return j.Target.Slow && j.err == nil && !j.plan.stands && !j.Target.maker.isCached(ctx, j)
}

// Preview ends a loaded job with what games are shown, and leaves the outputs to a later one.
func (j *Job) Preview(ctx context.Context) *Result {
	draft := j.packed.draft()
	j.describe(draft)
	report := &j.Report
	report.Status, report.Pending = spec.StatusBuilt, true
	report.Warnings, report.Notes = append(report.Warnings, draft.Warnings...), append(report.Notes, draft.Notes...)
	if j.packed == j.State.Packed {
		report.Status = spec.StatusFresh
	}
	j.holdPacked()
	return j.end(ctx, j.keepState)
}

// Postpone only remembers the job's Listing.
func (j *Job) Postpone() {
	j.State.Listing = j.Listing
	j.keepState()
	j.release()
}

func (j *Job) keepState() { j.session.Builder.setState(j.Target.ID, j.State) }

// attempt does some work under the job's plan, unless the job has failed.
func (j *Job) attempt(work func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			j.err = j.project.problem(j.Target.Line, "packrat failed while building %s: %v; this is a fault in packrat, so please report it", j.Target.Label, cause)
		}
	}()
	if !j.planned {
		j.planned = true
		j.err = j.makePlan()
	}
	if j.err == nil {
		j.err = work()
	}
}

// makePlan gathers the inputs, and decides what they call for.
func (j *Job) makePlan() error {
	t, s, listing := j.Target, j.session, j.Listing
	j.State.Listing, j.stash.listed = listing, listing.Files
	if err := cmp.Or(j.readNotes(), j.err); err != nil {
		return err
	}
	j.inputs = graph.Inputs{Version: version.String(), Settings: t.Settings, Root: t.ShownRoot, Files: listing.Files, Extras: listing.Extras}
	j.inputs.Lock = j.heededLines().Hash()
	j.key = j.inputs.Sum()
	j.plan = decide(facts{j.State.Record, &j.inputs, j.key, s.Force, s.Repack[t.ID], j.State.lost})
	j.Report.Reasons = j.plan.reasons
	t.maker.advise(j)
	if r := j.State.Record; r != nil && j.plan.trust != trustNothing {
		s.Store.Published(t.ID, disk.Absolute(j.project.Dir, r.Out), r.Outputs)
		j.steps.learn(&r.Result)
	}
	if j.State.Packed != nil {
		j.stash.earlier = j.State.Packed.Pages
	}
	return nil
}

// deliver makes the result of the inputs, unless it is on record, and has it published or compared.
func (j *Job) deliver(ctx context.Context, finish func(context.Context, *graph.Result) error) (err error) {
	var result *graph.Result
	if j.plan.stands {
		result = &j.State.Record.Result
	} else {
		if j.State.Record != nil {
			j.steps.learnParts(&j.State.Record.Result)
		}
		result, err = j.Target.maker.make(ctx, j)
	}
	if err == nil {
		err = finish(ctx, result)
	}
	if err == nil {
		j.keepPacked()
	}
	return err
}

// end completes the report. keep is given the chance to store the job's state.
func (j *Job) end(ctx context.Context, keep func()) *Result {
	defer j.release()
	if j.err != nil && ctx.Err() != nil {
		keep()
		return nil
	}
	if j.err != nil {
		j.fail()
	}
	j.Report.Notes = append(j.Report.Notes, j.programFileNotes()...)
	j.State.lost = j.Failure == Lost
	keep()
	j.Report.Millis = float64(time.Since(j.began).Microseconds()) / 1000
	j.progress(1)
	return new(j.Result) // a copy, which holds on to nothing else of the job
}

func (j *Job) fail() {
	j.Report.Status, j.Report.Errors = spec.StatusFailed, spec.ProblemsOf(j.project.configName(), j.err)
	j.State.placed = false
	switch {
	case errors.Is(j.err, store.ErrLost) && j.plan.trust == trustAll:
		j.blame(Lost)
	case j.stash.raced.Load():
		j.blame(Raced)
	}
	if j.State.Record != nil {
		j.describe(&j.State.Record.Result)
	}
}

// blame notes a cause of the job's failure. The most particular one counts.
func (j *Job) blame(cause Failure) { j.Failure = max(j.Failure, cause) }

func (j *Job) release() {
	j.helper.Wait()
	j.stash.release()
	if j.Target.Kind.ListsOthers {
		j.session.Builder.indexing.RUnlock()
	}
}

func (j *Job) progress(done float64) {
	if j.session.Progress != nil {
		j.session.Progress(j.Target.ID, done)
	}
}
