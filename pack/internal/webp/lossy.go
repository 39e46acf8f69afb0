package webp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/vp8"
	"github.com/packrat-build/packrat/pack/internal/vp8l"
)

// stored is a picture in a file, with the picture that the file decodes to.
type stored struct {
	file  []byte
	shown raster.RowSource
}

// job is a picture to store.
type job struct {
	m       *raster.Image
	o       palette.Options
	indexed func() (*raster.Image, error) // m with a palette, which is made only if it is asked for
}

// Lossy returns a small file for the four-byte picture m, and the picture that it decodes to. It
// takes a palette or VP8, whichever promises the least sum of error, banding and bits, at the price
// that o.Quality puts on a bit. Either way, pixels with alpha 0 or 255 keep their alpha.
// quantise gives m a palette by o. It is called at most once.
func Lossy(ctx context.Context, m *raster.Image, o palette.Options, quantise func() (*raster.Image, error)) (file []byte, decoded raster.RowSource, err error) {
	err = checkSize(m)
	if err != nil {
		return nil, nil, err
	}
	s, err := job{m, o, sync.OnceValues(quantise)}.store(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	return s.file, s.shown, nil
}

func (j job) withPalette(ctx context.Context) (stored, error) {
	indexed, err := j.indexed()
	if err != nil {
		return stored{}, err
	}
	// If nothing was lost, the file should be the exact one, whose longer search is soon done on a small picture.
	if j.m.W*j.m.H <= quickPixels && bytes.Equal(indexed.RGBA().Pix, j.m.Pix) {
		file, err := Lossless(ctx, j.m)
		return stored{file, indexed}, err
	}
	file, err := losslessFile(ctx, indexed)
	return stored{file, indexed}, err
}

// direct stores the picture without a palette, unless it is too large for that. Its alpha stays
// exact. s is its directColour, or is empty if that is not made yet.
func (j job) direct(ctx context.Context, s stored) (stored, error) {
	m, o := j.m, j.o
	var alpha []byte
	var err, alphaErr error
	parallel.Do(
		func() {
			if s.file == nil {
				s, err = directColour(ctx, m, o)
			}
		},
		func() {
			if !o.Data && !m.Opaque() {
				alpha, alphaErr = vp8l.EncodeAlpha(ctx, m)
			}
		},
	)
	if errors.Is(err, vp8.ErrTooLarge) {
		return j.withPalette(ctx)
	}
	if err = cmp.Or(err, alphaErr); err != nil || alpha == nil {
		return s, err
	}
	const hasAlpha, compressed, headers = 0x10, 1, 20
	right, bottom := m.W-1, m.H-1
	features := []byte{hasAlpha, 0, 0, 0, byte(right), byte(right >> 8), 0, byte(bottom), byte(bottom >> 8), 0}
	s.file = container(chunk{"VP8X", features}, chunk{"ALPH", append([]byte{compressed}, alpha...)}, chunk{"VP8 ", s.file[headers:]})
	return s, nil
}

// directColour is direct, but the file of a picture that is not data lacks its alpha.
func directColour(ctx context.Context, m *raster.Image, o palette.Options) (stored, error) {
	if o.Data {
		// VP8 would keep two of the three numbers at half size.
		file, err := Lossless(ctx, m)
		return stored{file, m}, err
	}
	colour, shown, err := vp8.Encode(ctx, m, vp8.Options{BitPrice: o.BitPrice(), LeastVisibility: o.Weight(0)})
	return stored{container(chunk{"VP8 ", colour}), shown}, err
}
