package decode

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Guides is what the border of a nine-patch says about the picture inside it.
type Guides struct {
	NineSlice *spec.NineSlice // nil when neither the top nor the left has a guide
	Padding   *spec.NineSlice // nil when neither the bottom nor the right has one
	Unmarked  spec.Unmarked
	Notes     []string
}

// NinePatch reads the guides in the one-pixel border of an area of m, which the caller then crops.
//
// It accepts all that libGDX's packer does, and reads it alike: a guide is the first unbroken black
// line of its side, and what lies apart from that line is ignored.
func NinePatch(m *raster.Canvas, area image.Rectangle) (Guides, error) {
	var g Guides
	if area.Dx() < 3 || area.Dy() < 3 {
		return g, fmt.Errorf("a nine-patch needs a one-pixel border around its picture, but this one is %dx%d; add the border, or take .9 out of the name",
			area.Dx(), area.Dy())
	}
	inner := area.Inset(1)
	across, down := image.Pt(1, 0), image.Pt(0, 1)
	var lines [4]line
	for i, s := range []side{
		{"top", inner.Min.Sub(down), across, inner.Dx(), false},
		{"left", inner.Min.Sub(across), down, inner.Dy(), false},
		{"bottom", image.Pt(inner.Min.X, inner.Max.Y), across, inner.Dx(), true},
		{"right", image.Pt(inner.Max.X, inner.Min.Y), down, inner.Dy(), true},
	} {
		l := s.read(m)
		switch {
		case l.fault != "" && !s.padding:
			return g, fmt.Errorf("%s; make it opaque black for a guide or else transparent, or take .9 out of the name", l.fault)
		case l.fault != "":
			g.Notes = append(g.Notes, l.fault+", so that side gives no padding; make it opaque black for a guide or else transparent")
		case l.stray != "":
			g.Notes = append(g.Notes, l.stray+", and is ignored, since a guide is one unbroken black line; join it to the guide or erase it")
		}
		lines[i] = l
	}
	top, left, bottom, right := lines[0], lines[1], lines[2], lines[3]
	if top.drawn || left.drawn {
		g.NineSlice = &spec.NineSlice{Left: top.before, Top: left.before, Right: top.after, Bottom: left.after}
		g.Unmarked.StretchX, g.Unmarked.StretchY = !top.drawn, !left.drawn
	} else {
		g.Notes = append(g.Notes, "the nine-patch has no guides, so it is packed as a plain picture without its border; "+
			"mark what stretches with black pixels in its top row and left column")
	}
	if bottom.drawn || right.drawn {
		g.Unmarked.PaddingX, g.Unmarked.PaddingY = !bottom.drawn, !right.drawn
		bottom, right = bottom.or(top), right.or(left)
		g.Padding = &spec.NineSlice{Left: bottom.before, Top: right.before, Right: bottom.after, Bottom: right.after}
	}
	return g, nil
}

// side is one side of the border, without its corners.
type side struct {
	name        string
	start, step image.Point
	length      int
	padding     bool // it marks the content, not what stretches
}

// line is the guide of one side, with the number of unmarked pixels before and after it.
type line struct {
	drawn         bool
	before, after int
	fault         string // describes a pixel that leaves the guide in doubt; drawn is then false
	stray         string // describes the first pixel that was ignored
}

func (l line) or(other line) line {
	if l.drawn {
		return l
	}
	return other
}

func (s side) read(m *raster.Canvas) line {
	const black, red, white = 0xff000000, 0xff0000ff, 0xffffffff
	var l line
	for i := range s.length {
		c := m.At(s.start.Add(s.step.Mul(i)))
		opaque, adjoins := c>>24 == 0xff, l.drawn && l.after == s.length-i
		switch {
		case c>>24 == 0 || c == white || c == red: // Android's tools allow a white border, and red layout marks.
		case !l.drawn && (c == black || opaque && s.padding): // libGDX takes any colour for the first pixel of padding.
			l.drawn, l.before, l.after = true, i, s.length-1-i
		case adjoins && c == black:
			l.after--
		case adjoins || opaque && !l.drawn:
			return line{fault: s.describe(i, c)}
		case l.stray == "":
			l.stray = s.describe(i, c)
		}
	}
	return l
}

// describe counts from the corner, which is pixel 0.
func (s side) describe(i int, c uint32) string {
	return fmt.Sprintf("pixel %d along the %s of the nine-patch's border is rgba(%d, %d, %d, %d)", i+1, s.name, uint8(c), uint8(c>>8), uint8(c>>16), c>>24)
}
