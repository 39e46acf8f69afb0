package aseprite

import "math"

// pixel is R, G, B and straight alpha.
type pixel = [4]uint8

type blendMode int

// The blend modes, as the file numbers them.
const (
	modeNormal blendMode = iota
	modeMultiply
	modeScreen
	modeOverlay
	modeDarken
	modeLighten
	modeDodge
	modeBurn
	modeHardLight
	modeSoftLight
	modeDifference
	modeExclusion
	modeHue
	modeSaturation
	modeColour
	modeLuminosity
	modeAdd
	modeSubtract
	modeDivide
	modeCount
)

// brush lays rows of pixels on a canvas, rounding exactly as the editor does.
type brush struct {
	mode      blendMode
	opacity   int
	oldEditor bool
}

func (b brush) row(dst, src []byte) {
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
		under, over := (*pixel)(dst), pixel(src)
		switch {
		case over == pixel{}:
		case b.mode == modeNormal && over[3] == 255 && b.opacity == 255:
			*under = over
		case b.mode == modeNormal || under[3] == 0:
			*under = normal(*under, over, b.opacity)
		default:
			plain := normal(*under, over, b.opacity)
			blended := normal(*under, b.colour(*under, over), b.opacity)
			backdrop := int(under[3])
			*under = mix(mix(plain, blended, backdrop), blended, mul(backdrop, mul(int(over[3]), b.opacity)))
		}
	}
}

// colour returns over with the colour that the mode gives it on under.
func (b brush) colour(under, over pixel) pixel {
	if b.mode >= modeHue && b.mode <= modeLuminosity {
		return b.wholeColour(under, over)
	}
	for i := range 3 {
		over[i] = uint8(channel(b.mode, int(under[i]), int(over[i])))
	}
	return over
}

func mul(a, b int) int {
	t := a*b + 128
	return (t + t>>8) >> 8
}

func div(a, b int) int { return (255*a + b/2) / b }

func normal(under, over pixel, opacity int) pixel {
	a := mul(int(over[3]), opacity)
	if under[3] == 0 {
		over[3] = uint8(a)
		return over
	}
	alpha := a + int(under[3]) - mul(int(under[3]), a)
	for i := range 3 {
		under[i] = uint8(int(under[i]) + (int(over[i])-int(under[i]))*a/alpha)
	}
	under[3] = uint8(alpha)
	return under
}

// mix goes t/255 of the way from p to q. Neither is ever transparent here.
func mix(p, q pixel, t int) pixel {
	for i := range p {
		p[i] = uint8(int(p[i]) + mul(int(q[i])-int(p[i]), t))
	}
	return p
}

// channel applies a mode that treats red, green and blue alike to backdrop b and source s.
func channel(mode blendMode, b, s int) int {
	switch mode {
	case modeMultiply:
		return mul(b, s)
	case modeScreen:
		return b + s - mul(b, s)
	case modeOverlay:
		return channel(modeHardLight, s, b)
	case modeDarken:
		return min(b, s)
	case modeLighten:
		return max(b, s)
	case modeDodge:
		return channel(modeDivide, b, 255-s)
	case modeBurn:
		return 255 - channel(modeDivide, 255-b, s)
	case modeHardLight:
		if s < 128 {
			return mul(b, 2*s)
		}
		return channel(modeScreen, b, 2*s-255)
	case modeSoftLight:
		return softLight(float64(b)/255, float64(s)/255)
	case modeDifference:
		return max(b-s, s-b)
	case modeExclusion:
		return b + s - 2*mul(b, s)
	case modeAdd:
		return min(b+s, 255)
	case modeSubtract:
		return max(b-s, 0)
	case modeDivide:
		if b == 0 {
			return 0
		}
		if b >= s {
			return 255
		}
		return div(b, s)
	}
	return s
}

// times rounds its product, which keeps a processor from fusing it with an addition.
func times(a, b float64) float64 { return float64(a * b) }

func softLight(b, s float64) int {
	var result float64
	if s <= 0.5 {
		result = b - times(times(1-times(2, s), b), 1-b)
	} else {
		d := math.Sqrt(b)
		if b <= 0.25 {
			d = times(times(times(16, b)-12, b)+4, b)
		}
		result = b + times(times(2, s)-1, d-b)
	}
	return int(times(result, 255) + 0.5)
}
