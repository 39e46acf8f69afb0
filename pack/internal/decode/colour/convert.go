package colour

import (
	"encoding/binary"
	"math"
	"sync"
)

// fullLight is white, in the integers in which light is added up. The darkest step of sRGB is 20 of them.
const fullLight = 1<<16 - 1

// srgbOf gives the nearest sample for each amount of light.
var srgbOf = sync.OnceValue(func() *[fullLight + 1]uint8 {
	var table [fullLight + 1]uint8
	light := 0
	for sample := range 256 {
		end := SRGBCurve((float64(sample)+0.5)/255) * fullLight
		for ; light <= fullLight && float64(light) < end; light++ {
			table[light] = uint8(sample)
		}
	}
	return &table
})

// Converter turns the colours of a space into sRGB. White stays white, and what sRGB cannot show is
// clipped, as browsers do it. It serves one goroutine at a time.
type Converter struct {
	space  *Space
	toSRGB matrix
	srgb   *[fullLight + 1]uint8

	// What a sample of each channel adds to sRGB's three lights.
	shallow [3][256][4]int32
	deep    *[3][deepSteps + 1][4]int32 // for every 16th sample of sixteen bits; made when it is first needed
}

const deepSteps = 1 << 12

// NewConverter returns the converter from s.
func NewConverter(s *Space) *Converter {
	c := &Converter{space: s, toSRGB: xyzToSRGB.after(s.toXYZ), srgb: srgbOf()}
	for channel := range c.shallow {
		c.fill(c.shallow[channel][:], channel, 1.0/255)
	}
	return c
}

func (c *Converter) fill(table [][4]int32, channel int, step float64) {
	for i := range table {
		light := fullLight * c.space.light(channel, min(float64(i)*step, 1))
		for to, row := range c.toSRGB {
			table[i][to] = int32(math.Round(times(row[channel], light)))
		}
	}
}

// encode packs three lights as R | G<<8 | B<<16.
func (c *Converter) encode(r, g, b int32) uint32 {
	sample := func(light int32) uint32 { return uint32(c.srgb[uint16(min(max(light, 0), fullLight))]) }
	return sample(r) | sample(g)<<8 | sample(b)<<16
}

// Pixel converts R | G<<8 | B<<16 | A<<24, and leaves alpha alone.
func (c *Converter) Pixel(p uint32) uint32 {
	r, g, b := &c.shallow[0][uint8(p)], &c.shallow[1][uint8(p>>8)], &c.shallow[2][uint8(p>>16)]
	return c.encode(r[0]+g[0]+b[0], r[1]+g[1]+b[1], r[2]+g[2]+b[2]) | p&0xff000000
}

// Row converts the four-byte pixels of src into dst, which may be the same. Zeros stay zeros.
func (c *Converter) Row(dst, src []byte) {
	var from, to uint32 // the last pixel, which flat art mostly repeats
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
		if p := binary.LittleEndian.Uint32(src); p != from {
			from, to = p, 0
			if p != 0 {
				to = c.Pixel(p)
			}
		}
		binary.LittleEndian.PutUint32(dst, to)
	}
}

// Deep converts samples of sixteen bits to R | G<<8 | B<<16. Linear ones need them all: their high
// byte has nothing between the first 13 shades of sRGB.
func (c *Converter) Deep(r, g, b uint16) uint32 {
	const between = 1 << 16 / deepSteps
	if c.deep == nil {
		c.deep = new([3][deepSteps + 1][4]int32)
		for channel := range c.deep {
			c.fill(c.deep[channel][:], channel, float64(between)/math.MaxUint16)
		}
	}
	var sum [3]int32
	for channel, sample := range [3]uint16{r, g, b} {
		below, above, part := &c.deep[channel][sample/between], &c.deep[channel][sample/between+1], int32(sample%between)
		for to := range sum {
			sum[to] += below[to] + (above[to]-below[to])*part/between
		}
	}
	return c.encode(sum[0], sum[1], sum[2])
}
