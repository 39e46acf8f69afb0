package layout

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// spareRows is what the height of a page that grows is rounded up to. A sprite that is being
	// drawn at the bottom of a page then seldom changes its size, which costs games the whole page.
	spareRows = 32
	// maxEvictions bounds the rounds in which strict groups that have outgrown their pages leave them.
	maxEvictions = 3
)

// adjustClass is Adjust for items of one class.
func adjustClass(items []Item, hints []Hint, pages []spec.Size, r Rules) (Layout, error) {
	g := newGeometry(r)
	if err := g.check(items, true); err != nil {
		return Layout{}, err
	}
	for range maxEvictions {
		a := &adjuster{geometry: g, items: items, hints: hints, places: make([]Place, len(items)), home: map[int]int{}}
		a.openPages(pages)
		homeless := a.keep()
		stuck := slices.DeleteFunc(slices.Clone(homeless), func(i int) bool { return hints[i].Kind < Resized })
		if r.Fixed && len(stuck) > 0 {
			return Layout{}, &StuckError{stuck}
		}
		crowded, rest := a.joinGroups(homeless)
		switch {
		case len(crowded) == 0:
			return a.finish(rest)
		case r.Fixed:
			return Layout{}, ErrNoRoom
		}
		hints = slices.Clone(hints)
		for i, it := range items {
			if crowded[it.Group] {
				hints[i] = Hint{}
			}
		}
	}
	return Layout{}, ErrNoRoom
}

type adjuster struct {
	geometry
	items  []Item
	hints  []Hint
	places []Place
	pages  []*keptPage
	home   map[int]int // the page of each group that has one
	least  int         // the shortest side among the items that need a place
	open   []int       // the pages that are searched for room
}

type keptPage struct {
	before  spec.Size // zero for a new page
	w, h    int       // its room
	bottom  int       // of its lowest item
	covered int64
	kept    occupancy
	space   *space // over the largest page, so that it includes room to grow; made on first use
}

func (a *adjuster) openPages(sizes []spec.Size) {
	for _, size := range sizes {
		p := &keptPage{before: size}
		if size.Width > 0 {
			a.growTo(p, min(a.room(size.Width), a.roomW), min(a.room(size.Height), a.roomH))
		}
		a.pages = append(a.pages, p)
	}
}

func (a *adjuster) widthIsFixed(p *keptPage) bool { return a.Fixed && p.before.Width > 0 }

// growTo gives p the least size that the rules allow with room for w by h.
func (a *adjuster) growTo(p *keptPage, w, h int) {
	size := a.size(max(p.w, w), max(p.h, h))
	p.w, p.h = a.room(size.Width), a.room(size.Height)
}

// keep puts the items that can stay where they were, and returns the others.
func (a *adjuster) keep() (homeless []int) {
	hinted := make([]int, 0, len(a.hints))
	sums := make([]struct{ n, w, h, right, bottom int }, len(a.pages))
	for i, hint := range a.hints {
		if hint.Kind == None {
			homeless = append(homeless, i)
			continue
		}
		hinted = append(hinted, i)
		at, s := a.rectOf(i, hint.Place), &sums[hint.Page]
		s.n, s.w, s.h = s.n+1, s.w+at.w(), s.h+at.h()
		s.right, s.bottom = max(s.right, int(at.x1)), max(s.bottom, int(at.y1))
	}
	slices.SortStableFunc(hinted, func(i, j int) int { return comparePrecedence(&a.hints[i], &a.hints[j]) })
	// Only a strict group lets one page have a say in another. A page at a time stays in the processor's cache.
	batches := [][]int{hinted}
	if !a.StrictGroups {
		batches = make([][]int, len(a.pages))
		for k := range batches {
			batches[k] = make([]int, 0, sums[k].n)
		}
		for _, i := range hinted {
			batches[a.hints[i].Page] = append(batches[a.hints[i].Page], i)
		}
	}
	parallel.For(len(sums), func(k int) {
		s, n := &sums[k], max(sums[k].n, 1)
		a.pages[k].kept = newOccupancy(s.right, s.bottom, n, s.w/n, s.h/n)
	})
	stays := make([]bool, len(a.items))
	parallel.For(len(batches), func(k int) {
		for _, i := range batches[k] {
			stays[i] = a.stay(i)
			if stays[i] && a.StrictGroups {
				a.house(i)
			}
		}
	})
	for _, i := range hinted {
		if stays[i] {
			a.house(i)
		} else {
			homeless = append(homeless, i)
		}
	}
	slices.Sort(homeless)
	return homeless
}

