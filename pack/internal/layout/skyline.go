package layout

import (
	"math"
	"slices"
)

// ledge is a level stretch of the skyline. Pages fill from y = 0, which these names call the floor.
type ledge struct{ x, y, w int32 }

// gap is the space over the lowest ledge: its width, its height up to the ceiling, and the heights
// of the walls beside it.
type gap struct{ w, h, high, low int }

// tactic is how the skyline chooses an item for a gap.
type tactic struct {
	snug  bool // prefer an item exactly as wide as the gap
	level bool // prefer an item exactly as tall as a wall
	look  int  // how many further items to weigh by the space they would strand
	west  bool // stand against the west wall, not the higher one
}

// skyline fills w by h by best fit: it gives the lowest gap the item that suits it best, from must
// or failing that from may, which can be nil. It gives up once it has wasted more than slack.
func (p *packer) skyline(out *page, w, h int, slack int64, t tactic, must, may *stock) {
	out.reset()
	must.refill()
	left := must.left
	if may != nil {
		may.refill()
		left += may.left
	}
	line := append(p.line[:0], ledge{w: int32(w)})
	ceiling := int32(h)
	for i, floor := 0, int32(0); left > 0 && slack >= 0; {
		// The lowest level only rises, so the search ends at the next ledge on that level.
		from := i
		for i < len(line) && line[i].y != floor {
			i++
		}
		p.steps += int64(30 + i - from)
		if i == len(line) {
			i = lowest(line)
			floor = line[i].y
			p.steps += int64(len(line))
		}
		if floor >= ceiling {
			break
		}
		l, west, east := line[i], ceiling, ceiling
		if i > 0 {
			west = line[i-1].y
		}
		if i+1 < len(line) {
			east = line[i+1].y
		}
		g := gap{w: int(l.w), h: int(ceiling - floor), high: int(max(west, east) - floor), low: int(min(west, east) - floor)}

		s := must
		r := s.choose(g, t)
		if r < 0 && may != nil {
			s = may
			r = s.choose(g, t)
		}
		if r < 0 {
			slack -= area(g.w, g.low)
			line, i = raise(line, i, l.w, floor+int32(g.low), false)
			continue
		}
		sh := s.shapes[r]
		atEast := !t.west && east > west
		if int(sh.h) == g.low && g.low != g.high {
			atEast = east < west
		} else if int(sh.h) == g.high {
			atEast = east > west
		}
		x := l.x
		if atEast {
			x += l.w - sh.w
		}
		out.add(s.take(r), rect{x, floor, x + sh.w, floor + sh.h})
		left--
		line, i = raise(line, i, sh.w, floor+sh.h, atEast)
	}
	p.line = line
	p.collect(must)
	if may != nil {
		p.collect(may)
	}
}

// lowest returns the first of the lowest ledges. Which one that is cannot be predicted, so the loop
// has no branch.
func lowest(line []ledge) int {
	least := int64(math.MaxInt64)
	for k := range line {
		least = min(least, int64(line[k].y)<<32|int64(k))
	}
	return int(int32(least))
}

// raise lifts w units at one end of ledge i to y and joins ledges that become level. It returns an
// index at or before what remains of the ledge.
func raise(line []ledge, i int, w, y int32, atEast bool) ([]ledge, int) {
	l := line[i]
	westLevel, eastLevel := i > 0 && line[i-1].y == y, i+1 < len(line) && line[i+1].y == y
	switch {
	case w == l.w:
		line[i].y = y
		if eastLevel {
			line[i].w += line[i+1].w
			line = slices.Delete(line, i+1, i+2)
		}
		if westLevel {
			line[i-1].w += line[i].w
			line = slices.Delete(line, i, i+1)
		}
	case atEast && eastLevel:
		line[i].w -= w
		line[i+1].x -= w
		line[i+1].w += w
	case atEast:
		line[i].w -= w
		line = slices.Insert(line, i+1, ledge{l.x + l.w - w, y, w})
	case westLevel:
		line[i-1].w += w
		line[i] = ledge{l.x + w, l.y, l.w - w}
	default:
		line[i] = ledge{l.x + w, l.y, l.w - w}
		line = slices.Insert(line, i, ledge{l.x, y, w})
	}
	return line, i
}

// choose returns the rank of the shape for a gap, or -1 if none fits.
func (s *stock) choose(g gap, t tactic) int {
	if s.left == 0 || g.w < s.widths.least || g.h < s.heights.least {
		return -1
	}
	if t.snug && s.widths.has(g.w) {
		for _, h := range [...]int{g.high, g.low, g.h} {
			if s.heights.has(h) {
				if r := s.first(0, g.w, g.w, h, h); r >= 0 {
					return r
				}
			}
		}
		if r := s.thriftiest(g, t.look, g.w, 0, g.h); r >= 0 {
			return r
		}
	}
	if t.level {
		for _, h := range [...]int{g.high, g.low} {
			if s.heights.has(h) {
				if r := s.thriftiest(g, t.look, 0, h, h); r >= 0 && s.loss(g, r) == 0 {
					return r
				}
			}
		}
	}
	return s.thriftiest(g, t.look, 0, 0, g.h)
}

// thriftiest returns, of the first few shapes within the bounds, the one that strands the least
// space; or -1. It never passes over a shape for a much smaller one, which is easier to place later.
func (s *stock) thriftiest(g gap, look, w0, h0, h1 int) int {
	best, least := -1, int64(0)
	var floor int64
	for r := -1; look >= 0; look-- {
		r = s.first(r+1, w0, g.w, h0, h1)
		if r < 0 {
			break
		}
		size := int64(s.shapes[r].w) * int64(s.shapes[r].h)
		if best < 0 {
			floor = size * 2 / 3
		} else if size < floor {
			break
		}
		loss := s.loss(g, r)
		if loss == 0 {
			return r
		}
		if best < 0 || loss < least {
			best, least = r, loss
		}
	}
	return best
}

// loss estimates the area that the shape at rank r would strand beside and above itself.
func (s *stock) loss(g gap, r int) int64 {
	w, h := int(s.shapes[r].w), int(s.shapes[r].h)
	return area(s.widths.stranded(g.w-w), h) + area(s.heights.stranded(g.h-h), w)
}

// stranded estimates how much of a length the shapes left cannot fill.
func (a *axis) stranded(n int) int {
	switch {
	case n < a.least:
		return n
	case n > a.most || a.counts[n] > 0:
		return 0
	}
	return 1
}
