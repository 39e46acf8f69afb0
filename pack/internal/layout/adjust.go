package layout

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// A live layout is given up once its pages, less wasteAllowance pixels, are so large that the
	// least the size rules permit would be under minCoverPercent of them.
	minCoverPercent = 38
	wasteAllowance  = 256 * 256

	// openPages is how many of the old pages, and how many of the added ones, are searched for room.
	openPages = 16
)

// Adjust changes a layout as little as it can: Fixed items stay, pages never shrink, and the other
// items go into free space, else grow a page, else add one. It reports false when that cannot be
// done, leaves a page empty or wastes too much; the caller then packs afresh.
func Adjust(items []Item, hints []Hint, pages []spec.Size, r Rules) (l Layout, ok bool) {
	a := adjuster{geometry: newGeometry(r), items: items, places: make([]Place, len(items)), home: map[int]int{}}
	if len(hints) != len(items) || a.check(items, true) != nil || len(pages) > 1 && !r.Multipack {
		return Layout{}, false
	}
	for _, size := range pages {
		w, h := a.room(size.Width), a.room(size.Height)
		if w > a.roomW || h > a.roomH || a.size(w, h) != size {
			return Layout{}, false
		}
		a.pages = append(a.pages, &livePage{w: w, h: h})
	}
	homeless, ok := a.keep(hints)
	if !ok || !a.placeAll(homeless, hints) || a.wasteful() {
		return Layout{}, false
	}
	for _, p := range a.pages {
		l.Pages = append(l.Pages, a.size(p.w, p.h))
	}
	l.Places = a.places
	return l, true
}

type adjuster struct {
	geometry
	items  []Item
	places []Place
	pages  []*livePage
	home   map[int]int // the page of each group that has one
	least  int         // the shortest side among the items that need a place
}

type livePage struct {
	w, h    int // its room
	covered int64
	kept    occupancy
	space   *space // over the largest page, so that it includes room to grow; made on first use
}

// keep puts the items that can stay where they were, and returns the others.
func (a *adjuster) keep(hints []Hint) (homeless []int, ok bool) {
	sums := make([]struct{ n, w, h int }, len(a.pages))
	for i, hint := range hints {
		if hint.Kind != None && hint.Page >= 0 && hint.Page < len(sums) {
			w, h := a.padded(a.items[i], hint.Rotated)
			s := &sums[hint.Page]
			s.n, s.w, s.h = s.n+1, s.w+w, s.h+h
		}
	}
	for k, p := range a.pages {
		n := max(sums[k].n, 1)
		p.kept = newOccupancy(p.w, p.h, n, sums[k].w/n, sums[k].h/n)
	}

	var near []int
	for i, hint := range hints {
		switch hint.Kind {
		case Fixed:
			if !a.stay(i, hint.Place) {
				return nil, false
			}
		case Near:
			near = append(near, i)
		default:
			homeless = append(homeless, i)
		}
	}
	// Items grow right and down. Going the other way, one that grew cannot take a neighbour's corner.
	slices.SortStableFunc(near, func(i, j int) int {
		return cmp.Or(cmp.Compare(hints[j].Y, hints[i].Y), cmp.Compare(hints[j].X, hints[i].X))
	})
	for _, i := range near {
		if !a.stay(i, hints[i].Place) {
			homeless = append(homeless, i)
		}
	}
	slices.Sort(homeless)
	return homeless, true
}

// stay puts item i at a given place, if that is allowed and free.
func (a *adjuster) stay(i int, at Place) bool {
	it := a.items[i]
	if at.Page < 0 || at.Page >= len(a.pages) || at.Rotated && !it.Rotate {
		return false
	}
	p := a.pages[at.Page]
	x, y := at.X-a.Border, at.Y-a.Border
	w, h := a.padded(it, at.Rotated)
	if x < 0 || y < 0 || x > p.w-w || y > p.h-h {
		return false
	}
	home, housed := a.home[it.Group]
	if housed && a.StrictGroups && home != at.Page || !p.kept.add(rectAt(x, y, w, h)) {
		return false
	}
	if !housed && it.Group != 0 {
		a.home[it.Group] = at.Page
	}
	a.places[i] = at
	p.covered += area(w, h)
	return true
}

