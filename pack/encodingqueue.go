package pack

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// sharedPage is the pixels of a page, which all its encodings read and none changes.
type sharedPage struct {
	once    sync.Once
	pixels  *raster.Image
	err     error
	palette palette.Shared
	users   atomic.Int64 // the encodings that have yet to finish
}

// pixels draws e's page or reads it back, unless another of its encodings has. The one that drew it may
// get keep, which makes the page's lossless file.
func (e *Encoding) pixels(ctx context.Context, store Store) (_ *raster.Image, keep func() error, _ error) {
	s := e.shared
	s.once.Do(func() {
		s.pixels, s.err = guard(e.atlas.root, "drawing a page", func() (pixels *raster.Image, err error) {
			if e.atlas.easel == nil {
				return e.page.inflate(ctx, store)
			}
			pixels, keep, err = e.atlas.easel.pixelsOf(ctx, e.page)
			return pixels, err
		})
	})
	return s.pixels, keep, s.err
}

// Each calls take, which may call Run, for some of a's Encodings, several at a time. It returns the
// error of the first that failed, in the order given.
//
// The largest pages go first, so that the cores run out of work together. The encodings of one page go
// side by side, so that it is drawn or read back once, and few pages are in memory at a time.
func (a *Atlas) Each(encodings []*Encoding, take func(*Encoding) error) error {
	if len(encodings) == 0 {
		return nil
	}
	order := upTo(len(encodings))
	slices.SortStableFunc(order, func(i, k int) int {
		return cmp.Or(cmp.Compare(encodings[k].Area(), encodings[i].Area()), cmp.Compare(encodings[i].Page, encodings[k].Page))
	})
	var pages []*page
	var shared *sharedPage
	for _, i := range order {
		e := encodings[i]
		if len(pages) == 0 || pages[len(pages)-1] != e.page {
			pages, shared = append(pages, e.page), new(sharedPage)
		}
		e.shared = shared
		shared.users.Add(1)
	}
	if a.easel != nil {
		a.easel.prepare(pages)
	}
	failures := make([]error, len(encodings))
	parallel.Limit(PagesInFlight(), len(order), func(n int) {
		e := encodings[order[n]]
		failures[order[n]] = take(e)
		if e.shared.users.Add(-1) == 0 {
			e.shared.pixels, e.shared.palette = nil, palette.Shared{}
		}
	})
	return cmp.Or(failures...)
}
