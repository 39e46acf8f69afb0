package build

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// manyOutputs is more than a save can afford to look at. The daemon verifies them all just after.
const manyOutputs = 500

// errCanonicalAtHand says that live outputs are not wanted after all: the cache has the canonical
// ones, or another program such as git has put a whole set in place, which probably is.
var errCanonicalAtHand = errors.New("the canonical outputs are at hand")

// product is a result that is ready to be published.
type product struct {
	*graph.Result
	live   bool
	source publish.Source
	// made says that work went into it, as against its being found.
	made bool
}

// publish makes the output folder hold a product and records that, or, in a check, says what is
// wrong with the folder.
func (j *job) publish(p product) error {
	j.describe(p.Result)
	warnings, err := j.judge(p)
	if err != nil {
		j.Report.Warnings = warnings
		return err
	}
	plan, err := j.inspect(p.Result)
	if err == nil && p.live && plan.Replaced && j.purpose == applying {
		return errCanonicalAtHand
	}
	if err == nil {
		err = j.guardInputs(plan)
	}
	if err == nil && j.purpose == applying {
		err = j.apply(plan, p)
	}
	if err != nil {
		return j.explain(err)
	}
	j.Report.Warnings, j.Report.Notes, j.Report.Live = warnings, slices.Concat(j.Report.Notes, p.Notes), p.live
	j.conclude(plan, p.made)
	j.record(p, plan)
	return nil
}

// judge holds a product against the target's budgets and, under --strict, against its warnings.
func (j *job) judge(p product) (warnings spec.Problems, err error) {
	var over spec.Problems
	exceeds := func(key, unit string, have, budget int64) {
		if budget > 0 && have > budget {
			over = append(over, j.project.problem(j.Target.Line,
				"%s needs %d %s, over its budget of %s = %d; take art out, or raise the budget", j.Target.Label, have, unit, key, budget))
		}
	}
	if a := j.Target.Atlas; a != nil {
		exceeds("max_pages", "pages", int64(p.Pages), int64(a.MaxPages))
		exceeds("max_bytes", "bytes", j.Report.Bytes, a.MaxBytes)
	}
	warnings = slices.Concat(j.Report.Warnings, p.Warnings)
	switch {
	case p.live: // live outputs are looser than the ones that will ship
		return append(warnings, over...), nil
	case j.session.Strict:
		return nil, append(over, warnings...).Err()
	}
	return warnings, over.Err()
}

func (j *job) folder() *publish.Folder { return j.session.Builder.folder(j.project, j.Target.RealOut) }

// inspect compares the output folder with a result.
func (j *job) inspect(r *graph.Result) (*publish.Plan, error) {
	request, err := j.request(r)
	if err != nil {
		return nil, err
	}
	return j.folder().Inspect(request)
}

// request asks for the output folder to hold a result.
func (j *job) request(r *graph.Result) (publish.Request, error) {
	t, p, b := j.Target, j.project, j.session.Builder
	request := publish.Request{
		Basename: t.Basename, Dir: p.Dir, Project: p.File, Files: make([]publish.File, len(r.Outputs)), DryRun: j.purpose != applying,
		Rival:      func(dir, basename string) bool { return j.rival(dir, basename) != nil },
		Judge:      b.judgeOf(p, t.ID, p.placeOf(t), j.State.Listing, j.State.superseded, j.State.Record).whileBuilding(),
		Unrecorded: b.unrecorded.since(j.State.accounted, t.ID, p.placeOf(t)),
		Linger:     j.purpose == applying && b.waitsForIndex(p, t.ID),
	}
	if t.Atlas != nil {
		request.Spared = p.inRootBelow(t.RealOut)
	}
	for i, o := range r.Outputs {
		if !publish.PlainName(o.Name) {
			return request, p.problem(t.Line, "%q cannot be the name of an output of %s on every system; rename its source, or change the keys that name outputs", o.Name, t.Label)
		}
		if t.Atlas != nil && request.Spared(o.Name) {
			return request, p.problem(t.Line, "%s would write %s inside a root, among sources; choose another `out`, or other `filenames`", t.Label, j.outputPath(o.Name))
		}
		request.Files[i] = publish.File{Name: o.Name, Hash: o.Hash, Size: o.Size}
	}
	if was := j.State.Record; was != nil && was.place().holdsLedgerOf(p.placeOf(t)) {
		isSave := j.goal == Quick && was.Key != r.Key
		request.Watched = isSave && len(was.Outputs) > manyOutputs
		request.Earlier = was.published()
		for i := 0; j.goal == Forced && i < len(request.Earlier); i++ {
			request.Earlier[i].Stamp = spec.Stamp{}
		}
	}
	return request, nil
}

// rival returns the other target that has a ledger of this basename in a real folder, or nil.
func (j *job) rival(dir, basename string) *Target {
	if other := j.project.byLedger[ledgerKey(dir, basename)]; other != j.Target {
		return other
	}
	return nil
}

