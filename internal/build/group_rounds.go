package build

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/progress"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// checkpointPause is the least time between two looks at the dependencies during a round.
	checkpointPause = 2 * time.Second
	// maxRounds is more in a row than a person saves one file in.
	maxRounds = 4
	// byteTime is roughly how long a picture takes to convert, for each of its bytes.
	byteTime = time.Microsecond
)

// round is one pass over the treatments of a group.
type round struct {
	treatments []treatment
	outputs    [][]spec.Output // of each treatment that is more than a copy
	failures   []error
}

// takeRounds takes the treatments until the files that they depend on have stood still for a whole round,
// or have turned out to be programFiles.
func (g *groupJob) takeRounds(ctx context.Context, treatments []treatment) (*round, error) {
	changes := map[string]int{} // how many rounds each file has changed in
	for count := 1; ; count++ {
		ranBefore := g.ran.Load()
		isLast := count == maxRounds
		r := g.takeRound(ctx, treatments, isLast)
		changed := g.changed
		if g.ran.Load() > ranBefore {
			g.noteProgramFiles(nil)
			_, since := g.rescanDependencies()
			changed = slices.Compact(slices.Sorted(slices.Values(append(changed, since...))))
		}
		if len(changed) == 0 {
			g.linkPending(treatments)
			return r, ctx.Err()
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, rel := range changed {
			changes[rel]++
		}
		isRead := func(rel string) bool { return !g.mayBeWritten(rel) || isLast && changes[rel] < count }
		if at := slices.IndexFunc(changed, isRead); at >= 0 {
			g.blame(Restless)
			return nil, spec.Problemf(g.inProject(changed[at]),
				"it kept changing while %s ran, which depends on it; build again once it is saved, or have the program write elsewhere", g.group.Run[0])
		}
		if isLast {
			g.noteProgramFiles(changed)
		}
		now, _ := g.rescanDependencies()
		var err error
		treatments, err = g.replan(now)
		if err != nil || isLast {
			r.treatments = treatments
			g.linkPending(treatments)
			return r, err
		}
		g.pending = nil
	}
}

// takeRound gives up once a dependency has changed, unless it is the last.
func (g *groupJob) takeRound(ctx context.Context, treatments []treatment, isLast bool) *round {
	r := &round{treatments, make([][]spec.Output, len(treatments)), make([]error, len(treatments))}
	g.lastCheckpoint, g.changed = time.Now(), nil
	// The largest files go first, so that the cores run out of work together.
	var order []int
	var total int64
	size := func(i int) int64 { return 1 + max(0, treatments[i].file.Stamp.Size) }
	for i := range treatments {
		if treatments[i].do != nil {
			order, total = append(order, i), total+size(i)
		}
	}
	if g.group.Run == nil { // programs start in the order of their files
		slices.SortStableFunc(order, func(i, k int) int { return cmp.Compare(size(k), size(i)) })
	}
	meter := progress.Start(g.progress, total, byteTime)
	defer meter.Stop()
	parallel.For(len(order), func(n int) {
		i := order[n]
		defer meter.Begin(size(i))()
		g.mu.Lock()
		isVoid := g.changed != nil && !isLast
		g.mu.Unlock()
		if parallel.Yield(ctx) == nil && !isVoid {
			link := func(result *graph.Result) { g.await(treatments, finished{i, result}) }
			r.outputs[i], r.failures[i] = g.treat(ctx, &treatments[i], link)
		}
	})
	return r
}

// replan makes a listing the job's, and returns its treatments. Only its dependencies may differ.
func (g *groupJob) replan(now *scan.Listing) ([]treatment, error) {
	g.State.Listing, g.inputs.Extras = now, now.Extras
	g.key = g.inputs.Sum()
	if err := g.readErrors(); err != nil {
		return nil, err
	}
	return g.treatments()
}

// finished is the result of a treatment, whose outputs are in the cache.
type finished struct {
	position int // of its treatment
	result   *graph.Result
}

// await has a result linked to its key once the dependencies are seen to be what the key says. That
// is done now and then in a long round, so that neither a kill nor a change wastes much.
func (g *groupJob) await(treatments []treatment, f finished) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending = append(g.pending, f)
	if g.group.Run != nil {
		if g.changed != nil || time.Since(g.lastCheckpoint) < checkpointPause {
			return
		}
		_, g.changed = g.rescanDependencies()
		g.lastCheckpoint = time.Now()
		if g.changed != nil {
			return
		}
	}
	g.linkPending(treatments)
}

func (g *groupJob) linkPending(treatments []treatment) {
	for _, f := range g.pending {
		if f.position < len(treatments) {
			f.result.Key = treatments[f.position].key
			g.session.Store.LinkResult(f.result)
		}
	}
	g.pending = nil
}
