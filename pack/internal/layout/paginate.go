package layout

import (
	"cmp"
	"slices"
)

// neighbours is how many bundles that follow each other go into a pool together. They are likely to look
// alike, and then take fewer bytes on one page.
const neighbours = 16

// ample reports whether a pool of n bundles with this area gives a page enough choice. The bound
// keeps the work per page the same however large the atlas is.
func (p *packer) ample(n int, pooled int64) bool {
	pages := pooled / p.capacity()
	return pages >= 6 && n >= 48 || pages >= 2 && n >= 1000
}

// bundle is a set of items that will share a page: a group, or one item.
type bundle struct {
	ids  []int
	area int64
}

func (b bundle) isGroup() bool { return len(b.ids) > 1 }

// paginate deals the items out to pages, filling each as full as it can.
func (p *packer) paginate(ids []int, effort int64) ([]page, error) {
	alone, err := p.bindGroups(ids, effort)
	if err != nil {
		return nil, err
	}
	// Shuffled, every pool is a fair sample, with small items to fill in around the large.
	runs := slices.Collect(slices.Chunk(p.bundles(ids), neighbours))
	for i := range runs {
		k := p.rng.below(i + 1)
		runs[i], runs[k] = runs[k], runs[i]
	}
	queue := slices.Concat(runs...)
	var (
		pages  []page
		pool   []bundle
		pooled int64
	)
	total := p.total(p.items, ids)
	whole, last := total, p.capacity() // a page is expected to cover as much as the last did
	for total > 0 {
		for len(queue) > 0 && !p.ample(len(pool), pooled) {
			pool, pooled, queue = append(pool, queue[0]), pooled+queue[0].area, queue[1:]
		}
		each := share(effort, min(last, whole), whole)
		g, ok := page{}, false
		if len(pages) > 0 && total <= p.capacity() {
			g, ok = p.newSearch(members(pool)).fit(each / 2)
		}
		if !ok {
			g = p.fill(pool, p.roomW, p.roomH, each, func(g *page) int64 { return g.covered })
		}
		if len(g.ids) == 0 { // only groups are pooled, and each is a tight fit
			g = alone[p.group[pool[0].ids[0]]]
		}
		if slices.ContainsFunc(pool, bundle.isGroup) {
			p.topUp(&g, p.without(slices.Clone(pool), &g))
		}
		pool = p.without(pool, &g)
		pages, pooled, total = append(pages, g), pooled-g.covered, total-g.covered
		last = g.covered
	}
	return pages, nil
}

// bindGroups decides which groups stay whole, and returns for each a page that proves it can.
func (p *packer) bindGroups(ids []int, effort int64) (map[int]page, error) {
	alone := map[int]page{}
	p.group = make([]int, len(p.items))
	for _, u := range units(p.items, ids) {
		if len(u) == 1 {
			continue
		}
		group := p.items[u[0]].Group
		g, ok := p.fit(u, share(16*effort, int64(len(u)), int64(len(ids))))
		if !ok && p.StrictGroups && p.Multipack {
			g, ok = p.fit(u, p.lastResort(u))
			if !ok {
				return nil, &GroupError{Group: group}
			}
		}
		if ok {
			alone[group] = g
			for _, i := range u {
				p.group[i] = group
			}
		}
	}
	return alone, nil
}

func (p *packer) bundles(ids []int) []bundle {
	us := unitsBy(ids, func(i int) int { return p.group[i] })
	out := make([]bundle, len(us))
	for k, u := range us {
		out[k] = bundle{u, p.total(p.items, u)}
	}
	p.steps += 20 * int64(len(ids))
	return out
}

func members(pool []bundle) (ids []int) {
	for _, b := range pool {
		ids = append(ids, b.ids...)
	}
	return ids
}

// without removes from pool, in place, the bundles that are on g.
func (p *packer) without(pool []bundle, g *page) []bundle {
	p.mark(g.ids, true)
	defer p.mark(g.ids, false)
	return slices.DeleteFunc(pool, func(b bundle) bool { return p.marked[b.ids[0]] })
}

