package palette

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/entropy"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// copyCosts are the bits that a compressor spends on a copy, its length included.
type copyCosts struct {
	run      int64 // from the pixel before
	above    int64
	diagonal int64
	far      int64 // from elsewhere, before the bits of the distance
	window   int   // the furthest that it looks back
}

var (
	deflateCosts = copyCosts{run: 6, above: 14, diagonal: 16, far: 5, window: 32000}
	webpCosts    = copyCosts{run: 6, above: 6, diagonal: 8, far: 6, window: 1<<20 - 120}
)

const (
	segment  = 64 // pixels that are settled together
	hashBits = 17
	barred   = 1 << 60

	// The tracks, by sort.
	runTracks  = 2
	nearTracks = 3
	farTracks  = 3
	firstFar   = runTracks + nearTracks
)

// stretch is a row of pixels that repeat one index, or copy those a distance before.
type stretch struct {
	start    int
	distance int // 0 repeats the index
	index    uint8
}

// track is the cheapest way to have reached the present pixel in the middle of a certain stretch.
type track struct {
	stretch
	cost  int64
	entry int64 // the price of starting it
}

// copier finds the indexes with the least sum of error and priced bits, as a shortest path through
// single indexes, runs and copies. The compressor then finds those runs and copies for itself.
type copier struct {
	book    *codebook
	m       *raster.Image
	indexes []byte
	price   int64
	costs   *copyCosts
	literal [maxColours]int64 // the price of each index on its own
	tracks  [firstFar + farTracks]track
	seen    [1 << hashBits]int32 // by the hash of some nearest entries, where they last began
}

// favourCopies changes indexes, which must be the nearest entries, wherever that saves bits that
// are worth more than the error that it adds.
func (b *codebook) favourCopies(ctx context.Context, indexes []byte, m *raster.Image, price int64, costs *copyCosts) {
	c := &copier{book: b, m: m, indexes: indexes, price: price, costs: costs}
	c.priceLiterals()
	for i := range c.tracks {
		c.tracks[i] = track{cost: barred, entry: barred}
	}
	if m.W > 1 && m.W < costs.window {
		c.tracks[runTracks] = track{stretch{distance: m.W}, barred, price * costs.above}
		c.tracks[runTracks+1] = track{stretch{distance: m.W - 1}, barred, price * costs.diagonal}
		c.tracks[runTracks+2] = track{stretch{distance: m.W + 1}, barred, price * costs.diagonal}
	}
	for start := 0; start < len(indexes); start += segment {
		if start%checkEvery == 0 && parallel.Yield(ctx) != nil {
			return
		}
		c.settle(start, min(start+segment, len(indexes)))
	}
}

// priceLiterals goes by the pixels that neither a run nor a copy from above would cover. It
// charges a little over half of their entropy, which measured best: a compressor finds short copies
// that the tracks miss.
func (c *copier) priceLiterals() {
	var counts [maxColours]uint64
	total := uint64(len(c.book.entries))
	for i := c.m.W; i < len(c.indexes); i++ {
		index := c.indexes[i]
		if index != c.indexes[i-1] && index != c.indexes[i-c.m.W] {
			counts[index]++
			total++
		}
	}
	for i, n := range counts {
		c.literal[i] = c.price * (entropy.Log2(total) - entropy.Log2(n+1) + entropy.Bit/2) / entropy.Bit * 9 / 16
	}
}

// settle decides the pixels from start up to end.
func (c *copier) settle(start, end int) {
	var last [segment]stretch // the one that ends the best path to each pixel
	var best int64
	winner := -1
	for i := start; i < end; i++ {
		colour, nearest := colourAt(c.m, i), c.indexes[i]
		p, k := c.book.point(colour), kindOf(colour)
		least := p.distance(c.book.entries[nearest].at)
		c.offerRun(nearest)
		c.offerCopy(i)
		before := best
		best, winner = before+c.literal[nearest], -1
		for n := range c.tracks {
			t := &c.tracks[n]
			if before+t.entry < t.cost {
				t.cost, t.start = before+t.entry, i
			}
			index := t.index
			if t.distance > i {
				t.cost = barred
				continue
			}
			if t.distance > 0 {
				index = c.indexes[i-t.distance]
			}
			if index != nearest {
				e := &c.book.entries[index]
				if !e.kind.serves(k) {
					t.cost = barred
					continue
				}
				t.cost += int64(p.distance(e.at) - least)
			}
			if t.cost < best {
				best, winner = t.cost, n
			}
		}
		last[i-start] = stretch{start: i, index: nearest}
		if winner >= 0 {
			last[i-start] = c.tracks[winner].stretch
		}
	}

	for stop := end; stop > start; {
		s := last[stop-1-start]
		from := max(s.start, start)
		if s.distance > 0 {
			// The path was priced on the indexes as they stand, and those before it are not yet changed.
			copy(c.indexes[from:stop], c.indexes[from-s.distance:])
		} else {
			for i := from; i < stop; i++ {
				c.indexes[i] = s.index
			}
		}
		stop = from
	}
	// Only the path that was taken can go on into the next segment.
	for n := range c.tracks {
		c.tracks[n].cost = barred
	}
	if winner >= 0 {
		c.tracks[winner].cost = 0
	}
}

// offerRun makes sure that a track repeats index, in place of the dearest.
func (c *copier) offerRun(index uint8) {
	worst := &c.tracks[0]
	for n := range runTracks {
		t := &c.tracks[n]
		if t.index == index && t.entry != barred {
			return
		}
		if t.cost > worst.cost {
			worst = t
		}
	}
	*worst = track{stretch{index: index}, barred, c.literal[index] + c.price*c.costs.run}
}

// offerCopy makes sure that a track copies from where the pixels at i were last seen.
func (c *copier) offerCopy(i int) {
	if i+8 > len(c.indexes) {
		return
	}
	ahead := binary.LittleEndian.Uint64(c.indexes[i:])
	if ahead>>8 == ahead<<8>>8 {
		return // A run serves these as well.
	}
	slot := &c.seen[ahead*0x9e3779b97f4a7c15>>(64-hashBits)]
	distance := i - int(*slot)
	known := *slot > 0
	*slot = int32(i)
	if !known || distance > c.costs.window {
		return
	}
	worst := &c.tracks[firstFar]
	for n := runTracks; n < len(c.tracks); n++ {
		t := &c.tracks[n]
		if t.distance == distance {
			return
		}
		if n > firstFar && t.cost > worst.cost {
			worst = t
		}
	}
	*worst = track{stretch{distance: distance}, barred, c.price * (c.costs.far + int64(bits.Len(uint(distance))))}
}
