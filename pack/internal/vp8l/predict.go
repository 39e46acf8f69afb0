package vp8l

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/entropy"
)

const (
	predictors    = 14
	predictLeft   = 1
	predictSelect = 11
	maxTileBits   = 9
	bandRows      = 128      // rows that learn their costs together
	predictorBits = 3        // of the side of a tile that shares a predictor
	switchCost    = 10 * bit // of a predictor that neither neighbour has
)

// predict replaces the pixels by their differences from a prediction, and returns the predictors.
func (s *stream) predict(ctx context.Context, how prediction) tiling {
	modes := newTiling(s, maxTileBits)
	if how == tiledPredictors {
		modes = newTiling(s, predictorBits)
	}
	for i := range modes.pix {
		modes.pix[i] = black | predictSelect<<8
	}
	if how == tiledPredictors {
		parallel.For((s.h-1)/bandRows+1, func(band int) { s.choosePredictors(ctx, modes, band) })
	}
	// Going upwards leaves the row above as it was.
	row := make([]uint32, s.w)
	for y := s.h - 1; y >= 0 && parallel.Yield(ctx) == nil; y-- {
		if y == 0 {
			row[0] = subtract(s.pix[0], black)
			for x := 1; x < s.w; x++ {
				row[x] = subtract(s.pix[x], s.pix[x-1])
			}
		} else {
			row[0] = subtract(s.pix[y*s.w], s.pix[(y-1)*s.w])
			for tile, mode := range modes.pix[y>>modes.bits*modes.w:][:modes.w] {
				left, right := s.columns(tile, modes.bits)
				s.residuals(row[left:right], y*s.w+left, int(mode>>8&255))
			}
		}
		copy(s.pix[y*s.w:], row)
	}
	return modes
}

// columns returns those of a tile that use its predictor, which the picture's first does not.
func (s *stream) columns(tile, sideBits int) (left, right int) {
	return max(tile<<sideBits, 1), min((tile+1)<<sideBits, s.w)
}

// choosePredictors gives each tile of a band the predictor whose residuals cost least, going by the
// residuals of the tiles above it.
func (s *stream) choosePredictors(ctx context.Context, modes tiling, band int) {
	model := newByteModel()
	buffer := make([]uint32, 1<<modes.bits)
	first := band * bandRows >> modes.bits
	for ty := first; ty < min(first+bandRows>>modes.bits, modes.h) && parallel.Yield(ctx) == nil; ty++ {
		model.update()
		top, bottom := max(ty<<modes.bits, 1), min((ty+1)<<modes.bits, s.h)
		before := predictSelect
		for tx := range modes.w {
			left, right := s.columns(tx, modes.bits)
			row := buffer[:right-left]
			above := before
			if ty > first {
				above = int(modes.pix[(ty-1)*modes.w+tx] >> 8 & 255)
			}
			best, least := before, int32(1<<30)
			try := func(mode int, cost int32) {
				for y := top; y < bottom && cost < least; y++ {
					s.residuals(row, y*s.w+left, mode)
					cost += model.cost(row)
				}
				if cost < least {
					best, least = mode, cost
				}
			}
			try(before, 0)
			if above != before {
				try(above, switchCost/2)
			}
			for mode := predictLeft; mode < predictors; mode++ {
				if mode != before && mode != above {
					try(mode, switchCost)
				}
			}
			for y := top; y < bottom; y++ {
				s.residuals(row, y*s.w+left, best)
				model.add(row)
			}
			modes.pix[ty*modes.w+tx], before = black|uint32(best)<<8, best
		}
	}
}

