package raster

import "image"

// largestSketch is the most bytes that a Sketch holds on to.
const largestSketch = 2 << 20

// Sketch is memory for a picture that is soon done with. The zero value is ready.
type Sketch struct {
	pix     []byte
	palette Palette
}

// room returns a four-byte or indexed picture of undefined pixels, which is valid until the next call.
func (s *Sketch) room(w, h int, palette *Palette) *Image {
	m := &Image{W: w, H: h, Palette: palette}
	size := w * h * m.pixelSize()
	if size > largestSketch {
		return blank(w, h, palette)
	}
	if palette != nil {
		s.palette = *palette
		m.Palette = &s.palette
	}
	if size > len(s.pix) {
		s.pix = make([]byte, min(2*size, largestSketch))
	}
	m.Pix = s.pix[:size]
	return m
}

// Crop is Canvas.Crop, but the picture is valid only until the next use of s.
func (s *Sketch) Crop(c *Canvas, r image.Rectangle) *Image {
	tile, at := c.tileAround(r)
	if tile == nil {
		return c.Crop(r)
	}
	return tile.cropTo(s.room(r.Dx(), r.Dy(), tile.Palette), r.Min.Sub(at))
}

// RGBA is Image.RGBA, but a copy is valid only until the next use of s. m must not lie in s.
func (s *Sketch) RGBA(m *Image) *Image {
	if m.Palette == nil {
		return m
	}
	out := s.room(m.W, m.H, nil)
	m.Palette.Expand(out.Pix, m.Pix)
	return out
}
