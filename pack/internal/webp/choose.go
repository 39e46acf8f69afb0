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

// maxOverestimate is how many times too high a sample can put the score of VP8, on smooth art with
// a few rough places.
const maxOverestimate = 3

// paletteFor returns m as an indexed picture if that promises a lower score than storing it
// directly, and otherwise nil. A score is error plus priced bytes, in the units of
// palette.Options.Error.
//
// A sample flatters a palette, since it has fewer colours and no room for bands. So a palette that
// wins there must win again with the error that it has on the whole.
func paletteFor(ctx context.Context, m *raster.Image, o palette.Options) (*raster.Image, error) {
	if o.Premultiplied && !o.Data && !m.Opaque() {
		// VP8 would leave colour above alpha, which glows when it is drawn.
		return palette.QuantiseForWebP(ctx, m, o)
	}
	s := newSample(m)
	first, firstOptions := whole(m), o
	if m.W*m.H > quickPixels {
		first, firstOptions.Sprites = s, nil
	}
	var indexed *raster.Image
	var paletteBytes, rival int64
	var err, rivalErr error
	parallel.Do(
		func() { rival, rivalErr = directScore(ctx, s, o) },
		func() {
			indexed, err = palette.QuantiseForWebP(ctx, first.Image, firstOptions)
			if err == nil {
				const colourBytes, codeBytes = 3, 30
				paletteBytes = first.bytes(estimateBytes(indexed.Pix, indexed.W)) + colourBytes*int64(slices.Max(indexed.Pix)) + codeBytes
			}
		},
	)
	if err = cmp.Or(err, rivalErr); err != nil {
		return nil, err
	}
	score := paletteBytes * bytePrice(o)
	if first.Image != m {
		if score+first.errorOf(indexed, o) > rival {
			return nil, nil
		}
		indexed, err = palette.QuantiseForWebP(ctx, m, o)
		if err != nil {
			return nil, err
		}
	}
	bands := banding(m, indexed, o)
	score += o.Error(m, indexed) + bands
	if score <= rival && bands > score/3 && score > rival/maxOverestimate {
		// Bands are too plain to be put up with on the word of a sample.
		rival, err = directScore(ctx, whole(m), o)
	}
	if err != nil || score > rival {
		return nil, err
	}
	return indexed, nil
}

func bytePrice(o palette.Options) int64 { return 8 * o.BitPrice() }

// directScore foretells the score of direct from a sample.
func directScore(ctx context.Context, s sample, o palette.Options) (int64, error) {
	const (
		headerBytes = 60
		blankBytes  = 2  // for the modes of a tile
		alphaBytes  = 60 // for its chunks and its codes
	)
	colour, err := directColour(ctx, s.Image, o)
	if errors.Is(err, vp8.ErrTooLarge) {
		return math.MaxInt64, nil
	}
	if err != nil {
		return 0, err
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
	return bytes*bytePrice(o) + s.errorOf(colour.shown, o), nil
}
