package unpack

import (
	"context"
	"encoding/binary"
	"image"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// mostAtOnce is the pixels of the largest picture that is drawn whole. A larger one is drawn in bands, on every core.
const mostAtOnce = 512 * 512

// picture is what the file of frame i of a page shows.
type picture struct {
	canvas *raster.Canvas
	page   *sheetfile.Page
	i      int
}

// border is 1 for a nine-patch, which has its guides there.
func (p picture) border() int {
	if p.page.Frames[p.i].NineSlice != nil {
		return 1
	}
	return 0
}

func (p picture) size() image.Point {
	return p.page.Frames[p.i].Size.Add(image.Pt(2, 2).Mul(p.border()))
}

// encode returns the picture as a PNG.
func (p picture) encode(ctx context.Context) ([]byte, error) {
	size := p.size()
	if size.X*size.Y <= mostAtOnce {
		rows := p.draw(0, size.Y)
		defer spareRows.Put(rows)
		return encode.Patch(rows), ctx.Err()
	}
	bands := make([]encode.Band, (size.Y+encode.BandRows-1)/encode.BandRows)
	parallel.For(len(bands), func(n int) {
		if top := n * encode.BandRows; ctx.Err() == nil {
			rows := p.draw(top, min(encode.BandRows, size.Y-top))
			defer spareRows.Put(rows)
			bands[n] = encode.Deflate(rows)
		}
	})
	return slices.Concat(encode.Assemble(size.X, size.Y, bands)...), ctx.Err()
}

var spareRows = sync.Pool{New: func() any { return new(raster.Image) }}

// draw returns some rows of the picture, in memory from spareRows.
func (p picture) draw(top, height int) *raster.Image {
	rows, width := spareRows.Get().(*raster.Image), p.size().X
	*rows = raster.Image{W: width, H: height, Pix: append(rows.Pix[:0], make([]byte, 4*width*height)...)}
	cutout.Draw(rows, image.Pt(p.border(), p.border()-top), p.canvas, p.page, p.i)
	if p.border() > 0 {
		drawGuides(rows, top, &p.page.Frames[p.i])
	}
	return rows
}

// drawGuides draws the border of a nine-patch on its rows from top on. The top and left guides mark what
// stretches, and the bottom and right ones mark the content.
func drawGuides(rows *raster.Image, top int, f *sheetfile.Frame) {
	const black = 0xff000000
	w, h := f.Size.X, f.Size.Y
	fill := func(colour uint32, from, to image.Point) {
		r := image.Rectangle{Min: from, Max: to}.Add(image.Pt(1, 1-top)).Intersect(rows.Bounds())
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				binary.LittleEndian.PutUint32(rows.Pix[4*(y*rows.W+x):], colour)
			}
		}
	}
	row := func(colour uint32, y, left, right int) { fill(colour, image.Pt(left, y), image.Pt(w-right, y+1)) }
	column := func(colour uint32, x, above, below int) { fill(colour, image.Pt(x, above), image.Pt(x+1, h-below)) }
	// A region may overhang its frame.
	row(0, -1, -1, -1)
	row(0, h, -1, -1)
	column(0, -1, 0, 0)
	column(0, w, 0, 0)

	row(black, -1, f.NineSlice.Left, f.NineSlice.Right)
	column(black, -1, f.NineSlice.Top, f.NineSlice.Bottom)
	if p := f.Padding; p != nil && min(p.Left, p.Right) != sheetfile.NoPadding {
		row(black, h, p.Left, p.Right)
	}
	if p := f.Padding; p != nil && min(p.Top, p.Bottom) != sheetfile.NoPadding {
		column(black, w, p.Top, p.Bottom)
	}
}
