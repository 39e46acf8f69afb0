package pack

import (
	"image"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// Budget is an amount of memory that builds share. A sprite that does not fit in it is decoded
// a second time when its page is drawn.
type Budget struct{ free atomic.Int64 }

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := new(Budget)
	b.free.Store(bytes)
	return b
}

// pictures holds one build's decoded sprites, as far as the budget goes.
type pictures struct {
	budget *Budget
	mu     sync.Mutex
	held   map[raster.Digest]*raster.Image
	taken  int64
}

func newPictures(budget *Budget) *pictures {
	return &pictures{budget: budget, held: map[raster.Digest]*raster.Image{}}
}

// take charges the budget if it can pay. The caller holds mu.
func (p *pictures) take(bytes int64) bool {
	if p.budget == nil {
		return true
	}
	if p.budget.free.Add(-bytes) < 0 {
		p.budget.free.Add(bytes)
		return false
	}
	p.taken += bytes
	return true
}

func (p *pictures) release() {
	if p.budget != nil {
		p.budget.free.Add(p.taken)
	}
}

func (p *pictures) offer(d raster.Digest, m *raster.Image) {
	bytes := int64(len(m.Pix))
	if m.Palette != nil {
		bytes += 4 * int64(len(m.Palette))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[d] == nil && p.take(bytes) {
		p.held[d] = m
	}
}

// fetch returns the pictures of the cells of p at the given positions, decoding those not held.
func (b *builder) fetch(p *page, positions []int) ([]*raster.Image, error) {
	found := make([]*raster.Image, len(p.cells))
	missing := map[raster.Digest]*raster.Image{}
	files := map[int]bool{}
	b.pictures.mu.Lock()
	for _, i := range positions {
		d := p.cells[i].picture
		if found[i] = b.pictures.held[d]; found[i] == nil {
			missing[d], files[p.files[i]] = nil, true
		}
	}
	b.pictures.mu.Unlock()
	if len(missing) == 0 {
		return found, nil
	}

	var mu sync.Mutex
	order := slices.Sorted(maps.Keys(files))
	failures := make([]error, len(order))
	parallel.For(len(order), func(n int) {
		if failures[n] = b.ctx.Err(); failures[n] != nil {
			return
		}
		_, failures[n] = b.load(order[n], func(d raster.Digest, m *raster.Image) {
			mu.Lock()
			defer mu.Unlock()
			if _, wanted := missing[d]; wanted {
				missing[d] = m
			} else {
				b.pictures.offer(d, m) // it lies on another page
			}
		})
	})
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	for _, i := range positions {
		if found[i] == nil {
			found[i] = missing[p.cells[i].picture]
		}
		if found[i] == nil {
			return nil, spec.Problemf(b.path(b.sources[p.files[i]].path), "it does not match what the cache says of it; run `packrat build --force`")
		}
	}
	return found, nil
}

// harvest cuts the pictures that jobs will draw out of the previous result's pages, so that a
// new layout decodes only the sources that changed. Each is checked against its digest.
func (b *builder) harvest(jobs []*job) {
	wanted := map[raster.Digest]bool{}
	for _, j := range jobs {
		for _, i := range j.draw {
			if d := j.cells[i].picture; b.pictures.held[d] == nil {
				wanted[d] = true
			}
		}
	}
	if len(wanted) == 0 || b.Repaint {
		return
	}
	var donors []page
	for _, v := range b.old.variants {
		for _, p := range slices.Concat(v.layers...) {
			var cells []cell
			var bytes int64
			for _, c := range p.cells {
				if wanted[c.picture] && lossless(p.encoding) {
					delete(wanted, c.picture)
					cells, bytes = append(cells, c), bytes+4*int64(c.w)*int64(c.h)
				}
			}
			if p.cells = cells; len(cells) > 0 && b.pictures.take(bytes) {
				donors = append(donors, p)
			}
		}
	}
	parallel.Limit(pagesInFlight(), len(donors), func(n int) {
		data, err := b.Store.Get(donors[n].hash)
		if err != nil || b.ctx.Err() != nil {
			return
		}
		// A page that cannot be read leaves its sprites to be decoded.
		_, _ = sprite.Decode(sprite.File{Data: data}, decode.Options{}, func(m *raster.Image) error {
			for _, c := range donors[n].cells {
				if pic := cutOut(m, c); pic != nil && pic.Digest() == c.picture {
					b.pictures.mu.Lock()
					b.pictures.held[c.picture] = pic
					b.pictures.mu.Unlock()
				}
			}
			return nil
		})
	})
}

// cutOut returns the upright picture that c put on a page.
func cutOut(page *raster.Image, c cell) *raster.Image {
	area := image.Rect(c.x, c.y, c.x+c.w, c.y+c.h)
	if !area.In(page.Bounds()) {
		return nil
	}
	pic := page.Crop(area)
	if c.turn == raster.Upright {
		return pic
	}
	back := raster.Clockwise
	if c.turn == raster.Clockwise {
		back = raster.CounterClockwise
	}
	upright := raster.New(c.h, c.w)
	raster.Draw(upright, 0, 0, pic, back, 0, 0)
	return upright
}
