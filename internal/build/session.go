package build

import (
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
)

// Session is one command, or one save: what it asks for, and the caches it may use. It is safe
// for concurrent use.
type Session struct {
	Builder *Builder
	Store   *store.Store
	Remote  *cache.Remote // to read from, or nil

	Force    bool            // trust no record and no cache
	Repack   map[string]bool // the targets whose places in the lock are given up, by ID
	Strict   bool            // fail on warnings
	Replace  bool            // replace another tool's sheet although keys are lost
	Programs Programs
	// IsSave says that somebody is at work, and waits to see the result. Its programs then go first, its
	// budgets only warn, and the caller verifies the outputs afterwards.
	IsSave bool
	// Progress, if set, hears how far a target is, from 0 to 1, on any goroutine.
	Progress func(id string, done float64)

	checked       sync.Map       // by ID, the State that a checked target would have
	holdings      store.Holdings // of Remote
	readLock      sync.Once
	readInputs    sync.Once
	inputs        map[string]string
	sheets        sync.Map // by real folder, a function that gives the pages named by the sheets there
	changedInputs atomic.Bool
	lacksSources  atomic.Bool // a check has found that a group would make or remove some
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
	// Notices tell of files that were kept from harm.
	Notices []string
	// Failure says more of the cause, if the report says that it failed.
	Failure Failure

	key         spec.Key // that the job asked for
	provenances map[spec.Key]provenance
}

// Failure says what may end one.
type Failure uint8

// The kinds of failure. Each from Silent on may end without any change to the inputs.
const (
	Lasting    Failure = iota
	Silent             // no event tells of its cause, such as a full disk
	Contested          // another target has yet to give up a file's name
	Unfinished         // an input is still being written
	Raced              // a file changed while it was being read
	Restless           // a dependency changed while its program ran
	Lost               // a file that was counted on is in no cache; the next job will not count on it
)

// StateOf returns a target's state or, if this session has checked it, what that would be.
func (s *Session) StateOf(id string) State {
	if state, ok := s.checked.Load(id); ok {
		return state.(State)
	}
	return s.Builder.State(id)
}

// Verify reports whether a target's outputs are as its last build left them. It remembers the
// stamps of those that are, so that the next build need not read them, and forgets the others'.
// The answer means nothing if ctx has ended. changed holds every absolute path at which something may have happened to them.
func (s *Session) Verify(ctx context.Context, p *Project, t *Target, changed []string) bool {
	j := s.newJob(p, t)
	record := j.State.Record
	if record == nil {
		return true
	}
	var found *publish.Plan
	request, err := j.request(&record.Result)
	if err == nil {
		request.DryRun, request.Linger = true, j.State.superseded != nil
		request.Interrupted = func() error { return parallel.Yield(ctx) }
		if len(record.Outputs) > manyOutputs {
			request.Touched, request.Watched = filesAmong(t, record, changed)
		}
		found, err = j.folder().Inspect(request)
	}
	if ctx.Err() != nil {
		return false
	}
	stamped := make([]publish.File, len(record.Outputs))
	if err == nil {
		stamped = found.Files
	}
	if !slices.EqualFunc(record.Outputs, stamped, func(o spec.Output, f publish.File) bool { return o.Stamp == f.Stamp }) {
		j.State.Record = new(*record)
		j.State.Record.Outputs = withStamps(record.Outputs, stamped)
	}
	j.State.placed = err == nil && len(found.Missing) == 0
	s.Builder.setState(t.ID, j.State)
	return err == nil && !found.Changes()
}

// filesAmong returns the names of some absolute paths in a target's output folder, unless one may be a folder of outputs.
func filesAmong(t *Target, record *graph.Record, paths []string) (names map[string]bool, ok bool) {
	names = map[string]bool{}
	for _, file := range paths {
		name, _ := disk.Below(t.Out, file)
		if name == "" {
			return nil, false
		}
		names[name] = true
	}
	last := ""
	for i := range record.Outputs {
		if folder, _ := path.Split(record.Outputs[i].Name); folder != last {
			last = folder
			for dir := path.Clean(folder); dir != "."; dir = path.Dir(dir) {
				if names[dir] {
					return nil, false
				}
			}
		}
	}
	return names, true
}

// allInputs reads every input of the project once a session.
func (s *Session) allInputs(p *Project) map[string]string {
	s.readInputs.Do(func() { s.inputs = p.allInputs() })
	return s.inputs
}
