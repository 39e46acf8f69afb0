package vp8

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// show returns the filtered planes as browsers show them, with the alpha of m.
func (e *encoder) show(ctx context.Context, m *raster.Image) *raster.Image {
	const rowsAtOnce = 32
	out, c := raster.New(m.W, m.H), e.chroma
	lastRow, width := (m.H-1)/2, (m.W+1)&^1
	for y := range lastRow + 1 {
		copy(c.pix[c.offset(-2, y):][:2], c.pix[c.offset(0, y):])
		copy(c.pix[c.offset(width, y):][:2], c.pix[c.offset(width-2, y):])
	}
	parallel.For((m.H+rowsAtOnce-1)/rowsAtOnce, func(band int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		for y := band * rowsAtOnce; y < min((band+1)*rowsAtOnce, m.H); y++ {
			to, alphas, luma := out.Pix[4*y*m.W:][:4*m.W], m.Pix[4*y*m.W:], e.luma.pix[e.luma.offset(0, y):]
			near, far := c.pix[c.offset(-2, y/2):], c.pix[c.offset(-2, min(max(y/2+2*(y%2)-1, 0), lastRow)):]
			whole := m.W &^ 15
			run.toColours(to[:4*whole], alphas, luma, near, far)
			toColours(to[4*whole:], alphas[4*whole:], luma[whole:], near[whole:], far[whole:])
		}
	})
	return out
}

// toColours makes a row of pixels. Along each axis, chroma is three parts of the nearest sample and
// one of the next. Its two rows start one sample early. The assembly takes a multiple of 16 pixels.
func toColours(to, alphas, luma, near, far []byte) {
	for x := range len(to) / 4 {
		own := x&^1 + 2
		next := own + 4*(x&1) - 2
		mix := func(channel int) int32 {
			return (9*int32(near[own+channel]) + 3*int32(near[next+channel]) + 3*int32(far[own+channel]) + int32(far[next+channel]) + 8) >> 4
		}
		y, blue, red := int32(luma[x])*19077>>8, mix(0), mix(1)
		c := to[4*x:][:4]
		c[0] = byte(clampByte((y + red*26149>>8 - 14234) >> 6))
		c[1] = byte(clampByte((y - blue*6419>>8 - red*13320>>8 + 8708) >> 6))
		c[2] = byte(clampByte((y + blue*33050>>8 - 17685) >> 6))
		c[3] = alphas[4*x+3]
	}
}
