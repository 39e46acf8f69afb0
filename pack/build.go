package pack

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// request is what every step of one Build is given. No step changes it.
type request struct {
	Input
	ctx      context.Context
	old      *state        // the state of Previous, or an empty one
	settings raster.Digest // of Options and Root
}

// Build packs an atlas. An error about its input is Problems and lists every file at fault.
func Build(ctx context.Context, in Input) (*Atlas, error) {
	for _, name := range in.Options.Encodings() {
		if _, known := encoders[name]; !known {
			return nil, spec.Problems{spec.Problemf(in.Root, "there is no encoding of pages named %q; start from DefaultOptions", name)}
		}
	}
	settings, err := json.Marshal(in.Options)
	if err != nil {
		return nil, err
	}
	r := &request{Input: in, ctx: ctx, old: &state{}, settings: sprite.Sum(append(settings, in.Root...))}
	if in.Previous != nil {
		r.old = &in.Previous.state
	}
	atlas, err := guard(in.Root, "packing it", func() (*Atlas, error) { return runSteps(r) })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return atlas, err
}

// runSteps hands the result of each step to the next.
func runSteps(r *request) (*Atlas, error) {
	loader, err := newLoader(r)
	if err != nil {
		return nil, err
	}
	defer loader.pictures.release()
	if err := loader.loadSources(); err != nil {
		return nil, err
	}
	frames, err := nameFrames(r, loader.sources)
	if err != nil {
		return nil, err
	}
	variants, err := arrange(r, frames, loader.reusePixels)
	if err != nil {
		return nil, err
	}
	painted, err := paint(r, loader, frames, variants)
	if err != nil {
		return nil, err
	}
	for scale := range variants {
		variants[scale].layers = painted.layers[scale]
	}
	a := &Atlas{state: state{frameSet: *frames, variants: variants, settings: r.settings, templates: templatesDigest(r.Templates)}}
	a.selection, a.cost = loader.selection, loader.cost
	a.deferred = painted.deferred
	if a.deferred && !r.Repaint {
		a.lastFinished = r.old.finished()
	}
	written, err := write(r, &a.state)
	if err != nil {
		return nil, err
	}
	a.Views, a.manifests = written.views, written.manifests
	for _, out := range written.outputs {
		a.Outputs, a.Roles = append(a.Outputs, out.Output), append(a.Roles, out.role)
	}
	layers := 1 + len(r.Options.Maps)
	for i := range a.Views {
		a.Views[i].Patches = patches(r, loader, i/layers, i%layers, &variants[i/layers])
	}

	a.measure(r.Previous)
	a.Skipped = maps.Clone(loader.skipped)
	a.Deferred, a.Kept = a.deferred, keptFiles(a)
	if !a.Deferred {
		a.Encodings = reportEncodings(r.Options, variants)
	}
	a.Live = painted.provisional || slices.ContainsFunc(variants, func(v variant) bool { return v.adjusted })
	a.Decoded, a.PagesEncoded, a.BlocksEncoded = loader.decodedCount(), painted.encoded, painted.blocks
	for _, said := range []advice{loader.advice, frames.advice, adviseOnPages(r, a), engineAdvice(r, &a.state)} {
		a.Warnings = append(a.Warnings, said.warnings...)
		a.Notes = append(a.Notes, said.notes...)
	}
	return a, nil
}

// measure fills in the figures that follow from the state.
func (a *Atlas) measure(previous *Atlas) {
	main := &a.variants[0]
	a.Frames, a.Pages, a.UnmatchedRules = len(a.plan.Frames), len(main.Pages), a.plan.Unmatched
	for _, size := range main.Pages {
		a.Area += int64(size.Width) * int64(size.Height)
	}
	if main.unmoved {
		a.Covered = previous.Covered
		return
	}
	for _, s := range main.slots {
		r := a.frame(s.frame).Cuts[0].Rect
		a.Covered += int64(r.Width) * int64(r.Height)
	}
}

// guard runs work, and turns a panic in it into a problem with file, so that one bad file cannot
// end a daemon. The activity reads as in "decoding it".
func guard[T any](file, activity string, work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = spec.Problems{spec.Problemf(file, "packrat failed while %s (%v); this is a bug in packrat, so please report it", activity, cause)}
		}
	}()
	return work()
}

// path returns what messages call a file below the root.
func (r *request) path(file string) string { return path.Join(r.Root, file) }

// progress reports done of total within a step that spans the given part of the build.
func (r *request) progress(from, to float64, done, total int) {
	if r.Progress != nil {
		r.Progress(from + (to-from)*float64(done)/float64(total))
	}
}

func digestList(list []raster.Digest) raster.Digest {
	if len(list) == 1 {
		return list[0]
	}
	var all []byte
	for _, d := range list {
		all = append(all, d[:]...)
	}
	return sprite.Sum(all)
}
