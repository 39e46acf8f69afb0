package command

import (
	"context"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/store"
)

// Request says what a build should do.
type Request struct {
	Atlases       []string // none means all
	Shard, Shards int      // from 1; with Shards, only every Shards-th target is built
	Force         bool     // trust no graph and no cache
	Check         bool     // change no output; report what would change
	Strict        bool     // fail on warnings
}

// Outcome is the result of a build, and the object that `build --json` prints.
type Outcome struct {
	Atlases []spec.Report `json:"atlases"`
	// Removed names the targets that are gone from the project, whose outputs were removed or,
	// in a check, would be.
	Removed  []string      `json:"removed,omitempty"`
	Warnings spec.Problems `json:"warnings,omitempty"`
	Errors   spec.Problems `json:"errors,omitempty"` // in the config or the command
}

func (r *Runner) build(ctx context.Context, request Request) Outcome {
	chosen, unknown := r.choose(request.Atlases)
	outcome := Outcome{Atlases: []spec.Report{}, Errors: slices.Concat(r.Project.Errors, unknown)}
	if len(unknown) > 0 {
		return outcome
	}
	chosen = request.share(chosen)
	s := r.Session
	s.Strict = request.Strict
	if request.Force {
		s.Goal = build.Forced
	}
	if r.Progress != nil {
		s.Progress = func(id string, done float64) { r.Progress(id, done, len(chosen)) }
	}
	var results map[string]*build.Result
	if request.Check {
		results = r.each(ctx, chosen, s.Check)
	} else {
		results = r.Update(ctx, chosen)
	}
	for _, t := range chosen {
		if result := results[t.ID]; result != nil {
			outcome.Atlases = append(outcome.Atlases, result.Report)
		}
	}
	if len(request.Atlases) == 0 {
		outcome.Removed = r.Retire(ctx, request.Check)
	}
	outcome.Warnings = r.Project.AllWarnings(func(id string) build.State {
		if result := results[id]; result != nil {
			return result.State
		}
		return s.Builder.State(id)
	})
	if s.Remote != nil && s.Remote.Writable() {
		s.Builder.Flush(s.Store) // so that an upload which is interrupted loses nothing
		uploads := slices.Collect(maps.Values(results))
		parallel.Limit(store.Transfers, len(uploads), func(i int) { s.Upload(ctx, uploads[i]) })
	}
	return outcome
}

// share returns the targets that fall to the request's shard.
func (r Request) share(targets []*build.Target) (mine []*build.Target) {
	for i, t := range targets {
		if r.Shards == 0 || i%r.Shards == r.Shard-1 {
			mine = append(mine, t)
		}
	}
	return mine
}

// Update looks at every file of some targets, and brings their outputs up to date.
func (r *Runner) Update(ctx context.Context, targets []*build.Target) map[string]*build.Result {
	update := func(lastTry bool) step {
		return func(ctx context.Context, p *build.Project, t *build.Target) *build.Result {
			result := r.Session.Update(ctx, p, t, scan.All, nil)
			if result != nil && (lastTry || !result.Contested) {
				r.tell(result.Notices)
				r.Host.Updated(result)
			}
			return result
		}
	}
	results := r.each(ctx, targets, update(false))
	// A file's name may be passing from one target to another, which is known once all have run.
	contested := slices.DeleteFunc(slices.Clone(targets), func(t *build.Target) bool {
		return results[t.ID] == nil || !results[t.ID].Contested
	})
	maps.Copy(results, r.each(ctx, contested, update(true)))
	return results
}

// Retire takes away the outputs of the targets that the project no longer has, or in a dry run
// only looks for them. It returns the targets that had any.
func (r *Runner) Retire(ctx context.Context, dryRun bool) (names []string) {
	builder := r.Session.Builder
	retire := builder.Retire
	if dryRun {
		retire = builder.WouldRetire
	}
	ids := builder.SurelyDeparted(r.Project)
	done := r.withdraw(ctx, ids, retire)
	return slices.DeleteFunc(ids, func(id string) bool { return len(done[id].Removed) == 0 })
}

func (r *Runner) withdraw(ctx context.Context, ids []string, do func(*build.Project, string) build.Withdrawal) map[string]build.Withdrawal {
	return collect(ctx, r.Host, ids, func(_ context.Context, p *build.Project, id string) (build.Withdrawal, bool) {
		w := do(p, id)
		r.tell(w.Notices)
		return w, true
	})
}
