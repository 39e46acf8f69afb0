package layout

import "math"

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
		p.steps += int64(22 + i - from)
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
		r := s.choose(&g, &t)
		if r < 0 && may != nil {
			s = may
			r = s.choose(&g, &t)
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
		// Items of one size often look alike, and compress far better on the same rows than in a column.
		var used int32
		for ; used+sh.w <= l.w && s.hasLeft(r); used += sh.w {
			x := l.x + used
			if atEast {
				x = l.x + l.w - used - sh.w
			}
			out.add(s.take(r), rect{x, floor, x + sh.w, floor + sh.h})
			left--
			p.steps += 8
		}
		line, i = raise(line, i, used, floor+sh.h, atEast)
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
			line = append(line[:i+1], line[i+2:]...)
		}
		if westLevel {
			line[i-1].w += line[i].w
			line = append(line[:i], line[i+1:]...)
		}
	case atEast && eastLevel:
		line[i].w -= w
		line[i+1].x -= w
		line[i+1].w += w
	case atEast:
		line = splitLedge(line, i, ledge{l.x, l.y, l.w - w}, ledge{l.x + l.w - w, y, w})
	case westLevel:
		line[i-1].w += w
		line[i] = ledge{l.x + w, l.y, l.w - w}
	default:
		line = splitLedge(line, i, ledge{l.x, y, w}, ledge{l.x + w, l.y, l.w - w})
	}
	return line, i
}

// splitLedge puts two ledges in the place of ledge i.
func splitLedge(line []ledge, i int, west, east ledge) []ledge {
	line = append(line, ledge{})
	copy(line[i+1:], line[i:])
	line[i], line[i+1] = west, east
	return line
}
