package build

import (
	"context"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// earlierPages is the pack.Store for drawing on an atlas whose pages may be only on the server. Those that are
// outputs are downloaded meanwhile. The others are only pixels to start from, and are downloaded if they are read.
type earlierPages struct {
	*stash
	downloads map[spec.Hash]func() bool // each runs once, and reports whether its page came
	outputs   []spec.Hash
}

// fetchPages starts the downloads for an atlas, which is that of the result r.
func (j *Job) fetchPages(ctx context.Context, atlas *pack.Atlas, r *graph.Result) *earlierPages {
	p, server := &earlierPages{stash: j.stash, downloads: map[spec.Hash]func() bool{}}, j.session.server()
	for _, o := range atlas.DrawnPages() {
		p.downloads[o.Hash] = sync.OnceValue(func() bool { return server.FetchSpare(ctx, o, j.stash) })
	}
	for _, o := range r.Outputs {
		if o.IsPage() && o.Step == (spec.Key{}) {
			page := &graph.Result{Outputs: []spec.Output{o}}
			p.downloads[o.Hash] = sync.OnceValue(func() bool { return server.Fetch(ctx, page, j.stash) })
			p.outputs = append(p.outputs, o.Hash)
		}
	}
	j.helper.Go(func() {
		parallel.Limit(store.Transfers, len(p.outputs), func(i int) { p.downloads[p.outputs[i]]() })
	})
	return p
}

func (p *earlierPages) Get(h spec.Hash) ([]byte, error) {
	data, err := p.stash.Get(h)
	if download := p.downloads[h]; err != nil && download != nil && download() {
		return p.stash.Get(h)
	}
	return data, err
}

// awaitLost waits for the outputs, and returns those that are nowhere to be had.
func (p *earlierPages) awaitLost() map[spec.Hash]bool {
	lost := map[spec.Hash]bool{}
	for _, h := range p.outputs {
		if !p.downloads[h]() && p.lacks(h) {
			lost[h] = true
		}
	}
	return lost
}

// drawOn draws an atlas from in.Previous, which is that of the result r. A page that the server has lost
// costs only the drawing of that page.
func (m *atlasMaker) drawOn(ctx context.Context, j *Job, in pack.Input, r *graph.Result) (*pack.Atlas, error) {
	if r == nil || j.session.Remote == nil {
		return m.drawFrom(ctx, j, in)
	}
	pages := j.fetchPages(ctx, in.Previous, r)
	if j.plan.trust == trustChecked { // or those on their way would count as lost
		pages.awaitLost()
	}
	in.Store = pages
	first, err := m.drawFrom(ctx, j, in)
	if err != nil {
		return nil, err
	}
	lost := pages.awaitLost()
	if len(lost) == 0 {
		return first, nil
	}
	in.Previous = first.Without(func(h spec.Hash) bool { return lost[h] })
	atlas, err := m.drawFrom(ctx, j, in)
	if err == nil {
		atlas.Decoded += first.Decoded
		atlas.PagesDrawn += first.PagesDrawn
	}
	return atlas, err
}
