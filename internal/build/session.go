package build

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxRaces is how often a build starts again because a file was saved while it was being read.
const maxRaces = 3

// Session is one command, or one save: what it asks for, and the caches it may use. It is safe
// for concurrent use.
type Session struct {
	Builder  *Builder
	Store    *store.Store
	Remote   *cache.Remote // to read from, or nil
	Goal     Goal
	Strict   bool // fail on warnings
	Programs Programs
	// Progress, if set, hears how far a target is, from 0 to 1, on any goroutine.
	Progress func(id string, done float64)

	checked       sync.Map // by ID, the State that a checked target would have
	readInputs    sync.Once
	inputs        map[string]string
	changedInputs atomic.Bool
}

// Programs says what is done for a file whose program has to run.
type Programs uint8

// The choices.
const (
	Start  Programs = iota
	Refuse          // the file fails
	Skip            // its output is taken to differ, which is enough to explain a build
)

// Result is what came of one target.
type Result struct {
	Target *Target
	Report spec.Report
	// State is the target's state afterwards or, after a check, what it would be.
	State State
	// Patchable says that the patches of State.Packed apply to the pages that games were shown before.
	Patchable bool
	// Notices tell of files that were kept from harm.
	Notices []string
	// Transient says that the cause of a failure may go without any change to the inputs.
	Transient bool
	// Contested says that it failed because another target has yet to give up a file's name.
	Contested bool
	// Unfinished says that it failed because an input is still being written.
	Unfinished bool
	// Restless says that it failed because a dependency changed while its program ran.
	Restless bool

	provenances map[string]provenance // of a group's steps, by source
	downloaded  bool                  // from the remote cache
	raced       bool                  // a file changed between being hashed and being read
}

// Review sees a target's inputs before and after a scan. It returns those to build from, and
// false if they should only be remembered for now.
type Review func(before State, now *scan.Listing) (listing *scan.Listing, proceed bool)

// Update looks again at some paths below a target's root, where "" is all of it, and brings the
// outputs up to date. It returns nil if ctx ended first, or if review, which may be nil, said to wait.
func (s *Session) Update(ctx context.Context, p *Project, t *Target, paths []string, review Review) *Result {
	if t.Index != nil {
		s.Builder.indexing.RLock()
		defer s.Builder.indexing.RUnlock()
	}
	for races := 0; ; races++ {
		j := s.newJob(p, t, applying)
		result := j.run(ctx, paths, review)
		s.Builder.setState(t.ID, j.State)
		if result != nil && !s.Builder.waitsForIndex(p, t.ID) {
			result.Notices = append(result.Notices, s.Tidy(ctx, p, t.ID)...)
		}
		// A file that is saved during a build is no fault of the user's. A reviewer will hear of it.
		if result == nil || !result.raced || review != nil || races == maxRaces {
			return result
		}
		paths = scan.All
	}
}

// Check says what Update would do, and changes no output and no state.
func (s *Session) Check(ctx context.Context, p *Project, t *Target) *Result {
	return s.remember(s.newJob(p, t, checking).run(ctx, scan.All, nil))
}

func (s *Session) remember(r *Result) *Result {
	if r != nil {
		s.checked.Store(r.Target.ID, r.State)
	}
	return r
}

// StateOf returns a target's state or, if this session has checked it, what that would be.
func (s *Session) StateOf(id string) State {
	if state, ok := s.checked.Load(id); ok {
		return state.(State)
	}
	return s.Builder.State(id)
}

// Examine is Check for a caller who needs to see an atlas's frames, even if nothing is stale.
func (s *Session) Examine(ctx context.Context, p *Project, t *Target) *Result {
	return s.remember(s.newJob(p, t, examining).run(ctx, scan.All, nil))
}

// Verify reports whether a target's outputs are as its last build left them. It remembers the
// stamps of those that are, so that the next build need not read them, and forgets the others'.
// The answer means nothing if ctx has ended.
func (s *Session) Verify(ctx context.Context, p *Project, t *Target) bool {
	j := s.newJob(p, t, checking)
	record := j.State.Record
	if record == nil {
		return true
	}
	verified := *record
	var plan *publish.Plan
	request, err := j.request(&record.Result)
	if err == nil {
		request.Linger, request.Interrupted = j.State.superseded != nil, func() error { return parallel.Yield(ctx) }
		plan, err = j.folder().Inspect(request)
	}
	if ctx.Err() != nil {
		return false
	}
	if err == nil {
		verified.Stamps = stampsOf(plan)
	} else {
		verified.Stamps = make([]spec.Stamp, len(record.Outputs))
	}
	if !slices.Equal(verified.Stamps, record.Stamps) {
		j.State.Record = &verified
	}
	j.State.placed = err == nil && len(plan.Missing) == 0
	s.Builder.setState(t.ID, j.State)
	return err == nil && !plan.Changes()
}

// allInputs reads every input of the project once a session.
func (s *Session) allInputs(p *Project) map[string]string {
	s.readInputs.Do(func() { s.inputs = p.allInputs() })
	return s.inputs
}
