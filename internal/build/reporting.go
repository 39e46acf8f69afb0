package build

import (
	"fmt"
	"path"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// readNotes passes on what the scan had to say, and returns what stops the build.
func (j *Job) readNotes() error {
	for _, n := range j.State.Listing.Notes {
		switch n.Severity {
		case scan.Warning:
			j.Report.Warnings = append(j.Report.Warnings, j.problemOf(n))
		case scan.Advice:
			j.Report.Notes = append(j.Report.Notes, j.problemOf(n))
		}
	}
	return j.readErrors()
}

func (j *Job) readErrors() error {
	var errs spec.Problems
	for _, n := range j.State.Listing.Notes {
		if n.Severity >= scan.Fatal {
			errs = append(errs, j.problemOf(n))
			// Neither a permission nor the closing of a file sends an event.
			if n.Severity == scan.Unfinished {
				j.blame(Unfinished)
			} else if n.Path != "" && j.Target.HasRoot() {
				j.blame(Silent)
			}
		}
	}
	return errs.Err()
}

func (j *Job) problemOf(n scan.Note) spec.Problem {
	return spec.Problem{File: path.Join(j.Target.ShownRoot, n.Path), Message: n.Message}
}

// describe fills in the report's figures.
func (j *Job) describe(r *graph.Result) {
	report := &j.Report
	report.Frames, report.Pages, report.Area, report.Bytes = r.Frames, r.Pages, r.Area, 0
	report.Encodings = r.Encodings
	if !j.Target.Kind.HasPages {
		report.Files = len(r.Outputs)
	}
	if r.Area > 0 {
		report.Fill = float64(r.Covered) / float64(r.Area)
	}
	for _, o := range r.Outputs {
		report.Bytes += o.Size
	}
}

// judge holds a result against the target's budgets and, under --strict, against its warnings.
func (j *Job) judge(r *graph.Result) error {
	j.describe(r)
	var over spec.Problems
	exceeds := func(key, unit string, have, budget int64) {
		if budget > 0 && have > budget {
			over = append(over, j.project.problem(j.Target.Line,
				"%s needs %d %s, over its budget of %s = %d; take art out, raise the budget, or see whether `packrat build --repack` needs less", j.Target.Label, have, unit, key, budget))
		}
	}
	exceeds("max_pages", "pages", int64(r.Pages), int64(j.Target.limits.pages))
	exceeds("max_bytes", "bytes", j.Report.Bytes, j.Target.limits.bytes)
	warnings := slices.Concat(j.Report.Warnings, r.Warnings)
	switch {
	case j.session.IsSave:
		warnings, over = append(warnings, over...), nil
	case j.session.Strict:
		warnings, over = nil, append(over, warnings...)
	}
	j.Report.Warnings = warnings
	return over.Err()
}

// conclude sets the status of a job that has published, and leaves it the reasons that still apply.
func (j *Job) conclude(done *publish.Plan) {
	report := &j.Report
	made := j.steps.worked.Load() || len(report.Reasons) > 0 && !j.steps.restored.Load()
	switch {
	case made:
		report.Status = spec.StatusBuilt
	case done.Changes():
		report.Status = spec.StatusRestored
	default:
		report.Status, report.Reasons = spec.StatusFresh, nil
	}
	if len(report.Reasons) == 0 && done.Changes() {
		report.Reasons = j.differences(done)
	}
}

func (j *Job) differences(plan *publish.Plan) (reasons []string) {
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
