package layout

import (
	"math"
	"math/bits"
)

// choose returns the rank of the shape for a gap, or -1 if none fits.
func (s *stock) choose(g *gap, t *tactic) int {
	if s.left == 0 || g.w < s.widths.least || g.h < s.heights.least {
		return -1
	}
	if t.snug && s.widths.has(g.w) {
		for _, h := range [...]int{g.high, g.low, g.h} {
			if s.heights.has(h) {
				if r, _ := s.thriftiest(g, 0, g.w, h, h); r >= 0 {
					return r
				}
			}
		}
		if r, _ := s.thriftiest(g, t.look, g.w, 0, g.h); r >= 0 {
			return r
		}
	}
	if t.level {
		for _, h := range [...]int{g.high, g.low} {
			if s.heights.has(h) {
				if r, loss := s.thriftiest(g, t.look, 0, h, h); r >= 0 && loss == 0 {
					return r
				}
			}
		}
	}
	r, _ := s.thriftiest(g, t.look, 0, 0, g.h)
	return r
}

// thriftiest goes through the shapes that are left, from w0 up to the gap's width and from h0 to h1
// tall. Of the first and look more, it returns the one that would strand the least area beside and
// above itself, and that area; or -1. It never passes over a shape for a much smaller one, which is
// easier to place later.
func (s *stock) thriftiest(g *gap, look, w0, h0, h1 int) (best int, least int64) {
	w1 := min(g.w, s.widths.most)
	h1 = min(h1, s.heights.most)
	if w0 > w1 || h0 > h1 {
		return -1, 0
	}
	// This runs millions of times, mostly over one word, where slicing the rows would cost the most.
	alive, widths, heights := s.alive, s.widths.below, s.heights.below
	n := len(alive)
	narrow, wide := s.widths.row(w0)*n, (s.widths.row(w1)+1)*n
	short, tall := s.heights.row(h0)*n, (s.heights.row(h1)+1)*n
	best, least = -1, math.MaxInt64
	var floor int64
	counted := 0 // the words that are in s.steps
	for i := range n {
		for m := alive[i] & widths[wide+i] & heights[tall+i] &^ (widths[narrow+i] | heights[short+i]); m != 0; m &= m - 1 {
			r := i<<6 + bits.TrailingZeros64(m)
			w, h := int(s.shapes[r].w), int(s.shapes[r].h)
			if (w-w0)|(w1-w)|(h-h0)|(h1-h) < 0 {
				s.steps += 2
				continue
			}
			s.steps += int64(12 + i - counted)
			counted = (r + 1) >> 6
			if area(w, h) < floor {
				return best, least
			}
			if best < 0 {
				floor = area(w, h) * 2 / 3
			}
			loss := area(s.widths.stranded(g.w-w), h) + area(s.heights.stranded(g.h-h), w)
			if loss < least {
				best, least = r, loss
			}
			if loss == 0 || look == 0 {
				return best, least
			}
			look--
		}
	}
	s.steps += int64(12 + n - counted)
	return best, least
}

// stranded estimates how much of a length the shapes left cannot fill. It has no branch, since
// none could be predicted.
func (a *axis) stranded(n int) int {
	lacking := int(uint32(a.counts[min(n, a.most+1)]-1) >> 31)
	if n < a.least {
		lacking = n
	}
	return lacking
}
