package decode

import "image"

// chromaAt returns the two colour samples of a pixel. Along an axis with one sample for two
// pixels, they are three parts of the nearest sample and one of the next, as in libjpeg and libwebp.
// Like those, it repeats samples at any coarser ratio.
func chromaAt(s *image.YCbCr, x, y int) (cb, cr uint8) {
	// second returns a pixel that has the second nearest sample to pixel i of n.
	second := func(i, n int) int { return min(max(i+2*(i%2)-1, 0), n-1) }
	x1, y1 := x, y
	switch s.SubsampleRatio {
	case image.YCbCrSubsampleRatio420:
		x1, y1 = second(x, s.Rect.Dx()), second(y, s.Rect.Dy())
	case image.YCbCrSubsampleRatio422:
		x1 = second(x, s.Rect.Dx())
	case image.YCbCrSubsampleRatio440:
		y1 = second(y, s.Rect.Dy())
	default:
		i := s.COffset(x, y)
		return s.Cb[i], s.Cr[i]
	}
	nearest, across, down, diagonal := s.COffset(x, y), s.COffset(x1, y), s.COffset(x, y1), s.COffset(x1, y1)
	mix := func(plane []byte) uint8 {
		return uint8((9*int(plane[nearest]) + 3*int(plane[across]) + 3*int(plane[down]) + int(plane[diagonal]) + 8) >> 4)
	}
	return mix(s.Cb), mix(s.Cr)
}
