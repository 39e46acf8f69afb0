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
	"github.com/packrat-build/packrat/pack/internal/vp8l"
)

// trial foretells, from a sample, what each way would make of a whole picture. Errors and scores
// are in the units of palette.Options.Error.
type trial struct {
	sample    sample
	bytePrice int64

	palette                   stored // of the sample
	paletteBits, paletteError int64
	directScore               int64
	lacksAlpha                bool // directScore does not count alpha yet
}

func newTrial(ctx context.Context, m *raster.Image, o palette.Options) (*trial, error) {
	t := &trial{sample: newSample(m), bytePrice: 8 * o.BitPrice()}
	part := t.sample.Image
	if part != m {
		o.Sprites = nil
	}
	var colour stored
	var paletteErr, directErr error
	parallel.Do(
		func() { t.palette, paletteErr = withPalette(ctx, part, o) },
		func() { colour, directErr = directColour(ctx, part, o) },
	)
	if paletteErr == nil && errors.Is(directErr, vp8.ErrTooLarge) {
		t.directScore = math.MaxInt64
		return t, nil
	}
	if err := cmp.Or(paletteErr, directErr); err != nil {
		return nil, err
	}
	// A file has its palette and its codes once, however large it is.
	const colourBytes, directBytes = 3, 60
	colours := int(slices.Max(t.palette.shown.Pix)) + 1
	t.paletteBits = t.price(len(t.palette.file), colourBytes*colours)
	t.paletteError = t.sample.errorOf(t.palette.shown, o)
	t.directScore = t.price(len(colour.file), directBytes) + t.sample.errorOf(colour.shown, o)
	if !o.Data {
		const blankBytes = 2 // VP8 spends these on the modes of a tile
		t.directScore += int64(t.sample.blanks) * blankBytes * t.bytePrice
		t.lacksAlpha = !part.Opaque()
	}
	return t, nil
}

// price returns the score of the whole picture's bytes, from those of the sample, of which fixed do
// not grow with it.
func (t *trial) price(bytes, fixed int) int64 {
	if t.sample.taken == 1 {
		return int64(bytes) * t.bytePrice
	}
	// Seams cost bytes in either way, and a mosaic has less to copy.
	const percentKept = 75
	fixed = min(fixed, bytes/2)
	return t.sample.scale(int64(bytes-fixed)*t.bytePrice)*percentKept/100 + int64(fixed)*t.bytePrice
}

// directBeats reports whether a palette with the given error would lose. Alpha takes as long as
// colour, so it is tried only if it could matter.
func (t *trial) directBeats(ctx context.Context, paletteError int64) bool {
	if t.lacksAlpha && t.directScore < t.paletteBits+paletteError {
		const alphaBytes = 100
		alpha, _ := vp8l.EncodeAlpha(ctx, t.sample.Image) // The only error is that of ctx, which Lossy reports.
		t.directScore, t.lacksAlpha = t.directScore+t.price(len(alpha), alphaBytes), false
	}
	return t.directScore < t.paletteBits+paletteError
}
