package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
)

// groupPrefix begins the ID of a group, and cannot begin the name of an atlas.
const groupPrefix = "files:"

// GroupID returns the ID of the group that has a name.
func GroupID(name string) string { return groupPrefix + name }

func (p *Project) groupTarget(g *config.Group) *Target {
	t := &Target{
		ID: GroupID(g.Name), Name: g.Name, Label: fmt.Sprintf("the group %q", g.Name), Line: g.Line, Bundle: g.Bundle,
		Matcher: g, Basename: g.Basename, Settings: g.Fingerprint(), Group: g, kind: groupKind{},
	}
	p.locate(t, g.Root, g.Out)
	if g.Run != nil {
		t.named = program.NamedFiles(p.Dir, g.Run[1:])
	}
	return t
}

type groupKind struct{}

// scan streams the files, and takes the program and the files that it depends on as extras.
func (groupKind) scan(j *job, old *scan.Listing, paths []string) *scan.Listing {
	j.reviewProgramFiles()
	return j.scanGroup(old, paths)
}

func (j *job) scanGroup(old *scan.Listing, paths []string) *scan.Listing {
	scanner := j.scanner()
	scanner.Others = j.dependencies()
	return scanner.Update(old, paths)
}

func (groupKind) bring(ctx context.Context, j *job, d decision) error {
	if j.inputs.Files.Len() == 0 {
		j.Report.Warnings = append(j.Report.Warnings, spec.Problemf(j.Target.ShownRoot,
			"%s has no files; add some here, or check its `include` and `exclude`", j.Target.Label))
	}
	j.Report.Warnings = append(j.Report.Warnings, j.idleDepends()...)
	g := &groupJob{job: j, large: map[spec.Hash]string{}, programs: j.session.Builder.programs.Batch(j.goal == Quick)}
	defer g.programs.Close()
	defer func() { j.Report.Notes = append(j.Report.Notes, j.programFileNotes()...) }()
	defer g.discardLarge()
	var err error
	if d.action == fresh {
		err = g.publish(ctx, &j.State.Record.Result)
	} else {
		err = g.takeSteps(ctx, trustRecord)
	}
	if errors.Is(err, store.ErrLost) {
		return g.takeSteps(ctx, checkRecord)
	}
	return err
}

// takeSteps takes every file through its step, and publishes what they give.
func (g *groupJob) takeSteps(ctx context.Context, how trust) error {
	steps, warnings, err := g.plan()
	if err != nil {
		return err
	}
	g.noteRecorded(how)
	r, err := g.takeRounds(ctx, steps)
	g.Report.Ran = int(g.ran.Load())
	if err != nil {
		return err
	}
	result := &graph.Result{Key: g.key, Warnings: warnings, Outputs: make([]graph.Output, 0, len(steps)), Origins: make([]graph.Origin, 0, len(steps))}
	var errs spec.Problems
	for i, s := range r.steps {
		if r.failures[i] != nil {
			errs = append(errs, spec.ProblemsOf(g.shown(s.file), r.failures[i])...)
		}
		for _, p := range r.pieces[i] {
			g.name(result, &r.steps[i], p)
		}
	}
	errs = append(errs, g.checkNames(result)...)
	if len(errs) > 0 {
		return errs
	}
	return g.publish(ctx, result)
}

func (g *groupJob) shown(f *graph.File) string { return path.Join(g.Target.ShownRoot, f.Path) }

// name adds a piece of a step to the result, under the name that the group gives it.
func (g *groupJob) name(r *graph.Result, s *step, p piece) {
	group := g.Target.Group
	stem, ending := group.Stem(s.file.Path), p.Name
	if group.HashedNames() {
		// The hash goes after a scale, where engines that read the scale from a name do not mind it.
		extension := path.Ext(ending)
		ending = strings.TrimSuffix(ending, extension) + "." + p.mark() + extension
	}
	origin := p.origin
	origin.Source, origin.Asset, origin.Ending, origin.Step = s.file.Path, join(s.file.Path, stem, s.extension), p.Name, s.key
	r.Outputs = append(r.Outputs, graph.Output{Name: join(s.file.Path, stem, ending), Hash: p.Hash, Size: p.Size})
	r.Origins = append(r.Origins, origin)
}

