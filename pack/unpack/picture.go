package unpack

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// encodePNG returns the file of frame i of a page.
func encodePNG(picture *raster.Canvas, page *sheetfile.Page, i int) ([]byte, error) {
	frame, err := cutout.Frame(picture, page, i)
	if f := &page.Frames[i]; err == nil && f.NineSlice != nil {
		frame, err = withGuides(frame, *f.NineSlice, f.Padding)
	}
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = png.Encode(&file, standard(frame))
	return file.Bytes(), err
}

// standard returns a canvas as the encoder reads it: fastest from a copy, if that is small enough.
func standard(c *raster.Canvas) image.Image {
	const mostCopied = 2048 * 2048
	if c.W*c.H > mostCopied {
		return canvasImage{c}
	}
	m := c.Picture()
	return &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: m.Bounds()}
}

// canvasImage is a canvas as an image.Image.
type canvasImage struct{ *raster.Canvas }

func (canvasImage) ColorModel() color.Model { return color.NRGBAModel }

func (m canvasImage) At(x, y int) color.Color {
	c := m.Canvas.At(image.Pt(x, y))
	if c == 0 {
		return color.NRGBA{} // a constant is not allocated
	}
	return color.NRGBA{R: uint8(c), G: uint8(c >> 8), B: uint8(c >> 16), A: uint8(c >> 24)}
}

// withGuides adds the one-pixel border of a nine-patch. The top and left guides mark what
// stretches, and the bottom and right ones mark the content.
func withGuides(m *raster.Canvas, edges spec.NineSlice, padding *spec.NineSlice) (*raster.Canvas, error) {
	framed, err := m.Extract(m.Bounds(), raster.Upright, image.Pt(m.W+2, m.H+2), image.Pt(1, 1))
	black := []byte{0, 0, 0, 255}
	row := func(y, left, right int) {
		for x := left; x < m.W-right && err == nil; x++ {
			err = framed.PaintRow(image.Pt(x+1, y), black, raster.Replace)
		}
	}
	column := func(x, top, bottom int) {
		for y := top; y < m.H-bottom && err == nil; y++ {
			err = framed.PaintRow(image.Pt(x, y+1), black, raster.Replace)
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
	return framed, err
}
