// Package command carries out what a user asks of a whole project: build, why, clean and graph.
// It does so in this process, or hands the work to the project's daemon, which runs the same code.
package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// Command is work that a user asks for, in the form in which it is handed to a daemon. Exactly
// one of Build, Why, Clean and Graph is set.
type Command struct {
	Build *Request   `json:"build,omitempty"`
	Why   *Question  `json:"why,omitempty"`
	Clean *Selection `json:"clean,omitempty"`
	Graph *Selection `json:"graph,omitempty"`

	Share    *RemoteSpec `json:"share,omitempty"`    // the remote cache of a build
	CacheDir string      `json:"cacheDir,omitempty"` // absolute; it wins over the config
}

// Selection names targets; none means all.
type Selection struct{ Atlases []string }

// Answer is the result of a Command, in the field that matches its kind.
type Answer struct {
	Build *Outcome      `json:"build,omitempty"`
	Why   *Explanation  `json:"why,omitempty"`
	Clean *Cleaned      `json:"clean,omitempty"`
	Graph *Dependencies `json:"graph,omitempty"`
	// Notices never fail a command. They tell of trouble with caches, and of files kept from harm.
	Notices []string `json:"notices,omitempty"`
}

// Work is a command's part in one target. It returns false if it gave up because ctx was done.
type Work func(ctx context.Context, p *build.Project, id string) (finished bool)

// Host gives a command its turn at each target.
type Host interface {
	// Each does work for every ID, side by side, and returns only when all of it is over, even if
	// ctx is done. Work has its target to itself, is given the project as it is by then, and may
	// be started again.
	Each(ctx context.Context, ids []string, work Work)
	// Update ends a job, from within work, by bringing its outputs up to date.
	Update(context.Context, *build.Job) *build.Result
	// Updated and Cleaned hear, from within work, what was done to a target's outputs.
	Updated(*build.Result)
	Cleaned(id string)
	// Resolve finds out afresh which targets the project has. It returns nil if ctx ends first.
	Resolve(ctx context.Context) *build.Project
}

// Alone is the Host of a process that does nothing else.
type Alone struct{ Project *build.Project }

// Each spreads the work over the cores.
func (a *Alone) Each(ctx context.Context, ids []string, work Work) {
	parallel.For(len(ids), func(i int) {
		if ctx.Err() == nil {
			work(ctx, a.Project, ids[i])
		}
	})
}

// Resolve replaces the project.
func (a *Alone) Resolve(context.Context) *build.Project {
	a.Project = build.Resolve(a.Project.Project)
	return a.Project
}

// Update keeps nothing in memory.
func (*Alone) Update(ctx context.Context, j *build.Job) *build.Result { return j.Update(ctx) }

// Updated does nothing.
func (*Alone) Updated(*build.Result) {}

// Cleaned does nothing.
func (*Alone) Cleaned(string) {}

// Runner carries out one command.
type Runner struct {
	Host    Host
	Session *build.Session
	Project *build.Project
	// Notice hears what belongs in Answer.Notices, on any goroutine.
	Notice func(string)
	// Progress, if set, hears how far a target is, from 0 to 1, and how many the command has.
	Progress func(id string, done float64, targets int)
	// Waiting, if set, hears each time that a target waits for an input to be written, on any goroutine.
	Waiting func()
}

// Do carries out a command and records what it did.
func (r *Runner) Do(ctx context.Context, c Command) (a Answer) {
	defer r.Save()
	r.Session.Builder.Recall(r.Project)
	if c.Build == nil {
		r.Session.Programs = build.Skip // only a build starts any
	}
	switch {
	case c.Build != nil:
		a.Build = new(r.build(ctx, *c.Build, c.CacheDir != "" || r.Session.Remote != nil))
	case c.Why != nil:
		a.Why = new(r.why(ctx, *c.Why))
	case c.Clean != nil:
		a.Clean = new(r.clean(ctx, c.Clean.Atlases))
	case c.Graph != nil:
		a.Graph = new(r.dependencies(ctx, c.Graph.Atlases))
	}
	return a
}

// Save writes the lock, the graph and the cache.
func (r *Runner) Save() {
	if err := r.Session.Builder.Lock.Save(); err != nil {
		r.Notice(err.Error())
	}
	r.Session.Builder.Flush(r.Session.Store)
}

// choose returns the targets that have some names, or all, and the names that none has.
func (r *Runner) choose(names []string) (chosen []*build.Target, unknown spec.Problems) {
	var all []string
	for _, t := range r.Project.Targets {
		all = append(all, t.Name)
		if len(names) == 0 || slices.Contains(names, t.Name) {
			chosen = append(chosen, t)
		}
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			unknown = append(unknown, spec.Problem{Message: fmt.Sprintf("no atlas is named %q; this project has: %s", name, strings.Join(all, ", "))})
		}
	}
	return chosen, unknown
}

func idsOf(targets []*build.Target) []string {
	ids := make([]string, len(targets))
	for i, t := range targets {
		ids[i] = t.ID
	}
	return ids
}

// collect gives each ID its turn, and returns by ID what do made of it. do returns false if it was
// cancelled.
func collect[T any](ctx context.Context, host Host, ids []string, do func(context.Context, *build.Project, string) (T, bool)) map[string]T {
	var mu sync.Mutex
	results := map[string]T{}
	host.Each(ctx, ids, func(ctx context.Context, p *build.Project, id string) bool {
		result, finished := do(ctx, p, id)
		mu.Lock()
		defer mu.Unlock()
		if finished {
			results[id] = result
		}
		return finished
	})
	return results
}

// step is something that a session does to one target. It returns nil if it was cancelled.
type step func(context.Context, *build.Project, *build.Target) *build.Result

// each takes a step for every target that is still in the project when its turn comes, and for
// none before those that it is made from.
func (r *Runner) each(ctx context.Context, targets []*build.Target, do step) Results {
	results := Results{}
	for _, level := range byLevel(targets) {
		maps.Copy(results, collect(ctx, r.Host, idsOf(level), func(ctx context.Context, p *build.Project, id string) (*build.Result, bool) {
			t := p.Target(id)
			if t == nil {
				return nil, false
			}
			result := do(ctx, p, t)
			return result, result != nil
		}))
	}
	return results
}

func byLevel(targets []*build.Target) (levels [][]*build.Target) {
	for _, t := range targets {
		for len(levels) <= t.Level {
			levels = append(levels, nil)
		}
		levels[t.Level] = append(levels[t.Level], t)
	}
	return levels
}

func (r *Runner) tell(notices []string) {
	for _, text := range notices {
		r.Notice(text)
	}
}
