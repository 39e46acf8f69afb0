package raster

import "image"

// Margins are distances outwards from the sides of a rectangle.
type Margins struct{ Left, Top, Right, Bottom int16 }

// AllRound returns margins of n pixels on every side.
func AllRound(n int) Margins { return Margins{int16(n), int16(n), int16(n), int16(n)} }

// Union returns the wider of two margins on each side.
func (m Margins) Union(other Margins) Margins {
	return Margins{max(m.Left, other.Left), max(m.Top, other.Top), max(m.Right, other.Right), max(m.Bottom, other.Bottom)}
}

// Around returns r with the margins added.
func (m Margins) Around(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X-int(m.Left), r.Min.Y-int(m.Top), r.Max.X+int(m.Right), r.Max.Y+int(m.Bottom))
}

// Turned returns where the margins of a picture lie once it is turned.
func (m Margins) Turned(t Turn) Margins {
	r := t.move(m.Around(image.Rectangle{}), image.Rectangle{})
	return Margins{int16(-r.Min.X), int16(-r.Min.Y), int16(r.Max.X), int16(r.Max.Y)}
}

// Surround is what goes around a picture, by the sides that it has once it is turned.
type Surround struct {
	// Solid repeats the edge pixels as they are.
	Solid Margins
	// Whole includes Solid. The rest of it repeats the edge's colour with alpha 0.
	Whole Margins
	// Sparse continues Image.Bleed: that rest takes colour only from the visible pixels that it touches.
	Sparse bool
}

// Draw paints s around the place where the function Draw puts src, as far as that is on dst.
func (s Surround) Draw(dst *Image, x, y int, src *Image, turn Turn) {
	v := place(src, x, y, turn)
	if s.Whole == (Margins{}) || v.rect.Empty() {
		return
	}
	solid, whole := s.Solid.Around(v.rect), s.Whole.Around(v.rect).Intersect(dst.Bounds())
	for y := whole.Min.Y; y < whole.Max.Y; y++ {
		for x := whole.Min.X; x < whole.Max.X; x++ {
			p := image.Pt(x, y)
			if p.In(v.rect) {
				x = v.rect.Max.X - 1
				continue
			}
			c := v.nearest(x, y)
			switch {
			case p.In(solid):
			case c&alphaMask != 0:
				c &^= alphaMask
			case s.Sparse && c != 0:
				c = v.mostOpaqueAtCorners(x, y) &^ alphaMask
			}
			le.PutUint32(dst.Pix[4*(y*dst.W+x):], c)
		}
	}
}

// nearest returns the pixel of the picture that is nearest to x, y.
func (v *placed) nearest(x, y int) uint32 {
	r := &v.rect
	return v.src.colour(v.index(min(max(x, r.Min.X), r.Max.X-1), min(max(y, r.Min.Y), r.Max.Y-1)))
}

// mostOpaqueAtCorners returns zero if a place outside the picture has no visible pixel at a corner.
func (v *placed) mostOpaqueAtCorners(x, y int) uint32 {
	c := max(v.nearest(x-1, y-1), v.nearest(x+1, y-1), v.nearest(x-1, y+1), v.nearest(x+1, y+1))
	if c&alphaMask == 0 {
		return 0
	}
	return c
}
