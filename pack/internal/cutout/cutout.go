// Package cutout takes the frames of a packed sheet back out of its pages.
package cutout

import (
	"image"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// undoing has the turn that sets a packed frame upright.
var undoing = map[sheetfile.Turn]raster.Turn{
	sheetfile.Clockwise:        raster.CounterClockwise,
	sheetfile.CounterClockwise: raster.Clockwise,
	sheetfile.UpsideDown:       raster.UpsideDown,
}

// Frame returns frame i of a page as a new canvas: upright, untrimmed and with straight alpha.
// The page must have passed Check with the size of m.
func Frame(m *raster.Canvas, page *sheetfile.Page, i int) (*raster.Canvas, error) {
	f := &page.Frames[i]
	out, err := m.Extract(f.Area, undoing[f.Turn], f.Size, f.Offset)
	if err != nil || !page.Premultiplied {
		return out, err
	}
	for _, tile := range out.Tiles(out.Bounds()) {
		unpremultiply(tile.Pix)
	}
	return out, nil
}

// Draw is Frame into a clear picture, with the frame's top left on at. What falls outside costs nothing.
func Draw(dst *raster.Image, at image.Point, m *raster.Canvas, page *sheetfile.Page, i int) {
	f := &page.Frames[i]
	m.DrawArea(dst, at.Add(f.Offset), f.Area, undoing[f.Turn])
	if page.Premultiplied {
		unpremultiply(dst.Pix)
	}
}

// unpremultiply rounds to nearest, so that premultiplying again gives the page's own values.
func unpremultiply(pix []byte) {
	for i := 0; i < len(pix); i += 4 {
		alpha := int(pix[i+3])
		if alpha == 0 || alpha == 255 {
			continue
		}
		for c := i; c < i+3; c++ {
			pix[c] = byte(min(255, (int(pix[c])*255+alpha/2)/alpha))
		}
	}
}
