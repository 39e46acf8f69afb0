package vp8

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// fullWeight is that of a block in which every pixel shows fully.
const fullWeight = 255

// plane is luma or one of the two chromas, in whole macroblocks with a border.
type plane struct {
	w, h, stride int
	source       []uint8
	shown        []uint8 // as a decoder has it before the loop filter
	weights      []uint8 // for each block, how much its squared error counts
}

func newPlane(w, h int) *plane {
	p := &plane{w: w, h: h, stride: 1 + w + 4, weights: make([]uint8, w/4*h/4)}
	p.source = make([]uint8, p.stride*(h+2))
	return p
}

func (p *plane) offset(x, y int) int { return (y+1)*p.stride + x + 1 }

func (p *plane) weight(x, y int) int64 { return int64(p.weights[y/4*(p.w/4)+x/4]) }

func (p *plane) sourceBlock(x, y int) (out pixels) {
	for row := range 4 {
		*(*[4]uint8)(out[4*row:]) = [4]uint8(p.source[p.offset(x, y+row):])
	}
	return out
}

// show stores a prediction plus what the coefficients add to it.
func (p *plane) show(x, y int, predicted *pixels, coefficients block) {
	if coefficients != (block{}) {
		coefficients.inverseDCT()
	}
	for row := range 4 {
		out := p.shown[p.offset(x, y+row):][:4]
		for i := range out {
			out[i] = clampByte(int32(predicted[4*row+i]) + coefficients[4*row+i])
		}
	}
}

// newPlanes converts m to limited-range BT.601 with chroma at half size.
func newPlanes(ctx context.Context, m *raster.Image, visibility *[256]uint8) (luma, blue, red *plane) {
	w, h := (m.W+15)&^15, (m.H+15)&^15
	luma, blue, red = newPlane(w, h), newPlane(w/2, h/2), newPlane(w/2, h/2)
	var squared [256]int32
	for alpha, v := range visibility {
		squared[alpha] = (int32(v)*int32(v) + fullWeight - 1) / fullWeight
	}
	lumaWeights, chromaWeights := make([]uint8, len(luma.source)), make([]uint8, len(blue.source))
	parallel.For((m.H+1)/2, func(row int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		for column := range (m.W + 1) / 2 {
			var r, g, b, total int32
			for y := 2 * row; y < min(2*row+2, m.H); y++ {
				for x := 2 * column; x < min(2*column+2, m.W); x++ {
					c := m.Pix[4*(y*m.W+x):][:4]
					weight, at := squared[c[3]], luma.offset(x, y)
					luma.source[at] = uint8((16829*int32(c[0]) + 33039*int32(c[1]) + 6416*int32(c[2]) + 33<<15) >> 16)
					lumaWeights[at] = uint8(weight)
					r, g, b, total = r+weight*int32(c[0]), g+weight*int32(c[1]), b+weight*int32(c[2]), total+weight
				}
			}
			if total > 0 {
				r, g, b = 16*r/total, 16*g/total, 16*b/total
				at := blue.offset(column, row)
				blue.source[at] = uint8((-9714*r - 19070*g + 28784*b + 257<<19) >> 20)
				red.source[at] = uint8((28784*r - 24103*g - 4681*b + 257<<19) >> 20)
				chromaWeights[at] = uint8((total + 3) / 4)
			}
		}
	})
	parallel.For(3, func(i int) {
		if i == 0 {
			luma.prepare(ctx, lumaWeights)
			return
		}
		chroma := [...]*plane{blue, red}[i-1]
		chroma.prepare(ctx, chromaWeights)
		chroma.sharpen()
	})
	for _, p := range []*plane{luma, blue, red} {
		p.shown = make([]uint8, len(p.source))
		for i := range p.stride {
			p.shown[i] = 127
		}
		for y := range p.h {
			p.shown[p.offset(-1, y)] = 129
		}
	}
	return luma, blue, red
}

// prepare weighs the blocks, and continues what is visible into the samples that are not. That
// makes edges cheap, and gives filters something near the right colour to blend in.
func (p *plane) prepare(ctx context.Context, weights []uint8) {
	const reach = 4 // fills every block that has a visible sample, and a rim round it
	const visible, rimWeight = 1, 24
	// A sample's age is the round in which it got its value.
	ages := make([]uint8, len(weights))
	for i, weight := range weights {
		ages[i] = min(weight, visible)
	}
	around := [...]int{-1, 1, -p.stride, p.stride, -p.stride - 1, -p.stride + 1, p.stride - 1, p.stride + 1}
	sums := make([]int32, len(p.weights))
	for round := uint8(visible); round <= reach; round++ {
		for y := 0; y < p.h && parallel.Yield(ctx) == nil; y++ {
			for x, at := 0, p.offset(0, y); x < p.w; x, at = x+1, at+1 {
				if round == visible {
					sums[y/4*(p.w/4)+x/4] += int32(weights[at])
				}
				if ages[at] != 0 {
					continue
				}
				var sum, count, heaviest int32
				for _, step := range &around {
					if ages[at+step]-1 < round {
						weight := int32(weights[at+step]) + 1
						sum, count = sum+weight*int32(p.source[at+step]), count+weight
						heaviest = max(heaviest, weight)
					}
				}
				if count > 0 {
					p.source[at], ages[at] = uint8((sum+count/2)/count), round+1
					sums[y/4*(p.w/4)+x/4] += heaviest * rimWeight / 256
				}
			}
		}
	}
	for i, sum := range sums {
		p.weights[i] = uint8(min((sum+15)/16, fullWeight))
	}
}

// sharpen makes up for the blur with which decoders stretch chroma to full size. A sample of 0 is
// outside the range of chroma, and so is one that has no value.
func (p *plane) sharpen() {
	sharp := make([]uint8, len(p.source))
	for y := range p.h {
		for at := p.offset(0, y); at < p.offset(p.w, y); at++ {
			v := int32(p.source[at])
			var excess int32
			for _, step := range [...]int{-1, 1, -p.stride, p.stride} {
				if v != 0 && p.source[at+step] != 0 {
					excess += v - int32(p.source[at+step])
				}
			}
			sharp[at] = clampByte(v + (excess+4)>>3)
		}
	}
	p.source = sharp
}