// guardInputs refuses a plan that would replace an input of the project.
func (j *job) guardInputs(plan *publish.Plan) error {
	t := j.Target
	for _, name := range plan.Foreign {
		file := strings.ToLower(disk.Real(filepath.Join(t.RealOut, name)))
		if as, isInput := j.session.allInputs(j.project)[file]; isInput {
			return spec.Problemf(j.outputPath(name), "%s would overwrite it, but it is an input (as %s); choose another `out` or `basename`", t.Label, as)
		}
	}
	return nil
}

func (j *job) apply(plan *publish.Plan, p product) error {
	b, t := j.session.Builder, j.Target
	if b.Resident {
		b.writers.set(t.ID, t.Out, t.Basename, p.Outputs) // before a watcher can see them
	}
	b.journal.announce(j.project, t)
	b.unrecorded.add(t.ID, j.project.placeOf(t), plan)
	kept, err := plan.Apply(p.source, b.refuge())
	if err == nil {
		kept = append(kept, plan.Left...)
	}
	j.Notices = append(j.Notices, j.project.noticesOf(t.Out, kept)...)
	return err
}

func (j *job) outputPath(name string) string {
	return j.project.Relative(filepath.Join(j.Target.Out, name))
}

// explain turns a refusal to publish into a problem. None of their causes sends an event.
func (j *job) explain(err error) error {
	j.Transient = true
	if errors.Is(err, publish.ErrDisturbed) {
		j.stash.raced.Store(true)
	}
	if refusal, ok := errors.AsType[*publish.RivalError](err); ok {
		j.Contested = true
		name, other := j.Target.Name, j.rival(refusal.Dir, refusal.Basename).Name
		return spec.Problemf(j.outputPath(refusal.Name),
			"%q and %q would both write it; give one another `out`, `basename` or `filenames`", min(name, other), max(name, other))
	}
	return j.project.outputProblem(j.Target.Out, err)
}

func (p *Project) outputProblem(dir string, err error) error {
	if refusal, ok := errors.AsType[*publish.Error](err); ok {
		return spec.Problemf(p.Relative(filepath.Join(dir, refusal.Name)),
			"it cannot be written: %v; the last good outputs stay until that is fixed", refusal)
	}
	if refusal, ok := errors.AsType[*publish.ProjectError](err); ok {
		return spec.Problemf(p.Relative(filepath.Join(dir, refusal.Name)),
			"it belongs to another project, %s, and the two would overwrite each other; choose another `out` or `basename`, or run `packrat clean` in that project",
			disk.Relative(disk.Real(p.Dir), refusal.Project))
	}
	return err
}

// conclude sets the report's status, and leaves it the reasons that still apply.
func (j *job) conclude(plan *publish.Plan, made bool) {
	report := &j.Report
	switch {
	case j.purpose != applying && plan.Changes():
		report.Status, report.Reasons = spec.StatusStale, append(report.Reasons, j.differences(plan)...)
	case j.purpose != applying || !plan.Changes() && !made:
		report.Status, report.Reasons = spec.StatusFresh, nil
	default:
		report.Status = spec.StatusRestored
		if made {
			report.Status = spec.StatusBuilt
		}
		if len(report.Reasons) == 0 && plan.Changes() {
			report.Reasons = j.differences(plan)
		}
	}
}

func (j *job) differences(plan *publish.Plan) (reasons []string) {
	const mostNamed = 20
	for _, d := range []struct {
		names []string
		what  string
	}{{plan.Missing, "is missing"}, {plan.Differing, "is not what packrat would write"}, {plan.Unused, "is no longer used"}} {
		for _, name := range d.names[:min(len(d.names), mostNamed)] {
			reasons = append(reasons, j.outputPath(name)+" "+d.what)
		}
		if len(d.names) > mostNamed {
			reasons = append(reasons, fmt.Sprintf("each of %d more outputs %s", len(d.names)-mostNamed, d.what))
		}
	}
	if len(reasons) == 0 {
		reasons = append(reasons, j.outputPath(plan.Ledger)+", the list of what packrat wrote, is missing or out of date")
	}
	return reasons
}

// record makes a product the target's last good build.
func (j *job) record(p product, plan *publish.Plan) {
	t, was := j.Target, j.State.Record
	now := &Record{Files: j.inputs.Files, Record: graph.Record{
		Name: t.ID, Out: j.project.Relative(t.Out), Basename: t.Basename,
		Inputs: j.inputs.Inputs, Result: *p.Result, Stamps: stampsOf(plan), Live: p.live, Reasons: j.Report.Reasons,
	}}
	if was != nil && len(now.Reasons) == 0 {
		now.Reasons = was.Reasons
	}
	j.State.Record, j.State.placed = orEarlier(now, was), true
	if j.purpose != applying {
		return
	}
	j.session.Store.Published(t.ID, t.Out, p.Outputs, now.Stamps)
	j.noteSuperseded(was, plan)
}

func stampsOf(plan *publish.Plan) []spec.Stamp {
	stamps := make([]spec.Stamp, len(plan.Files))
	for i, f := range plan.Files {
		stamps[i] = f.Stamp
	}
	return stamps
}
