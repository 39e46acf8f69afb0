package command

import (
	"context"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/disk"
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
	s.Strict = request.Strict
	if request.NoRun {
		s.Programs = build.Refuse
	}
	if request.Force {
		s.Goal = build.Forced
	}
	if r.Progress != nil {
		s.Progress = func(id string, done float64) { r.Progress(id, done, len(chosen)) }
	}
	var results map[string]*build.Result
	if request.Check {
		results, outcome.Removed = r.check(ctx, chosen, request)
	} else {
		results, outcome.Removed = r.apply(ctx, chosen, request)
	}
	for _, t := range chosen {
		if result := results[t.ID]; result != nil {
			outcome.Add(result.Report)
		}
	}
	outcome.Warnings = r.Project.AllWarnings(s.StateOf)
	if s.Remote != nil && s.Remote.Writable() {
		s.Builder.Flush(s.Store) // so that an upload which is interrupted loses nothing
		uploads := slices.Collect(maps.Values(results))
		parallel.Limit(store.Transfers, len(uploads), func(i int) { s.Upload(ctx, uploads[i]) })
	}
	return outcome
}

func (r *Runner) check(ctx context.Context, targets []*build.Target, request Request) (results map[string]*build.Result, departed []string) {
	results = r.each(ctx, targets, patiently(r.Session.Check))
	if len(request.Atlases) == 0 {
		departed = r.dismiss(ctx, r.Session.WouldRetire)
	}
	return results, departed
}

func (r *Runner) apply(ctx context.Context, targets []*build.Target, request Request) (results map[string]*build.Result, departed []string) {
	results = r.Update(ctx, targets)
	if len(request.Atlases) == 0 {
		departed = r.Retire(ctx)
	} else {
		r.tidy(ctx)
	}
	if !r.Session.FreedFiles() {
		return results, departed
	}
	for id, again := range r.Update(ctx, targets) {
		if again.Report.Status != spec.StatusFresh {
			results[id] = again
		}
	}
	r.tidy(ctx)
	return results, departed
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

// withIndexes adds those that are on disk, since a build of a few targets may rename
// files that they name.
func (r *Runner) withIndexes(targets []*build.Target, request Request) []*build.Target {
	for _, t := range r.Project.Targets {
		if t.Index == nil || request.Shards > 0 || slices.Contains(targets, t) || r.Session.Builder.State(t.ID).Record == nil {
			continue
		}
		if _, err := disk.Stat(t.Index.File); err == nil {
			targets = append(targets, t)
		}
	}
	return targets
}

// Update looks at every file of some targets, and brings their outputs up to date.
func (r *Runner) Update(ctx context.Context, targets []*build.Target) map[string]*build.Result {
	bring := patiently(func(ctx context.Context, p *build.Project, t *build.Target) *build.Result {
		return r.Session.Update(ctx, p, t, scan.All, nil)
	})
	update := func(lastTry bool) step {
		return func(ctx context.Context, p *build.Project, t *build.Target) *build.Result {
			result := bring(ctx, p, t)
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
