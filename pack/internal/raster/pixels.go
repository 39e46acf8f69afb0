package raster

import (
	"encoding/binary"
	"image"
)

const alphaMask = 0xff000000

var le = binary.LittleEndian

// Bounds returns the whole picture as a rectangle.
func (m *Image) Bounds() image.Rectangle {
	return image.Rect(0, 0, m.W, m.H)
}

// Crop returns a copy of the part of m inside r. It shares no memory with m, and is indexed if m is.
func (m *Image) Crop(r image.Rectangle) *Image {
	r = r.Intersect(m.Bounds())
	return m.cropTo(blank(r.Dx(), r.Dy(), m.Palette), r.Min)
}

// cropTo fills out with the pixels from a corner on, and returns it.
func (m *Image) cropTo(out *Image, corner image.Point) *Image {
	for y := range out.H {
		copy(out.span(y, 0, out.W), m.span(corner.Y+y, corner.X, corner.X+out.W))
	}
	return out
}

// Rows returns those from top up to bottom, without copying them.
func (m *Image) Rows(top, bottom int) Image {
	stride := m.W * m.pixelSize()
	return Image{W: m.W, H: bottom - top, Pix: m.Pix[top*stride : bottom*stride], Palette: m.Palette}
}

// RGBA returns m itself when it is four-byte, and otherwise an expanded copy.
func (m *Image) RGBA() *Image {
	if m.Palette == nil {
		return m
	}
	out := New(m.W, m.H)
	m.Palette.Expand(out.Pix, m.Pix[:m.W*m.H])
	return out
}

// blank returns a zeroed picture, with its own copy of the palette if there is one.
func blank(w, h int, palette *Palette) *Image {
	if palette == nil {
		return New(w, h)
	}
	return &Image{W: w, H: h, Pix: make([]byte, w*h), Palette: new(*palette)}
}

func (m *Image) pixelSize() int {
	if m.Palette != nil {
		return 1
	}
	return 4
}

// span returns the bytes of row y from column x0 up to column x1.
func (m *Image) span(y, x0, x1 int) []byte {
	size := m.pixelSize()
	return m.Pix[(y*m.W+x0)*size : (y*m.W+x1)*size]
}

// colour returns pixel i, counted along the rows, packed like a palette entry.
func (m *Image) colour(i int) uint32 {
	if m.Palette != nil {
		return m.Palette[m.Pix[i]]
	}
	return le.Uint32(m.Pix[4*i:])
}

// Expand writes four bytes to dst for each index in src.
func (p *Palette) Expand(dst, src []byte) {
	dst = dst[:4*len(src)]
	done := expandVector(dst, src, p)
	for dst, src = dst[4*done:], src[done:]; len(src) >= 4 && len(dst) >= 16; dst, src = dst[16:], src[4:] {
		le.PutUint32(dst[0:], p[src[0]])
		le.PutUint32(dst[4:], p[src[1]])
		le.PutUint32(dst[8:], p[src[2]])
		le.PutUint32(dst[12:], p[src[3]])
	}
	for i, index := range src {
		le.PutUint32(dst[4*i:], p[index])
	}
}
