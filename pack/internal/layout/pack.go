package layout

import (
	"slices"
)

// Pack places the items on as few pages as it can find, then on as little area. A group that fits
// one page stays on one.
func Pack(items []Item, r Rules) (Layout, error) {
	if len(items) == 0 {
		return Layout{}, nil
	}
	p := &packer{sheet: newSheet(r), items: items, taken: make([]bool, len(items))}
	if err := p.check(items, true); err != nil {
		return Layout{}, err
	}
	pages, err := p.pack()
	if err != nil {
		return Layout{}, err
	}
	l := Layout{Places: make([]Place, len(items))}
	for n, g := range pages {
		l.Pages = append(l.Pages, p.size(g.w, g.h))
		for k, i := range g.ids {
			at := g.rects[k]
			l.Places[i] = Place{Page: n, X: int(at.x0) + r.Border, Y: int(at.y0) + r.Border, Rotated: at.w() != items[i].W+r.Padding}
		}
	}
	return l, nil
}

// packer is the state of one call to Pack.
type packer struct {
	sheet
	items []Item
	rng   random
	steps int64 // work done, in units of about one simple loop iteration

	taken []bool // scratch, by item; all false between uses
	line  []ledge
	space space
}

func (p *packer) collect(s *stock) {
	p.steps += s.steps
	s.steps = 0
}

func (p *packer) cost(g *page) int64 { return cost(p.size(g.w, g.h)) }

// budget returns the steps that the search may spend on n items.
func budget(n int) int64 {
	return min(area(n, n)*2000, 15_000_000) + int64(n)*1500
}

func (p *packer) pack() ([]page, error) {
	ids := indexes(len(p.items))
	effort := budget(len(ids))
	if p.total(p.items, ids) <= p.capacity() {
		s := p.newSearch(ids)
		tries := effort / 4
		if !p.Multipack {
			tries = 16 * effort
		}
		if g, ok := s.fit(tries); ok {
			s.shrink(&g, effort)
			return []page{g}, nil
		}
	}
	pages, err := p.paginate(ids, effort/2)
	if err != nil {
		return nil, err
	}
	if len(pages) > 1 && !p.Multipack {
		return nil, &OverflowError{Pages: len(pages)}
	}
	for k := range pages {
		p.newSearch(pages[k].ids).shrink(&pages[k], effort/2/int64(len(pages)))
	}
	return pages, nil
}

func (p *packer) paginate(ids []int, effort int64) ([]page, error) {
	var pages []page
	each := effort / (p.total(p.items, ids)/p.capacity() + 1)
	var loose []int
	for _, u := range units(p.items, ids) {
		if len(u) > 1 {
			if g, ok := p.newSearch(u).fit(budget(len(u))); ok {
				pages = append(pages, g)
				continue
			}
			if p.StrictGroups {
				return nil, &GroupError{Group: p.items[u[0]].Group}
			}
		}
		loose = append(loose, u...)
	}
	for len(loose) > 0 {
		s := p.newSearch(loose)
		var best page
		for end := p.steps + each; s.trials == 0 || p.steps < end; {
			if s.try(p.roomW, p.roomH, p.capacity()); s.got.covered > best.covered {
				s.keep(&best)
			}
		}
		pages = append(pages, best)
		loose = p.without(loose, best.ids)
	}
	return pages, nil
}

// without removes the items of gone from ids, in place.
func (p *packer) without(ids, gone []int) []int {
	for _, i := range gone {
		p.taken[i] = true
	}
	ids = slices.DeleteFunc(ids, func(i int) bool { return p.taken[i] })
	for _, i := range gone {
		p.taken[i] = false
	}
	return ids
}
