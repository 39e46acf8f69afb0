package pngread

import "github.com/packrat-build/packrat/pack/internal/raster"

// appleChunk comes before the header in a PNG that Xcode has rewritten for iOS. Such a file is
// deflated without zlib's wrapper, and its pixels are blue, green, red and premultiplied alpha.
const appleChunk = "CgBI"

// fromApple restores the order of channels and straight alpha.
func fromApple(m *raster.Image) {
	for p := m.Pix; len(p) > 0; p = p[4:] {
		p[0], p[2] = p[2], p[0]
		alpha := int(p[3])
		for i := 0; i < 3 && alpha > 0; i++ {
			p[i] = uint8(min((int(p[i])*255+alpha/2)/alpha, 255))
		}
	}
}