// split returns a pool's groups, largest first, and its single items.
func split(pool []bundle) (groups []bundle, loose []int) {
	for _, b := range pool {
		if b.isGroup() {
			groups = append(groups, b)
		} else {
			loose = append(loose, b.ids[0])
		}
	}
	slices.SortFunc(groups, func(a, b bundle) int { return cmp.Or(cmp.Compare(b.area, a.area), a.ids[0]-b.ids[0]) })
	return groups, loose
}

// fill puts whole bundles from pool into w by h, and returns the trial of most merit. It is empty
// only if no trial placed a whole bundle.
func (p *packer) fill(pool []bundle, w, h int, effort int64, merit func(*page) int64) (best page) {
	groups, loose := split(pool)
	end := p.steps + effort
	s := &search{packer: p}
	consider := func() {
		if len(s.got.ids) > 0 && (len(best.ids) == 0 || merit(&s.got) > merit(&best)) {
			s.keep(&best)
		}
	}
	if len(groups) == 0 {
		for s.must = p.newStock(loose); s.trials == 0 || p.steps < end; {
			s.try(w, h, area(w, h))
			consider()
		}
		return best
	}

	// Each round takes groups up to a target area and fills in around them with single items. The
	// target rises while the groups fit and falls when they do not.
	if len(loose) > 0 {
		s.may = p.newStock(loose)
	}
	room := area(w, h)
	target, whole := room-room/16, false
	for round := 0; p.steps < end || !whole && round < 6; round++ {
		chosen := p.pickGroups(groups, target, round > 0)
		s.must = p.newStock(members(chosen))
		fits := false
		for k := 0; k < trialsPerOrder && !fits && (k == 0 || p.steps < end); k++ {
			s.try(w, h, room)
			fits = s.must.left == 0
			if !fits {
				p.dropBroken(&s.got, chosen)
			}
			consider()
		}
		s.trials = ceilDiv(s.trials, trialsPerOrder) * trialsPerOrder
		whole = whole || fits
		if fits {
			target += (room - target) / 2
		} else {
			target -= min(room-target+room/256, target/8)
		}
	}
	return best
}

// pickGroups takes groups, largest first, while they fit in an area. It takes at least one.
func (p *packer) pickGroups(groups []bundle, room int64, vary bool) (chosen []bundle) {
	for _, b := range groups {
		if len(chosen) == 0 || b.area <= room && (!vary || !p.rng.oneIn(4)) {
			chosen, room = append(chosen, b), room-b.area
		}
	}
	p.steps += 10 * int64(len(groups))
	return chosen
}

// dropBroken takes off g the groups that are only partly on it.
func (p *packer) dropBroken(g *page, groups []bundle) {
	all := slices.Clone(g.ids)
	p.mark(all, true)
	for _, b := range groups {
		if slices.ContainsFunc(b.ids, func(i int) bool { return !p.marked[i] }) {
			p.mark(b.ids, false)
		}
	}
	g.retain(func(i int) bool { return p.marked[i] })
	p.mark(all, false)
	p.steps += 15 * int64(len(all))
}

// topUp adds bundles from pool to the holes in g, by MaxRects, largest first. After one that does not
// fit it skips an eighth of the rest, which bounds the failures.
func (p *packer) topUp(g *page, pool []bundle) {
	pool = slices.DeleteFunc(pool, func(b bundle) bool { return b.area > p.capacity()-g.covered })
	if len(pool) == 0 {
		return
	}
	slices.SortStableFunc(pool, func(a, b bundle) int { return cmp.Compare(b.area, a.area) })
	sp := &p.space
	sp.reset(p.roomW, p.roomH, p.shortest(p.items, members(pool)))
	sp.takeAll(g.rects)
	p.steps += 300 * int64(len(g.rects))
	var before []rect
	for k := 0; k < len(pool); k++ {
		b, old := pool[k], *g
		if b.area > p.capacity()-g.covered {
			continue
		}
		before = append(before[:0], sp.free...)
		largestFirst(p.items, b.ids)
		for _, i := range b.ids {
			w, h := p.padded(p.items[i], false)
			at, _, ok := sp.find(w, h, p.items[i].Rotate, shortSideFit)
			p.steps += 8 * int64(len(sp.free))
			if !ok {
				*g, sp.free = old, append(sp.free[:0], before...)
				k += (len(pool) - k) / 8
				break
			}
			sp.take(at)
			g.add(i, at)
		}
	}
}
