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
	counts := make([]int, len(v.Pages))
	for _, at := range v.Places {
		counts[at.Page]++
	}
	pages := make([]page, len(v.Pages))
	for i, size := range v.Pages {
		if asBefore[i] {
			was := old.page(layer, i)
			pages[i] = page{size: size, cells: was.cells, files: was.files, bands: was.bands, content: was.content}
		} else {
			pages[i] = page{size: size, cells: make([]cell, 0, counts[i]), files: make([]int, 0, counts[i])}
		}
	}
	for i, at := range v.Places {
		if asBefore[at.Page] {
			continue
		}
		s := &v.slots[i]
		cut, extrude := &frames.frame(s.frame).Cuts[scale], int(s.extrude)
		c := cell{x: at.X + v.lead(extrude), y: at.Y + v.lead(extrude), w: cut.Rect.Width, h: cut.Rect.Height, picture: cut.Pictures[layer]}
		if c.picture == (raster.Digest{}) {
			continue
		}
		if at.Rotated {
			c.w, c.h, c.turn = c.h, c.w, turned
		}
		c.around = surround(s, &c)
		p := &pages[at.Page]
		p.cells, p.files = append(p.cells, c), append(p.files, frames.plan.Frames[s.frame].File)
	}
	for i := range pages {
		if !asBefore[i] {
			pages[i].fingerprint(old.page(layer, i))
		}
	}
	return pages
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
// which may be nil. It looks only for what a recolour leaves: the same cells in the same order.
func (p *page) bandsAsIn(was *page) []bool {
	alike := was != nil && was.size == p.size && len(was.cells) == len(p.cells)
	same := slices.Repeat([]bool{alike}, bandCount(p.size))
	for i := 0; alike && i < len(p.cells); i++ {
		if p.cells[i] == was.cells[i] {
			continue
		}
		for _, c := range []*cell{&p.cells[i], &was.cells[i]} {
			first, end := p.bandsOf(c)
			clear(same[first:end])
		}
	}
	return same
}

// difference returns the positions of the cells of now that was lacks, and the cells of was
// that now lacks. A cell that a page's new size clips differently counts as both.
func difference(was, now *page) (added []int, gone []cell) {
	same := func(a, b *cell) bool {
		return *a == *b && (was.size == now.size || a.footprint(was.size) == a.footprint(now.size))
	}
	// An edit leaves long equal stretches at both ends, which need no table.
	start, endWas, endNow := 0, len(was.cells), len(now.cells)
	for start < min(endWas, endNow) && same(&was.cells[start], &now.cells[start]) {
		start++
	}
	for start < min(endWas, endNow) && same(&was.cells[endWas-1], &now.cells[endNow-1]) {
		endWas, endNow = endWas-1, endNow-1
	}
	left := make(map[cell]bool, endWas-start)
	for _, c := range was.cells[start:endWas] {
		left[c] = true
	}
	for i := start; i < endNow; i++ {
		if c := &now.cells[i]; left[*c] && same(c, c) {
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
