package pipeline

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/version"
	"github.com/packrat-build/packrat/pack"
)

// update is one atlas's part in one pass.
type update struct {
	*Pipeline
	mode
	ctx    context.Context
	a      *atlas
	stash  *stash
	inputs graph.Inputs
	key    spec.Key
	report spec.Report
	packed *pack.Atlas // what this update made, if it had to
	// unwritable says that the output folder was the trouble.
	unwritable bool
}

// update brings one atlas up to date. It returns false when there is nothing to tell yet.
func (p *Pipeline) update(ctx context.Context, a *atlas, m mode) (spec.Report, bool) {
	u, ok := p.attempt(ctx, a, m)
	// A file that is saved during a build is no fault of the user's. A daemon hears of it anyway.
	for tries := 0; ok && u.stash.raced.Load() && !m.quiet && tries < 3; tries++ {
		a.touch("")
		u, ok = p.attempt(ctx, a, m)
	}
	if !ok || ctx.Err() != nil && u.report.Status == spec.StatusFailed {
		return spec.Report{}, false
	}
	if p.Progress != nil {
		p.Progress(a.Name, 1, m.count)
	}
	return u.report, !p.Daemon || m.Check || u.worthTelling()
}

func (p *Pipeline) attempt(ctx context.Context, a *atlas, m mode) (*update, bool) {
	began := time.Now()
	u := &update{Pipeline: p, mode: m, ctx: ctx, a: a, report: spec.Report{Name: a.Name}}
	u.stash = &stash{Pipeline: p, root: a.Root}
	defer u.stash.release()
	if m.Check && p.Daemon {
		// A check must leave no trace in what the daemon knows.
		view := *a
		u.a = &view
	}
	if !u.scan() {
		return u, false
	}
	if err := u.bringUpToDate(); err != nil {
		u.report.Status, u.report.Errors = spec.StatusFailed, spec.ProblemsOf(p.configName(), err)
		if r := u.a.record; r != nil {
			u.describe(&r.Result)
		}
	}
	u.report.Millis = float64(time.Since(began).Microseconds()) / 1000
	return u, true
}

// scan looks at the paths that were touched. It returns false if the build should wait.
func (u *update) scan() bool {
	a := u.a
	old := a.listing
	if u.Force {
		old = &scan.Listing{}
	}
	now := u.scanner(a, u.stash.keepSource).Update(old, a.takeTouched())
	proceed := true
	if u.quiet {
		now, proceed = a.graceDeletions(old, now, time.Now())
	} else {
		a.missing = nil
	}
	a.listing = now
	u.inputs = graph.Inputs{Version: version.String(), Settings: a.settings, Root: a.root, Files: now.Files, Extras: now.Extras}
	return proceed
}

// bringUpToDate does the least work that gives the right outputs.
func (u *update) bringUpToDate() error {
	a := u.a
	var errs spec.Problems
	for _, n := range a.listing.Notes {
		problem := spec.Problem{File: path.Join(a.root, n.Path), Message: n.Message}
		if n.Fatal {
			errs = append(errs, problem)
		} else {
			u.report.Warnings = append(u.report.Warnings, problem)
		}
	}
	if len(errs) > 0 {
		return errs
	}
	u.report.Warnings = append(u.report.Warnings, a.Unmatched(pathsOf(a.listing.Files))...)
	u.key, u.report.Reasons = u.inputs.Sum(), a.record.Stale(&u.inputs)

	var known *graph.Result
	current := a.record != nil && a.record.Key == u.key
	switch {
	case u.Force:
		u.report.Reasons = []string{"--force was given"}
	case current && (u.live || !a.record.Live):
		// A live record is believed only while its pages are in memory.
		if known = &a.record.Result; a.record.Live && a.packed == nil {
			known = u.lookup()
		}
	case u.live && a.packed != nil:
	default:
		if current {
			u.report.Reasons = append(u.report.Reasons, "its outputs are the daemon's live ones")
		}
		known = u.lookup()
	}
	repaint := false
	if known != nil && (!u.full || a.packed != nil && known == &a.record.Result) {
		err := u.publish(known, known == a.recordResult() && a.record.Live)
		if !errors.Is(err, errLost) {
			return err
		}
		repaint = true
	}
	return u.pack(known, repaint)
}

