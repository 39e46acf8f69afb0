// Package vp8 writes the key frames of RFC 6386, which are the lossy bitstream of WebP. Every
// choice goes to the least sum of error and priced bits. The result is the same on every system.
//
// A macroblock is predicted from its neighbours, which leaves little in it to do at once. So the
// encoder takes 16 macroblocks from different rows, and gives each a lane of every vector. Luma
// and chroma are chosen apart, and meet only in the file.
package vp8

import (
	"cmp"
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
	// LeastVisibility is how much of an error in colour shows under alpha 0, from 0 to 255. Under a
	// higher alpha, as much as that alpha shows.
	LeastVisibility uint8
}

type encoder struct {
	settings
	w, h         int // in pixels
	luma, chroma *plane
}

// Encode returns the contents of a VP8 chunk with the colour of the four-byte picture m, and the
// picture that a decoder makes of it, with the alpha of m. The error is ErrTooLarge or that of ctx.
func Encode(ctx context.Context, m *raster.Image, o Options) (data []byte, shown raster.RowSource, err error) {
	if max(m.W, m.H) > maxSide {
		return nil, nil, ErrTooLarge
	}
	e := newEncoder(ctx, m, o, maxModeBytes)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	parallel.Do(
		func() { data, err = e.frame(ctx) },
		func() { e.deblock(ctx, e.luma) },
		func() { e.deblock(ctx, e.chroma) },
	)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	return data, newDecoded(e.luma, e.chroma, m), nil
}

// newEncoder makes all the choices for m, unless ctx is done first.
func newEncoder(ctx context.Context, m *raster.Image, o Options, modeBytes int64) *encoder {
	e := &encoder{settings: newSettings(o.BitPrice), w: m.W, h: m.H}
	e.luma, e.chroma = newPlane(lumaLayout, m.W, m.H), newPlane(chromaLayout, m.W, m.H)
	e.importPicture(ctx, m, o.LeastVisibility)
	var tasks []func() // which start in order, so no strip waits for one that has not started
	for _, p := range []*plane{e.luma, e.chroma} {
		for _, s := range p.strips(p.stripCount()) {
			tasks = append(tasks, func() { e.choose(ctx, p, s, modeBytes) })
		}
	}
	parallel.Do(tasks...)
	return e
}