// comparePrecedence puts first the hint that should win where two overlap.
func comparePrecedence(a, b *Hint) int {
	if a.Kind == Resized && b.Kind == Resized {
		// Items grow right and down. Going the other way, one that grew cannot take a neighbour's corner.
		return cmp.Or(b.Y-a.Y, b.X-a.X, b.Users-a.Users)
	}
	return cmp.Or(int(b.Kind)-int(a.Kind), b.Users-a.Users)
}

func (a *adjuster) rectOf(i int, at Place) rect {
	w, h := a.padded(a.items[i], at.Rotated)
	return rectAt(at.X-a.Border, at.Y-a.Border, w, h)
}

// stay puts item i where its hint says, if that is allowed and free.
func (a *adjuster) stay(i int) bool {
	it, hint := a.items[i], a.hints[i]
	p, at := a.pages[hint.Page], a.rectOf(i, hint.Place)
	if at.x0 < 0 || at.y0 < 0 || a.Align > 1 && (hint.X%a.Align != 0 || hint.Y%a.Align != 0) || hint.Rotated && !it.Rotate {
		return false
	}
	// After a merge, the size of a page may be one branch's and the place the other's.
	widest, tallest := a.roomW, a.roomH
	if a.widthIsFixed(p) || hint.Kind == Resized && p.before.Width > 0 {
		widest = p.w
	}
	if a.Square {
		tallest = widest
	}
	home, housed := a.home[it.Group]
	if int(at.x1) > widest || int(at.y1) > tallest || housed && home != hint.Page || !p.kept.add(at) {
		return false
	}
	a.settle(i, hint.Page, at, hint.Rotated)
	return true
}

// house makes the page of item i the home of its group, unless that has one.
func (a *adjuster) house(i int) {
	if group := a.items[i].Group; group != 0 {
		if _, housed := a.home[group]; !housed {
			a.home[group] = a.places[i].Page
		}
	}
}

func (a *adjuster) settle(i, page int, at rect, rotated bool) {
	p := a.pages[page]
	if int(at.x1) > p.w || int(at.y1) > p.h {
		a.growTo(p, int(at.x1), int(at.y1))
	}
	p.covered, p.bottom = p.covered+at.area(), max(p.bottom, int(at.y1))
	a.places[i] = Place{Page: page, X: int(at.x0) + a.Border, Y: int(at.y0) + a.Border, Rotated: rotated}
}

// finish places the last items, and settles the number and the sizes of the pages.
func (a *adjuster) finish(homeless []int) (Layout, error) {
	if !a.placeAll(homeless) {
		return Layout{}, ErrNoRoom
	}
	if !a.Fixed {
		a.dropEmptyPages()
	}
	if len(a.pages) > 1 && !a.Multipack {
		return Layout{}, ErrNoRoom
	}
	l := Layout{Places: a.places}
	for _, p := range a.pages {
		l.Pages = append(l.Pages, a.finalSize(p))
	}
	return l, nil
}

// dropEmptyPages gives the number of each to the last page, so that no other is renamed.
func (a *adjuster) dropEmptyPages() {
	numbers := indexes(len(a.pages))
	for n := 0; n < len(a.pages); {
		last := len(a.pages) - 1
		if a.pages[last].covered == 0 {
			a.pages = a.pages[:last]
			continue
		}
		if a.pages[n].covered == 0 {
			numbers[last], a.pages[n], a.pages = n, a.pages[last], a.pages[:last]
		}
		n++
	}
	for i := range a.places {
		a.places[i].Page = numbers[a.places[i].Page]
	}
}

// finalSize leaves a page its height, unless its items need more or far less.
func (a *adjuster) finalSize(p *keptPage) spec.Size {
	now, tight := a.size(p.w, p.h), a.size(p.w, p.bottom)
	spare := a.size(p.w, min(a.room(ceilDiv(tight.Height, spareRows)*spareRows), a.roomH))
	switch {
	case a.Square:
		return now
	case now.Height > p.before.Height:
		return spare
	case now.Height > spare.Height && !a.Fixed && !a.KeepHeights:
		return tight
	}
	return now
}
