// Package linefit is the search that the BC7 and ASTC encoders share. Both formats split a block's
// pixels or channels into groups, and store each group as two end colours and, for each pixel, a
// position from 0 to 64 on the line between them.
//
// Every fit keeps transparent pixels transparent and opaque pixels opaque. It pins the alpha of a
// line's ends, and holds such pixels at those ends, so no encoder has to check its result.
//
// Blocks are searched eight at a time, each in a lane of its own, so that a vector register holds
// one number of every block. No lane affects another. Each vector routine has a plain twin, which
// does the same operations in the same order, one lane at a time.
//
// Errors are weighted sums of squared differences.
package linefit

import (
	"math"
	"math/bits"
)

// Width is the number of lanes.
const Width = 8

// Floats has a number for each lane.
type Floats [Width]float32

// Words has a Color, a Set or a whole number for each lane.
type Words [Width]uint32

// Lanes has a bit for each lane.
type Lanes uint8

func (l Lanes) first() int { return bits.TrailingZeros8(uint8(l)) % Width }

// Each yields the lanes in order.
func (l Lanes) Each(yield func(int) bool) {
	for l != 0 && yield(l.first()) {
		l &= l - 1
	}
}

// Color is a byte each of red, green, blue and alpha, from the lowest. As a choice of channels, it
// has 255 in those that are chosen.
type Color = uint32

// Alpha is the index of alpha in a Color.
const Alpha = 3

// Choices of channels.
const (
	rgba      Color = 0xffffffff
	OnlyAlpha Color = 255 << (8 * Alpha)
)

// Set has a bit for each pixel of a block, row by row.
type Set = uint32

// All is every pixel of a block.
const All Set = 0xffff

// Impossible is an error that is worse than any real one. Many can be added without overflow.
const Impossible = 1 << 40

var impossible = Floats{Impossible, Impossible, Impossible, Impossible, Impossible, Impossible, Impossible, Impossible}

// tiny keeps a divisor from being zero.
const tiny = 1.0 / (1 << 40)

// Mul rounds a product. That stops the compiler from fusing it with a sum, which only some
// processors could do, and which would change the result.
func Mul(a, b float32) float32 { return float32(a * b) }

// clamp takes bounds that are not negative. Floats then compare as their bits do, which is quicker.
func clamp(x, least, most float32) float32 {
	whole := func(f float32) int32 { return int32(math.Float32bits(f)) }
	return math.Float32frombits(uint32(min(max(whole(x), whole(least)), whole(most))))
}

// ladder is a row of whole numbers that are almost evenly spaced. The kth is (k*size + bias) >> 8.
type ladder struct {
	size, bias, last int32
	inverse, offset  float32 // x*inverse + offset, rounded down, is the k that is nearest to x
}

func (l *ladder) nearest(x float32) int32 {
	return (min(int32(Mul(x, l.inverse)+l.offset), l.last)*l.size + l.bias) >> 8
}

func channel(c Color, ch int) int32 { return int32(uint8(c >> (8 * ch & 31))) }