func (a *atlas) recordResult() *graph.Result {
	if a.record == nil {
		return nil
	}
	return &a.record.Result
}

// pack builds the atlas from the nearest earlier result, and publishes it.
func (u *update) pack(known *graph.Result, repaint bool) error {
	a := u.a
	in := pack.Input{
		Options: &a.Options, Root: a.root, Files: u.files(), Store: u.stash,
		Previous: u.previous(known), Live: u.live, Repaint: repaint, Budget: u.pixels,
	}
	if u.Progress != nil {
		in.Progress = func(done float64) { u.Progress(a.Name, done, u.count) }
	}
	for _, rel := range u.scanner(a, nil).Templates {
		at, _ := scan.Find(a.listing.Extras, rel)
		text, err := u.stash.Source(&pack.File{Path: rel, Hash: a.listing.Extras[at].Hash})
		if err != nil {
			return spec.ProblemsOf(u.relative(disk.Absolute(a.Root, rel)), err)
		}
		in.Templates = append(in.Templates, text)
	}
	for {
		packed, err := pack.Build(u.ctx, in)
		if err != nil {
			return err
		}
		u.packed = packed
		u.report.Decoded = max(u.report.Decoded, packed.Decoded)
		u.report.PagesEncoded += packed.PagesEncoded
		result := &graph.Result{
			Key: u.key, Frames: packed.Frames, Pages: packed.Pages, Area: packed.Area, Covered: packed.Covered,
			Warnings: packed.Warnings, UnmatchedRules: packed.UnmatchedRules,
		}
		for _, o := range packed.Outputs {
			result.Outputs = append(result.Outputs, graph.Output(o))
		}
		if from := cmp.Or(known, a.recordResult()); from != nil {
			result.State = from.State
		}
		if err = u.publish(result, packed.Live); err == nil {
			return u.keep(in, known)
		}
		if !errors.Is(err, errLost) || in.Repaint {
			return err
		}
		// A page that was counted on is in no cache, and no longer in the output folder.
		in.Previous, in.Repaint = packed, true
	}
}

// keep holds on to what was just packed and published.
func (u *update) keep(in pack.Input, known *graph.Result) error {
	a := u.a
	worked := u.report.Decoded+u.report.PagesEncoded > 0
	if u.report.Status != spec.StatusStale && !u.Check && (worked || known == nil && len(u.report.Reasons) > 0) {
		u.report.Status = spec.StatusBuilt
	}
	fresh := !u.packed.Live && (known == nil || worked)
	if !u.Daemon || u.Check {
		if u.full {
			a.packed = u.packed
		}
		if fresh && u.report.Status != spec.StatusStale {
			u.cacheResult(a, u.packed, u.stash.Get)
		}
		return nil
	}
	u.stash.remember()
	a.uncached = fresh && u.graph != nil
	err := u.takeSnapshot(in)
	a.packed = u.packed
	return err
}

// files returns the atlas's inputs as pack takes them.
func (u *update) files() []pack.File {
	l := u.a.listing
	files := make([]pack.File, 0, len(l.Files)+len(l.Extras))
	for i := range l.Files {
		f := &l.Files[i]
		files = append(files, pack.File{Path: f.Path, Hash: f.Hash, Options: u.a.Sprite(f.Path), Texture: f.Texture, Support: f.Foreign})
	}
	for _, f := range l.Extras {
		at, found := slices.BinarySearchFunc(files, f.Path, func(f pack.File, p string) int { return strings.Compare(f.Path, p) })
		if !found {
			files = slices.Insert(files, at, pack.File{Path: f.Path, Hash: f.Hash, Support: true})
		}
	}
	return files
}

// describe fills in the report's figures.
func (u *update) describe(r *graph.Result) {
	u.report.Frames, u.report.Pages, u.report.Area, u.report.Bytes = r.Frames, r.Pages, r.Area, 0
	if r.Area > 0 {
		u.report.Fill = float64(r.Covered) / float64(r.Area)
	}
	for _, o := range r.Outputs {
		u.report.Bytes += o.Size
	}
}
