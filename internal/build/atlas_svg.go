package build

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/resvg"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// renderer draws SVG for one job. Each drawing at each size is a step, whose key leaves out which resvg
// is installed: a machine that finds all of them in a cache needs none.
type renderer struct {
	*Job
	draw      spec.Renderer
	ran       atomic.Int64
	isMissing atomic.Bool
}

// lendRenderer lets pack draw SVG until done is called.
func (j *Job) lendRenderer(ctx context.Context, in *pack.Input) (done func()) {
	if !in.Options.Reads(spec.ReadSVG) {
		return func() {}
	}
	programs := j.session.Builder.programs.Batch(j.session.IsSave)
	r := &renderer{Job: j, draw: resvg.Renderer(ctx, programs)}
	in.Render = func(d spec.Drawing) ([]byte, []byte, error) { return r.render(ctx, d) }
	return func() {
		programs.Close()
		j.Report.Ran += int(r.ran.Load())
		if r.isMissing.Load() {
			j.blame(Silent)
		}
	}
}

// lendRenderer draws only if pixels are compared, and resvg is installed. What keeps a drawing from being
// built is found either way, before it is drawn.
func (r *Rehearsal) lendRenderer(ctx context.Context, j *Job, in *pack.Input, pixels Pixels) (done func()) {
	if pixels == TruePixels && resvg.IsInstalled() {
		return j.lendRenderer(ctx, in)
	}
	in.Render = func(spec.Drawing) ([]byte, []byte, error) { return nil, nil, spec.ErrNotDrawn }
	return func() {}
}

func (r *renderer) render(ctx context.Context, d spec.Drawing) (picture, remarks []byte, err error) {
	hashes := []string{spec.Sum(d.Text).String()}
	for _, font := range d.Fonts {
		hashes = append(hashes, spec.Sum(font).String())
	}
	run := func() ([]spec.Output, error) { return r.run(d) }
	s := partStep(stepKey("svg", hashes, d.FontSize), false)
	isSound := s.accepts
	// The bytes are needed now, so a result that has lost them is none.
	s.accepts = func(found *graph.Result) bool {
		return isSound(found) && !slices.ContainsFunc(found.Outputs, func(o spec.Output) bool { return r.stash.lacks(o.Hash) })
	}
	outputs, err := r.take(ctx, s, run, func(made *graph.Result) { r.session.Store.LinkResult(made) })
	if err == nil && len(outputs) > 1 {
		remarks, err = r.stash.Get(outputs[1].Hash)
	}
	if err == nil {
		picture, err = r.stash.Get(outputs[0].Hash)
	}
	return picture, remarks, err
}

// run returns the picture, and then any remarks.
func (r *renderer) run(d spec.Drawing) (outputs []spec.Output, err error) {
	if r.session.Programs == Refuse {
		return nil, errors.New("no cache has its picture, and --no-run forbids starting resvg")
	}
	picture, remarks, err := r.draw(d)
	if errors.Is(err, resvg.ErrMissing) {
		r.isMissing.Store(true)
		return nil, spec.Problemf(r.project.configName(), "%v", err)
	}
	if err != nil {
		return nil, err
	}
	r.ran.Add(1)
	keep := func(ending string, data []byte) {
		out := spec.Output{Name: ending, Hash: spec.Sum(data), Size: int64(len(data))}
		r.stash.Put(out.Hash, data)
		outputs = append(outputs, out)
	}
	if keep(".png", picture); len(remarks) > 0 {
		keep(".txt", remarks)
	}
	return outputs, nil
}

// svgFonts returns the files of svg_fonts, which a scan has taken as extras.
func (m *atlasMaker) svgFonts(j *Job) (fonts []pack.File, err error) {
	for _, name := range m.SVGFonts {
		f := j.inputs.Extras.Get(disk.Relative(m.Root, disk.Absolute(j.project.Dir, name)))
		if f == nil {
			return nil, spec.Problemf(name, "this font of `svg_fonts` is missing; restore it, or correct the path, which is relative to %s", j.project.configName())
		}
		fonts = append(fonts, pack.File{Path: f.Path, Hash: f.Hash})
	}
	return fonts, nil
}
