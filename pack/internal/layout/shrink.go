package layout

import (
	"sort"

	"github.com/packrat-build/packrat/internal/spec"
)

// shrink looks for a smaller page for the items of best, which are those of the search. Each trial
// picks a page that costs less than the best so far and succeeds if everything fits.
func (s *search) shrink(best *page, effort int64) {
	need := s.must.area
	widest, tallest := s.leastSides()
	floor := costScale * need
	if side := s.side(root(need)); !s.PowerOfTwo && s.MultipleOf == 1 {
		floor = costScale * area(side, side)
	}
	// The first trials leap to just above the floor and back off. Later ones bite a random part off
	// the waste, at most bite/256 of it, and bite less the more they fail.
	leap, bite := floor/64, 128
	for end := s.steps + effort; s.steps < end && !s.tight(best); {
		s.steps += 200
		have := s.cost(best)
		goal := have - 1 - max(have-floor, 0)*int64(s.rng.below(bite))/256
		leaping := floor+leap < goal
		if leaping {
			goal, leap = floor+leap, 2*leap
		}
		w, h := s.pickSize(goal, widest, tallest, leaping)
		if h < tallest || area(w, h) < need {
			s.steps += 4 * int64(len(best.ids))
		} else if s.try(w, h, area(w, h)-need); s.must.left == 0 && s.cost(&s.got) < have {
			s.keep(best)
			bite = min(2*bite, 256)
			continue
		}
		bite = max(bite*15/16, 16)
	}
}

// leastSides returns a width and a height below which some item cannot fit.
func (s *search) leastSides() (widest, tallest int) {
	for _, k := range s.must.kinds {
		it := s.items[s.must.ids[k.start]]
		w, h := s.padded(it, false)
		if it.Rotate {
			w, h = min(w, h), min(w, h)
		}
		widest, tallest = max(widest, w), max(tallest, h)
	}
	return widest, tallest
}

// pickSize returns the room of a page of some width that is as tall as a cost of goal allows.
func (s *search) pickSize(goal int64, widest, tallest int, nearSquare bool) (w, h int) {
	side := root(goal / costScale)
	if s.Square {
		w = max(min(s.room(s.roundDown(side)), s.roomW), 0)
		return w, w
	}
	reach := 2 * side
	if nearSquare {
		reach = side + side/8
	} else if s.rng.oneIn(8) {
		reach = 16 * side
	}
	lo := min(max(widest, int(s.must.area/int64(s.roomH)), side*side/max(reach, 1)), s.roomW)
	hi := max(min(s.roomW, reach+s.Padding, side*side/max(tallest-s.Padding, 1)+s.Padding), lo)
	w = s.rng.between(lo, hi)
	if s.rng.oneIn(2) {
		w = s.rowWidth(lo, w)
	}
	size := spec.Size{Width: s.side(w)}
	height := sort.Search(s.MaxH, func(n int) bool {
		size.Height = n + 1
		return cost(size) > goal
	})
	return s.room(size.Width), max(s.room(s.roundDown(height)), 0)
}

// rowWidth returns a width near w that a row of the items fills exactly, if there is one from lo up.
func (s *search) rowWidth(lo, w int) int {
	sum, same := 0, s.rng.oneIn(2)
	for step := 0; sum < w; sum += step {
		if step == 0 || !same {
			it := s.items[s.must.ids[s.rng.below(len(s.must.ids))]]
			step, _ = s.padded(it, it.Rotate && s.rng.oneIn(2))
			s.steps += 10
		}
		if sum+step > s.roomW {
			break
		}
	}
	if sum < lo {
		return w
	}
	return sum
}
