package vp8l

import "context"

const (
	colourBits = 4 // of the side of a tile that shares multipliers
	colourSide = 1 << colourBits
	// These are what multipliers cost to store, beyond those of the tile to the left.
	knownFactorsCost = 3 * bit
	newFactorsCost   = 12 * bit
)

// factors are the multipliers of a tile, in 32nds, in the order of a pixel's bytes.
type factors struct{ greenToRed, greenToBlue, redToBlue int8 }

// decorrelate takes from red and blue what the other channels foretell of them, and returns the
// multipliers.
func (s *stream) decorrelate(ctx context.Context) tiling {
	all := newTiling(s, colourBits, 2)
	s.eachBand(ctx, func(first, bottom int) {
		var buffer, result [4 * colourSide * colourSide]byte
		above := make([]factors, all.w)
		for top := first; top < bottom; top += colourSide {
			var left factors
			for tx := range all.w {
				width, rows := 4*min(colourSide, s.w-tx*colourSide), min(colourSide, s.h-top)
				corner := s.pix[4*(top*s.w+tx*colourSide):]
				for y := range rows {
					copy(buffer[y*width:], corner[4*y*s.w:][:width])
				}
				tile := buffer[:(rows*width+blockBytes-1)&^(blockBytes-1)]
				clear(tile[rows*width:])
				left = chooseFactors(result[:], tile, left, above[tx])
				if left != (factors{}) {
					crossColour(result[:], tile, left)
					for y := range rows {
						copy(corner[4*y*s.w:][:width], result[y*width:])
					}
				}
				above[tx] = left
				copy(all.pix[4*(top>>colourBits*all.w+tx):], []byte{byte(left.greenToRed), byte(left.greenToBlue), byte(left.redToBlue)})
			}
		}
	})
	return all
}

// chooseFactors walks downhill from the best of the neighbours' multipliers, which are cheaper to store.
// Red and blue do not affect each other, so each try is a step for both.
func chooseFactors(scratch, tile []byte, left, above factors) factors {
	red, blue := crossColour(scratch, tile, left)
	if red+blue <= knownFactorsCost {
		return left
	}
	known, least := left, red+blue
	best := left
	try := func(f factors) int {
		r, b := crossColour(scratch, tile, f)
		if r < red {
			red, best.greenToRed = r, f.greenToRed
		}
		if b < blue {
			blue, best.greenToBlue, best.redToBlue = b, f.greenToBlue, f.redToBlue
		}
		return r + b
	}
	for _, f := range [...]factors{above, {}} {
		if f != left {
			if cost := try(f) + knownFactorsCost; cost < least {
				known, least = f, cost
			}
		}
	}
	for step := int8(16); step >= 4; step /= 2 {
		from := best
		try(factors{from.greenToRed + step, from.greenToBlue + step, from.redToBlue})
		try(factors{from.greenToRed - step, from.greenToBlue - step, from.redToBlue})
		from = best
		try(factors{from.greenToRed + step, from.greenToBlue, from.redToBlue + step})
		try(factors{from.greenToRed - step, from.greenToBlue, from.redToBlue - step})
	}
	// Some of any gain is only chance.
	if red+blue+newFactorsCost < least-least/64 {
		return best
	}
	return known
}

// crossColourPlain writes the pixels of src to dst less what f foretells, and returns the costs of
// their red and blue. The length of src is a multiple of blockBytes.
func crossColourPlain(dst, src []byte, f factors) (redCost, blueCost int) {
	for ; len(src) >= 4 && len(dst) >= 4; src, dst = src[4:], dst[4:] {
		green, red := int(int8(src[1])), int(int8(src[2]))
		b := src[0] - byte(int(f.greenToBlue)*green>>5+int(f.redToBlue)*red>>5)
		r := src[2] - byte(int(f.greenToRed)*green>>5)
		dst[0], dst[1], dst[2], dst[3] = b, src[1], r, src[3]
		redCost, blueCost = redCost+int(byteCosts[r]), blueCost+int(byteCosts[b])
	}
	return redCost, blueCost
}
