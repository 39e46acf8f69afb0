package vp8l

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	colourBits = 4       // of the side of a tile that shares multipliers
	rankCost   = 6 * bit // what each candidate for them costs to store, over the one before
)

// decorrelate takes from red and blue what the other channels foretell of them, and returns the
// multipliers: red to blue, green to blue and green to red in the red, green and blue of a tile.
func (s *stream) decorrelate(ctx context.Context) tiling {
	factors := newTiling(s, colourBits)
	parallel.For((s.h-1)/bandRows+1, func(band int) {
		model := newByteModel()
		var tile, trial []uint32
		first := band * bandRows >> factors.bits
		for ty := first; ty < min(first+bandRows>>factors.bits, factors.h) && parallel.Yield(ctx) == nil; ty++ {
			model.update()
			before := uint32(black)
			for tx := range factors.w {
				rows := func(do func(row []uint32)) {
					for y := ty << factors.bits; y < min((ty+1)<<factors.bits, s.h); y++ {
						do(s.pix[y*s.w:][tx<<factors.bits : min((tx+1)<<factors.bits, s.w)])
					}
				}
				tile = tile[:0]
				rows(func(row []uint32) { tile = append(tile, row...) })
				above := before
				if ty > first {
					above = factors.pix[(ty-1)*factors.w+tx]
				}
				best, least := before, int32(1<<30)
				for rank, candidate := range [...]uint32{before, above, black, fitFactors(tile)} {
					if rank > 0 && candidate == best {
						continue
					}
					trial = append(trial[:0], tile...)
					crossColour(trial, candidate)
					cost := model.cost(trial) + int32(rank*rankCost)
					if cost < least {
						best, least = candidate, cost
					}
				}
				rows(func(row []uint32) {
					crossColour(row, best)
					model.add(row)
				})
				factors.pix[ty*factors.w+tx], before = best, best
			}
		}
	})
	return factors
}

// signed returns the three colour channels of p as signed bytes.
func signed(p uint32) (red, green, blue int64) {
	return int64(int8(p >> 16)), int64(int8(p >> 8)), int64(int8(p))
}

func crossColour(row []uint32, factors uint32) {
	redToBlue, greenToBlue, greenToRed := signed(factors)
	for i, p := range row {
		red, green, blue := signed(p)
		blue -= greenToBlue*green>>5 + redToBlue*red>>5
		red -= greenToRed * green >> 5
		row[i] = p&0xff00ff00 | uint32(uint8(red))<<16 | uint32(uint8(blue))
	}
}

// fitFactors returns multipliers by least squares. Large residuals weigh less, as they do in bits,
// and the multipliers are rounded so that tiles come to share them.
func fitFactors(tile []uint32) uint32 {
	gg, rr := int64(64), int64(64) // A tile with little to go by gets zeros.
	var gr, gb, rb int64
	for _, p := range tile {
		r, g, b := signed(p)
		weight := int64(1024 / int32(16+max(r, -r)+max(g, -g)+max(b, -b)))
		gg += weight * g * g
		rr += weight * r * r
		gr += weight * g * r
		gb += weight * g * b
		rb += weight * r * b
	}
	factor := func(numerator, denominator int64) uint32 {
		const step = 2
		numerator = min(max(numerator, -3*denominator), 3*denominator)
		steps := ((numerator+4*denominator)*(64/step)/denominator+1)/2 - 128/step
		return uint32(uint8(steps * step))
	}
	determinant := (gg*rr-gr*gr)>>8 + 1
	return black | factor((rb*gg-gb*gr)>>8, determinant)<<16 | factor((gb*rr-rb*gr)>>8, determinant)<<8 | factor(gr, gg)
}
