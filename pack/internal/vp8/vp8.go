// Package vp8 writes the key frames of RFC 6386, which are the lossy bitstream of WebP. Every
// choice goes to the least sum of error and priced bits. All arithmetic is integer.
package vp8

import (
	"context"
	"errors"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const maxSide = 1<<14 - 1

// ErrTooLarge reports a picture whose sides or data pass the limits of the format.
var ErrTooLarge = errors.New("the picture is too large for a VP8 frame")

// Options say how faithful a frame must be.
type Options struct {
	// BitPrice is the squared error, summed over red, green and blue, that is accepted to save one
	// bit. An error of one level counts 256.
	BitPrice int64
	// Visibility says for each alpha how much of an error in colour shows, from 0 to 255.
	Visibility [256]uint8
}

type encoder struct {
	settings
	w, h          int // in pixels
	columns, rows int // of macroblocks
	luma          *plane
	chroma        [2]*plane

	quantisers [kinds]quantiser
	tokens     tokenWriter
	tokenCosts [contexts]tokenCosts
	modeCosts  *modeCosts
	trials     [2]wholeLuma

	// The choices are kept until the odds of the tokens are known.
	macroblocks []macroblock
	levels      [][]int16 // for each row, each block of the macroblocks that are not empty: a count, then levels
}

// Encode returns the contents of a VP8 chunk with the colour of the four-byte picture m.
// The error is ErrTooLarge or that of ctx.
func Encode(ctx context.Context, m *raster.Image, o Options) ([]byte, error) {
	if max(m.W, m.H) > maxSide {
		return nil, ErrTooLarge
	}
	e := newEncoder(ctx, m, o)
	err := e.choose(ctx, maxModeBytes)
	if err != nil {
		return nil, err
	}
	return e.frame()
}

func newEncoder(ctx context.Context, m *raster.Image, o Options) *encoder {
	e := &encoder{settings: newSettings(o.BitPrice), w: m.W, h: m.H, modeCosts: newModeCosts()}
	e.luma, e.chroma[0], e.chroma[1] = newPlanes(ctx, m, &o.Visibility)
	e.columns, e.rows = e.luma.w/16, e.luma.h/16
	e.macroblocks, e.levels = make([]macroblock, e.columns*e.rows), make([][]int16, e.rows)
	for kind := range e.quantisers {
		e.quantisers[kind] = quantiser{kind, e.steps(kind), e.price, &e.tokenCosts}
	}
	return e
}

// choose decides every macroblock, learning what tokens cost as it goes. It splits macroblocks only
// while their modes stay on course to fit in modeBytes.
func (e *encoder) choose(ctx context.Context, modeBytes int64) error {
	const learnEvery = 128
	allowance := modeBytes * 8 * bit * 7 / 8 / int64(len(e.macroblocks))
	var spent meter
	var kept []int16
	aboves := make([]border, e.columns)
	for row := range e.rows {
		var left border
		kept = kept[:0]
		for column := range e.columns {
			n := row*e.columns + column
			if n%16 == 0 && parallel.Yield(ctx) != nil {
				return ctx.Err()
			}
			if n%learnEvery == 0 {
				e.tokens.learn()
				e.tokens.measure(&e.tokenCosts)
			}
			mb, above := &e.macroblocks[n], &aboves[column]
			var r residue
			e.chooseLuma(mb, &r, 16*column, 16*row, above, &left, spent.cost <= int64(n)*allowance)
			e.chooseChroma(mb, &r, 8*column, 8*row, above, &left)
			start := len(kept)
			mb.empty = true
			r.each(mb.split, above, &left, func(_ int, l *levels, _, _ *uint8) {
				kept = append(append(kept, int16(l.count)), l.values[:l.count]...)
				mb.empty = mb.empty && l.count == 0
			})
			if mb.empty {
				kept = kept[:start]
			}
			e.tokens.putResidue(mb, &r, above, &left)
			mb.putModes(&spent, above, &left)
			spent.cost += bit // for saying whether it is empty
		}
		e.levels[row] = append([]int16(nil), kept...)
		// The last macroblock of the next row predicts from beyond the picture's edge.
		end := e.luma.offset(e.luma.w, 16*row+15)
		for i := range 4 {
			e.luma.shown[end+i] = e.luma.shown[end-1]
		}
	}
	return nil
}
