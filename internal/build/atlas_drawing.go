package build

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/lock"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// input returns what pack needs for every step. It lacks the sources and the previous result.
func (m *atlasMaker) input(j *Job) (pack.Input, error) {
	t, b := j.Target, j.session.Builder
	in := pack.Input{
		Options: &m.Options, Root: t.ShownRoot, Store: j.stash, Budget: b.pixels, Lock: j.heededLines().Text,
		Scratch: func() (pack.Scratch, error) { return disk.NewScratch(b.stateDir) },
	}
	if j.session.Progress != nil {
		in.Progress = j.progress
	}
	if in.Progress != nil && pack.IsStaged(in.Options) {
		in.Progress = func(done float64) { j.progress(drawingShare * done) }
	}
	for _, rel := range m.templates {
		text, err := j.stash.Source(&pack.File{Path: rel, Hash: j.inputs.Extras.Get(rel).Hash})
		if err != nil {
			return in, spec.ProblemsOf(j.inProject(rel), err)
		}
		in.Templates = append(in.Templates, text)
	}
	var err error
	if in.SVGFonts, err = m.svgFonts(j); err != nil {
		return in, err
	}
	in.Fonts, err = m.fontFiles(j)
	return in, err
}

// draw packs the atlas, from the earlier one that leaves the least to do. If encode is not nil, it takes
// the steps of the atlas's encodings meanwhile, and only the pages that those need are drawn.
func (m *atlasMaker) draw(ctx context.Context, j *Job, in pack.Input, encode func(atlas, earlier *pack.Atlas) error) (*Packed, error) {
	packed := &Packed{Inputs: j.inputs, Serial: serials.Add(1), asked: j.key, lines: j.lock}
	var start *graph.Result // that of in.Previous, if a cache gave it
	if held := j.State.Packed; held != nil && j.plan.trust != trustNothing {
		in.Previous, packed.encoded, packed.files = held.Atlas, held.encoded, held.files
	} else {
		in.Previous, start = m.stored(ctx, j)
		packed.encoded = in.Previous
		if r := j.State.Record; in.Previous != nil && r != nil && r.Version == j.inputs.Version {
			packed.files = pack.Recorded(r.Outputs, r.Manifests)
		}
	}
	if j.plan.trust == trustChecked {
		packed.files = nil
	}
	if encode != nil {
		in.Encode = func(atlas *pack.Atlas) error { return encode(atlas, packed.encoded) }
		in.IsLast = !j.session.Store.HasCache()
	}
	var err error
	packed.Atlas, err = m.drawOn(ctx, j, in, start)
	if err != nil {
		return nil, j.session.Builder.Lock.Locate(err)
	}
	if !bytes.Equal(packed.Lock, j.lock.Text) {
		packed.lines = lock.NewLines(packed.Lock)
	}
	packed.Inputs.Lock = packed.lines.Hash()
	packed.key = packed.Inputs.Sum()
	j.Report.Decoded, j.Report.PagesEncoded = packed.Decoded, max(j.Report.PagesEncoded, packed.PagesDrawn)
	if packed.Decoded+packed.PagesDrawn > 0 {
		j.steps.worked.Store(true)
	}
	return packed, nil
}

// drawFrom gives pack the sources: only the edited ones, if that is all that has changed.
func (m *atlasMaker) drawFrom(ctx context.Context, j *Job, in pack.Input) (*pack.Atlas, error) {
	if held := j.State.Packed; held != nil && in.Previous != nil {
		for _, f := range editsSince(&held.Inputs, &j.inputs) {
			in.Edited = append(in.Edited, m.fileOf(f))
		}
	}
	if in.Edited == nil {
		in.Files = m.filesOf(&j.inputs)
	}
	if in.Previous != nil && j.plan.trust == trustChecked {
		in.Previous = in.Previous.Without(j.stash.lacks)
	}
	defer j.lendRenderer(ctx, &in)()
	return pack.Draw(ctx, in)
}

// maxEdits is the most changed files that are worth looking up one by one.
const maxEdits = 256

// editsSince returns the sources that have other bytes now, or nil if anything else but the lock differs.
func editsSince(was, now *graph.Inputs) (edited []*graph.File) {
	for range now.Extras.Since(was.Extras) {
		return nil
	}
	if was.Settings != now.Settings || was.Root != now.Root {
		return nil
	}
	for f, change := range now.Files.Since(was.Files) {
		before := was.Files.Get(f.Path)
		if change != graph.Changed || len(edited) == maxEdits || before.Foreign != f.Foreign || !slices.Equal(before.Needs, f.Needs) {
			return nil
		}
		edited = append(edited, f)
	}
	return edited
}

