package vp8

import "github.com/packrat-build/packrat/pack/internal/raster"

// decoded is the filtered planes as browsers show them, with the alpha of the source.
type decoded struct {
	luma, chroma *plane
	source       *raster.Image
}

// newDecoded repeats the chroma at the ends of each row, as decoders do.
func newDecoded(luma, chroma *plane, source *raster.Image) *decoded {
	width := (source.W + 1) &^ 1
	for y := range (source.H + 1) / 2 {
		copy(chroma.pix[chroma.offset(-2, y):][:2], chroma.pix[chroma.offset(0, y):])
		copy(chroma.pix[chroma.offset(width, y):][:2], chroma.pix[chroma.offset(width-2, y):])
	}
	return &decoded{luma, chroma, source}
}

func (d *decoded) Row(y int, room []byte) []byte {
	c, lastRow := d.chroma, (d.source.H-1)/2
	alphas, luma := d.source.Row(y, nil), d.luma.pix[d.luma.offset(0, y):]
	near, far := c.pix[c.offset(-2, y/2):], c.pix[c.offset(-2, min(max(y/2+2*(y%2)-1, 0), lastRow)):]
	whole := d.source.W &^ 15
	run.toColours(room[:4*whole], alphas, luma, near, far)
	toColours(room[4*whole:], alphas[4*whole:], luma[whole:], near[whole:], far[whole:])
	return room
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
