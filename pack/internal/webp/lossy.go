package webp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/vp8"
	"github.com/packrat-build/packrat/pack/internal/vp8l"
)

// candidate is one way to store a picture.
type candidate struct {
	file   []byte
	shown  *raster.Image
	damage int64 // as palette.Options.Error measures it
}

func (c *candidate) score(o palette.Options) int64 {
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
	var best *candidate
	var indexed *raster.Image
	var errs [2]error
	parallel.For(2, func(i int) {
		if i == 0 {
			best, errs[i] = withoutPalette(ctx, m, o)
		} else {
			indexed, errs[i] = palette.QuantiseForWebP(ctx, m, o)
		}
	})
	err = cmp.Or(errs[:]...)
	if err != nil {
		return nil, nil, err
	}
	paletted := &candidate{shown: indexed, damage: o.Error(m, indexed)}
	// On painted art, the palette often loses by its error alone, and need not be compressed.
	if best == nil || paletted.score(o) <= best.score(o) {
		paletted.file, err = losslessFile(ctx, indexed)
		if err != nil {
			return nil, nil, err
		}
		if best == nil || paletted.score(o) <= best.score(o) {
			best = paletted
		}
	}
	return best.file, best.shown.RGBA(), nil
}

// withoutPalette returns the rival of a palette, or nil if there is none.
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
