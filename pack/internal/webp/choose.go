package webp

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/vp8"
)

// quickPixels is the size up to which a palette for a whole picture takes little longer than one
// for its sample.
const quickPixels = 1 << 17

// flatteryPercent is about what the error of a palette comes to, for each 100 that a sample foretells.
const flatteryPercent = 110

// maxOverestimate is how many times too high a sample can put the score of VP8, on smooth art with
// a few rough places.
const maxOverestimate = 3

// store takes the way that promises the lower score, which is error plus priced bytes, in the units
// of palette.Options.Error.
//
// A sample flatters a palette, since it has fewer colours and little room for bands. So a palette
// that wins there must win again with the error that it has on the whole.
func store(ctx context.Context, m *raster.Image, o palette.Options) (stored, error) {
	if o.Premultiplied && !o.Data && !m.Opaque() {
		// VP8 would leave colour above alpha, which glows when it is drawn.
		return withPalette(ctx, m, nil, o)
	}
	s := newSample(m)
	first, firstOptions := whole(m), o
	if m.W*m.H > quickPixels {
		first, firstOptions.Sprites = s, nil
	}
	var indexed *raster.Image
	var colour stored
	var rival int64
	var err, rivalErr error
	parallel.Do(
		func() { colour, rival, rivalErr = tryDirect(ctx, s, o) },
		func() { indexed, err = palette.QuantiseForWebP(ctx, first.Image, firstOptions) },
	)
	if err = cmp.Or(err, rivalErr); err != nil {
		return stored{}, err
	}
	const colourBytes, codeBytes = 3, 30
	score := (first.bytes(estimateBytes(indexed.Pix, indexed.W)) + colourBytes*int64(slices.Max(indexed.Pix)) + codeBytes) * bytePrice(o)
	if first.Image != m {
		if score+(first.errorOf(indexed, o)+first.scale(banding(first.Image, indexed, o)))*flatteryPercent/100 > rival {
			return direct(ctx, m, stored{}, o)
		}
		indexed, err = palette.QuantiseForWebP(ctx, m, o)
		if err != nil {
			return stored{}, err
		}
	}
	if s.Image != m {
		colour = stored{}
	}
	bands := banding(m, indexed, o)
	score += o.Error(m, indexed) + bands
	if s.Image != m && score <= rival && bands > score/3 && score > rival/maxOverestimate {
		// Bands are too plain to be put up with on the word of a sample.
		colour, rival, err = tryDirect(ctx, whole(m), o)
		if err != nil {
			return stored{}, err
		}
	}
	if score > rival {
		return direct(ctx, m, colour, o)
	}
	return withPalette(ctx, m, indexed, o)
}

func bytePrice(o palette.Options) int64 { return 8 * o.BitPrice() }

// tryDirect returns directColour of a sample, and the score that it foretells for direct.
func tryDirect(ctx context.Context, s sample, o palette.Options) (stored, int64, error) {
	const (
		headerBytes = 60
		blankBytes  = 2  // for the modes of a tile
		alphaBytes  = 60 // for its chunks and its codes
	)
	colour, err := directColour(ctx, s.Image, o)
	if errors.Is(err, vp8.ErrTooLarge) {
		return stored{}, math.MaxInt64, nil
	}
	if err != nil {
		return stored{}, 0, err
	}
	bytes := s.bytes(max(len(colour.file)-headerBytes, 0)) + headerBytes
	if !o.Data {
		bytes += int64(s.blanks) * blankBytes
	}
	if !o.Data && !s.Opaque() {
		alphas := make([]byte, s.W*s.H)
		for i := range alphas {
			alphas[i] = s.Pix[4*i+3]
		}
		bytes += s.bytes(estimateBytes(alphas, s.W)) + alphaBytes
	}
	return colour, bytes*bytePrice(o) + s.errorOf(colour.shown, o), nil
}
