package layout

import (
	"math/bits"
	"slices"
)

// stock holds the items waiting for a page. It ranks their shapes in an order of preference and
// answers "the first shape left whose sides lie in these ranges" a machine word at a time.
type stock struct {
	ids    []int // by kind, then by index
	kinds  []kind
	shapes []shape // by rank
	area   int64
	left   int // items not yet taken

	alive           []uint64 // one bit per rank
	widths, heights axis
	steps           int64 // work done since the packer last collected it

	keys  []uint64 // scratch for rank
	spare []shape
}

// kind is a run of interchangeable items in stock.ids.
type kind struct {
	start, next, end int32
	ranks            [2]int32 // of its shapes; both the same if it has only one
}

// shape is one way for a kind to lie.
type shape struct {
	w, h int32
	kind int32
	way  int32 // its position in kind.ranks
}

// axis indexes the shapes by one of their sides.
type axis struct {
	most   int      // the longest side
	least  int      // no side left is shorter
	shift  int      // sides that agree above this many bits share a row of below
	below  []uint64 // row k has a bit for each shape with side>>shift < k
	counts []int32  // shapes left, by side; one more entry, never 0, stands for any longer length
}

// indexBits is the room for an item's or a shape's index at the low end of a sort key.
const indexBits = 24

func (p *packer) newStock(ids []int) *stock {
	keys := make([]uint64, len(ids))
	for k, i := range ids {
		it := p.items[i]
		w, h, turn := it.W, it.H, 0
		if it.Rotate && w != h {
			w, h, turn = max(w, h), min(w, h), 1
		}
		keys[k] = (uint64(w)<<17|uint64(h)<<1|uint64(turn))<<indexBits | uint64(i)
	}
	slices.Sort(keys)

	s := &stock{ids: make([]int, len(ids)), area: p.total(p.items, ids), steps: sortSteps(len(ids))}
	kinds := 0
	for k, key := range keys {
		if k == 0 || key>>indexBits != keys[k-1]>>indexBits {
			kinds++
		}
	}
	s.kinds, s.shapes = make([]kind, 0, kinds), make([]shape, 0, 2*kinds)
	for k, key := range keys {
		s.ids[k] = int(key & (1<<indexBits - 1))
		if key >>= indexBits; k == 0 || key != keys[k-1]>>indexBits {
			w, h := int(key>>17)+p.Padding, int(key>>1&0xffff)+p.Padding
			way := int32(0)
			for range 1 + key&1 {
				if w <= p.roomW && h <= p.roomH {
					s.shapes = append(s.shapes, shape{int32(w), int32(h), int32(len(s.kinds)), way})
					s.widths.most, s.heights.most = max(s.widths.most, w), max(s.heights.most, h)
					way++
				}
				w, h = h, w
			}
			s.kinds = append(s.kinds, kind{start: int32(k)})
		}
		s.kinds[len(s.kinds)-1].end = int32(k + 1)
	}
	s.alive = make([]uint64, ceilDiv(len(s.shapes), 64))
	for _, a := range [...]*axis{&s.widths, &s.heights} {
		for a.most>>a.shift > min(2*len(s.shapes), 512) {
			a.shift++
		}
		a.below = make([]uint64, (a.most>>a.shift+2)*len(s.alive))
		a.counts = make([]int32, a.most+2)
	}
	return s
}

func sortSteps(n int) int64 { return int64(n * bits.Len(uint(n)) * 4) }

// order is a rule for which shapes go first.
type order uint8

const (
	byHeight order = iota
	byArea
	byPerimeter
	byShortSide
)

// weight is larger for a shape that goes earlier. It leaves room in a sort key for an index.
func (o order) weight(w, h uint64) uint64 {
	switch o {
	case byHeight:
		return h<<16 | w
	case byPerimeter:
		return (w+h)<<16 | h
	case byShortSide:
		return min(w, h)<<16 | max(w, h)<<1 | min(h/w, 1)
	default:
		return w*h<<1 | min(h/w, 1)
	}
}

