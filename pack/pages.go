package pack

import (
	"encoding/binary"
	"image"
	"runtime"
	"slices"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

func bandCount(size spec.Size) int { return (size.Height + encode.BandRows - 1) / encode.BandRows }

// PagesInFlight is enough pages at once to cover the steps of one that use a single core.
func PagesInFlight() int { return max(2, runtime.GOMAXPROCS(0)/4) }

func (v *variant) page(layer, i int) *page {
	if layer < len(v.layers) && i < len(v.layers[layer]) {
		return &v.layers[layer][i]
	}
	return nil
}

// compose lists the cells of each page of one layer.
func compose(r *request, frames *frameSet, v *variant, scale, layer int) []page {
	o, old := r.Options, r.old.variant(scale)
	asBefore := v.pagesAsBefore(old)
	turned, surround := raster.Clockwise, v.surrounder(o, layer)
	if o.Rotation == spec.CounterClockwise {
		turned = raster.CounterClockwise
	}
	if v.onPage == nil {
		v.onPage = groupBy(len(v.Places), len(v.Pages), func(slot int) int { return v.Places[slot].Page })
	}
	pages := make([]page, len(v.Pages))
	for n, size := range v.Pages {
		was := old.page(layer, n)
		if asBefore[n] {
			pages[n] = page{size: size, cells: was.cells, files: was.files, bands: was.bands, content: was.content}
			continue
		}
		var cells listAgain[cell]
		var files listAgain[int]
		if was != nil {
			cells.earlier, files.earlier = was.cells, was.files
		}
		cells.most, files.most = len(v.onPage[n]), len(v.onPage[n])
		var c cell
		for _, i := range v.onPage[n] {
			s, at := &v.slots[i], v.Places[i]
			p, lead := frames.piece(s.frame, scale), v.lead(int(s.extrude))
			c = cell{x: at.X + lead, y: at.Y + lead, w: int(p.w), h: int(p.h), picture: p.pictures}
			if len(o.Maps) > 0 {
				c.picture = frames.frame(s.frame).Cuts[scale].Pictures[layer]
			}
			if c.picture == (raster.Digest{}) {
				continue
			}
			if at.Rotated {
				c.w, c.h, c.turn = c.h, c.w, turned
			}
			c.around = surround(s, &c)
			cells.add(c)
			files.add(frames.plan.Frames[s.frame].File)
		}
		pages[n] = page{size: size, cells: cells.items, files: files.items}
		pages[n].fingerprint(was)
	}
	return pages
}

// listAgain makes a list that is likely to be the same as an earlier one, and takes no memory for as long as it is.
type listAgain[T comparable] struct {
	earlier, items []T
	most           int // items that there can be
	differs        bool
}

func (l *listAgain[T]) add(item T) {
	n := len(l.items)
	switch {
	case l.differs:
		l.items = append(l.items, item)
	case n < len(l.earlier) && l.earlier[n] == item:
		l.items = l.earlier[: n+1 : n+1]
	default:
		l.items, l.differs = append(append(make([]T, 0, l.most), l.items...), item), true
	}
}

func (e *cell) frame() image.Rectangle { return image.Rect(e.x, e.y, e.x+e.w, e.y+e.h) }

// footprint returns every pixel that c paints, clipped to a page of the given size.
func (e *cell) footprint(size spec.Size) image.Rectangle {
	return e.around.Whole.Around(e.frame()).Intersect(image.Rect(0, 0, size.Width, size.Height))
}

// bandsOf returns the first band that c paints in and the one after its last.
func (p *page) bandsOf(c *cell) (first, end int) {
	area := c.footprint(p.size)
	return area.Min.Y / encode.BandRows, (area.Max.Y + encode.BandRows - 1) / encode.BandRows
}

// byBand sorts the positions of some cells into the bands that they paint in.
func (p *page) byBand(positions []int) [][]int {
	inBand := make([][]int, len(p.bands))
	for _, i := range positions {
		for band, end := p.bandsOf(&p.cells[i]); band < end; band++ {
			inBand[band] = append(inBand[band], i)
		}
	}
	return inBand
}

func everyCell(p *page) []int { return upTo(len(p.cells)) }

// upTo returns 0 to n-1.
func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func (p *page) rows(band int) int { return min(encode.BandRows, p.size.Height-band*encode.BandRows) }

// fingerprint names what lies in each band. Cells never overlap, so their order does not
// matter, and their digests are summed. was is the page that had this one's place, or nil.
func (p *page) fingerprint(was *page) {
	var codec wire.Codec
	same := p.bandsAsIn(was)
	if was != nil && !slices.Contains(same, false) {
		p.bands, p.content = was.bands, digestList(was.bands)
		return
	}
	sums := make([][2]uint64, len(same))
	for i := range p.cells {
		first, end := p.bandsOf(&p.cells[i])
		if !slices.Contains(same[first:end], false) {
			continue
		}
		p.cells[i].code(&codec)
		d := sprite.Sum(codec.Take())
		for band := first; band < end; band++ {
			sums[band][0] += binary.LittleEndian.Uint64(d[:])
			sums[band][1] += binary.LittleEndian.Uint64(d[8:])
		}
	}
	p.bands = make([]raster.Digest, len(sums))
	for band := range sums {
		if same[band] {
			p.bands[band] = was.bands[band]
			continue
		}
		rows := p.rows(band)
		wire.Int(&codec, &sums[band][0], &sums[band][1])
		wire.Int(&codec, &p.size.Width, &rows)
		p.bands[band] = sprite.Sum(codec.Take())
	}
	p.content = digestList(p.bands)
}

// bandsAsIn reports, for each band of p, whether it is sure to hold what it does in another page,
// which may be nil.
func (p *page) bandsAsIn(was *page) []bool {
	same := make([]bool, bandCount(p.size))
	if was == nil || was.size != p.size {
		return same
	}
	for band := range same {
		same[band] = true
	}
	start, endWas, endNow := equalEnds(was, p)
	for _, cells := range [][]cell{was.cells[start:endWas], p.cells[start:endNow]} {
		for i := range cells {
			first, end := p.bandsOf(&cells[i])
			clear(same[first:end])
		}
	}
	return same
}

// equalEnds returns where the cells of two pages begin to differ, and where those of each stop. An edit
// leaves little in between.
func equalEnds(was, now *page) (start, endWas, endNow int) {
	endWas, endNow = len(was.cells), len(now.cells)
	if was.size == now.size && endWas == endNow && (endNow == 0 || &was.cells[0] == &now.cells[0]) {
		return endNow, endNow, endNow
	}
	for start < min(endWas, endNow) && paintsAlike(was, now, &was.cells[start], &now.cells[start]) {
		start++
	}
	for start < min(endWas, endNow) && paintsAlike(was, now, &was.cells[endWas-1], &now.cells[endNow-1]) {
		endWas, endNow = endWas-1, endNow-1
	}
	return start, endWas, endNow
}

// paintsAlike reports whether cell a puts on one page what b puts on another.
func paintsAlike(was, now *page, a, b *cell) bool {
	return *a == *b && (was.size == now.size || a.footprint(was.size) == a.footprint(now.size))
}

// difference returns the positions of the cells of now that was lacks, and the cells of was
// that now lacks. A cell that a page's new size clips differently counts as both.
func difference(was, now *page) (added []int, gone []cell) {
	start, endWas, endNow := equalEnds(was, now)
	left := make(map[cell]bool, endWas-start)
	for _, c := range was.cells[start:endWas] {
		left[c] = true
	}
	for i := start; i < endNow; i++ {
		if c := &now.cells[i]; left[*c] && paintsAlike(was, now, c, c) {
			delete(left, *c)
		} else {
			added = append(added, i)
		}
	}
	for _, c := range was.cells[start:endWas] {
		if left[c] {
			gone = append(gone, c)
		}
	}
	return added, gone
}
