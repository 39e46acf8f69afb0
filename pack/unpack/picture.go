package unpack

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/packrat-build/packrat/internal/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// encodePNG returns the file of frame f, whose picture is m.
func encodePNG(m *raster.Image, f *sheetfile.Frame) []byte {
	if f.NineSlice != nil {
		m = withGuides(m, *f.NineSlice, f.Padding)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, standard(m)) // It fails only on an empty picture or a failing writer.
	return file.Bytes()
}

// standard returns a view of a four-byte picture that shares its pixels.
func standard(m *raster.Image) *image.NRGBA {
	return &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: m.Bounds()}
}

// withGuides adds the one-pixel border of a nine-patch. The top and left guides mark what
// stretches, and the bottom and right ones mark the content.
func withGuides(m *raster.Image, edges spec.NineSlice, padding *spec.NineSlice) *raster.Image {
	framed := raster.New(m.W+2, m.H+2)
	raster.Draw(framed, 1, 1, m, raster.Upright, 0, 0)
	canvas := standard(framed)
	black := color.NRGBA{A: 255}
	row := func(y, left, right int) {
		for x := left; x < m.W-right; x++ {
			canvas.SetNRGBA(x+1, y, black)
		}
	}
	column := func(x, top, bottom int) {
		for y := top; y < m.H-bottom; y++ {
			canvas.SetNRGBA(x, y+1, black)
		}
	}
	row(0, edges.Left, edges.Right)
	column(0, edges.Top, edges.Bottom)
	if padding != nil && min(padding.Left, padding.Right) != sheetfile.NoPadding {
		row(m.H+1, padding.Left, padding.Right)
	}
	if padding != nil && min(padding.Top, padding.Bottom) != sheetfile.NoPadding {
		column(m.W+1, padding.Top, padding.Bottom)
	}
	return framed
}