// The most items, and pixels, that count as a row when shapes are ranked.
const (
	abreast   = 4
	widestRow = 4096
)

// rank sorts the shapes, each weight first raised by a random part of at most noise/256.
func (s *stock) rank(o order, noise int, rng *random) {
	s.keys = slices.Grow(s.keys[:0], len(s.shapes))
	for i, sh := range s.shapes {
		// Several of a kind count as one wide item, so they go while there is room for them side by side.
		k := &s.kinds[sh.kind]
		w := min(sh.w*min(k.end-k.start, abreast), max(sh.w, widestRow))
		weight := o.weight(uint64(w), uint64(sh.h))
		if noise > 0 {
			weight += weight * uint64(rng.below(noise<<8)) >> 16
		}
		s.keys = append(s.keys, ^weight<<indexBits|uint64(i))
	}
	slices.Sort(s.keys)
	old := append(s.spare[:0], s.shapes...)
	s.spare = old

	words := len(s.alive)
	clear(s.widths.below)
	clear(s.heights.below)
	for r, key := range s.keys {
		sh := old[key&(1<<indexBits-1)]
		s.shapes[r] = sh
		if sh.way == 0 {
			s.kinds[sh.kind].ranks = [2]int32{int32(r), int32(r)}
		}
		s.widths.below[(s.widths.row(int(sh.w))+1)*words+r>>6] |= 1 << (r & 63)
		s.heights.below[(s.heights.row(int(sh.h))+1)*words+r>>6] |= 1 << (r & 63)
	}
	for r, sh := range s.shapes {
		s.kinds[sh.kind].ranks[sh.way] = int32(r)
	}
	for _, below := range [...][]uint64{s.widths.below, s.heights.below} {
		for i := words; i < len(below); i++ {
			below[i] |= below[i-words]
		}
	}
	s.steps += sortSteps(len(s.shapes)) + int64(len(s.widths.below)+len(s.heights.below))
}

// refill puts every item back.
func (s *stock) refill() {
	s.left = len(s.ids)
	for k := range s.kinds {
		s.kinds[k].next = s.kinds[k].start
	}
	s.widths.reset()
	s.heights.reset()
	for r, sh := range s.shapes {
		s.alive[r>>6] |= 1 << (r & 63)
		s.widths.add(int(sh.w))
		s.heights.add(int(sh.h))
	}
	s.steps += int64(3*len(s.shapes) + (s.widths.most+s.heights.most)/16)
}

// row returns the last row of below that lacks the shapes with a side.
func (a *axis) row(side int) int { return side >> (a.shift & 63) }

func (a *axis) reset() {
	clear(a.counts)
	a.counts[a.most+1] = 1
	a.least = a.most
}

func (a *axis) add(side int) {
	a.counts[side]++
	a.least = min(a.least, side)
}

func (a *axis) remove(side int) {
	a.counts[side]--
	for a.least < a.most && a.counts[a.least] == 0 {
		a.least++
	}
}

// has reports whether a shape with exactly this side is left.
func (a *axis) has(side int) bool { return side <= a.most && a.counts[side] > 0 }

// hasLeft reports whether an item with the shape at rank r is left.
func (s *stock) hasLeft(r int) bool { return s.alive[r>>6]>>(r&63)&1 != 0 }

// take removes the next item of the shape at rank r and returns its index.
func (s *stock) take(r int) int {
	k := &s.kinds[s.shapes[r].kind]
	k.next++
	s.left--
	if k.next == k.end {
		for _, r := range k.ranks {
			if bit := uint64(1) << (r & 63); s.alive[r>>6]&bit != 0 {
				s.alive[r>>6] &^= bit
				s.widths.remove(int(s.shapes[r].w))
				s.heights.remove(int(s.shapes[r].h))
			}
		}
	}
	return s.ids[k.next-1]
}
