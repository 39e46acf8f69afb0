package layout

import (
	"cmp"
	"slices"
)

// rect is a rectangle in padded units; x1 and y1 lie just outside it.
type rect struct{ x0, y0, x1, y1 int32 }

func rectAt(x, y, w, h int) rect { return rect{int32(x), int32(y), int32(x + w), int32(y + h)} }

func (r rect) w() int      { return int(r.x1 - r.x0) }
func (r rect) h() int      { return int(r.y1 - r.y0) }
func (r rect) area() int64 { return area(r.w(), r.h()) }

func (r rect) overlaps(o rect) bool {
	return r.x0 < o.x1 && o.x0 < r.x1 && r.y0 < o.y1 && o.y0 < r.y1
}

func (r rect) contains(o rect) bool {
	return r.x0 <= o.x0 && o.x1 <= r.x1 && r.y0 <= o.y0 && o.y1 <= r.y1
}

// maxFree bounds a space's list, and with it the work to place one item. The smallest go first.
const maxFree = 512

// space is the free part of a page as MaxRects keeps it: the largest empty rectangles, which overlap.
type space struct {
	free  []rect
	least int32 // rectangles with a shorter side than this are of no use, and are dropped

	pieces, beside []rect // scratch for cut
}

func (s *space) reset(w, h, least int) {
	s.free, s.least = append(s.free[:0], rectAt(0, 0, w, h)), int32(least)
}

// take removes used from the space.
func (s *space) take(used rect) {
	s.cut(used)
	s.prune()
}

// takeAll removes many rectangles. It sweeps down the page and sets aside what lies above the
// sweep, so that each cut looks at one row's worth of free rectangles.
func (s *space) takeAll(used []rect) {
	var above []rect
	y := int32(0)
	for _, u := range inReadingOrder(used) {
		if u.y0 > y {
			y = u.y0
			open := s.free[:0]
			for _, f := range s.free {
				if f.y1 <= y {
					above = append(above, f)
				} else {
					open = append(open, f)
				}
			}
			s.free = open
		}
		s.cut(u)
	}
	s.free = append(s.free, above...)
	s.prune()
}

// inReadingOrder returns a copy of rects sorted by top, then left, with neighbours of one height
// in a row joined.
func inReadingOrder(rects []rect) []rect {
	from, to := slices.Clone(rects), make([]rect, len(rects))
	for shift := 0; shift < 32; shift += 8 {
		digit := func(r rect) uint8 { return uint8((uint32(r.y0)<<16 | uint32(r.x0)) >> shift) }
		var at [256]int
		for _, r := range from {
			at[digit(r)]++
		}
		sum := 0
		for d, n := range at {
			at[d], sum = sum, sum+n
		}
		for _, r := range from {
			d := digit(r)
			to[at[d]] = r
			at[d]++
		}
		from, to = to, from
	}
	out := from[:0]
	for _, r := range from {
		if n := len(out) - 1; n >= 0 && out[n].x1 == r.x0 && out[n].y0 == r.y0 && out[n].y1 == r.y1 {
			out[n].x1 = r.x1
		} else {
			out = append(out, r)
		}
	}
	return out
}

func (s *space) cut(u rect) {
	free, pieces, beside := s.free, s.pieces[:0], s.beside[:0]
	for i := 0; i < len(free); i++ {
		f := free[i]
		if (u.x1-f.x0)|(f.x1-u.x0)|(u.y1-f.y0)|(f.y1-u.y0) < 0 {
			continue
		}
		// Every piece touches u, so only a rectangle that also does can contain one.
		if !f.overlaps(u) {
			beside = append(beside, f)
			continue
		}
		if u.x0-f.x0 >= s.least {
			pieces = append(pieces, rect{f.x0, f.y0, u.x0, f.y1})
		}
		if f.x1-u.x1 >= s.least {
			pieces = append(pieces, rect{u.x1, f.y0, f.x1, f.y1})
		}
		if u.y0-f.y0 >= s.least {
			pieces = append(pieces, rect{f.x0, f.y0, f.x1, u.y0})
		}
		if f.y1-u.y1 >= s.least {
			pieces = append(pieces, rect{f.x0, u.y1, f.x1, f.y1})
		}
		free[i], free = free[len(free)-1], free[:len(free)-1]
		i--
	}
	for i, p := range pieces {
		if !anyContains(beside, p) && !anyContains(pieces[i+1:], p) {
			free, beside = append(free, p), append(beside, p)
		}
	}
	s.free, s.pieces, s.beside = free, pieces, beside
}

func anyContains(rects []rect, r rect) bool {
	for _, o := range rects {
		if o.contains(r) {
			return true
		}
	}
	return false
}

func (s *space) prune() {
	if len(s.free) <= maxFree {
		return
	}
	slices.SortStableFunc(s.free, func(a, b rect) int { return cmp.Compare(b.area(), a.area()) })
	s.free = s.free[:maxFree*3/4]
}

// fitRule scores an item of w by h in the top left corner of f. Lower is better, and a negative
// score refuses the place.
type fitRule func(f rect, w, h int) int64

func shortSideFit(f rect, w, h int) int64 {
	dw, dh := f.w()-w, f.h()-h
	return int64(min(dw, dh))<<20 | int64(max(dw, dh))
}

func areaFit(f rect, w, h int) int64 { return f.area()<<20 | int64(min(f.w()-w, f.h()-h)) }

func topLeftFit(f rect, _, h int) int64 { return (int64(f.y0)+int64(h))<<20 | int64(f.x0) }

var fitRules = [...]fitRule{shortSideFit, areaFit, topLeftFit}

// find returns the best place for an item of w by h. On a tie it stays upright.
func (s *space) find(w, h int, turn bool, rule fitRule) (at rect, rotated, ok bool) {
	var best int64
	for _, turned := range [...]bool{false, true} {
		for _, f := range s.free {
			if f.w() < w || f.h() < h {
				continue
			}
			if score := rule(f, w, h); score >= 0 && (!ok || score < best) {
				at, rotated, ok, best = rectAt(int(f.x0), int(f.y0), w, h), turned, true, score
			}
		}
		if !turn || w == h {
			break
		}
		w, h = h, w
	}
	return at, rotated, ok
}
