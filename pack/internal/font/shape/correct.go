package shape

import (
	"image"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// A cell is the square between the centres of four pixels, in which a game interpolates their colours. It has the
// index of its top left pixel, which is also the first of its fine × fine samples.
const fine = 8

// samples has a bit for each sample of each cell, row by row, which is set if the sample lies inside the path.
type samples []uint64

func (s samples) atPixel(i int) bool { return s[i]&1 != 0 }

// sample needs a boundary that lies more than a pixel before the ends of size.
func sample(boundary []segment, size image.Point) samples {
	const step = pixel / fine
	ceil := func(v int64) int { return int((v + step - 1) / step) }
	// First a bit marks each sample that is on the other side from the one to its left.
	cells := make(samples, size.X*size.Y)
	for _, s := range boundary {
		b, d := s.box(), s.direction()
		for y := ceil(b.low.y); y < ceil(b.high.y); y++ {
			x := ceil(s.from.x + d.x*(int64(y)*step-s.from.y)/d.y)
			cells[y/fine*size.X+x/fine] ^= 1 << (y%fine*fine + x%fine)
		}
	}
	const firstColumn = 0x0101010101010101
	carried := uint64(0)
	for i, c := range cells {
		c ^= c << 1 & (firstColumn * 0xfe)
		c ^= c << 2 & (firstColumn * 0xfc)
		c ^= c << 4 & (firstColumn * 0xf0)
		cells[i] = c ^ carried
		carried = (cells[i] >> (fine - 1) & firstColumn) * 0xff
	}
	return cells
}

// A corrector mends the places where channels that follow different edges interpolate to something that is not there.
type corrector struct {
	m     *raster.Image
	truth samples
	wrong []int // by cell
}

// correct turns a pixel grey wherever that brings the field, as a game will draw it, nearer to the truth.
func correct(m *raster.Image, truth samples, width int) {
	c := corrector{m: m, truth: truth, wrong: make([]int, len(truth))}
	for y := range m.H - 1 {
		for x := range m.W - 1 {
			c.wrong[y*m.W+x] = c.count(y*m.W + x)
		}
	}
	for changed := true; changed; {
		changed = false
		for y := 1; y < m.H-1; y++ {
			for x := 1; x < m.W-1; x++ {
				i := y*m.W + x
				changed = c.try(i, grey(c.texel(i).median())) || changed
			}
		}
	}
}

func (c *corrector) texel(i int) *texel { return (*texel)(c.m.Pix[4*i:]) }

// try changes a pixel if that leaves fewer samples wrong.
func (c *corrector) try(i int, t texel) bool {
	cells := [4]int{i - c.m.W - 1, i - c.m.W, i - 1, i}
	old, gain := *c.texel(i), 0
	for _, cell := range cells {
		gain += c.wrong[cell]
	}
	if gain == 0 || t == old {
		return false
	}
	*c.texel(i) = t
	var wrong [4]int
	for n, cell := range cells {
		wrong[n] = c.count(cell)
		if gain -= wrong[n]; gain <= 0 {
			*c.texel(i) = old
			return false
		}
	}
	for n, cell := range cells {
		c.wrong[cell] = wrong[n]
	}
	return true
}

// count returns how many of a cell's samples a game would draw on the wrong side.
func (c *corrector) count(cell int) int {
	corners := [4]texel{*c.texel(cell), *c.texel(cell + 1), *c.texel(cell + c.m.W), *c.texel(cell + c.m.W + 1)}
	var in [3]uint64
	for channel := range in {
		in[channel] = above(int32(corners[0][channel]), int32(corners[1][channel]), int32(corners[2][channel]), int32(corners[3][channel]))
	}
	return bits.OnesCount64((in[0]&in[1] | in[1]&in[2] | in[0]&in[2]) ^ c.truth[cell])
}

// above returns the samples at which one channel is above one half, given its values at the corners of the cell.
func above(topLeft, topRight, bottomLeft, bottomRight int32) (set uint64) {
	const half = 255 * fine * fine / 2
	if topLeft|topRight|bottomLeft|bottomRight < 128 {
		return 0
	}
	for y := range int32(fine) {
		left, right := topLeft*(fine-y)+bottomLeft*y, topRight*(fine-y)+bottomRight*y
		for x := range int32(fine) {
			if left*(fine-x)+right*x > half {
				set |= 1 << (y*fine + x)
			}
		}
	}
	return set
}
