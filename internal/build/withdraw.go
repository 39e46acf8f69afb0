package build

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// Withdrawal is what came of taking a target's outputs away.
type Withdrawal struct {
	Removed []string // files, relative to the project
	Notices []string
	Errors  spec.Problems
}

// Departed returns the IDs of the targets on record that the project no longer has. While the
// project has errors, there is no telling.
func (b *Builder) Departed(p *Project) (ids []string) {
	if len(p.Errors) > 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for id := range b.states {
		if p.Target(id) == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// SurelyDeparted is Departed less the targets that may only have been mistyped: those whose art
// is still there, while another has never built or an `each` finds nothing.
func (b *Builder) SurelyDeparted(p *Project) []string {
	ids := b.Departed(p)
	neverBuilt := func(t *Target) bool { return b.State(t.ID).Record == nil }
	if len(ids) == 0 || len(p.Warnings) == 0 && !slices.ContainsFunc(p.Targets, neverBuilt) {
		return ids
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		record := b.State(id).Record
		if record == nil || record.Root == "" {
			return false
		}
		_, err := os.Stat(disk.Absolute(p.Dir, record.Root))
		return err == nil
	})
}

// Retire removes the outputs of a target that the project no longer has, and forgets it.
func (b *Builder) Retire(p *Project, id string) Withdrawal {
	if p.Target(id) != nil || len(p.Errors) > 0 {
		return Withdrawal{} // it may have come back since it was found departed
	}
	w := b.withdrawRecord(p, b.State(id).Record, applying)
	b.setState(id, State{})
	b.Memory.Published(id, "", nil, nil)
	b.writers.set(id, "", "", nil)
	return w
}

// WouldRetire says what Retire would remove.
func (b *Builder) WouldRetire(p *Project, id string) Withdrawal {
	return b.withdrawRecord(p, b.State(id).Record, checking)
}

// Clean removes the files that packrat wrote for a target.
func (b *Builder) Clean(p *Project, t *Target) Withdrawal {
	earlier := b.withdrawRecord(p, b.State(t.ID).Record, applying)
	w, err := b.withdraw(p, t.Out, t.Basename, t.Atlas != nil, applying)
	return Withdrawal{
		Removed: append(earlier.Removed, w.Removed...), Notices: append(earlier.Notices, w.Notices...),
		Errors: spec.ProblemsOf("", p.outputProblem(t.Out, err)),
	}
}

// RemoveEmpty removes an output folder that was cleaned, and those above it, as far as they are empty.
func (p *Project) RemoveEmpty(dir string) { p.removeEmpty(dir, nil) }

// withdrawRecord removes the outputs at the place that a record names, unless a target of this or
// another project writes there now. r may be nil.
func (b *Builder) withdrawRecord(p *Project, r *Record, why purpose) Withdrawal {
	if r == nil || !publish.PlainName(r.Basename) || filepath.Base(r.Basename) != r.Basename {
		return Withdrawal{}
	}
	dir := disk.Absolute(p.Dir, r.Out)
	if t := p.byLedger[ledgerKey(disk.Real(dir), r.Basename)]; t != nil && publish.SameLedger(dir, r.Basename, t.Out, t.Basename) {
		return Withdrawal{}
	}
	ofAtlas := NameOf(r.Name) == r.Name // other IDs have a prefix
	w, err := b.withdraw(p, dir, r.Basename, ofAtlas, why)
	if err != nil && !errors.As(err, new(*publish.ProjectError)) {
		w.Notices = append(w.Notices, p.outputProblem(dir, err).Error())
	}
	if why == applying && len(w.Removed) > 0 {
		p.removeEmpty(dir, p.aboveOuts) // another target may be about to write there
	}
	return w
}

// withdraw removes a ledger and the files it vouches for. Only a group's can be in a root below dir.
func (b *Builder) withdraw(p *Project, dir, basename string, ofAtlas bool, why purpose) (w Withdrawal, err error) {
	realDir := disk.Real(dir)
	request := publish.Request{Basename: basename, Dir: p.Dir, Project: p.File, DryRun: why != applying}
	if ofAtlas {
		request.Spared = p.inRootBelow(realDir)
	}
	plan, err := b.folder(realDir).Inspect(request)
	if err == nil && why == applying {
		_, err = plan.Apply(nil, "")
	}
	if err != nil || !plan.Changes() {
		return w, err
	}
	for _, name := range append(plan.Unused, plan.Ledger) {
		w.Removed = append(w.Removed, p.Relative(filepath.Join(dir, name)))
	}
	if why == applying {
		w.Notices = p.leftBehind(dir, plan)
	}
	return w, nil
}

// removeEmpty removes dir, and the folders above it within the project, as far as they are empty.
// Roots stay, and so do the folders in spared.
func (p *Project) removeEmpty(dir string, spared map[string]bool) {
	for ; dir != p.Dir && disk.Within(p.Dir, dir) && !p.aboveRoots[dir] && !spared[dir]; dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}
