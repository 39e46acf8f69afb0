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
		for i, alpha := range plane.Pix {
			plane.Pix[i] = indexes[alpha]
		}
	}
	return encode(ctx, new(huffman.Writer), plane, plane.Palette[:n])
}

func alphaOf(pix []byte) []byte {
	plane := make([]byte, len(pix)/4)
	rest := plane
	for ; len(rest) >= 4 && len(pix) >= 16; rest, pix = rest[4:], pix[16:] {
		rest[0], rest[1], rest[2], rest[3] = pix[3], pix[7], pix[11], pix[15]
	}
	for i := range rest {
		rest[i] = pix[4*i+3]
	}
	return plane
}
