package build

import (
	"context"
	"path"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/index"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
)

// purpose says what a job is for.
type purpose uint8

const (
	applying  purpose = iota // change the outputs
	checking                 // say what would change
	examining                // the same, and have the atlas in memory afterwards
)

// job is one attempt at one target. Its Result starts as the state before, and is filled in.
type job struct {
	Result
	session *Session
	project *Project
	purpose purpose
	goal    Goal
	stash   *stash

	inputs Inputs
	key    spec.Key
	assets []index.Asset // what an index lists
}

func (s *Session) newJob(p *Project, t *Target, why purpose) *job {
	return &job{
		Result:  Result{Target: t, Report: spec.Report{Name: t.Name, Kind: t.Kind()}, State: s.Builder.State(t.ID)},
		session: s, project: p, purpose: why, goal: s.Goal, stash: newStash(s, t.Root),
	}
}

// run returns nil if the job was cancelled or told to wait.
func (j *job) run(ctx context.Context, paths []string, review Review) *Result {
	began := time.Now()
	defer j.stash.release()
	listing, proceed := j.scan(paths), true
	if review != nil {
		listing, proceed = review(j.State, listing)
	}
	j.State.Listing, j.stash.listed = listing, listing.Files
	if !proceed {
		return nil
	}
	err := j.bringUpToDate(ctx)
	if err != nil && ctx.Err() != nil {
		return nil
	}
	if err != nil {
		j.Report.Status, j.Report.Errors = spec.StatusFailed, spec.ProblemsOf(j.project.configName(), err)
		j.raced, j.State.placed = j.stash.raced.Load(), false
		j.Transient = j.Transient || j.raced
		if j.State.Record != nil {
			j.describe(&j.State.Record.Result)
		}
	}
	j.Report.Millis = float64(time.Since(began).Microseconds()) / 1000
	j.progress(1)
	result := j.Result // a copy, which holds on to nothing else of the job
	return &result
}

func (j *job) progress(done float64) {
	if j.session.Progress != nil {
		j.session.Progress(j.Target.ID, done)
	}
}

func (j *job) scan(paths []string) *scan.Listing {
	if j.goal == Forced {
		return j.Target.kind.scan(j, &scan.Listing{}, scan.All)
	}
	return j.Target.kind.scan(j, j.State.Listing, paths)
}

// bringUpToDate does the least work that gives the right outputs.
func (j *job) bringUpToDate(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = j.project.problem(j.Target.Line, "packrat failed while building %s: %v; this is a fault in packrat, so please report it", j.Target.Label, cause)
		}
	}()
	if err := j.readNotes(); err != nil {
		return err
	}
	t, listing := j.Target, j.State.Listing
	j.inputs = Inputs{graph.Inputs{Version: version.String(), Settings: t.Settings, Root: t.ShownRoot, Extras: listing.Extras}, listing.Files}
	j.State.summary = summarise(listing.Files, j.State.summary)
	j.key = j.inputs.SumOfParts(j.State.summary.parts)
	// Reasons come from comparing the sources, for which those that may differ are enough.
	var record *graph.Record
	inputs := j.inputs.Inputs
	if was := j.State.Record; was != nil {
		record = new(was.Record)
		record.Files, inputs.Files = listing.Against(was.Files)
	}
	d := decide(record, &inputs, j.key, j.goal, j.State.Packed != nil)
	j.Report.Reasons = d.reasons
	return t.kind.bring(ctx, j, d)
}

// readNotes passes on what the scan had to say, and returns what stops the build.
func (j *job) readNotes() error {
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

func (j *job) readErrors() error {
	var errs spec.Problems
	for _, n := range j.State.Listing.Notes {
		if n.Severity >= scan.Fatal {
			errs = append(errs, j.problemOf(n))
			// Neither a permission nor the closing of a file sends an event.
			j.Transient = j.Transient || n.Path != "" && j.Target.Index == nil
			j.Unfinished = j.Unfinished || n.Severity == scan.Unfinished
		}
	}
	return errs.Err()
}

func (j *job) problemOf(n scan.Note) spec.Problem {
	return spec.Problem{File: path.Join(j.Target.ShownRoot, n.Path), Message: n.Message}
}

// describe fills in the report's figures.
func (j *job) describe(r *graph.Result) {
	report := &j.Report
	report.Frames, report.Pages, report.Area, report.Bytes = r.Frames, r.Pages, r.Area, 0
	report.Encodings = r.Encodings
	if j.Target.Atlas == nil {
		report.Files = len(r.Outputs)
	}
	if r.Area > 0 {
		report.Fill = float64(r.Covered) / float64(r.Area)
	}
	for _, o := range r.Outputs {
		report.Bytes += o.Size
	}
}

// PathsOf returns the path of each file.
func PathsOf(files []graph.File) []string {
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
	}
	return paths
}
