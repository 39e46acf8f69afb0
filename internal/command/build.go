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
	NoRun         bool     // start no program
}

// Outcome is the result of a build, and the object that `build --json` prints.
type Outcome struct {
	spec.Reports
	// Removed names the targets that are gone from the project, whose outputs were removed or,
	// in a check, would be.
	Removed  []string      `json:"removed,omitempty"`
	Warnings spec.Problems `json:"warnings,omitempty"`
	Errors   spec.Problems `json:"errors,omitempty"` // in the config or the command
}

func (r *Runner) build(ctx context.Context, request Request) Outcome {
	chosen, unknown := r.choose(request.Atlases)
	outcome := Outcome{Reports: spec.Reports{Atlases: []spec.Report{}}, Errors: slices.Concat(r.Project.Errors, unknown)}
	if len(unknown) > 0 {
		return outcome
	}
	chosen = r.withIndexes(withUpstream(request.share(chosen)), request)
	s := r.Session
	s.Strict, s.NoRun = request.Strict, request.NoRun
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
			outcome.Add(result.Report)
		}
	}
	if len(request.Atlases) == 0 {
		outcome.Removed = r.Retire(ctx, request.Check)
	}
	outcome.Warnings = r.Project.AllWarnings(s.StateOf)
	if s.Remote != nil && s.Remote.Writable() {
		s.Builder.Flush(s.Store) // so that an upload which is interrupted loses nothing
		uploads := slices.Collect(maps.Values(results))
		parallel.Limit(store.Transfers, len(uploads), func(i int) { s.Upload(ctx, uploads[i]) })
	}
	return outcome
}

// share returns the targets that fall to the request's shard. What is made from a group's outputs
// falls to the same one as the group. An index needs them all, and falls to none.
func (r Request) share(targets []*build.Target) (mine []*build.Target) {
	if r.Shards == 0 {
		return targets
	}
	shardOf := map[*build.Target]int{}
	for _, t := range targets {
		first := t
		for len(first.Upstream) > 0 {
			first = first.Upstream[0]
		}
		if _, known := shardOf[first]; !known {
			shardOf[first] = len(shardOf)%r.Shards + 1
		}
		if t.Index == nil && shardOf[first] == r.Shard {
			mine = append(mine, t)
		}
	}
	return mine
}

// withUpstream adds to some targets all that they are made from.
func withUpstream(targets []*build.Target) []*build.Target {
	all := slices.Clone(targets)
	has := map[*build.Target]bool{}
	for _, t := range all {
		has[t] = true
	}
	for i := 0; i < len(all); i++ {
		for _, up := range all[i].Upstream {
			if !has[up] {
				has[up], all = true, append(all, up)
			}
		}
	}
	return all
}

// withIndexes adds those that were written before, since a build of a few targets may rename
// files that they name.
func (r *Runner) withIndexes(targets []*build.Target, request Request) []*build.Target {
	for _, t := range r.Project.Targets {
		if t.Index != nil && request.Shards == 0 && !slices.Contains(targets, t) && r.Session.Builder.State(t.ID).Record != nil {
			targets = append(targets, t)
		}
	}
	return targets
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
	results := map[string]*build.Result{}
	for _, level := range byLevel(targets) {
		maps.Copy(results, r.each(ctx, level, update(false)))
		// A file's name may be passing from one target to another, which is known once all have run.
		contested := slices.DeleteFunc(level, func(t *build.Target) bool { return results[t.ID] == nil || !results[t.ID].Contested })
		maps.Copy(results, r.each(ctx, contested, update(true)))
	}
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
	for _, id := range ids {
		if len(done[id].Removed) > 0 {
			names = append(names, build.NameOf(id))
		}
	}
	return names
}

func (r *Runner) withdraw(ctx context.Context, ids []string, do func(*build.Project, string) build.Withdrawal) map[string]build.Withdrawal {
	return collect(ctx, r.Host, ids, func(_ context.Context, p *build.Project, id string) (build.Withdrawal, bool) {
		w := do(p, id)
		r.tell(w.Notices)
		return w, true
	})
}
