package layout

import "slices"

// redealSteps is the effort for each item when two pages are dealt again.
const redealSteps = 3000

// rebalance deals the items of two pages out again, over and over, and keeps each result that
// needs one page or less area. Wasteful pages are picked more often, and so is the last,
// which has room to spare.
func (p *packer) rebalance(pages []page, effort int64) []page {
	for end := p.steps + effort; p.steps < end && len(pages) > 1; {
		a, b := p.rng.below(len(pages)), p.rng.below(len(pages))
		if p.waste(&pages[b]) > p.waste(&pages[a]) {
			a = b
		}
		if p.rng.oneIn(4) {
			a = len(pages) - 1
		}
		b = (a + p.rng.between(1, len(pages)-1)) % len(pages)
		a, b = min(a, b), max(a, b)
		ids := slices.Concat(pages[a].ids, pages[b].ids)
		each := min(int64(len(ids))*redealSteps, end-p.steps)

		if g, ok := p.fit(ids, each/4); ok {
			p.shrink(&g, each)
			pages[a] = g
			pages = slices.Delete(pages, b, b+1)
		} else if first, second, ok := p.redeal(ids, p.waste(&pages[a])+p.waste(&pages[b]), each); ok {
			pages[a], pages[b] = first, second
		}
	}
	return pages
}

// redeal looks for two pages for ids that waste less than limit between them.
func (p *packer) redeal(ids []int, limit, effort int64) (first, second page, ok bool) {
	total, pool := p.total(p.items, ids), p.bundles(ids)
	// The first page must take enough for the rest to fit the second.
	least := min(max(total+limit/2-p.capacity(), total/2), p.capacity())
	w := p.rng.between(int(least/int64(p.roomH)), p.roomW)
	h := p.rng.between(min(int(least/int64(max(w, 1))), p.roomH), p.roomH)
	if p.rng.oneIn(3) {
		w, h = p.roomW, p.roomH
	}
	size := p.size(w, h)
	// A page has merit if it wastes little and, to a lesser degree, if it holds much.
	first = p.fill(pool, p.room(size.Width), p.room(size.Height), effort/2, func(g *page) int64 {
		return -p.waste(g) - max(least-limit/2-g.covered, 0)*4 + g.covered/32
	})
	rest := members(p.without(pool, &first))
	if len(first.ids) == 0 || len(rest) == 0 || p.waste(&first) >= limit || total-first.covered > p.capacity() {
		return page{}, page{}, false
	}
	s := p.newSearch(rest)
	second, ok = s.fit(effort / 4)
	if !ok {
		return page{}, page{}, false
	}
	s.shrink(&second, effort/2)
	return first, second, p.waste(&first)+p.waste(&second) < limit
}
