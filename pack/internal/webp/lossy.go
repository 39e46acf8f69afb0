package webp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/vp8"
	"github.com/packrat-build/packrat/pack/internal/vp8l"
)

// smallPixels is the size up to which a picture is tried in full in every way.
const smallPixels = 1 << 19

// way stores a picture in one manner. It returns nil if the picture does not allow that.
type way func(context.Context, *raster.Image, palette.Options) (*candidate, error)

// candidate is a stored picture.
type candidate struct {
	file   []byte
	shown  *raster.Image
	damage int64 // as palette.Options.Error measures it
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
	candidates, err := tryAll(ctx, ways, m, o)
	if err == nil && len(ways) == 1 && candidates[0] == nil {
		// The way that suited the sample cannot take the whole.
		candidates, err = tryAll(ctx, []way{withPalette}, m, o)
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
	candidates, err := tryAll(ctx, ways, vp8l.Sample(m), o)
	if err != nil {
		return nil, err
	}
	least := int64(math.MaxInt64)
	for _, c := range candidates {
		least = min(least, c.score(o))
	}
	for i, c := range candidates {
		if c.score(o) <= least+least/5 {
			kept = append(kept, ways[i])
		}
	}
	return kept, nil
}

func tryAll(ctx context.Context, ways []way, m *raster.Image, o palette.Options) ([]*candidate, error) {
	candidates, errs := make([]*candidate, len(ways)), make([]error, len(ways))
	parallel.For(len(ways), func(i int) { candidates[i], errs[i] = ways[i](ctx, m, o) })
	return candidates, cmp.Or(errs...)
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
	file, err := vp8File(ctx, m, o)
	if errors.Is(err, vp8.ErrTooLarge) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	c := &candidate{file: file}
	_, err = new(decode.Decoder).Read("page.webp", file, decode.Options{}, func(shown *raster.Image) error {
		c.shown = shown.Crop(shown.Bounds())
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("reading back a lossy WebP: %w", err)
	}
	c.damage = o.Error(m, c.shown)
	return c, nil
}

// vp8File returns m with lossy colour and exact alpha.
func vp8File(ctx context.Context, m *raster.Image, o palette.Options) ([]byte, error) {
	settings := vp8.Options{BitPrice: o.BitPrice()}
	for alpha := range settings.Visibility {
		settings.Visibility[alpha] = o.Weight(uint8(alpha))
	}
	colour, err := vp8.Encode(ctx, m, settings)
	if err != nil {
		return nil, err
	}
	if m.Opaque() {
		return container(chunk{"VP8 ", colour}), nil
	}
	alpha, err := vp8l.EncodeAlpha(ctx, m)
	if err != nil {
		return nil, err
	}
	const hasAlpha, compressed = 0x10, 1
	right, bottom := m.W-1, m.H-1
	features := []byte{hasAlpha, 0, 0, 0, byte(right), byte(right >> 8), 0, byte(bottom), byte(bottom >> 8), 0}
	return container(chunk{"VP8X", features}, chunk{"ALPH", append([]byte{compressed}, alpha...)}, chunk{"VP8 ", colour}), nil
}
