package build

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// record makes a result the target's last good build.
func (j *Job) record(r *graph.Result, done *publish.Plan) {
	t, was := j.Target, j.State.Record
	now := &graph.Record{Name: t.ID, Out: j.project.Relative(t.Out), Basename: t.Basename, Inputs: j.inputs, Result: *r, Reasons: j.Report.Reasons}
	now.Lock = r.Places
	if j.plan.stands {
		now.Outputs = withStamps(r.Outputs, done.Files)
	} else {
		setStamps(now.Outputs, done.Files)
	}
	if was != nil && len(now.Reasons) == 0 {
		now.Reasons = was.Reasons
	}
	if !now.Equal(was) { // so that a build which changed nothing writes nothing
		j.State.Record = now
	}
	j.State.placed = true
	j.Report.Notes = append(j.Report.Notes, r.Notes...)
	if r.Key != j.key {
		j.Report.Repacked = r.Repacked
	}
}

// withStamps is setStamps for the outputs of a record, which it copies if they have to change.
func withStamps(outputs []spec.Output, files []publish.File) []spec.Output {
	if !slices.EqualFunc(outputs, files, func(o spec.Output, f publish.File) bool { return o.Stamp == f.Stamp }) {
		outputs = slices.Clone(outputs)
		setStamps(outputs, files)
	}
	return outputs
}

// setStamps gives outputs the stamps that some files, one for each, have.
func setStamps(outputs []spec.Output, files []publish.File) {
	for i := range outputs {
		outputs[i].Stamp = files[i].Stamp
	}
}

// publishedBy returns the outputs of a record, each with its stamp.
func publishedBy(r *graph.Record) []publish.File {
	files := make([]publish.File, len(r.Outputs))
	for i := range r.Outputs {
		o := &r.Outputs[i]
		files[i] = publish.File{Name: o.Name, Hash: o.Hash, Size: o.Size, Stamp: o.Stamp}
	}
	return files
}
