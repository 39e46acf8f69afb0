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

// smallPixels is the size up to which a picture is tried in full in every way.
const smallPixels = 1 << 17

// sampleMargin is the percentage by which a way may lose on a sample, and still be tried in full.
const sampleMargin = 20

// way stores a picture in one manner. It returns nil if the picture does not allow that.
type way func(context.Context, *raster.Image, palette.Options) (*candidate, error)

// candidate is a stored picture.
type candidate struct {
	file   []byte
	shown  *raster.Image
	damage int64 // as palette.Options.Error measures it
	// awaitsAlpha is the VP8 chunk of a file that has only its colour so far, and so scores too well.
	awaitsAlpha []byte
}

func (c *candidate) score(o palette.Options) int64 {
	if c == nil {
		return math.MaxInt64
	}
	return c.damage + 8*int64(len(c.file))*o.BitPrice()
}

// Lossy returns a small file for the four-byte picture m, and the four-byte picture that it decodes
// to, which may be m itself. It tries a palette and VP8, and keeps the one with the least sum of
// error and bits, at the price that o.Quality puts on a bit. Either way, pixels with alpha 0 or 255
// keep their alpha.
func Lossy(ctx context.Context, m *raster.Image, o palette.Options) (file []byte, decoded *raster.Image, err error) {
	err = checkSize(m)
	if err != nil {
		return nil, nil, err
	}
	ways := []way{withPalette, withoutPalette}
	if m.W*m.H > smallPixels {
		ways, err = shortlist(ctx, ways, m, o)
		if err != nil {
			return nil, nil, err
		}
	}
	candidates, err := tryAll(ctx, ways, m, o, 0)
	if err == nil && len(ways) == 1 && candidates[0] == nil {
		// The way that suited the sample cannot take the whole.
		candidates, err = tryAll(ctx, []way{withPalette}, m, o, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	best := slices.MinFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.score(o), b.score(o)) })
	return best.file, best.shown.RGBA(), nil
}

// shortlist drops the ways that lose clearly on a sample of m, which saves about half of the time.
func shortlist(ctx context.Context, ways []way, m *raster.Image, o palette.Options) (kept []way, err error) {
	o.Sprites = nil
	candidates, err := tryAll(ctx, ways, vp8l.Sample(m), o, sampleMargin)
	if err != nil {
		return nil, err
	}
	least := int64(math.MaxInt64)
	for _, c := range candidates {
		least = min(least, c.score(o))
	}
	for i, c := range candidates {
		if c.score(o) <= least+least*sampleMargin/100 {
			kept = append(kept, ways[i])
		}
	}
	return kept, nil
}

// tryAll returns a candidate for each way. One that loses by more than margin percent even without
// its alpha is dropped, since alpha takes as long as colour.
func tryAll(ctx context.Context, ways []way, m *raster.Image, o palette.Options, margin int64) ([]*candidate, error) {
	candidates, errs := make([]*candidate, len(ways)), make([]error, len(ways))
	parallel.For(len(ways), func(i int) { candidates[i], errs[i] = ways[i](ctx, m, o) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	least := int64(math.MaxInt64)
	for _, c := range candidates {
		if c != nil && c.awaitsAlpha == nil {
			least = min(least, c.score(o))
		}
	}
	for i, c := range candidates {
		if c == nil || c.awaitsAlpha == nil {
			continue
		}
		if c.score(o)-least > least/100*margin {
			candidates[i] = nil
			continue
		}
		if err := c.addAlpha(ctx, m); err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

func withPalette(ctx context.Context, m *raster.Image, o palette.Options) (*candidate, error) {
	indexed, err := palette.QuantiseForWebP(ctx, m, o)
	if err != nil {
		return nil, err
	}
	file, err := losslessFile(ctx, indexed)
	if err != nil {
		return nil, err
	}
	return &candidate{file: file, shown: indexed, damage: o.Error(m, indexed)}, nil
}

// withoutPalette uses VP8, where that can hold what the picture means.
func withoutPalette(ctx context.Context, m *raster.Image, o palette.Options) (*candidate, error) {
	switch {
	case o.Data:
		// VP8 would keep two of the three numbers at half size.
		file, err := Lossless(ctx, m)
		return &candidate{file: file, shown: m}, err
	case o.Premultiplied && !m.Opaque():
		// VP8 would leave colour above alpha, which glows when it is drawn.
		return nil, nil
	}
	colour, shown, err := vp8.Encode(ctx, m, vp8.Options{BitPrice: o.BitPrice(), LeastVisibility: o.Weight(0)})
	if errors.Is(err, vp8.ErrTooLarge) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	c := &candidate{file: container(chunk{"VP8 ", colour}), shown: shown}
	if !m.Opaque() {
		c.awaitsAlpha = colour
	}
	c.damage = o.Error(m, c.shown)
	return c, nil
}

// addAlpha completes the file with the exact alpha of m.
func (c *candidate) addAlpha(ctx context.Context, m *raster.Image) error {
	alpha, err := vp8l.EncodeAlpha(ctx, m)
	if err != nil {
		return err
	}
	const hasAlpha, compressed = 0x10, 1
	right, bottom := m.W-1, m.H-1
	features := []byte{hasAlpha, 0, 0, 0, byte(right), byte(right >> 8), 0, byte(bottom), byte(bottom >> 8), 0}
	c.file = container(chunk{"VP8X", features}, chunk{"ALPH", append([]byte{compressed}, alpha...)}, chunk{"VP8 ", c.awaitsAlpha})
	c.awaitsAlpha = nil
	return nil
}
