package decode

import "github.com/packrat-build/packrat/pack/internal/raster"

// rgba packs a colour in the layout of a raster.Palette entry.
func rgba(r, g, b, a uint8) uint32 {
	return uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
}

// widen scales v from 0..top to the nearest of 0..255.
func widen(v, top uint64) uint8 {
	return uint8((v*255 + top/2) / top)
}

// flip turns a four-byte picture upside down.
func flip(m *raster.Image) {
	stride := 4 * m.W
	spare := make([]byte, stride)
	for y := range m.H / 2 {
		top, bottom := m.Pix[y*stride:][:stride], m.Pix[(m.H-1-y)*stride:][:stride]
		copy(spare, top)
		copy(top, bottom)
		copy(bottom, spare)
	}
}

// mirror exchanges left and right in a four-byte picture.
func mirror(m *raster.Image) {
	for y := range m.H {
		for l, r := 4*y*m.W, 4*((y+1)*m.W-1); l < r; l, r = l+4, r-4 {
			a, b := (*[4]byte)(m.Pix[l:]), (*[4]byte)(m.Pix[r:])
			*a, *b = *b, *a
		}
	}
}

func invisible(m *raster.Image) bool {
	for i := 3; i < len(m.Pix); i += 4 {
		if m.Pix[i] != 0 {
			return false
		}
	}
	return true
}

func makeOpaque(m *raster.Image) {
	for i := 3; i < len(m.Pix); i += 4 {
		m.Pix[i] = 255
	}
}

func unpremultiply(m *raster.Image) {
	for p := m.Pix; len(p) > 0; p = p[4:] {
		if a := p[3]; a != 0 {
			for i := range 3 {
				p[i] = widen(uint64(min(p[i], a)), uint64(a))
			}
		}
	}
}