func (m *atlasMaker) fileOf(f *graph.File) pack.File {
	return pack.File{Path: f.Path, Hash: f.Hash, Options: m.Sprite(f.Path), Needs: f.Needs, Support: f.Foreign}
}

func (m *atlasMaker) filesOf(in *graph.Inputs) []pack.File {
	files := make([]pack.File, 0, in.Files.Len()+in.Extras.Len())
	for _, f := range in.Files.All() {
		files = append(files, m.fileOf(f))
	}
	for _, f := range in.Extras.All() {
		at, found := slices.BinarySearchFunc(files, f.Path, func(f pack.File, p string) int { return strings.Compare(f.Path, p) })
		if !found {
			files = slices.Insert(files, at, pack.File{Path: f.Path, Hash: f.Hash, Support: true})
		}
	}
	return files
}

// stored returns the nearest atlas that a cache has and its result, or nil: that of these inputs, of the last
// build, or the latest that anybody built.
func (m *atlasMaker) stored(ctx context.Context, j *Job) (*pack.Atlas, *graph.Result) {
	s, record := j.session.Store, j.State.Record
	if j.plan.trust == trustNothing {
		return nil, nil
	}
	nearest := []func() *graph.Result{
		func() *graph.Result { return j.find(ctx, m.whole(j)) },
		func() *graph.Result { return j.startingPoint(ctx, m.whole(j)) }, // if the server has lost a part
	}
	if record != nil && record.Version == j.inputs.Version {
		nearest = append(nearest, func() *graph.Result { return &record.Result })
	}
	nearest = append(nearest, func() *graph.Result { return j.startingPoint(ctx, m.latest(j)) })
	for _, result := range nearest {
		r := result()
		if r == nil {
			continue
		}
		data, err := j.stash.Get(r.State)
		if err != nil {
			continue
		}
		atlas, err := pack.Load(data)
		if err == nil {
			j.steps.learnParts(r)
			return atlas, r
		}
		s.Trouble(cache.ErrDamaged)
	}
	return nil, nil
}

// startingPoint looks up an atlas that is only to be built on. Of a server's it fetches only the state,
// and returns no output that is a step's. Those are left to be fetched if they are wanted.
func (j *Job) startingPoint(ctx context.Context, s step) *graph.Result {
	if r := j.cached(s); r != nil {
		return r
	}
	r := j.offered(ctx, s)
	if r == nil {
		return nil
	}
	j.steps.learnOffers(stepsOf(r))
	needed := &graph.Result{State: r.State}
	for _, o := range r.Outputs {
		if o.IsPage() && o.Step == (spec.Key{}) {
			needed.Outputs = append(needed.Outputs, o)
		}
	}
	if !j.fetch(ctx, &graph.Result{State: r.State}) {
		return nil
	}
	return needed
}

// load draws the atlas unless it is in memory, and adds what games see of it.
func (m *atlasMaker) load(ctx context.Context, j *Job) (*Packed, error) {
	held := j.State.Packed
	if held != nil && j.plan.trust == trustAll && (j.key == held.key || j.key == held.asked) {
		return held, nil
	}
	in, err := m.input(j)
	if err != nil {
		return nil, err
	}
	packed, err := m.draw(ctx, j, in, nil)
	if err != nil {
		return nil, err
	}
	packed.Shown = packed.Atlas
	if m.Rotation == spec.CounterClockwise {
		// The native manifest can only say "turned clockwise", so games get pages of their own.
		options := m.Options
		options.Rotation, options.Formats, options.Templates = spec.Clockwise, nil, nil
		in.Options, in.Lock, in.Progress = &options, packed.Lock, nil
		if held != nil && j.plan.trust != trustNothing {
			in.Previous = held.Shown
		}
		packed.Shown, err = m.drawFrom(ctx, j, in)
		if err != nil {
			return nil, err
		}
	}
	// Patches go by a view's position, and clients by its scale and map.
	isAlike := func(a, b pack.View) bool { return a.Scale == b.Scale && a.Map == b.Map }
	if held != nil && slices.EqualFunc(held.Shown.Views, packed.Shown.Views, isAlike) {
		packed.PatchedFrom = held.Serial
	}
	switch {
	case pack.IsStaged(&m.Options):
		packed.Pages, err = j.stash.pagesOf(slices.Concat(packed.Shown.Views, packed.Views))
	case packed.Shown != packed.Atlas:
		packed.Pages, err = j.stash.pagesOf(packed.Shown.Views)
	}
	return packed, err
}
