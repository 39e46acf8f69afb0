package build

import (
	"context"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/progress"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// drawingShare is the part of the progress of an atlas with further encodings that drawing stands for.
const drawingShare = 0.1

func pageStep(key spec.Key) step { return partStep(stepKey("page", key.String()), true) }

// pageEncoder takes the steps of an atlas's encodings for one job.
type pageEncoder struct {
	*Job
	in      pack.Input
	outputs []spec.Output // by Encoding.Index; one without a Step is still to come

	mu      sync.Mutex
	encoded map[int]bool // by page
}

// encodePages returns the output of each of an atlas's encodings. earlier is the atlas whose encodings were
// last run, or nil. What no cache has is encoded while the rest is downloaded.
func (j *Job) encodePages(ctx context.Context, in pack.Input, atlas, earlier *pack.Atlas) ([]spec.Output, error) {
	all := atlas.Encodings(earlier)
	p := &pageEncoder{Job: j, in: in, outputs: make([]spec.Output, len(all)), encoded: map[int]bool{}}
	isCached := make([]bool, len(all))
	parallel.Limit(store.Transfers, len(all), func(i int) { isCached[i] = j.mayFind(ctx, pageStep(all[i].Key)) })

	encodeAllBut := func(skips func(*pack.Encoding) bool) error {
		return p.encodeAll(ctx, atlas, slices.DeleteFunc(slices.Clone(all), skips))
	}
	var err error
	parallel.Limit(2, 2, func(task int) { // also on one core, since a download mostly waits
		if task == 0 {
			err = encodeAllBut(func(e *pack.Encoding) bool { return isCached[e.Index] })
			return
		}
		parallel.Limit(store.Transfers, len(all), func(i int) {
			if isCached[i] {
				p.restore(ctx, all[i])
			}
		})
	})
	if err == nil { // for those that a cache had lost after all
		err = encodeAllBut(func(e *pack.Encoding) bool { return p.outputs[e.Index].Step != spec.Key{} })
	}
	j.Report.PagesEncoded = max(j.Report.PagesEncoded, len(p.encoded))
	return p.outputs, err
}

func (p *pageEncoder) restore(ctx context.Context, e *pack.Encoding) {
	if r := p.find(ctx, pageStep(e.Key)); r != nil {
		p.set(e, r.Outputs[0])
	}
}

// set takes nothing but a page's file and its loss, whatever else a cache may say of it.
func (p *pageEncoder) set(e *pack.Encoding, o spec.Output) {
	p.outputs[e.Index] = spec.Output{Hash: o.Hash, Size: o.Size, Origin: spec.Origin{Step: pageStep(e.Key).key, Loss: o.Loss}}
}

func (p *pageEncoder) encodeAll(ctx context.Context, atlas *pack.Atlas, encodings []*pack.Encoding) error {
	var pixels int64
	for _, e := range encodings {
		pixels += e.Area()
	}
	meter := progress.Start(func(done float64) { p.progress(drawingShare + (1-drawingShare)*done) }, pixels, pack.PixelTime)
	defer meter.Stop()
	return atlas.Each(encodings, func(e *pack.Encoding) error {
		defer meter.Begin(e.Area())()
		return p.encode(ctx, e)
	})
}

func (p *pageEncoder) encode(ctx context.Context, e *pack.Encoding) error {
	run := func() ([]spec.Output, error) {
		out, blocks, err := e.Run(ctx, p.in, p.earlierFile(ctx, e))
		p.mu.Lock()
		defer p.mu.Unlock()
		p.encoded[e.Page] = true
		p.Report.BlocksEncoded += blocks
		return []spec.Output{out}, err
	}
	made, err := p.take(ctx, pageStep(e.Key), run, func(r *graph.Result) { p.session.Store.LinkResult(r) })
	if err == nil {
		p.set(e, made[0])
	}
	return err
}

// earlierFile returns the file whose blocks e can copy, or nil.
func (p *pageEncoder) earlierFile(ctx context.Context, e *pack.Encoding) (file []byte) {
	if e.Earlier == (spec.Key{}) {
		return nil
	}
	s := pageStep(e.Earlier)
	s.shared = e.KeepsMost() // or it is not worth downloading
	if r := p.find(ctx, s); r != nil {
		file, _ = p.stash.Get(r.Outputs[0].Hash)
	}
	return file
}
