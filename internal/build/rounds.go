package build

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// checkpointPause is the least time between two looks at the dependencies during a round.
	checkpointPause = 2 * time.Second
	// maxRounds is enough to find out which files a program writes, and then to be sure of it.
	maxRounds = 3
)

// round is one pass over the steps of a group.
type round struct {
	steps    []step
	pieces   [][]piece // of each step
	failures []error
}

// takeRounds takes the steps until the files that they depend on have stood still for a whole round.
//
// A file that only an argument names, and that changes in two rounds running, is one that the
// program writes. It is no dependency from then on, until a round leaves it alone.
func (g *groupJob) takeRounds(ctx context.Context, steps []step) (*round, error) {
	var suspects []string
	for count := 1; ; count++ {
		written, ranBefore := g.programFileStamps(), g.ran.Load()
		r := g.takeRound(ctx, steps)
		var changed []string
		if g.ran.Load() > ranBefore {
			_, changed = g.rescanDependencies()
			if ctx.Err() == nil && !slices.ContainsFunc(r.failures, isFailure) {
				changed = append(changed, g.forgetUnwritten(written)...)
			}
		}
		if len(changed) == 0 {
			g.linkPending(steps)
			return r, ctx.Err()
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if at := slices.IndexFunc(changed, func(rel string) bool { return !g.mayBeWritten(rel) }); at >= 0 || count == maxRounds {
			g.stash.raced.Store(true)
			return nil, spec.Problemf(g.inProject(changed[max(0, at)]), "it kept changing while %s ran, which depends on it; build again once it is saved", g.Target.Group.Run[0])
		}
		isProgramsOwn := !slices.ContainsFunc(changed, func(rel string) bool { return !slices.Contains(suspects, rel) })
		if isProgramsOwn {
			g.noteWritten(changed)
		}
		now, _ := g.rescanDependencies()
		var err error
		steps, err = g.replan(now)
		if err != nil || isProgramsOwn {
			r.steps = steps
			g.linkPending(steps)
			return r, err
		}
		suspects, g.pending = changed, nil
	}
}

func isFailure(err error) bool { return err != nil }

func (g *groupJob) takeRound(ctx context.Context, steps []step) *round {
	r := &round{steps, make([][]piece, len(steps)), make([]error, len(steps))}
	g.lastCheckpoint = time.Now()
	parallel.For(len(steps), func(i int) {
		if ctx.Err() == nil {
			r.pieces[i], r.failures[i] = g.take(ctx, steps, i)
		}
	})
	return r
}

// replan makes a listing the job's, and returns its steps. Only its dependencies may differ.
func (g *groupJob) replan(now *scan.Listing) (steps []step, err error) {
	g.State.Listing, g.inputs.Extras = now, now.Extras
	g.key = g.inputs.SumOfParts(g.State.summary.parts)
	if err := g.readErrors(); err != nil {
		return nil, err
	}
	steps, _, err = g.plan()
	return steps, err
}

// finished is the result of a step, whose outputs are in the cache.
type finished struct {
	step   int
	result *graph.Result
}

// await has a result linked to its key once the dependencies are seen to be what the key says. That
// is done now and then in a long round, so that a kill loses little.
func (g *groupJob) await(steps []step, f finished) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending = append(g.pending, f)
	if g.Target.Group.Run != nil {
		if time.Since(g.lastCheckpoint) < checkpointPause {
			return
		}
		_, changed := g.rescanDependencies()
		g.lastCheckpoint = time.Now()
		if len(changed) > 0 {
			return
		}
	}
	g.linkPending(steps)
}

func (g *groupJob) linkPending(steps []step) {
	for _, f := range g.pending {
		if f.step < len(steps) {
			f.result.Key = steps[f.step].key
			g.session.Store.LinkResult(f.result)
		}
	}
	g.pending = nil
}

// programFileStamps returns those of the files that the program is known to write, by their paths
// in the project.
func (g *groupJob) programFileStamps() map[string]spec.Stamp {
	stamps := map[string]spec.Stamp{}
	for _, file := range g.session.Builder.journal.programFiles(g.Target.ID) {
		stamps[file], _ = disk.Stat(disk.Absolute(g.project.Dir, file))
	}
	return stamps
}

// forgetUnwritten makes dependencies again of the files that the program has left as they were
// before, and returns their paths from the root.
func (g *groupJob) forgetUnwritten(before map[string]spec.Stamp) (paths []string) {
	now := g.programFileStamps()
	for file, stamp := range now {
		if stamp.SameFile(before[file]) {
			delete(now, file)
			paths = append(paths, disk.Relative(g.Target.Root, disk.Absolute(g.project.Dir, file)))
		}
	}
	if len(paths) > 0 {
		g.session.Builder.journal.setProgramFiles(g.Target.ID, slices.Sorted(maps.Keys(now)))
	}
	return slices.DeleteFunc(paths, func(rel string) bool { return !g.mayBeWritten(rel) })
}

func (g *groupJob) noteWritten(paths []string) {
	journal := g.session.Builder.journal
	files := slices.Clone(journal.programFiles(g.Target.ID))
	for _, rel := range paths {
		files = append(files, g.inProject(rel))
	}
	journal.setProgramFiles(g.Target.ID, files)
}
