package palette

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// cell stands for the pixels of one colour, or of a few that are close.
type cell struct {
	at     point
	count  int32
	starts int32 // the pixels that differ from the one before and the one above, and so cost bits
	kind   kind
	entry  uint8 // the nearest entry so far
}

const (
	maxCells = 1 << 15
	// Colours are dealt out in shares, each with a grid of its own. They are filled at
	// once, and each fits in a core's cache.
	shareBits = 2
	shares    = 1 << shareBits

	// A picture is read in short spans. Each group of them gives the same number.
	spanPixels  = 16
	groupBits   = 5
	groupSpans  = 1 << groupBits
	groupPixels = groupSpans * spanPixels
	// The groups are read by so many readers at most.
	maxReaders = 4
)

// run is pixels of one colour within a span.
type run struct {
	colour        uint32
	count, starts uint8
}

// reader collects runs from some groups of a picture.
type reader struct {
	m          *raster.Image
	start, end int // in pixels
	runs       [shares][]run
	met        [kinds]bool
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// histogram returns at most maxCells cells that stand for the pixels of m, with some of every kind that it has.
func histogram(ctx context.Context, m *raster.Image, s *space) []cell {
	pixels := m.W * m.H
	groups := (pixels + groupPixels - 1) / groupPixels
	all := make([]*reader, min(groups/256+1, maxReaders))
	for i := range all {
		r := readers.Get().(*reader)
		defer r.release()
		r.m, all[i] = m, r
		r.start, r.end = groups*i/len(all)*groupPixels, min(groups*(i+1)/len(all)*groupPixels, pixels)
	}
	// The first span of each group tells how many can be afforded. Flat art is read whole, and busy art in part.
	runs := 0
	for _, r := range all {
		runs += r.addSpans(ctx, 0, 1)
	}
	taken := min(max(min(40_000+pixels/16, 200_000)/(1+runs), 1), groupSpans)
	parallel.Limit(workersFor(m), len(all), func(i int) {
		for share, first := range all[i].runs {
			all[i].runs[share] = slices.Grow(first, (len(first)+len(first)/8)*taken)
		}
		all[i].addSpans(ctx, 1, taken)
	})
	if taken < groupSpans {
		var missing [kinds]bool
		for k := range kinds {
			missing[k] = !slices.ContainsFunc(all, func(r *reader) bool { return r.met[k] })
		}
		parallel.Limit(workersFor(m), len(all), func(i int) { all[i].addKinds(missing) })
	}

	var cells [shares][]cell
	whole := func(n int64) int32 { return int32(min(n*groupSpans/int64(taken), int64(pixels))) }
	parallel.Limit(workersFor(m), shares, func(share int) {
		g := grids.Get().(*grid)
		defer grids.Put(g)
		g.reset(3)
		g.limit = min(max(pixels/32, maxCells/2), maxCells) / shares
		for _, r := range all {
			g.add(r.runs[share], s)
		}
		cells[share] = make([]cell, len(g.cubes))
		for i := range g.cubes {
			c := &g.cubes[i]
			cells[share][i] = cell{at: c.centre(), count: whole(c.count), starts: whole(int64(c.starts)), kind: c.kind}
		}
	})
	return slices.Concat(cells[:]...)
}

func (r *reader) release() {
	for share := range shares {
		r.runs[share] = r.runs[share][:0]
	}
	*r = reader{runs: r.runs}
	readers.Put(r)
}

// addSpans adds some spans of each group, from the first up to the last in an order that spreads them
// out, and returns how many runs they have.
func (r *reader) addSpans(ctx context.Context, first, last int) (runs int) {
	for group := r.start / groupPixels; group*groupPixels < r.end && (group%256 != 1 || parallel.Yield(ctx) == nil); group++ {
		// The hash keeps the spans from lining up with rows or tiles.
		turn := uint32(group*group) * colourHash >> (32 - groupBits)
		for rank := first; rank < last; rank++ {
			span := (uint32(bits.Reverse8(uint8(rank))>>(8-groupBits)) - turn) % groupSpans
			start := group*groupPixels + int(span)*spanPixels
			runs += r.addSpan(start, min(start+spanPixels, r.end))
		}
	}
	return runs
}

// addSpan adds the pixels from start up to end, and returns how many runs they are.
func (r *reader) addSpan(start, end int) (runs int) {
	pixels, w := r.m.Pix[:4*end], r.m.W
	for i := start; i < end; runs++ {
		c, next := colourAt(pixels, i), runEnd(pixels, i)
		var starts uint8
		if i < w || colourAt(pixels, i-w) != c && colourAt(pixels, i-1) != c {
			starts = 1
		}
		r.add(run{c, uint8(next - i), starts})
		i = next
	}
	return runs
}

// addKinds adds the pixels of some kinds, wherever they are.
func (r *reader) addKinds(wanted [kinds]bool) {
	const longest = 240 // pixels, whose count a run can hold
	for start := r.start; start < r.end && wanted != [kinds]bool{}; start += longest {
		span := raster.Image{Pix: r.m.Pix[4*start : 4*min(start+longest, r.end)]}
		if !wanted[opaque] && span.Opaque() {
			continue
		}
		for i, next := 0, 0; 4*i < len(span.Pix); i = next {
			next = runEnd(span.Pix, i)
			if c := colourAt(span.Pix, i); wanted[kindOf(c)] {
				r.add(run{c, uint8(next - i), 0})
			}
		}
	}
}

func (r *reader) add(found run) {
	// Shares are made of blocks of 16 levels a side, which few cubes are too large for.
	const blockBits = 0xf0f0f0f0
	share := &r.runs[uint64(found.colour&blockBits)*wordHash>>(64-shareBits)]
	*share, r.met[kindOf(found.colour)] = append(*share, found), true
}