// residuals fills out for the pixels from at, which is in neither the first row nor the first column.
func (s *stream) residuals(out []uint32, at, mode int) {
	n := len(out)
	pix, left := s.pix[at:][:n], s.pix[at-1:][:n]
	top, topLeft, topRight := s.pix[at-s.w:][:n], s.pix[at-s.w-1:][:n], s.pix[at-s.w+1:][:n]
	var a, b []uint32 // The simple predictors are the mean of two neighbours, or of one with itself.
	switch mode {
	case 1:
		a, b = left, left
	case 2:
		a, b = top, top
	case 3:
		a, b = topRight, topRight
	case 4:
		a, b = topLeft, topLeft
	case 5:
		for i, p := range pix {
			out[i] = subtract(p, mean(mean(left[i], topRight[i]), top[i]))
		}
	case 6:
		a, b = left, topLeft
	case 7:
		a, b = left, top
	case 8:
		a, b = topLeft, top
	case 9:
		a, b = top, topRight
	case 10:
		for i, p := range pix {
			out[i] = subtract(p, mean(mean(left[i], topLeft[i]), mean(top[i], topRight[i])))
		}
	case 11:
		for i, p := range pix {
			nearer, corner := top[i], spread(topLeft[i])
			if difference(spread(top[i]), corner) < difference(spread(left[i]), corner) {
				nearer = left[i]
			}
			out[i] = subtract(p, nearer)
		}
	case 12:
		for i, p := range pix {
			out[i] = subtract(p, clamp(spread(left[i])+spread(top[i])+256*lanes-spread(topLeft[i])))
		}
	case 13:
		for i, p := range pix {
			middle := spread(mean(left[i], top[i]))
			step := middle + 512*lanes - spread(topLeft[i])
			step += ^step >> 9 & lanes // Halving rounds towards zero.
			out[i] = subtract(p, clamp(middle+step>>1&(511*lanes)))
		}
	}
	for i := range a {
		out[i] = subtract(pix[i], mean(a[i], b[i]))
	}
}

func mean(a, b uint32) uint32 { return a&b + (a^b)&0xfefefefe>>1 }

// lanes has a one in each of the four 16-bit lanes that spread fills.
const lanes = 0x0001000100010001

func spread(p uint32) uint64 { return (uint64(p) | uint64(p)<<24) & (255 * lanes) }

// clamp undoes spread for lanes that hold a channel plus 256, limiting each to a byte.
func clamp(v uint64) uint32 {
	v = v&(v>>8&lanes*255) | v>>9&lanes*255
	return uint32(v | v>>24)
}

// difference returns the sum of the absolute differences of the lanes.
func difference(a, b uint64) uint64 {
	d := a + 256*lanes - b
	negative := ^d >> 8 & lanes
	return (d&(255*lanes) ^ negative*255 + negative) * lanes >> 48
}

// byteModel learns what each value of each byte of a residual costs beyond the commonest one.
type byteModel struct {
	counts [4][256]uint32
	costs  [4][256]int32
}

// newByteModel starts from the belief that small residuals are common.
func newByteModel() *byteModel {
	m := new(byteModel)
	for c := range m.counts {
		for v := range m.counts[c] {
			size := uint32(min(v, 256-v))
			m.counts[c][v] = 4096 / (1 + size*size)
		}
	}
	return m
}

func (m *byteModel) update() {
	for c := range m.counts {
		most := entropy.Log2(uint64(slices.Max(m.counts[c][:])) + 1)
		for v, n := range m.counts[c] {
			m.costs[c][v] = int32((most - entropy.Log2(uint64(n)+1)) / (entropy.Bit / bit))
		}
	}
}

func (m *byteModel) cost(row []uint32) (sum int32) {
	for _, p := range row {
		sum += m.costs[0][uint8(p)] + m.costs[1][uint8(p>>8)] + m.costs[2][uint8(p>>16)] + m.costs[3][p>>24]
	}
	return sum
}

// add leaves out the residuals that a run will cover.
func (m *byteModel) add(row []uint32) {
	var before uint32
	for _, p := range row {
		if p != before {
			m.counts[0][uint8(p)]++
			m.counts[1][uint8(p>>8)]++
			m.counts[2][uint8(p>>16)]++
			m.counts[3][p>>24]++
		}
		before = p
	}
}
