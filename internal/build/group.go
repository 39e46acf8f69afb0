package build

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// The prefix cannot begin the name of an atlas.
var groups = &Kind{Name: spec.KindFiles, prefix: "files:", HandsOn: true}

// GroupID returns the ID of the group that has a name.
func GroupID(name string) string { return groups.prefix + name }

type groupMaker struct {
	plainMaker
	*config.Group
}

func (p *Project) groupTarget(g *config.Group) *Target {
	t := &Target{
		Kind: groups, ID: GroupID(g.Name), Name: g.Name, Label: fmt.Sprintf("the group %q", g.Name), Line: g.Line, Bundle: g.Bundle,
		Matcher: g, Basename: g.Basename, Settings: g.Fingerprint(), maker: &groupMaker{Group: g},
		Depends: g.Depends(), HashesNames: g.HashedNames(), run: g.Run, limits: limits{timeout: g.Timeout},
		changesEndings: g.HashedNames() || g.Run != nil || g.Pictures != nil,
	}
	p.locate(t, g.Root, g.Out)
	if g.Run != nil {
		t.named = program.NamedFiles(p.Dir, g.Run[1:])
	}
	return t
}

func (m *groupMaker) guide(t *Target, s *scan.Scanner) {
	s.RefusesLink = func(rel, realRoot, target string) string {
		// The group would take the source for its own copy, and so for packrat's to remove.
		if !t.changesEndings && target == disk.Absolute(t.RealOut, rel) {
			return "skipped, because it is a link to the place of its own copy; move the file back, or delete the link"
		}
		return m.RefusesLink(rel, realRoot, target)
	}
	// Half a picture does not decode, and packrat's own outputs appear whole.
	if t.Feeders == nil {
		s.Demand = disk.ClosedOrStill
	}
}

// scan streams the files, and takes the program and the files that it depends on as extras.
func (*groupMaker) scan(j *Job, old *scan.Listing, paths []string) *scan.Listing {
	j.reviewProgramFiles()
	return j.scanWithDependencies(old, paths)
}

func (*groupMaker) advise(j *Job) {
	if j.inputs.Files.Len() == 0 {
		j.Report.Warnings = append(j.Report.Warnings, spec.Problemf(j.Target.ShownRoot,
			"%s has no files; add some here, or check its `include` and `exclude`", j.Target.Label))
	}
	j.Report.Warnings = slices.Concat(j.Report.Warnings, j.idleDepends(), j.changedElsewhere())
}

// groupJob is a job while it makes a group.
type groupJob struct {
	*Job
	group    *config.Group
	programs *program.Batch
	ran      atomic.Int64

	mu sync.Mutex
	// pending holds the results that have yet to be linked to their keys.
	pending        []finished
	lastCheckpoint time.Time
	changed        []string // the dependencies that it found changed
}

// make takes every file through its treatment.
func (m *groupMaker) make(ctx context.Context, j *Job) (*graph.Result, error) {
	g := &groupJob{Job: j, group: m.Group, programs: j.session.Builder.programs.Batch(j.session.IsSave)}
	defer g.programs.Close()
	treatments, err := g.treatments()
	if err != nil {
		return nil, err
	}
	w, err := g.planReferences(treatments)
	if err != nil {
		return nil, err
	}
	r, err := g.takeRounds(ctx, treatments)
	g.Report.Ran = int(g.ran.Load())
	if err != nil {
		return nil, err
	}
	result := &graph.Result{Key: g.key}
	if result.Outputs, err = g.outputsOf(r); err != nil {
		return nil, err
	}
	if err := g.followReferences(ctx, w, r.treatments, result); err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, g.unfollowedNames(result.Outputs)...)
	g.gatherAdvice(result)
	return result, append(g.checkNames(result), g.checkMentions(result.Outputs)...).Err()
}

// outputsOf names what a round has made, and the copies.
func (g *groupJob) outputsOf(r *round) ([]spec.Output, error) {
	outputs := make([]spec.Output, 0, len(r.treatments))
	var errs spec.Problems
	for i := range r.treatments {
		t := &r.treatments[i]
		if r.failures[i] != nil {
			errs = append(errs, spec.ProblemsOf(g.shown(t.file), r.failures[i])...)
		}
		if t.do == nil {
			outputs = append(outputs, g.name(t, spec.Output{Name: t.extension, Hash: t.file.Hash, Size: g.sizeOf(t.file)}))
		}
		for _, o := range r.outputs[i] {
			outputs = append(outputs, g.name(t, o))
		}
	}
	return outputs, errs.Err()
}

func (g *groupJob) shown(f *graph.File) string { return path.Join(g.Target.ShownRoot, f.Path) }

func (*groupMaker) shared(r *graph.Record) (results []*graph.Result) {
	seen := map[spec.Key]bool{}
	isLarge := func(o spec.Output) bool { return o.Size > maxCached }
	for _, step := range stepsOf(&r.Result) {
		if !seen[step.Key] && !slices.ContainsFunc(step.Outputs, isLarge) {
			seen[step.Key], results = true, append(results, step)
		}
	}
	return results
}

// trace gives the outputs as files, so that what is made from them joins on.
func (*groupMaker) trace(g *Graph, r *Result) {
	files := g.inputs(r)
	// One node stands between the dependencies and the outputs, so that there is no edge for each pair.
	var program string
	if r.Target.RunsPrograms() {
		program = g.node("program", r.Target.Name, r.Target.run[0], spec.Hash{})
	}
	for _, extra := range r.State.Record.Extras.Paths() {
		g.edge(files[extra], program)
	}
	for _, o := range r.State.Record.Outputs {
		id := g.output(r, "file", "", &o)
		g.edge(files[o.Source], id)
		if program != "" {
			g.edge(program, id)
		}
	}
}

func (*groupMaker) useOf(r *Result, rel string) (use Use) {
	for _, o := range r.State.Record.Outputs {
		if o.Source == rel {
			use.Outputs = append(use.Outputs, r.pathOf(&o))
		}
	}
	return use
}
