package layout

import "slices"

// page is a set of placed items, in padded units.
type page struct {
	ids     []int
	rects   []rect
	w, h    int // the extent of rects
	covered int64
}

func (g *page) reset() { *g = page{ids: g.ids[:0], rects: g.rects[:0]} }

func (g page) clone() page {
	g.ids, g.rects = slices.Clone(g.ids), slices.Clone(g.rects)
	return g
}

func (g *page) add(id int, r rect) {
	g.ids, g.rects = append(g.ids, id), append(g.rects, r)
	g.w, g.h = max(g.w, int(r.x1)), max(g.h, int(r.y1))
	g.covered += r.area()
}

// retain drops the items that keep refuses.
func (g *page) retain(keep func(id int) bool) {
	old := *g
	g.reset()
	for k, id := range old.ids {
		if keep(id) {
			g.add(id, old.rects[k])
		}
	}
}
