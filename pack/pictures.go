package pack

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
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

// holds reports whether a picture can be had without decoding.
func (p *pictures) holds(d raster.Digest) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held[d] != nil
}

// reserve charges the budget, if it can pay, for pictures that add will be given.
func (p *pictures) reserve(bytes int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.take(bytes)
}

// add holds a picture that reserve has paid for.
func (p *pictures) add(d raster.Digest, m *raster.Image) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held[d] = m
}

// fetch returns the pictures of the cells of p at the given positions, decoding those not held.
func (l *loader) fetch(p *page, positions []int) ([]*raster.Image, error) {
	found := make([]*raster.Image, len(p.cells))
	missing := map[raster.Digest]*raster.Image{}
	files := map[int]bool{}
	l.pictures.mu.Lock()
	for _, i := range positions {
		d := p.cells[i].picture
		found[i] = l.pictures.held[d]
		if found[i] == nil {
			missing[d], files[p.files[i]] = nil, true
		}
	}
	l.pictures.mu.Unlock()
	if len(missing) == 0 {
		return found, nil
	}

	var mu sync.Mutex
	order := slices.Sorted(maps.Keys(files))
	failures := make([]error, len(order))
	parallel.For(len(order), func(n int) {
		failures[n] = l.ctx.Err()
		if failures[n] != nil {
			return
		}
		_, failures[n] = l.load(order[n], func(d raster.Digest, m *raster.Image) {
			mu.Lock()
			defer mu.Unlock()
			if _, wanted := missing[d]; wanted {
				missing[d] = m
			} else {
				l.pictures.offer(d, m) // it lies on another page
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
			return nil, spec.Problemf(l.path(l.units[p.files[i]].file.Path), "it does not match what the cache says of it; run `packrat build --force`")
		}
	}
	return found, nil
}