// join returns stem+ending. That is mostly the source's own path, which then needs no copy.
func join(source, stem, ending string) string {
	if len(source) == len(stem)+len(ending) && strings.HasPrefix(source, stem) && strings.HasSuffix(source, ending) {
		return source
	}
	return stem + ending
}

// checkNames refuses names that leave the output folder or collide, as they may after a rename.
func (g *groupJob) checkNames(r *graph.Result) (errs spec.Problems) {
	if was := g.State.Record; was != nil && was.Version == g.inputs.Version && sameNames(was.Outputs, r.Outputs) {
		return nil
	}
	taken := make(map[string]int, len(r.Outputs))
	for i, o := range r.Outputs {
		folded := strings.ToLower(o.Name)
		source := func() string { return path.Join(g.Target.ShownRoot, r.Origins[i].Source) }
		if first, clash := taken[folded]; clash {
			errs = append(errs, spec.Problemf(source(), "it would be written as %s, and so would %s; rename or exclude one of them",
				o.Name, path.Join(g.Target.ShownRoot, r.Origins[first].Source)))
		} else if !publish.PlainName(o.Name) {
			errs = append(errs, spec.Problemf(source(), "it would be written as %q, which is no file within `out` on every system; rename it, or correct the `rename` rules", o.Name))
		}
		taken[folded] = i
	}
	return errs
}

// publish writes a result's copies from their sources, and its other outputs from the store.
func (g *groupJob) publish(ctx context.Context, r *graph.Result) error {
	source := func(i int, w io.Writer) error {
		f := r.Outputs[i]
		if origin := &r.Origins[i]; origin.Step == (spec.Key{}) {
			return g.copy(cancellable{ctx, w}, disk.Absolute(g.Target.Root, origin.Source), f)
		}
		if file, isLarge := g.large[f.Hash]; isLarge {
			return g.stream(cancellable{ctx, w}, file, f.Hash)
		}
		return g.stash.write(f.Hash, w)
	}
	made := g.worked.Load() || len(g.Report.Reasons) > 0 && !g.restored.Load()
	return g.job.publish(product{Result: r, source: source, made: made})
}

// maxRemembered is the largest copy that a save also keeps in memory.
const maxRemembered = 4 << 20

// copy writes a source to w as the output o. Games are about to hear of a saved one, and may ask
// for it only after the next save has replaced it on disk.
func (g *groupJob) copy(w io.Writer, source string, o graph.Output) error {
	if g.goal != Quick || o.Size > maxRemembered {
		return g.stream(w, source, o.Hash)
	}
	kept := bytes.NewBuffer(make([]byte, 0, o.Size))
	err := g.stream(io.MultiWriter(w, kept), source, o.Hash)
	if err == nil {
		g.session.Store.Remember(o.Hash, kept.Bytes())
	}
	return err
}

// stream copies a file that should have a hash to w, in little memory.
func (g *groupJob) stream(w io.Writer, file string, want spec.Hash) error {
	hash, _, _, err := new(disk.Cursor).Copy(w, file)
	switch {
	case errors.As(err, new(*publish.Error)) || errors.Is(err, context.Canceled):
		return err
	case err != nil && !disk.Missing(err):
		return spec.Problem{File: g.project.Relative(file), Message: scan.Unreadable(err)}
	case err != nil || hash != want:
		g.stash.raced.Store(true)
		return spec.Problem{File: g.project.Relative(file), Message: errRaced.Error()}
	}
	return nil
}

// cancellable is a writer that fails once its context is done.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := parallel.Yield(c.ctx); err != nil {
		return 0, err
	}
	return c.w.Write(data)
}
