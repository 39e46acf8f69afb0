package vp8l

import (
	"context"

	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// EncodeAlpha returns the alpha of the four-byte picture m as the compressed data of an ALPH chunk,
// which is a stream without a header that has the values in green.
func EncodeAlpha(ctx context.Context, m *raster.Image) ([]byte, error) {
	plane := &raster.Image{W: m.W, H: m.H, Pix: alphaOf(m.Pix), Palette: new(raster.Palette)}
	var indexes [256]byte
	n := 0
	for alpha, used := range usedValues(plane.Pix) {
		if used {
			indexes[alpha], plane.Palette[n] = byte(n), 255<<24|uint32(alpha)<<8
			n++
		}
	}
	if n < len(indexes) {
		renumber(plane.Pix, plane.Pix, &indexes)
	}
	return encode(ctx, quick, new(huffman.Writer), plane, plane.Palette[:n])
}

func alphaOf(pix []byte) []byte {
	plane := make([]byte, len(pix)/4)
	eachChunk(len(plane), func(from, to int) {
		dst, src := plane[from:to], pix[4*from:4*to]
		for ; len(dst) >= 4 && len(src) >= 16; dst, src = dst[4:], src[16:] {
			dst[0], dst[1], dst[2], dst[3] = src[3], src[7], src[11], src[15]
		}
		for i := range dst {
			dst[i] = src[4*i+3]
		}
	})
	return plane
}
