// Package palette reduces a picture to at most 256 colours with alpha. It weighs error against the
// bytes that the picture will take once compressed, both in choosing the colours and in giving them
// to pixels. All arithmetic is integer, and the result does not depend on the number of cores.
package palette

import (
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	maxColours = 256
	checkEvery = 1 << 14 // pixels between looks at the context
)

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
	cells := histogram(ctx, m, s)
	book := choose(ctx, cells, s, price)
	out = &raster.Image{W: m.W, H: m.H, Pix: make([]byte, m.W*m.H), Palette: new(raster.Palette)}
	book.assign(ctx, out.Pix, m)
	if o.Dither {
		book.dither(ctx, out.Pix, m, o.Sprites)
	} else {
		if price > 0 {
			book.favourCopies(ctx, out.Pix, m, price, costs)
		}
		book.refit(ctx, out.Pix, m)
	}
	if parallel.Yield(ctx) != nil {
		return nil, ctx.Err()
	}
	for i, e := range book.entries {
		out.Palette[i] = e.colour
	}
	tidy(out)
	return out, nil
}

// Exact returns the four-byte picture m as an indexed one, ordered as by Quantise, or nil if it has
// more than 256 colours.
func Exact(m *raster.Image) *raster.Image {
	out := &raster.Image{W: m.W, H: m.H, Pix: make([]byte, m.W*m.H), Palette: new(raster.Palette)}
	indexes := make(map[uint32]byte, maxColours)
	var last uint32
	var index byte
	for i := range out.Pix {
		c := colourAt(m, i)
		if i == 0 || c != last {
			var known bool
			index, known = indexes[c]
			if !known {
				if len(indexes) == maxColours {
					return nil
				}
				index = byte(len(indexes))
				indexes[c], out.Palette[index] = index, c
			}
			last = c
		}
		out.Pix[i] = index
	}
	tidy(out)
	return out
}

// tidy drops unused and repeated entries. Opaque ones go last, where a PNG need not list their
// alpha, and like colours go together, which helps filters and predictors.
func tidy(m *raster.Image) {
	var used [maxColours]bool
	for _, index := range m.Pix {
		used[index] = true
	}
	var colours []uint32
	for i, c := range m.Palette {
		if used[i] {
			colours = append(colours, c)
		}
	}
	luma := func(c uint32) uint32 { return 2*(c&255) + 5*(c>>8&255) + c>>16&255 }
	slices.SortFunc(colours, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(a>>24, b>>24), cmp.Compare(luma(a), luma(b)), cmp.Compare(a, b))
	})
	colours = slices.Compact(colours)
	var moved [maxColours]byte
	for i, c := range m.Palette {
		moved[i] = byte(slices.Index(colours, c))
	}
	for i, index := range m.Pix {
		m.Pix[i] = moved[index]
	}
	*m.Palette = raster.Palette{}
	copy(m.Palette[:], colours)
}

func colourAt(m *raster.Image, i int) uint32 {
	return binary.LittleEndian.Uint32(m.Pix[4*i:])
}
