package command

import (
	"context"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// Results holds what came of each target, by ID.
type Results map[string]*build.Result

// add takes those of a later pass. A target that this found fresh keeps the word of the one that built it.
func (all Results) add(later Results) {
	for id, result := range later {
		if earlier := all[id]; earlier != nil && earlier.Report.Status != spec.StatusFailed && result.Report.Status == spec.StatusFresh {
			continue
		}
		all[id] = result
	}
}

// Apply brings some targets up to date, and removes the outputs that are then no longer used. With
// retire, it also removes those of departed targets, whose names it returns.
func (r *Runner) Apply(ctx context.Context, targets []*build.Target, retire bool) (results Results, departed []string) {
	results = r.Update(ctx, targets)
	if retire {
		departed = r.retire(ctx)
	}
	r.tidy(ctx)
	if r.Session.ChangedInputs() {
		results.add(r.Update(ctx, targets))
		r.tidy(ctx)
	}
	return results, departed
}

// Update looks at every file of some targets, and brings their outputs up to date.
func (r *Runner) Update(ctx context.Context, targets []*build.Target) Results {
	isLastTry := func(*build.Result) bool { return true }
	results := Results{}
	for _, level := range byLevel(targets) {
		if slices.ContainsFunc(level, func(t *build.Target) bool { return r.Session.Builder.MeetsOldOutputs(r.Project, t) }) {
			// The index goes first, so that they can go. It has another turn, and can fail then.
			indexes := slices.DeleteFunc(slices.Clone(targets), func(t *build.Target) bool { return !t.Kind.ListsOthers })
			results.add(r.each(ctx, indexes, r.update(func(result *build.Result) bool { return result.Report.Status != spec.StatusFailed })))
			r.tidy(ctx)
		}
		first := r.each(ctx, level, r.update(func(result *build.Result) bool { return result.Failure != build.Contested }))
		// A file's name may be passing from one target to another, which is known once all have run.
		contested := slices.DeleteFunc(level, func(t *build.Target) bool { return first[t.ID] == nil || first[t.ID].Failure != build.Contested })
		maps.Copy(first, r.each(ctx, contested, r.update(isLastTry)))
		results.add(first)
	}
	return results
}

// update returns the step that builds a target, and tells of the result if that is final.
func (r *Runner) update(isFinal func(*build.Result) bool) step {
	bring := r.patiently(r.Host.Update)
	return func(ctx context.Context, p *build.Project, t *build.Target) *build.Result {
		result := bring(ctx, p, t)
		if result != nil && isFinal(result) {
			r.tell(result.Notices)
			r.Host.Updated(result)
		}
		return result
	}
}
