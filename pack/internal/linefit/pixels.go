// Package linefit is the search that the BC7 and ASTC encoders share. Both formats split a block's
// pixels or channels into groups, and store each group as two end colours and, for each pixel, a
// position from 0 to 64 on the line between them.
//
// Every fit keeps transparent pixels transparent and opaque pixels opaque. It pins the alpha of a
// line's ends, and holds such pixels at those ends, so no encoder has to check its result.
//
// All arithmetic is integer. Errors are sums of squared differences, times Unit.
package linefit

import "github.com/packrat-build/packrat/pack/internal/texel"

// Unit is the error of one channel of one pixel that is off by one.
const Unit = 256

// Color is red, green, blue and alpha.
type Color [4]int32

// Alpha is the index of alpha in a Color.
const Alpha = 3

// Set has a bit for each pixel of a block, row by row.
type Set = uint16

// All is every pixel of a block.
const All Set = 0xffff

// Channels has a bit for each channel of a Color.
type Channels uint8

// RGBA is every channel.
const RGBA Channels = 15

// Pixels is a block made ready for fitting.
type Pixels struct {
	color         [16]Color
	shown         [16]Color // premultiplied, if the colour has straight alpha
	clear, opaque Set
	zeroInClear   Channels // what must decode to zero in a clear pixel

	// With straight alpha, an error counts by how much it changes the premultiplied colour.
	weighted    bool
	colorWeight [16]int32 // from 1 to Unit
	alphaWeight int32
}

// Load replaces p with src.
func (p *Pixels) Load(src *texel.Block, o texel.Options) {
	p.clear, p.opaque = 0, 0
	var colorInClear int32
	for i := range p.color {
		c := &p.color[i]
		c[0], c[1], c[2], c[3] = int32(src[4*i]), int32(src[4*i+1]), int32(src[4*i+2]), int32(src[4*i+3])
		switch c[Alpha] {
		case 0:
			p.clear |= 1 << i
			colorInClear |= c[0] | c[1] | c[2]
		case 255:
			p.opaque |= 1 << i
		}
	}
	p.shown, p.alphaWeight = p.color, Unit
	p.zeroInClear = 1 << Alpha
	if o.Premultiplied && colorInClear == 0 {
		p.zeroInClear = RGBA
	}
	p.weighted = !o.Premultiplied && !o.Data && p.opaque != All && p.clear != All
	if p.weighted {
		p.weigh()
	}
}

// Opaque reports whether every pixel is opaque.
func (p *Pixels) Opaque() bool {
	return p.opaque == All
}

// Translucent reports whether any pixel is neither clear nor opaque.
func (p *Pixels) Translucent() bool {
	return p.clear|p.opaque != All
}

// weigh sets the weights for straight alpha. A clear pixel keeps a little weight, because filtering
// blends its colour into its neighbours. If it has no colour, it takes that of the visible pixels.
func (p *Pixels) weigh() {
	var sum Color
	for i := range p.color {
		c := &p.color[i]
		p.colorWeight[i] = 1 + c[Alpha]*c[Alpha]/255
		for ch := range Alpha {
			sum[ch] += c[ch] * c[Alpha]
			p.shown[i][ch] = (c[ch]*c[Alpha] + 127) / 255
		}
		sum[Alpha] += c[Alpha]
	}
	mean := Color{sum[0] / sum[Alpha], sum[1] / sum[Alpha], sum[2] / sum[Alpha]}
	p.alphaWeight = Unit + dot(&mean, &mean)/255
	for i := range p.color {
		if p.color[i] == (Color{}) {
			p.color[i] = mean
		}
	}
}

func dot(a, b *Color) int32 {
	return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]
}

func difference(a, b *Color) Color {
	return Color{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}
}
