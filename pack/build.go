package pack

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// request is what every step of one Draw is given. No step changes it.
type request struct {
	Input
	ctx      context.Context
	old      *state        // the state of Previous, or an empty one
	settings raster.Digest // of Options and Root
}

// Build takes all three steps, and caches none.
func Build(ctx context.Context, in Input) (*Files, error) {
	var encoded []spec.Output
	in.Encode = func(a *Atlas) error {
		encodings := a.Encodings(nil)
		encoded = make([]spec.Output, len(encodings))
		return a.Each(encodings, func(e *Encoding) (err error) {
			encoded[e.Index], _, err = e.Run(ctx, in, nil)
			return err
		})
	}
	atlas, err := Draw(ctx, in)
	if err != nil {
		return nil, err
	}
	return atlas.Write(in, encoded, nil)
}

// BuildLossless is Build without the second step: a lossless PNG stands in for each page's encodings.
func BuildLossless(ctx context.Context, in Input) (*Files, error) {
	atlas, err := Draw(ctx, in)
	if err != nil {
		return nil, err
	}
	var standIns []spec.Output
	for _, e := range atlas.Encodings(nil) {
		standIns = append(standIns, e.page.file.output())
	}
	return atlas.Write(in, standIns, nil)
}

// Draw lays out an atlas and draws its pages. An error about the art is spec.Problems and lists
// every file at fault, and one about the lock is a places.BadLine.
func Draw(ctx context.Context, in Input) (*Atlas, error) {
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

// loadFrames takes the first two steps. The caller releases the loader's pictures, even after an error.
func loadFrames(r *request) (*loader, *frameSet, error) {
	loader, err := newLoader(r)
	if err == nil {
		err = loader.loadSources()
	}
	if err != nil {
		return loader, nil, err
	}
	frames, err := nameFrames(r, loader.sources, &loader.selection)
	return loader, frames, err
}

// runSteps hands the result of each step to the next.
func runSteps(r *request) (*Atlas, error) {
	loader, frames, err := loadFrames(r)
	defer loader.pictures.release()
	if err != nil {
		return nil, err
	}
	arranged, lock, err := arrange(r, frames, loader.reusePixels)
	if err != nil {
		return nil, err
	}
	a := &Atlas{options: loader.outputOptions(), root: r.Root, urgent: r.followsResultInMemory()}
	a.state = state{frameSet: *frames, arrangement: arranged, settings: r.settings, selection: loader.selection, cost: loader.cost}
	draw := func() { a.PagesDrawn, err = paint(loader, &a.state) }
	if r.Encode != nil && IsStaged(r.Options) {
		draw = func() { a.PagesDrawn, err = paintOnDemand(loader, a) }
	}
	parallel.Do(draw, func() { a.Lock = lock() })
	if err != nil {
		return nil, err
	}
	a.lockMade = r.lockKey(a.Lock)
	if !bytes.Equal(a.Lock, r.Lock) {
		a.Repacked = a.repacked
	}
	a.addViews(loader)
	a.measure(r.Previous)
	a.Skipped, a.Decoded = maps.Clone(loader.skipped), loader.decodedCount()
	for _, said := range []advice{loader.advice, {notes: loader.densityNotes}, frames.advice, adviseOnPages(a), engineAdvice(r, &a.state)} {
		a.Warnings = append(a.Warnings, said.warnings...)
		a.Notes = append(a.Notes, said.notes...)
	}
	return a, nil
}

// followsResultInMemory reports whether Previous came from Draw, and not from a cache. Games may
// then be holding its pages, and waiting for these.
func (r *request) followsResultInMemory() bool { return r.old.plan != nil }

// measure fills in the figures that follow from the state.
func (a *Atlas) measure(previous *Atlas) {
	main := &a.variants[0]
	a.Frames, a.Pages, a.UnmatchedRules = len(a.named()), len(main.Pages), a.plan.Unmatched
	for _, size := range main.Pages {
		a.Area += int64(size.Width) * int64(size.Height)
	}
	if main.unmoved {
		a.Covered = previous.Covered
		return
	}
	for _, s := range main.slots {
		p := a.piece(s.frame, 0)
		a.Covered += int64(p.w) * int64(p.h)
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