// placeAll finds places for the items that have none, largest first.
func (a *adjuster) placeAll(ids []int, hints []Hint) bool {
	if len(ids) == 0 {
		return true
	}
	a.least = a.shortest(a.items, ids)
	largestFirst(a.items, ids)

	roomiest := indexes(len(a.pages))
	slices.SortStableFunc(roomiest, func(p, q int) int { return cmp.Compare(a.pages[p].covered, a.pages[q].covered) })
	open := roomiest[:min(len(roomiest), openPages)]

	// Items that join a group go first: no other page will do as well for them.
	var rest []int
	for k, i := range ids {
		home, housed := a.home[a.items[i].Group]
		switch {
		case housed && (a.put(ids[k:k+1], home, false) || a.put(ids[k:k+1], home, true)):
		case housed && a.StrictGroups:
			return false
		default:
			rest = append(rest, i)
		}
	}

	place := func(u []int) bool {
		// A changed item that stays on its page leaves the other pages untouched.
		if h := hints[u[0]]; h.Kind == Near && h.Page >= 0 && h.Page < len(a.pages) && a.put(u, h.Page, false) {
			return true
		}
		for _, grow := range [...]bool{false, true} {
			for _, p := range open {
				if a.put(u, p, grow) {
					return true
				}
			}
		}
		if len(a.pages) > 0 && !a.Multipack {
			return false
		}
		last := len(a.pages)
		a.pages = append(a.pages, &livePage{})
		if !a.put(u, last, true) {
			a.pages = a.pages[:last]
			return false
		}
		open = append(open, last)
		if len(open) > 2*openPages {
			open = slices.Delete(open, openPages, openPages+1)
		}
		return true
	}
	for _, u := range units(a.items, rest) {
		if place(u) {
			continue
		}
		if len(u) == 1 || a.StrictGroups {
			return false
		}
		for k := range u {
			if !place(u[k : k+1]) {
				return false
			}
		}
	}
	return true
}

// put places all of ids on one page, or changes nothing.
func (a *adjuster) put(ids []int, page int, grow bool) bool {
	p := a.pages[page]
	covered := p.covered + a.total(a.items, ids)
	if covered > a.capacity() || !grow && covered > area(p.w, p.h) {
		return false
	}
	if p.space == nil {
		p.space = &space{}
		p.space.reset(a.roomW, a.roomH, a.least)
		p.space.takeAll(p.kept.rects)
	}
	oldW, oldH, oldFree := p.w, p.h, p.space.free
	if len(ids) > 1 {
		p.space.free = slices.Clone(oldFree)
	}
	for _, i := range ids {
		w, h := a.padded(a.items[i], false)
		at, rotated, ok := p.space.find(w, h, a.items[i].Rotate, func(f rect, w, h int) int64 {
			return a.liveScore(p, f, w, h, grow)
		})
		if !ok {
			p.w, p.h, p.space.free = oldW, oldH, oldFree
			return false
		}
		p.space.take(at)
		a.growTo(p, at)
		a.places[i] = Place{Page: page, X: int(at.x0) + a.Border, Y: int(at.y0) + a.Border, Rotated: rotated}
	}
	p.covered = covered
	return true
}

// liveScore prefers the tightest hole inside the page, then the least growth in height, because a
// page's compressed rows survive that, then the least growth of any kind.
func (a *adjuster) liveScore(p *livePage, f rect, w, h int, grow bool) int64 {
	needW, needH := max(p.w, int(f.x0)+w), max(p.h, int(f.y0)+h)
	if needW == p.w && needH == p.h {
		return shortSideFit(rect{f.x0, f.y0, min(f.x1, int32(p.w)), min(f.y1, int32(p.h))}, w, h)
	}
	if !grow {
		return -1
	}
	if slender := needH > max(4*needW, 512); needW == p.w && !slender && !a.Square {
		return 1<<50 | int64(needH)<<20 | int64(f.x0)
	}
	return 1<<51 | cost(a.size(needW, needH)) + costScale*area(needH, needH)/4
}

// growTo makes p cover at, with slack so that the next item needs no new size.
func (a *adjuster) growTo(p *livePage, at rect) {
	stretch := func(have, need, item, limit int) int {
		if need <= have {
			return have
		}
		if a.PowerOfTwo {
			return need
		}
		return min(need+max(min(item, 64), need/16), limit)
	}
	size := a.size(stretch(p.w, int(at.x1), at.w(), a.roomW), stretch(p.h, int(at.y1), at.h(), a.roomH))
	p.w, p.h = a.room(size.Width), a.room(size.Height)
}

// wasteful reports whether a page is empty or the pages are far larger than their items need.
func (a *adjuster) wasteful() bool {
	largest := make([]struct{ w, h int }, len(a.pages))
	for i, at := range a.places {
		w, h := a.padded(a.items[i], at.Rotated)
		l := &largest[at.Page]
		l.w, l.h = max(l.w, w), max(l.h, h)
	}
	var have, need int64
	for k, p := range a.pages {
		if p.covered == 0 {
			return true
		}
		w := max(largest[k].w, min(root(p.covered), int(p.covered/int64(largest[k].h))))
		h := max(largest[k].h, int(p.covered/int64(a.room(a.side(w)))))
		size, ideal := a.size(p.w, p.h), a.size(w, h)
		have += area(size.Width, size.Height)
		need += area(ideal.Width, ideal.Height)
	}
	return (have-wasteAllowance)*minCoverPercent > need*100
}
