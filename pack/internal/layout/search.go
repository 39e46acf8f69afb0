package layout

const (
	// trialsPerOrder spreads the work of ranking a stock over several trials.
	trialsPerOrder = 4

	// MaxRects can use holes under an overhang, which the skyline cannot, but it is much slower and
	// wins only among few items. It gets one trial in maxRectsEvery, on up to maxRectsItems.
	maxRectsEvery = 8
	maxRectsItems = 32
)

// search runs one trial after another on the same items, each with a different strategy.
type search struct {
	*packer
	must, may *stock
	trials    int
	got       page // the latest trial's result
}

func (p *packer) newSearch(ids []int) *search { return &search{packer: p, must: p.newStock(ids)} }

// The strategies that trials draw from. One listed twice wins more often, and is drawn more often.
var (
	trialOrders = [...]order{byArea, byArea, byArea, byPerimeter, byPerimeter, byPerimeter, byHeight, byShortSide}
	trialNoise  = [...]int{0, 8, 32, 128}
	trialLooks  = [...]int{0, 2, 6, 16}
)

// try fills w by h once. A trial that wastes more than slack may be cut short.
func (s *search) try(w, h int, slack int64) {
	o, noise, t := byArea, 0, tactic{snug: true, level: true}
	if s.trials > 0 {
		o, noise = pick(&s.rng, trialOrders[:]), pick(&s.rng, trialNoise[:])
		t = tactic{snug: !s.rng.oneIn(8), level: s.rng.oneIn(2), west: s.rng.oneIn(8), look: pick(&s.rng, trialLooks[:])}
	}
	if s.trials%trialsPerOrder == 0 {
		s.must.rank(o, noise, &s.rng)
		if s.may != nil {
			s.may.rank(o, noise, &s.rng)
		}
	}
	s.trials++
	if s.may == nil && len(s.must.ids) <= maxRectsItems && s.trials%maxRectsEvery == 2 {
		s.maxRects(w, h, pick(&s.rng, fitRules[:]))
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
	for end := s.steps + effort; ; {
		if s.try(s.roomW, s.roomH, s.capacity()-s.must.area); s.must.left == 0 {
			s.keep(&g)
			return g, true
		}
		if s.steps >= end {
			return page{}, false
		}
	}
}
