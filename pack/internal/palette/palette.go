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
	"image"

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
	return quantise(ctx, m, o, &deflateCosts)
}

// QuantiseForWebP is Quantise for a picture that will be stored as a lossless WebP.
func QuantiseForWebP(ctx context.Context, m *raster.Image, o Options) (*raster.Image, error) {
	return quantise(ctx, m, o, &webpCosts)
}

func quantise(ctx context.Context, m *raster.Image, o Options, costs *copyCosts) (*raster.Image, error) {
	out, s := Exact(m), newSpace(o)
	if out == nil && o.Bleed && !o.Data {
		out = exactWhereVisible(m, s)
	}
	if out != nil {
		return out, ctx.Err()
	}
	price := o.BitPrice()
	book := choose(ctx, histogram(ctx, m, s), s, price)
	indexes := make([]byte, m.W*m.H)
	var used [maxColours]bool
	if o.Dither {
		book.paint(ctx, indexes, m, 0, costs)
		book.dither(ctx, indexes, m, o.Sprites, price)
		for _, index := range indexes {
			used[index] = true
		}
	} else {
		masses := book.paint(ctx, indexes, m, price, costs)
		book.move(masses)
		for i := range used {
			used[i] = masses[i].count > 0
		}
	}
	if parallel.Yield(ctx) != nil {
		return nil, ctx.Err()
	}
	colours := make([]uint32, len(book.entries))
	for i, e := range book.entries {
		colours[i] = e.colour
	}
	return tidy(m, indexes, colours, func(i int) bool { return used[i] }), nil
}
