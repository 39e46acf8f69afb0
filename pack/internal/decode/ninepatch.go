package decode

import (
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// NinePatch reads the stretch guides in the top and left of the one-pixel border of a .9.png.
// The edges are relative to the picture inside the border, which the caller crops. An axis with
// no guide stretches as a whole. The padding guides at the right and bottom are not read.
func NinePatch(m *raster.Image) (spec.NineSlice, error) {
	var s spec.NineSlice
	if m.W < 3 || m.H < 3 {
		return s, fmt.Errorf("a .9.png needs a one-pixel border around its picture, but this one is %dx%d; add the border, or take .9 out of the name", m.W, m.H)
	}
	top, err := readGuide(m, "top", 1, 0, m.W-2)
	if err != nil {
		return s, err
	}
	left, err := readGuide(m, "left", 0, 1, m.H-2)
	if err != nil {
		return s, err
	}
	if !top.drawn && !left.drawn {
		return s, fmt.Errorf("the .9.png has no guides; mark what stretches with black pixels in its top row and left column, or take .9 out of the name")
	}
	return spec.NineSlice{Left: top.before, Top: left.before, Right: top.after, Bottom: left.after}, nil
}

// guide is a black line, with the number of unmarked pixels on each side of it.
type guide struct {
	drawn         bool
	before, after int
}

// readGuide reads n pixels of the border, from the one after the corner, in steps of (dx, dy).
func readGuide(m *raster.Image, side string, dx, dy, n int) (guide, error) {
	const black, red, white = 0xff000000, 0xff0000ff, 0xffffffff
	var g guide
	for i := range n {
		x, y := (i+1)*dx, (i+1)*dy
		switch c := colourAt(m, y*m.W+x); {
		case c == black && !g.drawn:
			g = guide{drawn: true, before: i, after: n - 1 - i}
		case c == black && g.after == n-i:
			g.after--
		case c == black:
			return g, fmt.Errorf("the %s guide of the .9.png has more than one stretch (the second starts at %d, %d), and a nine-slice has only one; join them", side, x, y)
		case c>>24 != 0 && c != white && c != red: // Android's tools allow a white border, and red layout marks
			return g, fmt.Errorf("pixel (%d, %d) in the border of the .9.png is rgba(%d, %d, %d, %d); make it opaque black for a guide or else transparent, or take .9 out of the name",
				x, y, uint8(c), uint8(c>>8), uint8(c>>16), c>>24)
		}
	}
	return g, nil
}

// colourAt returns pixel number i in the layout of a raster.Palette entry.
func colourAt(m *raster.Image, i int) uint32 {
	if m.Palette != nil {
		return m.Palette[m.Pix[i]]
	}
	return le.Uint32(m.Pix[4*i:])
}
