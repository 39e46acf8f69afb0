package layout

// maxRectsItems is the most items that MaxRects is tried on; its work grows faster than the skyline's.
const maxRectsItems = 64

// search runs one trial after another on the same items, each with a different strategy.
type search struct {
	*packer
	must, may *stock
	trials    int
	got       page // the latest trial's result
}

func (p *packer) newSearch(ids []int) *search { return &search{packer: p, must: p.newStock(ids)} }

// try fills w by h once. A trial that wastes more than slack may be cut short.
func (s *search) try(w, h int, slack int64) {
	const trialsPerOrder = 4
	if s.trials%trialsPerOrder == 0 {
		o, noise := byLongSide, 0
		if s.trials > 0 {
			o = order(s.rng.below(int(orders)))
			noise = [...]int{0, 8, 32, 128}[s.rng.below(4)]
		}
		s.must.rank(o, noise, &s.rng)
		if s.may != nil {
			s.may.rank(o, noise, &s.rng)
		}
	}
	t := tactic{snug: true, level: true, look: 8}
	if s.trials > 0 {
		t = tactic{snug: s.rng.below(4) > 0, level: s.rng.below(2) > 0, look: [...]int{0, 3, 8, 24}[s.rng.below(4)], wall: s.rng.below(walls)}
	}
	if s.trials++; s.may == nil && len(s.must.ids) <= maxRectsItems && s.trials%trialsPerOrder == 2 {
		s.maxRects(w, h, fitRules[s.rng.below(len(fitRules))])
		return
	}
	s.skyline(&s.got, w, h, slack, t, s.must, s.may)
}

// maxRects fills w by h with the items in rank order, each at the free place the rule likes best.
func (s *search) maxRects(w, h int, rule fitRule) {
	st := s.must
	s.got.reset()
	st.refill()
	s.space.reset(w, h, min(st.widths.least, st.heights.least))
	for r, sh := range st.shapes {
		for k := &st.kinds[sh.kind]; k.next < k.end && r == int(min(k.ranks[0], k.ranks[1])); {
			at, _, ok := s.space.find(int(sh.w), int(sh.h), k.ranks[0] != k.ranks[1], rule)
			s.steps += int64(10 + 4*len(s.space.free))
			if !ok {
				break
			}
			s.space.take(at)
			s.steps += int64(100 + 4*len(s.space.free))
			s.got.add(st.take(r), at)
		}
	}
	s.collect(st)
}

// keep makes the latest result the best, and reuses the old best's memory.
func (s *search) keep(best *page) { *best, s.got = s.got, *best }

// fit looks for a way to put every item on one page of the largest size.
func (s *search) fit(effort int64) (g page, ok bool) {
	slack := s.capacity() - s.must.area
	for end := s.steps + effort; slack >= 0; {
		if s.try(s.roomW, s.roomH, slack); s.must.left == 0 {
			s.keep(&g)
			return g, true
		}
		if s.steps >= end {
			break
		}
	}
	return page{}, false
}

// shrink looks for a smaller page for the items of best, which are those of the search.
func (s *search) shrink(best *page, effort int64) {
	need := s.must.area
	var widest, tallest int // no page is narrower or lower
	for _, k := range s.must.kinds {
		w, h := s.padded(s.items[s.must.ids[k.start]], false)
		if s.items[s.must.ids[k.start]].Rotate {
			w = min(w, h)
			h = w
		}
		widest, tallest = max(widest, w), max(tallest, h)
	}
	floor := costScale * area(s.side(root(need)), s.side(root(need)))
	if s.PowerOfTwo || s.MultipleOf > 1 {
		floor = costScale * need
	}
	bite := 128 // 256ths of the waste that a trial aims to save, at most
	for end := s.steps + effort; s.steps < end; {
		s.steps += 200
		have := s.cost(best)
		goal := have - 1 - max(have-floor, 0)*int64(s.rng.below(bite))/256
		w, h := s.pickSize(goal, widest, tallest)
		if h < tallest || area(w, h) < need {
			s.steps += 20 * int64(len(best.ids))
			bite = max(bite*15/16, 16)
			continue
		}
		if s.try(w, h, area(w, h)-need); s.must.left == 0 && s.cost(&s.got) < have {
			s.keep(best)
			bite = min(2*bite, 256)
		} else {
			bite = max(bite*15/16, 16)
		}
	}
}

// pickSize returns the room of a page of some width that is as tall as a cost of goal allows.
func (s *search) pickSize(goal int64, widest, tallest int) (w, h int) {
	side := root(goal / costScale)
	if s.Square {
		w = min(s.room(s.roundDown(side)), s.roomW)
		return max(w, 0), max(w, 0)
	}
	spread := 2
	if s.rng.below(8) == 0 {
		spread = 16
	}
	lo := min(max(widest, int(s.must.area/int64(s.roomH)), side/spread), s.roomW)
	hi := max(min(s.roomW, side*spread+s.Padding, int(goal/costScale/int64(max(tallest-s.Padding, 1)))+s.Padding), lo)
	w = s.rng.between(lo, hi)
	if s.rng.below(2) == 0 {
		w = s.rowWidth(lo, w)
	}
	w = s.room(s.side(w))
	for lo, hi := 0, s.MaxH; ; {
		if lo == hi {
			return w, max(s.room(s.roundDown(lo)), 0)
		}
		size := s.size(w, 0)
		if size.Height = (lo + hi + 1) / 2; cost(size) <= goal {
			lo = size.Height
		} else {
			hi = size.Height - 1
		}
	}
}

// rowWidth returns a width near w that a row of the items fills exactly, if there is one from lo up.
func (s *search) rowWidth(lo, w int) int {
	sum, same := 0, s.rng.below(2) == 0
	for step := 0; sum < w; sum += step {
		if step == 0 || !same {
			it := s.items[s.must.ids[s.rng.below(len(s.must.ids))]]
			step, _ = s.padded(it, it.Rotate && s.rng.below(2) == 0)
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
