package pipeline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/publish"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// publish makes the output folder hold r and records that, or, in a check, says what is wrong
// with the folder.
func (u *update) publish(r *graph.Result, live bool) error {
	a := u.a
	u.describe(r)
	warnings, err := u.judge(r, live)
	if err != nil {
		u.report.Warnings = warnings
		return err
	}
	out := u.relative(a.Out)
	want := make([]publish.File, len(r.Outputs))
	for i, o := range r.Outputs {
		if !publish.PlainName(o.Name) {
			return fmt.Errorf("%q cannot be the name of an output of the atlas %q; change its `basename`, `filenames` or `maps`", o.Name, a.Name)
		}
		want[i] = publish.File{Name: o.Name, Hash: o.Hash, Size: o.Size}
		if was := a.record; was != nil && was.Out == out {
			at := slices.IndexFunc(was.Outputs, func(old graph.Output) bool { return old.Name == o.Name })
			if want[i].Known = at >= 0; at >= 0 && was.Outputs[at] == o && !u.Force {
				want[i].Stamp = was.Stamps[at]
			}
		}
	}

	lock, _ := u.folders.LoadOrStore(a.realOut, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	plan, err := publish.Inspect(a.Out, a.Basename, want)
	if err == nil {
		err = u.guard(plan)
	}
	if err == nil && !u.Check {
		err = plan.Apply(u.stash.Get)
	}
	if err != nil {
		u.unwritable = true
		return u.outputProblem(a.Out, err)
	}

	for i := 0; !u.Check && i < len(plan.Foreign); i++ {
		u.warn(fmt.Sprintf("%s/%s was in the way of an output, and packrat did not write it; it is kept with %s added to its name", out, plan.Foreign[i], publish.AsideSuffix))
	}
	u.report.Warnings, u.report.Live, u.report.Status = warnings, live, spec.StatusFresh
	if plan.Changes() {
		if u.report.Status = spec.StatusRestored; len(u.report.Reasons) == 0 || u.Check {
			u.report.Reasons = append(u.report.Reasons, differences(out, plan)...)
		}
		if u.Check {
			u.report.Status = spec.StatusStale
			return nil
		}
	} else if u.packed == nil || u.Check {
		u.report.Reasons = nil
	}
	u.record(r, live, plan)
	return nil
}

// record makes r the atlas's last good build. An equal record is kept, so that a pass that
// changed nothing writes nothing.
func (u *update) record(r *graph.Result, live bool, plan *publish.Plan) {
	a, was := u.a, u.a.record
	now := &graph.Record{Name: a.Name, Out: u.relative(a.Out), Basename: a.Basename, Inputs: u.inputs, Result: *r, Live: live, Reasons: u.report.Reasons}
	for _, f := range plan.Files {
		now.Stamps = append(now.Stamps, f.Stamp)
	}
	if !u.Check {
		u.blobs.published(a.Name, a.Out, r.Outputs)
	}
	if was != nil && len(now.Reasons) == 0 {
		now.Reasons = was.Reasons
	}
	if was != nil && r == &was.Result && was.Out == now.Out && !plan.Changes() &&
		slices.Equal(was.Stamps, now.Stamps) && slices.Equal(was.Files, now.Files) && slices.Equal(was.Extras, now.Extras) {
		return
	}
	a.record = now
	if was != nil && !u.Check && (was.Out != now.Out || was.Basename != now.Basename) {
		u.withdrawRecord(was, false)
	}
}

// judge holds a result against the atlas's budgets and, under --strict, against its warnings.
func (u *update) judge(r *graph.Result, live bool) (warnings spec.Problems, err error) {
	a := u.a
	var over spec.Problems
	exceeds := func(key, unit string, have, budget int64) {
		if budget > 0 && have > budget {
			over = append(over, spec.Problem{File: u.configName(), Line: a.Line, Message: fmt.Sprintf(
				"the atlas %q needs %d %s, over its budget of %s = %d; take art out, or raise the budget", a.Name, have, unit, key, budget)})
		}
	}
	exceeds("max_pages", "pages", int64(r.Pages), int64(a.MaxPages))
	exceeds("max_bytes", "bytes", u.report.Bytes, a.MaxBytes)
	warnings = slices.Concat(u.report.Warnings, r.Warnings)
	switch {
	case live: // live outputs are looser than the ones that will ship
		return append(warnings, over...), nil
	case u.Strict:
		return nil, append(over, warnings...).Err()
	}
	return warnings, over.Err()
}

// guard refuses a plan that would overwrite another atlas's output, or any input.
func (u *update) guard(plan *publish.Plan) error {
	if len(plan.Unlisted) == 0 {
		return nil
	}
	a := u.a
	for name, basenames := range plan.Owners() {
		if !slices.ContainsFunc(plan.Unlisted, func(n string) bool { return strings.EqualFold(n, name) }) {
			continue
		}
		for _, other := range u.atlases {
			if other.Name != a.Name && other.realOut == a.realOut && slices.Contains(basenames, other.Basename) {
				return spec.Problemf(u.relative(filepath.Join(a.Out, name)),
					"the atlases %q and %q would both write it; give one another `out`, `basename` or `filenames`", min(a.Name, other.Name), max(a.Name, other.Name))
			}
		}
	}
	var inputs map[string]string
	for _, name := range plan.Unlisted {
		file := filepath.Join(a.realOut, name)
		if _, err := os.Lstat(file); err != nil {
			continue
		}
		if inputs == nil {
			inputs = u.allInputs()
		}
		if as, ok := inputs[strings.ToLower(disk.Real(file))]; ok {
			return spec.Problemf(u.relative(filepath.Join(a.Out, name)),
				"the atlas %q would overwrite it, but it is an input (as %s); choose another `out` or `basename`", a.Name, as)
		}
	}
	return nil
}

// allInputs maps the real path, in lower case, of every input of the project to its usual one.
// It reads them all, and is needed only when a file that packrat did not write is in the way.
func (p *Pipeline) allInputs() map[string]string {
	inputs := map[string]string{}
	add := func(file string) { inputs[strings.ToLower(disk.Real(file))] = p.relative(file) }
	if p.project.File != "" {
		add(p.project.File)
	}
	for _, a := range p.atlases {
		s := p.scanner(a, func(spec.Hash, []byte) {})
		s.Outs = nil // a link may lead into an output folder
		l := s.Update(&scan.Listing{}, scan.All)
		for _, f := range slices.Concat(l.Files, l.Extras) {
			add(disk.Absolute(a.Root, f.Path))
		}
	}
	return inputs
}

func (p *Pipeline) outputProblem(dir string, err error) error {
	if refusal, ok := errors.AsType[*publish.Error](err); ok {
		return spec.Problemf(p.relative(filepath.Join(dir, refusal.Name)),
			"it cannot be written: %v; the last good outputs stay until that is fixed", refusal)
	}
	return err
}

func differences(out string, plan *publish.Plan) (reasons []string) {
	for _, d := range []struct {
		names []string
		what  string
	}{{plan.Missing, "is missing"}, {plan.Differing, "is not what packrat would write"}, {plan.Unused, "is no longer used"}} {
		for _, name := range d.names {
			reasons = append(reasons, out+"/"+name+" "+d.what)
		}
	}
	if len(reasons) == 0 {
		reasons = append(reasons, out+"/"+plan.Ledger+", the list of what packrat wrote, is missing or out of date")
	}
	return reasons
}
