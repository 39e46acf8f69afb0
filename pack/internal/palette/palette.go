// Package palette reduces a picture to at most 256 colours with alpha. It weighs error against the
// bytes that the picture will take once compressed, both in choosing the colours and in giving them
// to pixels. All arithmetic is integer, and the result does not depend on the number of cores.
//
// A histogram of some of the pixels is split into clusters, which are merged down to a palette and refined.
// Then each strip is painted: its pixels get their nearest entries, and trade them for runs and copies where
// that pays. Dithering takes the place of that trade.
package palette

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const maxColours = 256

// Options say what a picture holds and how faithful its copy must be.
type Options struct {
	// Quality is 1 to 100, or 0 for defaultQuality. See Options.BitPrice.
	Quality int
	// Dither trades bytes and measured error for gradients without bands.
	Dither bool
	// Sprites are the rectangles that dithering stays inside. With none, the picture is one sprite.
	Sprites []image.Rectangle
	// Data marks four independent numbers, such as a normal map, whose error alpha does not hide.
	Data bool
	// Premultiplied marks colour that is already multiplied by alpha.
	Premultiplied bool
	// Bleed keeps the colour under alpha 0 roughly. Otherwise it becomes black, unless it is Data.
	Bleed bool
}

// Quantise returns the four-byte picture m as an indexed one that suits deflate with no filter. It
// is exact if m has at most 256 colours. Otherwise pixels with alpha 0 or 255 keep their alpha.
// The entries in use come first, in order of alpha. The only error is that of ctx.
func Quantise(ctx context.Context, m *raster.Image, o Options) (*raster.Image, error) {
	return new(Shared).Quantise(ctx, m, o)
}

// QuantiseForWebP is Quantise for a picture that will be stored as a lossless WebP.
func QuantiseForWebP(ctx context.Context, m *raster.Image, o Options) (*raster.Image, error) {
	return new(Shared).QuantiseForWebP(ctx, m, o)
}

// QuantiseSample treats a sample as QuantiseForWebP would the whole picture: it is not kept exact
// merely because it has fewer colours.
func QuantiseSample(ctx context.Context, sample, whole *raster.Image, o Options) (*raster.Image, error) {
	return (&Shared{inexact: !new(colourSet).addVisible(whole.Pix)}).QuantiseForWebP(ctx, sample, o)
}

// Shared does once the work that is the same for every compressor. Its methods may be called at the
// same time, always with the same picture and options, and their results must not be changed.
type Shared struct {
	inexact bool // even if the colours would fit
	once    sync.Once
	book    *codebook
	// finished is an exact or a dithered picture, neither of which is fitted to a compressor.
	finished *raster.Image
	err      error
}

// Quantise gives what the function of that name gives.
func (s *Shared) Quantise(ctx context.Context, m *raster.Image, o Options) (*raster.Image, error) {
	return s.quantise(ctx, m, o, &deflateCosts)
}

// QuantiseForWebP gives what the function of that name gives.
func (s *Shared) QuantiseForWebP(ctx context.Context, m *raster.Image, o Options) (*raster.Image, error) {
	return s.quantise(ctx, m, o, &webpCosts)
}

func (s *Shared) quantise(ctx context.Context, m *raster.Image, o Options, costs *copyCosts) (*raster.Image, error) {
	s.once.Do(func() {
		s.err = errors.New("choosing the palette failed") // what the others hear of a panic
		s.prepare(ctx, m, o)
		s.err = ctx.Err()
	})
	if s.err != nil {
		return nil, s.err
	}
	if s.finished != nil {
		return s.finished, nil
	}
	indexes := make([]byte, m.W*m.H)
	masses := s.book.paint(ctx, indexes, m, o.BitPrice(), costs)
	if parallel.Yield(ctx) != nil {
		return nil, ctx.Err()
	}
	fitted := &codebook{space: s.book.space, entries: slices.Clone(s.book.entries)}
	fitted.move(masses)
	return tidy(m, indexes, fitted.colours(), func(i int) bool { return masses[i].count > 0 }), nil
}

func (s *Shared) prepare(ctx context.Context, m *raster.Image, o Options) {
	space, price := newSpace(o), o.BitPrice()
	if !s.inexact {
		s.finished = Exact(m)
		if s.finished == nil && o.Bleed && !o.Data {
			s.finished = exactWhereVisible(m, space, price)
		}
	}
	if s.finished != nil {
		return
	}
	s.book = choose(ctx, m, space, price)
	if !o.Dither {
		return
	}
	indexes := make([]byte, m.W*m.H)
	s.book.paint(ctx, indexes, m, 0, &deflateCosts)
	s.book.dither(ctx, indexes, m, o.Sprites, price)
	var used [maxColours]bool
	for _, index := range indexes {
		used[index] = true
	}
	s.finished = tidy(m, indexes, s.book.colours(), func(i int) bool { return used[i] })
}
