package linefit

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/texel"
)

// pixels is a block in each lane, made ready for fitting.
type pixels struct {
	color         [16]Words
	clear, opaque Words // sets
	inClear       Words // every bit that any clear pixel has

	// With straight alpha, an error counts by how much it changes the premultiplied colour.
	// Otherwise these are 1.
	weight      [16]Floats
	alphaWeight Floats
}

func (p *pixels) put(lane int, src *texel.Block) {
	lane %= Width
	for i := 0; i < 16; i += 4 {
		row := (*[16]byte)(src[4*i:])
		p.color[i][lane] = binary.LittleEndian.Uint32(row[0:])
		p.color[i+1][lane] = binary.LittleEndian.Uint32(row[4:])
		p.color[i+2][lane] = binary.LittleEndian.Uint32(row[8:])
		p.color[i+3][lane] = binary.LittleEndian.Uint32(row[12:])
	}
}

// survey works out all else from the colours. With straight alpha, a clear pixel keeps a little
// weight, because filtering blends its colour into its neighbours. If it has no colour, it takes
// that of the visible pixels.
func (p *pixels) survey(lanes Lanes, straight bool) {
	if useAVX2 {
		surveyAVX2(p, straight)
		return
	}
	for lane := range lanes.Each {
		var clearSet, opaque Set
		var inClear Color
		for i := range p.color {
			c := p.color[i][lane]
			switch c >> 24 {
			case 0:
				clearSet |= 1 << i
				inClear |= c
			case 255:
				opaque |= 1 << i
			}
			p.weight[i][lane] = 1
		}
		p.clear[lane], p.opaque[lane], p.inClear[lane], p.alphaWeight[lane] = clearSet, opaque, inClear, 1
		if straight {
			p.weigh(lane)
		}
	}
}

func (p *pixels) weigh(lane int) {
	var sum [4]int32
	for i := range p.color {
		c := p.color[i][lane]
		a := channel(c, Alpha)
		p.weight[i][lane] = float32(a*a+255) / (255 * 256)
		sum[0] += channel(c, 0) * a
		sum[1] += channel(c, 1) * a
		sum[2] += channel(c, 2) * a
		sum[Alpha] += a
	}
	var mean Color
	squares := int32(255 * 256)
	for ch := range Alpha {
		value := int32(float32(sum[ch]) / float32(max(sum[Alpha], 1)))
		mean |= Color(value) << (8 * ch)
		squares += value * value
	}
	p.alphaWeight[lane] = float32(squares) / (255 * 256)
	for i := range p.color {
		if p.color[i][lane] == 0 {
			p.color[i][lane] = mean
		}
	}
}

// betterOpaque reports whether it costs less to make all members opaque than to give one colour to
// those that are, as a line must if its alpha varies.
func (p *pixels) betterOpaque(lane int, members Set, channels Color) bool {
	lane &= Width - 1
	var lack, count, r, g, b, squares int32
	for ; members != 0; members &= members - 1 {
		c := p.color[bits.TrailingZeros32(members)&15][lane] & channels
		if short := 255 - channel(c, Alpha); short > 0 {
			lack += short * short
			continue
		}
		x, y, z := channel(c, 0), channel(c, 1), channel(c, 2)
		count, r, g, b, squares = count+1, r+x, g+y, b+z, squares+x*x+y*y+z*z
	}
	return Mul(float32(count*lack), p.alphaWeight[lane]) < float32(count*squares-r*r-g*g-b*b)
}
