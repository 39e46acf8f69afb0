package vp8l

import (
	"context"
	"math"
)

const (
	maxTileBits = 9
	// These are what a tile saves by having the predictor of a neighbour.
	leftPredictorBonus  = 4 * bit
	abovePredictorBonus = 3 * bit
)

// predict fills s with the differences of the rows that load gives from a prediction, and returns
// the predictors.
func (s *stream) predict(ctx context.Context, load loader, r recipe) tiling {
	s.predicted = true
	sideBits := 3
	if s.shift == 0 {
		sideBits = 4
	} else if r.fine && r.prediction == tiledPredictors {
		sideBits = 2
	}
	modes := newTiling(s, sideBits, 0)
	stride, size := s.w<<s.shift, 1<<s.shift
	s.eachBand(ctx, func(top, bottom int) {
		buffer := buffers.get()
		defer buffers.put(buffer)
		*buffer = sized(*buffer, size+(bottom-top+1)*stride+blockBytes)
		in := window{*buffer, stride, s.shift}
		clear(in.bytes[:size+stride])
		clear(in.bytes[len(in.bytes)-blockBytes:])
		for y := max(top-1, 0); y < bottom; y++ {
			load(in.bytes[size+(y-top+1)*stride:][:stride], y)
		}
		var b block
		for y := top; y < bottom; y += 1 << sideBits {
			s.predictTiles(&b, in, size+(y-top+1)*stride, y, modes, r)
		}
		s.predictEdges(in.bytes[size:], top, bottom)
	})
	if r.prediction == onePredictor {
		modes = newTiling(s, maxTileBits, 0)
		for i := range modes.pix {
			modes.pix[i] = uint8(r.predictor)
		}
	}
	return modes
}

// predictEdges redoes the first column, which is always predicted from above, and the first row,
// from the left. The rows start with the one above top.
func (s *stream) predictEdges(rows []byte, top, bottom int) {
	stride, size := s.w<<s.shift, 1<<s.shift
	out, here := s.pix[top*stride:bottom*stride], rows[stride:]
	for at := 0; at < len(out); at += stride {
		for i := at; i < at+size; i++ {
			out[i] = here[i] - rows[i]
		}
	}
	if top > 0 {
		return
	}
	for i := size; i < stride; i++ {
		out[i] = here[i] - here[i-size]
	}
	if size == 4 {
		out[3] -= 255 // The first pixel is predicted to be opaque black.
	}
}

// predictTiles does the row of tiles at y, which starts at an offset in the window.
func (s *stream) predictTiles(b *block, in window, offset, y int, modes tiling, r recipe) {
	rows, tileBytes := min(1<<modes.bits, s.h-y), 1<<(modes.bits+s.shift)
	chosen := modes.pix[y>>modes.bits*modes.w:][:modes.w]
	above := chosen // Another band may not be done yet. These are still zero, which is no predictor.
	if y%bandRows != 0 {
		above = modes.pix[(y>>modes.bits-1)*modes.w:]
	}
	mode, tile := r.predictor, 0
	for x := 0; x < in.stride; x += blockBytes {
		tryPredictors(b, in, offset+x, rows, 1<<mode)
		costs := &b.costs[mode]
		searched := r.prediction == tiledPredictors && costs[0]+costs[1]+costs[2]+costs[3] > leftPredictorBonus
		if searched {
			tryPredictors(b, in, offset+x, rows, allPredictors&^(1<<mode))
		}
		// A block is one tile wide, or two. Their residuals are gathered in those of the first.
		width, first := min(blockBytes, in.stride-x), mode
		for from := 0; from < width; from += tileBytes {
			if searched {
				mode = b.cheapest(from/8, (min(from+tileBytes, width)+7)/8, mode, int(above[tile]))
			}
			if from == 0 {
				first = mode
			}
			for row := 0; row < rows && mode != first; row++ {
				*(*[blockBytes / 2]byte)(b.residuals[first][row][from:]) = [blockBytes / 2]byte(b.residuals[mode][row][from:])
			}
			chosen[tile] = uint8(mode)
			tile++
		}
		out := s.pix[y*in.stride+x:]
		for row := range b.residuals[first][:rows] {
			if width == blockBytes {
				*(*[blockBytes]byte)(out[row*in.stride:]) = b.residuals[first][row]
			} else {
				copy(out[row*in.stride:][:width], b.residuals[first][row][:])
			}
		}
	}
}

// cheapest returns the best predictor for some columns, given those of the neighbouring tiles.
func (b *block) cheapest(from, to, left, above int) int {
	b.costs[left][from] -= leftPredictorBonus
	b.costs[above][from] -= abovePredictorBonus
	least := int64(math.MaxInt64)
	for mode := 1; mode < predictors; mode++ {
		var sum int64
		for _, cost := range b.costs[mode][from:to] {
			sum += cost
		}
		least = min(least, sum<<4|int64(mode))
	}
	return int(least & 15)
}
