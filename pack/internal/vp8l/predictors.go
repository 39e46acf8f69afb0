package vp8l

import (
	"math"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/entropy"
)

const (
	predictors    = 14
	allPredictors = 1<<predictors - 2 // but the first, which is always black
	predictLeft   = 1
	predictSelect = 11
	blockBytes    = 32
	maxBlockRows  = 16
	// unevenCost is added for each four bytes of residuals that are not all zero.
	unevenCost = bit
)

// residualCosts has two tables that add up to about what a byte of a residual costs beyond a zero.
// The first goes by its size and the second by an eighth of that, each limited to 15, which is what
// a vector can look up.
var residualCosts = func() (tables [2][16]uint8) {
	cost := func(size int) uint8 {
		return uint8(entropy.Log2(uint64(1+size)) * bit / entropy.Bit)
	}
	for i := range 16 {
		tables[0][i], tables[1][i] = cost(i), cost(max(8*i+4, 15))-cost(15)
	}
	return tables
}()

var byteCosts = func() (costs [256]uint8) {
	for v := range costs {
		size := min(v, 256-v)
		costs[v] = residualCosts[0][min(size, 15)] + residualCosts[1][min(size/8, 15)]
	}
	return costs
}()

// block holds what each predictor makes of some rows of 32 bytes.
type block struct {
	residuals [predictors][maxBlockRows][blockBytes]byte
	costs     [predictors][blockBytes / 8]int64 // for each column of eight bytes
}

// window is some rows of a picture, with the one above and a margin at both ends.
type window struct {
	bytes         []byte
	stride, shift int
}

// tryPredictorsPlain fills b for each predictor that has a bit in modes, from the rows that start at
// an offset in the window.
func tryPredictorsPlain(b *block, in window, offset, rows int, modes uint) {
	size := 1 << in.shift
	for ; modes != 0; modes &= modes - 1 {
		mode := bits.TrailingZeros(modes)
		b.costs[mode] = [blockBytes / 8]int64{}
		for row := range rows {
			at := offset + row*in.stride
			here, above := in.bytes[at-size:][:size+blockBytes], in.bytes[at-in.stride-size:][:2*size+blockBytes]
			for i := 0; i < blockBytes; i += 8 {
				l, t, tl, tr := le.Uint64(here[i:]), le.Uint64(above[i+size:]), le.Uint64(above[i:]), le.Uint64(above[i+2*size:])
				residual := subtract(le.Uint64(here[i+size:]), prediction8(mode, size, l, t, tl, tr))
				le.PutUint64(b.residuals[mode][row][i:], residual)
				b.costs[mode][i/8] += residualCost(uint32(residual)) + residualCost(uint32(residual>>32))
			}
		}
	}
}

func residualCost(r uint32) int64 {
	return int64(byteCosts[uint8(r)]) + int64(byteCosts[uint8(r>>8)]) + int64(byteCosts[uint8(r>>16)]) + int64(byteCosts[r>>24]) +
		int64(min(r, 1))*unevenCost
}

// These have the lowest and the highest bit of each byte of a word.
const lows, highs = 0x0101010101010101, 0x8080808080808080

// prediction8 predicts eight bytes from those to the left, at the top, and at the top left and right.
func prediction8(mode, size int, l, t, tl, tr uint64) uint64 {
	switch mode {
	case 1:
		return l
	case 2:
		return t
	case 3:
		return tr
	case 4:
		return tl
	case 5:
		return mean(mean(l, tr), t)
	case 6:
		return mean(l, tl)
	case 7:
		return mean(l, t)
	case 8:
		return mean(tl, t)
	case 9:
		return mean(t, tr)
	case 10:
		return mean(mean(l, tl), mean(t, tr))
	case 11:
		across, down := excess(t, tl)|excess(tl, t), excess(l, tl)|excess(tl, l)
		useLeft := below(across, down)
		if size == 4 {
			useLeft = (pixelSums(down) + 0x7fff00007fff - pixelSums(across)) >> 15 & 0x100000001 * math.MaxUint32
		}
		return l&useLeft | t&^useLeft
	case 12:
		return excess(^excess(^l, excess(t, tl)), excess(tl, t))
	}
	middle := mean(l, t)
	return excess(^excess(^middle, excess(middle, tl)&^lows>>1), excess(tl, middle)&^lows>>1)
}

// pixelSums adds up the bytes of each half of a word.
func pixelSums(v uint64) uint64 {
	v = v&0x00ff00ff00ff00ff + v>>8&0x00ff00ff00ff00ff
	return (v + v>>16) & 0x0000ffff0000ffff
}

// The rest work on each byte of a word apart.

func subtract(a, b uint64) uint64 { return (a | highs - b&^highs) ^ (a^^b)&highs }

func mean(a, b uint64) uint64 { return a&b + (a^b)&^lows>>1 }

// below returns 255 where a is less than b.
func below(a, b uint64) uint64 { return mean(^a, b) >> 7 & lows * 255 }

// excess returns a less b, or zero if b is greater.
func excess(a, b uint64) uint64 {
	greater := below(b, a)
	return a&greater - b&greater
}
