package palette

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// copyCosts are what a compressor is taken to spend, in quarters of a bit. A copy includes its length.
type copyCosts struct {
	// literal is for an index on its own. About half the true cost measures best, and the same for
	// all indexes: a compressor finds many short copies that the tracks miss.
	literal  int64
	run      int64 // an index and its repeats
	above    int64
	diagonal int64
	far      int64 // from elsewhere, before the bits of the distance
	window   int   // the furthest that it looks back
}

const quarters = 4 // in a bit

var (
	deflateCosts = copyCosts{literal: 14, run: 33, above: 36, diagonal: 42, far: 18, window: 32000}
	webpCosts    = copyCosts{literal: 12, run: 28, above: 18, diagonal: 26, far: 22, window: 1<<20 - 120}
)

// strips returns into how many strips of rows m is cut. They are painted at once, so no copy is
// planned from one into another, and each must be long beside the window.
func (c *copyCosts) strips(m *raster.Image) int {
	n := 1
	for 2*n <= m.H && m.W*m.H >= 2*n*max(c.window, 1<<17) {
		n *= 2
	}
	if n > 4 {
		n /= 2
	}
	return n
}

const (
	block       = 8  // pixels that have the same tracks
	segment     = 16 // the most blocks that are settled together
	maxSeenBits = 17
)

// tariff holds prices in a unit that lets a path's cost fit in 16 bits.
type tariff struct {
	costs   *copyCosts
	price   int64  // of a bit
	shift   uint64 // from an error to that unit
	at      [maxColours]point
	literal uint16 // the price of an index on its own
}

func newTariff(b *codebook, price int64, costs *copyCosts) *tariff {
	shift := max(bits.Len64(uint64(price))-9, 0)
	t := &tariff{costs: costs, price: price >> shift, shift: uint64(shift)}
	t.literal = t.of(costs.literal)
	for i, e := range b.entries {
		t.at[i] = e.at
	}
	return t
}

// of returns the price of one of the costs.
func (t *tariff) of(cost int64) uint16 { return uint16(t.price * cost / quarters) }

// copier finds the indexes with the least sum of error and priced bits, as a shortest path through
// single indexes, runs and copies. The compressor then finds those runs and copies for itself.
type copier struct {
	*tariff
	indexes   []byte
	width     int
	tracks    tracks
	distances [lanes]int // of the copies
	winner    int        // the lane with the cheapest path so far
	open      []stage    // the blocks that are not yet settled
	room      [segment]stage
	seen      [1 << maxSeenBits]int32 // by the hash of a block's worth of nearest entries, where they last began
	seenShift uint                    // from a product to that hash
	before    [2]uint64               // the nearest entries of the last two blocks
}

func (c *copier) reset(t *tariff, indexes []byte, width int) {
	c.tariff, c.indexes, c.width, c.open = t, indexes, width, c.room[:0]
	for lane := range runLanes {
		c.tracks.run[lane], c.tracks.entry[lane] = 0, t.of(t.costs.run)
	}
	for lane := runLanes; lane < literalLane; lane++ {
		c.offerCopy(lane, block, t.costs.above) // until there is something better to copy
	}
	c.winner = literalLane
	c.tracks.commit(literalLane)
	seenBits := min(bits.Len(uint(min(len(indexes), t.costs.window))), maxSeenBits)
	clear(c.seen[:1<<seenBits])
	c.seenShift, c.before = uint(64-seenBits), [2]uint64{}
}

// favourCopies changes the indexes of the points, which lie from start on and must be the nearest
// entries, wherever that saves bits that are worth more than the error that it adds.
func (c *copier) favourCopies(points []point, start int) {
	end := start + len(points)&^(block-1)
	for i := max(start, block); i < end; i += block {
		nearest := wordAt(c.indexes, i)
		c.note(i, nearest)
		if c.winner != literalLane && c.offered(c.winner, i) == nearest {
			// Nothing beats a path that goes on with neither error nor bits.
			if len(c.open) > 0 {
				c.settle(i)
			}
			continue
		}
		c.offer(i, nearest)
		c.open = c.open[:len(c.open)+1]
		s := &c.open[len(c.open)-1]
		for lane := range runLanes {
			s.offers[lane] = uint64(c.tracks.run[lane]) * everyByte
		}
		for lane := runLanes; lane < literalLane; lane++ {
			s.offers[lane] = wordAt(c.indexes, i-c.distances[lane])
		}
		s.offers[literalLane] = nearest
		c.tracks.advance(s, (*[block]point)(points[i-start:]), c.tariff)
		c.winner = int(s.winners[block-1])
		if len(c.open) == segment {
			c.settle(i + block)
		}
	}
	c.settle(end)
}

