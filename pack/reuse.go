package pack

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// alwaysReused is how many bytes of pictures one build cuts from old pages even if other builds hold the
// whole budget. Much more would take longer to set aside than to decode.
const alwaysReused = 48 << 20

// toDraw returns the pictures that some jobs will draw.
func toDraw(jobs []*job) (pictures []raster.Digest) {
	for _, j := range jobs {
		for _, i := range j.draw {
			pictures = append(pictures, j.cells[i].picture)
		}
	}
	return pictures
}

// reusePixels cuts pictures out of the previous result's pages, so that a new layout decodes only
// the sources that changed. Each is checked against its digest.
func (l *loader) reusePixels(pictures []raster.Digest) {
	if len(l.old.variants) == 0 {
		return
	}
	wanted := map[raster.Digest]bool{}
	for _, d := range pictures {
		if !l.pictures.holds(d) {
			wanted[d] = true
		}
	}
	if len(wanted) == 0 {
		return
	}
	var donors []page
	room := max(l.pictures.room(), alwaysReused-l.reused)
	for _, v := range l.old.variants {
		for _, p := range slices.Concat(v.layers...) {
			var cells []cell
			var bytes int64
			for _, c := range p.cells {
				if wanted[c.picture] && p.file.recipe.lossless() {
					delete(wanted, c.picture)
					cells, bytes = append(cells, c), bytes+4*int64(c.w)*int64(c.h)
				}
			}
			p.cells = cells
			if len(cells) > 0 && bytes <= room {
				donors = append(donors, p)
				room -= bytes
				l.reused += bytes
			}
		}
	}
	parallel.Limit(PagesInFlight(), len(donors), func(n int) {
		if data, err := l.Store.Get(donors[n].file.hash); err == nil && parallel.Yield(l.ctx) == nil {
			l.cutPictures(&donors[n], data)
		}
	})
}

// cutPictures takes the pictures of p's cells from its file. Those that cannot be read, or are not what
// their digest says, are left to be decoded.
func (l *loader) cutPictures(p *page, file []byte) {
	pictures := make([]*raster.Image, len(p.cells))
	parallel.For(len(p.cells), func(i int) {
		if c := &p.cells[i]; c.turn == raster.Upright {
			pictures[i] = raster.New(c.w, c.h)
		} else {
			pictures[i] = raster.New(c.h, c.w)
		}
	})
	if p.file.recipe != banded {
		name := "page" + spec.EncodingNamed(p.file.recipe.encoding).Extension
		_, _ = sprite.Decode(sprite.File{Path: name, Data: file}, decode.Options{}, func(c *raster.Canvas) error {
			m := c.Picture()
			parallel.For(len(p.cells), func(i int) { p.cells[i].cutFrom(m, 0, pictures[i]) })
			return nil
		})
	} else if chunks, _ := encode.Split(file); len(chunks) == len(p.bands) {
		inBand := p.byBand(everyCell(p))
		parallel.For(len(chunks), func(n int) {
			strip := takeStrip(p.size.Width, p.rows(n))
			defer strips.Put(strip)
			if len(inBand[n]) > 0 && encode.Inflate(chunks[n], strip) == nil {
				for _, i := range inBand[n] {
					p.cells[i].cutFrom(strip, n*encode.BandRows, pictures[i])
				}
			}
		})
	}
	parallel.For(len(p.cells), func(i int) {
		if d := p.cells[i].picture; pictures[i].Digest() == d {
			l.pictures.keep(d, pictures[i])
		}
	})
}

// cutFrom copies to the upright picture what it has in rows, which are the page's from top on.
// All of rows is drawn, turned back, and the picture's edges clip it.
func (e *cell) cutFrom(rows *raster.Image, top int, picture *raster.Image) {
	switch e.turn {
	case raster.Upright:
		raster.Draw(picture, -e.x, top-e.y, rows, raster.Upright)
	case raster.Clockwise:
		raster.Draw(picture, top-e.y, e.x+e.w-rows.W, rows, raster.CounterClockwise)
	default:
		raster.Draw(picture, e.y+e.h-top-rows.H, -e.x, rows, raster.Clockwise)
	}
}
