package pack

import (
	"cmp"
	"context"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Budget is an amount of memory that builds share. A still that does not fit in it is decoded
// a second time when its page is drawn. Other sprites are set aside compressed; see Input.Scratch.
type Budget struct {
	size int64
	free atomic.Int64
	// filling holds a token while a large build has its turn.
	filling chan struct{}
	// Each holds a token for each page that is being made.
	quickPages, heavyPages chan struct{}
}

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := &Budget{
		size: bytes, filling: make(chan struct{}, 1),
		quickPages: make(chan struct{}, PagesInFlight()), heavyPages: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)),
	}
	b.free.Store(bytes)
	return b
}

// Take charges the budget if it can pay and still have so much to spare. Give undoes that.
func (b *Budget) Take(bytes, spare int64) bool {
	if b.free.Add(-bytes) < spare {
		b.free.Add(bytes)
		return false
	}
	return true
}

// Give returns bytes that were taken.
func (b *Budget) Give(bytes int64) { b.free.Add(bytes) }

// Free returns what the budget could pay just now.
func (b *Budget) Free() int64 { return b.free.Load() }

// awaitTurn bounds how many pages of a recipe the builds that share a budget make at once, since a
// page in flight holds its pixels or its sprites whatever the budget. Quick pages never wait for
// heavy ones, and urgent work waits for none. b may be nil.
func (b *Budget) awaitTurn(ctx context.Context, r recipe, urgent bool) (done func()) {
	if b == nil || urgent || r != banded && !spec.EncodingNamed(r.encoding).Heavy {
		return func() {}
	}
	turns := b.heavyPages
	if r == banded {
		turns = b.quickPages
	}
	select {
	case turns <- struct{}{}:
		return func() { <-turns }
	case <-ctx.Done():
		return func() {}
	}
}

// pictures holds one build's decoded sprites, as far as the budget goes.
type pictures struct {
	budget *Budget
	mu     sync.Mutex
	held   map[raster.Digest]*raster.Compact
	taken  int64
	// uses counts the cells that have yet to be drawn with each picture, once that is known.
	uses map[raster.Digest]int

	turn     turn
	overflow overflow
}

func newPictures(budget *Budget, scratch func() (Scratch, error)) *pictures {
	return &pictures{budget: budget, held: map[raster.Digest]*raster.Compact{}, overflow: overflow{open: scratch}}
}

// take charges the budget if it can pay. The caller holds mu.
func (p *pictures) take(bytes int64) bool {
	if p.budget == nil {
		return true
	}
	if !p.budget.Take(bytes, 0) {
		return false
	}
	p.taken += bytes
	return true
}

// room returns what the budget could pay just now.
func (p *pictures) room() int64 {
	if p.budget == nil {
		return math.MaxInt64
	}
	return p.budget.Free()
}

// giveBack undoes take. The caller holds mu.
func (p *pictures) giveBack(bytes int64) {
	if p.budget != nil {
		p.budget.Give(bytes)
		p.taken -= bytes
		p.passTurn()
	}
}

func (p *pictures) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.giveBack(p.taken)
	p.overflow.close()
}

// offer holds a copy of a picture if the budget can pay, and reports whether it is held.
func (p *pictures) offer(d raster.Digest, m *raster.Image) bool {
	if p.ready(d) != nil {
		return true
	}
	copied := m.Compact(func(bytes int64) bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.take(bytes)
	})
	if copied == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if twin := p.held[d]; twin != nil {
		p.giveBack(twin.Bytes())
	}
	p.held[d] = copied
	return true
}

// expect says that the cells of some pages are all that pictures will still be wanted for.
func (p *pictures) expect(jobs []*job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.uses = make(map[raster.Digest]int, len(p.held))
	for _, j := range jobs {
		for i := range j.cells {
			p.uses[j.cells[i].picture]++
		}
	}
}

// drawn lets go of the pictures that no other expected page has.
func (p *pictures) drawn(finished *page) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := 0; p.uses != nil && i < len(finished.cells); i++ {
		d := finished.cells[i].picture
		p.uses[d]--
		if m := p.held[d]; m != nil && p.uses[d] == 0 {
			delete(p.held, d)
			p.giveBack(m.Bytes())
		}
	}
}

// keep holds a picture whatever the budget: compressed, if it does not fit.
func (p *pictures) keep(d raster.Digest, m *raster.Image) {
	if !p.offer(d, m) {
		p.overflow.put(d, m)
	}
}

// holds reports whether a picture can be had without decoding.
func (p *pictures) holds(d raster.Digest) bool { return p.ready(d) != nil || p.overflow.has(d) }

// ready returns a picture that is held in memory, or nil.
func (p *pictures) ready(d raster.Digest) *raster.Compact {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held[d]
}

// get returns a picture that is held in either way, or nil.
func (p *pictures) get(d raster.Digest) *raster.Compact {
	if m := p.ready(d); m != nil {
		return m
	}
	if m := p.overflow.get(d); m != nil {
		return m.AsCompact()
	}
	return nil
}

// fetch returns the pictures of the cells of p at the given positions, decoding those not held.
func (l *loader) fetch(p *page, positions []int) ([]*raster.Compact, error) {
	found := make([]*raster.Compact, len(p.cells))
	lacking := map[int][]int{} // positions by unit
	var lackingBytes int64
	l.pictures.mu.Lock()
	for _, i := range positions {
		found[i] = l.pictures.held[p.cells[i].picture]
		if found[i] == nil {
			lacking[p.files[i]] = append(lacking[p.files[i]], i)
			lackingBytes += 4 * int64(p.cells[i].w*p.cells[i].h)
		}
	}
	l.pictures.mu.Unlock()
	if !alloc.Fits(lackingBytes) {
		return nil, spec.Problemf(l.Root, "the sprites of one page of %dx%d are over this process's limit on memory; raise the limit (`ulimit`), or lower max_size",
			p.size.Width, p.size.Height)
	}

	units := slices.Sorted(maps.Keys(lacking))
	failures := make([]error, len(units))
	parallel.For(len(units), func(n int) {
		wanted := map[raster.Digest]*raster.Compact{}
		for _, i := range lacking[units[n]] {
			wanted[p.cells[i].picture] = nil
		}
		failures[n] = l.recover(units[n], wanted)
		for _, i := range lacking[units[n]] {
			found[i] = wanted[p.cells[i].picture]
		}
	})
	return found, cmp.Or(failures...)
}

// recover fills in the wanted pictures of one unit. If it has to decode the unit, it keeps what
// other pages may want, so the number of times that a file is decoded does not grow with the
// frames, pages, scales or maps.
func (l *loader) recover(unit int, wanted map[raster.Digest]*raster.Compact) error {
	turn, _ := l.decoding.LoadOrStore(unit, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	missing := 0
	for d := range wanted {
		wanted[d] = l.pictures.get(d)
		if wanted[d] == nil {
			missing++
		}
	}
	if missing == 0 {
		return nil
	}
	in, err := l.read(unit)
	if err != nil {
		return err
	}
	still := len(l.sources.At(unit).Frames) == 1
	_, err = l.decode(unit, in, func(d raster.Digest, m *raster.Image) {
		had, isWanted := wanted[d]
		if isWanted && had == nil {
			wanted[d] = m.Compact(func(int64) bool { return true })
			missing--
		}
		// A still's picture lies on one page, but a frame that several tags share may lie on many.
		if !isWanted || !still {
			l.pictures.keep(d, m)
		}
	})
	if err == nil && missing > 0 {
		return spec.Problemf(l.path(l.units.At(unit).file.Path), "it does not match what the cache says of it; run `packrat build --force`")
	}
	return err
}