// offered returns the indexes that a run or a copy would give to the block at i.
func (c *copier) offered(lane, i int) uint64 {
	if lane < runLanes {
		return uint64(c.tracks.run[lane]) * everyByte
	}
	return wordAt(c.indexes, i-c.distances[lane])
}

func (c *copier) lastSeen(word uint64) *int32 {
	return &c.seen[word*wordHash>>(c.seenShift&63)%(1<<maxSeenBits)]
}

// note records the places in the last block but one before i, unless they are all in one run. It goes by
// their nearest entries, which is all that is known of the pixels that will look for them.
func (c *copier) note(i int, nearest uint64) {
	word, next := c.before[0], c.before[1]
	c.before = [2]uint64{next, nearest}
	if word == word>>8|next<<56 {
		return
	}
	for place := i - 2*block; place < i-block; place++ {
		*c.lastSeen(word) = int32(place)
		word, next = word>>8|next<<56, next>>8
	}
}

// offer keeps the most promising run, and a far copy that is doing well. It gives the other lanes to what suits the block at i.
func (c *copier) offer(i int, nearest uint64) {
	t := &c.tracks
	keep := min(uint32(t.cost[0])<<2, uint32(t.cost[1])<<2|1, uint32(t.cost[2])<<2|2) & 3
	c.offerRun(int((keep+1)%runLanes), uint8(nearest>>(8*3)))
	c.offerRun(int((keep+2)%runLanes), uint8(nearest>>(8*7)))

	if c.distances[aboveLane] == c.distances[aboveLane+1] && c.width > 1 && c.width < min(i, c.costs.window) {
		c.offerCopy(aboveLane, c.width, c.costs.above)
		c.offerCopy(aboveLane+1, c.width-1, c.costs.diagonal)
		c.offerCopy(aboveLane+2, c.width+1, c.costs.diagonal)
	}
	from := int(*c.lastSeen(nearest))
	distance := i - from
	known := distance == c.distances[farLane] || c.width-1 <= distance && distance <= c.width+1
	if from > 0 && distance <= c.costs.window && !known && t.cost[farLane] >= t.entry[farLane]/2 {
		c.offerCopy(farLane, distance, c.costs.far+quarters*int64(bits.Len(uint(distance))))
	}
}

func (c *copier) offerCopy(lane, distance int, cost int64) {
	c.distances[lane] = distance
	c.tracks.cost[lane], c.tracks.entry[lane] = barred, c.of(cost)
}

func (c *copier) offerRun(lane int, index uint8) {
	t := &c.tracks
	if t.run[lane] != index {
		t.run[lane], t.cost[lane] = index, barred
	}
}

// settle follows the cheapest path back through the open blocks, which end at end, and takes its indexes.
func (c *copier) settle(end int) {
	lane := c.winner
	for n := len(c.open) - 1; n >= 0; n-- {
		s := &c.open[n]
		entered := binary.LittleEndian.Uint64(s.entered[:])
		word, undecided := uint64(0), ^uint64(0)
		for undecided != 0 {
			word = word&^undecided | s.offers[lane]&undecided
			entries := entered >> lane & everyByte & undecided
			if entries == 0 {
				break
			}
			pixel := (bits.Len64(entries) - 1) / 8
			undecided = 1<<(8*pixel) - 1
			if pixel > 0 {
				lane = int(s.winners[pixel-1])
			} else if n > 0 {
				lane = int(c.open[n-1].winners[block-1])
			}
		}
		end -= block
		binary.LittleEndian.PutUint64(c.indexes[end:], word)
	}
	c.open = c.open[:0]
	c.tracks.commit(c.winner)
}
