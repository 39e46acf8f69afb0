// Package cutout takes the frames of a packed sheet back out of its pages.
package cutout

import (
	"image"

	"github.com/packrat-build/packrat/internal/sheetfile"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Frame returns frame i of a page as a new four-byte picture: upright, untrimmed and with straight
// alpha. The page must have passed Check with the size of m, which may be indexed.
func Frame(m *raster.Image, page *sheetfile.Page, i int) *raster.Image {
	f := &page.Frames[i]
	out := raster.New(f.Size.X, f.Size.Y)
	if f.Area.Empty() {
		return out
	}
	packed := f.Area.Size()
	if f.Turn == sheetfile.Clockwise || f.Turn == sheetfile.CounterClockwise {
		packed.X, packed.Y = packed.Y, packed.X
	}
	// Only what lands inside the frame is visited, so the work is bounded by the frame's size.
	visible := image.Rectangle{Max: packed}.Intersect(out.Bounds().Sub(f.Offset))
	origin, across, down := walk(f, m.W)
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		to := out.Pix[4*((y+f.Offset.Y)*out.W+visible.Min.X+f.Offset.X):]
		for x := range visible.Dx() {
			copyPixel(to[4*x:4*x+4], m, origin+y*down+(visible.Min.X+x)*across)
		}
	}
	if page.Premultiplied {
		unpremultiply(out.Pix)
	}
	return out
}

// walk returns the number, on a page of the given width, of the upright picture's top left pixel,
// and what a step right and a step down add to it.
func walk(f *sheetfile.Frame, width int) (origin, across, down int) {
	left, right := f.Area.Min.X, f.Area.Max.X-1
	top, bottom := f.Area.Min.Y*width, (f.Area.Max.Y-1)*width
	switch f.Turn {
	case sheetfile.Clockwise:
		return top + right, width, -1
	case sheetfile.CounterClockwise:
		return bottom + left, -width, 1
	case sheetfile.UpsideDown:
		return bottom + right, -1, -width
	}
	return top + left, 1, width
}

func copyPixel(to []byte, m *raster.Image, i int) {
	if m.Palette == nil {
		copy(to, m.Pix[4*i:])
		return
	}
	c := m.Palette[m.Pix[i]]
	to[0], to[1], to[2], to[3] = byte(c), byte(c>>8), byte(c>>16), byte(c>>24)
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
