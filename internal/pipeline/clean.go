package pipeline

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// Cleaned is the object that `clean --json` prints.
type Cleaned struct {
	Removed []string      `json:"removed"` // files, relative to the project
	Errors  spec.Problems `json:"errors,omitempty"`
	// Misuse says that an error lies in the config or the command.
	Misuse bool `json:"misuse,omitempty"`
}

// clean removes the files that packrat wrote for the named atlases, or for all. A daemon leaves
// them away until their art changes or a build is asked for.
func (p *Pipeline) clean(names []string) Cleaned {
	p.resolve()
	chosen, unknown := p.choose(Request{Atlases: names})
	c := Cleaned{Removed: []string{}, Errors: slices.Concat(p.errors, unknown)}
	if c.Misuse = len(c.Errors) > 0; len(unknown) > 0 {
		return c
	}
	for _, a := range chosen {
		a.cleaned = true
		if a.record != nil {
			c.Removed = append(c.Removed, p.withdrawRecord(a.record, false)...)
		}
		removed, err := p.withdraw(a.Out, a.Basename, false)
		c.Removed, c.Errors = append(c.Removed, removed...), append(c.Errors, spec.ProblemsOf("", err)...)
	}
	if len(names) == 0 {
		for _, r := range p.departed() {
			c.Removed = append(c.Removed, p.withdrawRecord(r, false)...)
			p.graph.Forget(r.Name)
		}
	}
	return c
}

// removeDeparted takes away the outputs of the atlases that the project no longer has, and
// returns the names of those that had any.
func (p *Pipeline) removeDeparted(dryRun bool) (names []string) {
	// An atlas that has never built, or an each that finds nothing, may be a typo for the one that left.
	inDoubt := len(p.warnings) > 0 || slices.ContainsFunc(p.atlases, func(a *atlas) bool { return a.record == nil })
	for _, r := range p.departed() {
		if _, err := os.Stat(disk.Absolute(p.project.Dir, r.Root)); inDoubt && err == nil {
			continue
		}
		if len(p.withdrawRecord(r, dryRun)) > 0 {
			names = append(names, r.Name)
		}
		if !dryRun {
			p.graph.Forget(r.Name)
			p.blobs.published(r.Name, "", nil)
		}
	}
	return names
}

// withdrawRecord removes the outputs at the place a record names, unless an atlas writes there now.
func (p *Pipeline) withdrawRecord(r *graph.Record, dryRun bool) []string {
	dir := disk.Absolute(p.project.Dir, r.Out)
	if !publish.PlainName(r.Basename) || slices.ContainsFunc(p.atlases, func(a *atlas) bool { return publish.SameLedger(dir, r.Basename, a.Out, a.Basename) }) {
		return nil
	}
	removed, err := p.withdraw(dir, r.Basename, dryRun)
	if err != nil {
		p.warn(err.Error())
	}
	return removed
}

// withdraw removes a ledger, the files it vouches for, and the folders that leaves empty.
func (p *Pipeline) withdraw(dir, basename string, dryRun bool) (removed []string, err error) {
	plan, err := publish.Inspect(dir, basename, nil)
	if err == nil && !dryRun {
		err = plan.Apply(nil)
	}
	if err != nil || !plan.Changes() {
		return nil, p.outputProblem(dir, err)
	}
	for _, name := range append(plan.Unused, plan.Ledger) {
		removed = append(removed, p.relative(filepath.Join(dir, name)))
	}
	if !dryRun {
		for _, name := range plan.Altered {
			p.warn(p.relative(filepath.Join(dir, name)) + " stays, because it was changed after packrat wrote it")
		}
		p.removeEmpty(dir)
	}
	return removed, nil
}

// removeEmpty removes dir, and the folders above it within the project, as far as they are empty.
func (p *Pipeline) removeEmpty(dir string) {
	for ; dir != p.project.Dir && disk.Within(p.project.Dir, dir) && !p.inUse(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}

// inUse reports whether dir must stay even when empty: it is a root, or another atlas may be
// about to write in it.
func (p *Pipeline) inUse(dir string) bool {
	return slices.ContainsFunc(p.atlases, func(a *atlas) bool {
		return disk.Within(dir, a.Root) || !a.cleaned && disk.Within(dir, a.Out)
	})
}
