package layout

import "math/bits"

// packClass is Pack for items of one class.
func packClass(items []Item, r Rules) (Layout, error) {
	if len(items) == 0 {
		return Layout{}, nil
	}
	p := newPacker(items, r)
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
			l.Places[i] = Place{Page: n, X: int(at.x0) + r.Border, Y: int(at.y0) + r.Border, Rotated: at.w() != items[i].W+p.Padding}
		}
	}
	return l, nil
}

// packer is the state of one call to Pack.
type packer struct {
	geometry
	items []Item
	group []int // by item: its group if that is kept whole, or 0
	rng   random
	steps int64 // work done, in units of about one simple loop iteration

	marked []bool // scratch, by item; all false between uses
	line   []ledge
	space  space
}

func newPacker(items []Item, r Rules) *packer {
	return &packer{geometry: newGeometry(r), items: items, marked: make([]bool, len(items))}
}

// collect adds a stock's work to the count.
func (p *packer) collect(s *stock) {
	p.steps += s.steps
	s.steps = 0
}

func (p *packer) cost(g *page) int64 { return cost(p.size(g.w, g.h)) }

// budget returns the steps that the search may spend on some items. It is linear in their number,
// plus a bounded part that keeps in proportion to the ways to arrange them and the pixels at stake.
func (p *packer) budget(ids []int) int64 {
	n := int64(len(ids))
	return min(n*n*8000, 500_000+4*p.total(p.items, ids), 10_000_000) + n*1200
}

// lastResort returns the steps to spend when the alternative is an error.
func (p *packer) lastResort(ids []int) int64 {
	n := int64(len(ids))
	return p.budget(ids) + min(n*n*100_000, 150_000_000)
}

func (p *packer) pack() ([]page, error) {
	ids := indexes(len(p.items))
	effort := p.budget(ids)
	g, ok := p.fit(ids, effort/4)
	if !ok && !p.Multipack {
		g, ok = p.fit(ids, p.lastResort(ids))
	}
	if ok {
		return p.refine([]page{g}, effort), nil
	}

	pages, err := p.paginate(ids, effort*25/100)
	if err != nil {
		return nil, err
	}
	pages = p.refine(pages, effort*75/100)
	if len(pages) > 1 && !p.Multipack {
		return nil, &OverflowError{Pages: len(pages)}
	}
	return pages, nil
}

// fit looks for a way to put all of ids on one page, as large as it needs.
func (p *packer) fit(ids []int, effort int64) (g page, ok bool) {
	if p.total(p.items, ids) > p.capacity() {
		return page{}, false
	}
	return p.newSearch(ids).fit(effort)
}

func (p *packer) shrink(g *page, effort int64) {
	if len(g.ids) > 1 && !p.tight(g) {
		p.newSearch(g.ids).shrink(g, effort)
	}
}

// tight reports whether a page wastes too little to be worth more work.
func (p *packer) tight(g *page) bool { return p.waste(g) <= g.covered/512 }

// waste is the part of a page's cost that its items do not account for.
func (p *packer) waste(g *page) int64 {
	size := p.size(g.w, g.h)
	return cost(size)/costScale + area(size.Width+size.Height+p.Padding, p.Padding) - g.covered
}

// shrinkAll shares effort among the pages by their waste.
func (p *packer) shrinkAll(pages []page, effort int64) {
	sum := int64(1)
	for k := range pages {
		sum += p.waste(&pages[k])
	}
	for k := range pages {
		p.shrink(&pages[k], max(share(effort, p.waste(&pages[k]), sum), 1))
	}
}

// share returns effort*part/whole, for a part no larger than the whole, without overflow.
func share(effort, part, whole int64) int64 {
	hi, lo := bits.Mul64(uint64(effort), uint64(part))
	q, _ := bits.Div64(hi, lo, uint64(whole))
	return int64(q)
}

// mark sets or clears the scratch flag of each of ids.
func (p *packer) mark(ids []int, on bool) {
	for _, i := range ids {
		p.marked[i] = on
	}
}
