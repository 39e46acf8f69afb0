package layout

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// searchedPages is how many of the old pages, and how many of the added ones, are searched for room.
const searchedPages = 16

// reach is how far a page may change to take an item.
type reach uint8

const (
	inside reach = iota
	taller       // its compressed rows survive that
	wider        // none of them do
)

// joinGroups puts on the page of its group each homeless item that fits there, since no other will do
// as well. It returns the strict groups for which that failed, and the items that are left.
func (a *adjuster) joinGroups(ids []int) (crowded map[int]bool, rest []int) {
	a.least = a.shortest(a.items, ids)
	largestFirst(a.items, ids)
	crowded = map[int]bool{}
	for k, i := range ids {
		home, housed := a.home[a.items[i].Group]
		switch {
		case housed && a.putOnAny(ids[k:k+1], []int{home}):
		case housed && a.StrictGroups:
			crowded[a.items[i].Group] = true
		default:
			rest = append(rest, i)
		}
	}
	return crowded, rest
}

// placeAll finds places for some items, and keeps each group among them together if it can.
func (a *adjuster) placeAll(ids []int) bool {
	roomiest := indexes(len(a.pages))
	slices.SortStableFunc(roomiest, func(p, q int) int { return cmp.Compare(a.pages[p].covered, a.pages[q].covered) })
	a.open = roomiest[:min(len(roomiest), searchedPages)]
	for _, u := range units(a.items, ids) {
		if a.place(u) {
			continue
		}
		if len(u) == 1 || a.StrictGroups {
			return false
		}
		for k := range u {
			if !a.place(u[k : k+1]) {
				return false
			}
		}
	}
	return true
}

// place puts all of ids on one page, which may be a new one.
func (a *adjuster) place(ids []int) bool {
	// An item that stays on its page leaves the other pages untouched.
	if h := a.hints[ids[0]]; h.Kind == Resized && a.put(ids, h.Page, inside) || a.putOnAny(ids, a.open) {
		return true
	}
	last := len(a.pages)
	if last > 0 && !a.Multipack {
		return false
	}
	a.pages = append(a.pages, &keptPage{})
	if !a.put(ids, last, wider) {
		a.pages = a.pages[:last]
		return false
	}
	a.open = append(a.open, last)
	if len(a.open) > 2*searchedPages {
		a.open = slices.Delete(a.open, searchedPages, searchedPages+1)
	}
	return true
}

// putOnAny puts all of ids on whichever of some pages has to change the least.
func (a *adjuster) putOnAny(ids, pages []int) bool {
	for _, r := range [...]reach{inside, taller, wider} {
		if slices.ContainsFunc(pages, func(page int) bool { return a.put(ids, page, r) }) {
			return true
		}
	}
	return false
}

// mayWiden keeps a large page from being written anew for one sprite. A second page, though, would
// rename the first, and some games load only one.
func (a *adjuster) mayWiden(p *keptPage) bool {
	return !a.widthIsFixed(p) && (len(a.pages) == 1 || 2*area(p.before.Width, p.before.Height) <= a.capacity())
}

// put places all of ids on one page, or changes nothing.
func (a *adjuster) put(ids []int, page int, r reach) bool {
	p := a.pages[page]
	covered := p.covered + a.total(a.items, ids)
	if covered > a.capacity() || r == inside && covered > area(p.w, p.h) || r == wider && !a.mayWiden(p) {
		return false
	}
	if p.space == nil {
		p.space = &space{}
		p.space.reset(a.roomW, a.roomH, a.least)
		p.space.takeAll(p.kept.rects)
	}
	before, free := *p, p.space.free
	if len(ids) > 1 {
		p.space.free = slices.Clone(free)
	}
	score := func(f rect, w, h int) int64 { return a.score(p, f, w, h, r) }
	for _, i := range ids {
		w, h := a.padded(a.items[i], false)
		at, rotated, ok := p.space.find(w, h, a.items[i].Rotate, score)
		if !ok {
			*p, p.space.free = before, free
			return false
		}
		p.space.take(at)
		a.settle(i, page, at, rotated)
	}
	return true
}

// score prefers the smallest hole inside the page, then the least growth in height, then the least
// growth of any kind.
func (a *adjuster) score(p *keptPage, f rect, w, h int, r reach) int64 {
	needW, needH := max(p.w, int(f.x0)+w), max(p.h, int(f.y0)+h)
	isSlender := needH > max(4*needW, 512) && a.mayWiden(p)
	switch {
	case needW == p.w && needH == p.h:
		return areaFit(rect{f.x0, f.y0, min(f.x1, int32(p.w)), min(f.y1, int32(p.h))}, w, h)
	case r >= taller && needW == p.w && !isSlender && !a.Square:
		return 1<<50 | int64(needH)<<20 | int64(f.x0)
	case r == wider:
		return 1<<51 | cost(a.size(needW, needH)) + costScale*area(needH, needH)/4
	}
	return -1
}

// Floor returns an area that Pack does not go below on so many pages, at far less cost than Pack.
func Floor(items iter.Seq[Item], pages int, r Rules) int64 {
	g := newGeometry(r)
	var bare, padded int64
	for it := range items {
		bare, padded = bare+area(it.W, it.H), padded+area(g.padded(it, false))
	}
	edges := int64(pages) * area(g.roomW+g.roomH, g.Padding) // where no padding is needed
	floor := max(bare, padded-edges)
	if r.PowerOfTwo && floor <= area(g.MaxW, g.MaxH) {
		return 1 << bits.Len64(uint64(floor-1))
	}
	return floor
}
