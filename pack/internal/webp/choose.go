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

// A palette that a sample fills with fullPalette colours has about twice the error on the whole.
const fullPalette = 250

// maxOverestimate is how many times too high a sample can put the score of VP8, on smooth art with
// a few rough places.
const maxOverestimate = 3

// store takes the way that promises the lower score, which is error plus priced bytes, in the units
// of palette.Options.Error.
//
// A sample flatters a palette, since it has fewer colours and no room for bands. So a palette
// that wins there must win again with the error that it has on the whole.
func (j job) store(ctx context.Context) (stored, error) {
	m, o := j.m, j.o
	if o.Premultiplied && !o.Data && !m.Opaque() {
		// VP8 would leave colour above alpha, which glows when it is drawn.
		return j.withPalette(ctx)
	}
	s := newSample(m)
	var colour stored
	var rival, bytes, promise int64
	var err, paletteErr error
	parallel.Do(
		func() { colour, rival, err = tryDirect(ctx, s, o) },
		func() { bytes, promise, paletteErr = j.tryPalette(ctx, s) },
	)
	if err = cmp.Or(err, paletteErr); err != nil {
		return stored{}, err
	}
	if s.Image != m {
		colour = stored{}
	}
	if bytes*bytePrice(o)+promise > rival {
		return j.direct(ctx, colour)
	}
	indexed, err := j.indexed()
	if err != nil {
		return stored{}, err
	}
	bands := banding(m, indexed, o)
	score := bytes*bytePrice(o) + o.Error(m, indexed) + bands
	if s.Image != m && score <= rival && bands > score/3 && score > rival/maxOverestimate {
		// Bands are too plain to be put up with on the word of a sample.
		colour, rival, err = tryDirect(ctx, whole(m), o)
		if err != nil {
			return stored{}, err
		}
	}
	if score > rival {
		return j.direct(ctx, colour)
	}
	return j.withPalette(ctx)
}

// tryPalette foretells the bytes of withPalette, and its error. A small picture
// gets its own palette at once, and needs no guess at its error.
func (j job) tryPalette(ctx context.Context, s sample) (bytes, damage int64, err error) {
	var indexed *raster.Image
	if j.m.W*j.m.H <= quickPixels {
		s = whole(j.m)
		indexed, err = j.indexed()
	} else {
		s, j.o.Sprites = s.thinned(), nil
		indexed, err = palette.QuantiseForWebP(ctx, s.Image, j.o)
	}
	if err != nil {
		return 0, 0, err
	}
	colours := int64(slices.Max(indexed.Pix)) + 1
	if s.Image != j.m {
		damage = s.errorOf(indexed, j.o)
	}
	if colours >= fullPalette {
		damage *= 2
	}
	const colourBytes, codeBytes = 3, 30
	return s.bytes(estimateBytes(indexed.Pix, indexed.W)) + colourBytes*colours + codeBytes, damage, nil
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
	return colour, bytes*bytePrice(o) + s.errorOf(raster.Collect(colour.shown, s.W, s.H), o), nil
}
