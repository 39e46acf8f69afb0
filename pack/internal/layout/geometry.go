package layout

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// geometry turns Rules into sizes. The package works in padded units: every item carries its
// padding on the right and below, and a page's room gains one padding and loses the border, so
// that items may touch each other and the edge.
type geometry struct {
	Rules
	roomW, roomH int // of the largest page
}

func newGeometry(r Rules) geometry {
	r.MultipleOf, r.Align = max(r.MultipleOf, 1), max(r.Align, 1)
	r.Padding = min(r.Padding, spec.MaxSide) // as good as any more: no two items share a page
	s := geometry{Rules: r}
	if r.Square {
		r.MaxW = min(r.MaxW, r.MaxH)
		r.MaxH = r.MaxW
	}
	s.MaxW, s.MaxH = s.roundDown(min(r.MaxW, spec.MaxSide)), s.roundDown(min(r.MaxH, spec.MaxSide))
	s.roomW, s.roomH = s.room(s.MaxW), s.room(s.MaxH)
	return s
}

// roundDown returns the longest side up to n that the size rules allow, or 0.
func (s *geometry) roundDown(n int) int {
	if n < 1 {
		return 0
	}
	if !s.PowerOfTwo {
		return n - n%s.MultipleOf
	}
	n = 1 << (bits.Len(uint(n)) - 1)
	if n%s.MultipleOf != 0 {
		return 0
	}
	return n
}

// side returns the shortest allowed side that has room for n padded units.
func (s *geometry) side(n int) int {
	n = max(n-s.Padding+2*s.Border, 1)
	n = ceilDiv(n, s.MultipleOf) * s.MultipleOf
	if s.PowerOfTwo {
		n = 1 << bits.Len(uint(n-1))
	}
	return n
}

// room returns the padded units along a side of a page. It ends on a multiple of Align, since
// items may stand against the far edge.
func (s *geometry) room(side int) int { return side - side%s.Align - 2*s.Border + s.Padding }

// size returns the smallest page with room for w by h padded units.
func (s *geometry) size(w, h int) spec.Size {
	if s.Square {
		w = max(w, h)
		h = w
	}
	return spec.Size{Width: s.side(w), Height: s.side(h)}
}

// cost ranks page sizes. It is the area, scaled, with a slight preference for square pages and a
// stronger one against those more than twice as long as wide.
func cost(size spec.Size) int64 {
	long, short := int64(max(size.Width, size.Height)), int64(min(size.Width, size.Height))
	return long * (costScale*short + (long - short) + 8*max(long-2*short, 0))
}

const costScale = 1024

func (s *geometry) capacity() int64 { return area(s.roomW, s.roomH) }

// padded returns an item's size as it lies.
func (s *geometry) padded(it Item, rotated bool) (w, h int) {
	if rotated {
		return it.H + s.Padding, it.W + s.Padding
	}
	return it.W + s.Padding, it.H + s.Padding
}

func (s *geometry) area(it Item) int64 { return area(s.padded(it, false)) }

// check refuses the first item that is empty or fits no page.
func (s *geometry) check(items []Item, turn bool) error {
	w, h := max(s.roomW-s.Padding, 0), max(s.roomH-s.Padding, 0)
	for i, it := range items {
		if it.W < 1 || it.H < 1 {
			return fmt.Errorf("item %d is empty: %dx%d pixels", i, it.W, it.H)
		}
		upright, turned := it.W <= w && it.H <= h, turn && it.Rotate && it.H <= w && it.W <= h
		if !upright && !turned {
			return &TooLargeError{Item: i, Room: spec.Size{Width: w, Height: h}}
		}
	}
	return nil
}

func area(w, h int) int64 { return int64(w) * int64(h) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// root returns the square root of n, rounded down.
func root(n int64) int {
	r := int64(0)
	for bit := int64(1) << (bits.Len64(uint64(n)) / 2); bit > 0; bit >>= 1 {
		if (r+bit)*(r+bit) <= n {
			r += bit
		}
	}
	return int(r)
}

// units returns the given items in bundles that should share a page, in the order of their first
// members. An item in no group is a bundle of its own.
func units(items []Item, ids []int) [][]int {
	return unitsBy(ids, func(i int) int { return items[i].Group })
}

func unitsBy(ids []int, group func(id int) int) [][]int {
	out := make([][]int, 0, len(ids))
	at := map[int]int{}
	for k, i := range ids {
		g := group(i)
		if u, ok := at[g]; ok {
			out[u] = append(out[u], i)
			continue
		}
		if g != 0 {
			at[g] = len(out)
		}
		out = append(out, ids[k:k+1:k+1])
	}
	return out
}

// indexes returns 0 to n-1.
func indexes(n int) []int {
	ids := make([]int, n)
	for i := range ids {
		ids[i] = i
	}
	return ids
}

// total returns the padded area of some items.
func (s *geometry) total(items []Item, ids []int) (sum int64) {
	for _, i := range ids {
		sum += s.area(items[i])
	}
	return sum
}

// shortest returns the shortest padded side of some items.
func (s *geometry) shortest(items []Item, ids []int) int {
	least := spec.MaxSide
	for _, i := range ids {
		least = min(least, items[i].W, items[i].H)
	}
	return max(least+s.Padding, 1)
}

// largestFirst sorts ids by longer side, then shorter side, then index.
func largestFirst(items []Item, ids []int) {
	slices.SortFunc(ids, func(i, j int) int {
		a, b := items[i], items[j]
		if d := max(b.W, b.H) - max(a.W, a.H); d != 0 {
			return d
		}
		return cmp.Or(min(b.W, b.H)-min(a.W, a.H), i-j)
	})
}
