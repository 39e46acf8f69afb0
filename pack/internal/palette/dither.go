package palette

import (
	"context"
	"image"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	// maxCarry bounds the error that a pixel passes on. Where the palette has nothing close, more would
	// pile up and come out as specks of a foreign colour.
	maxCarry = 16 * level
	// partPixels is about how much of a large sprite is dithered on its own, so that it can use every core.
	partPixels = 1 << 18
	// edgeRatio is how many times further from its neighbours than from its entry a pixel must be, in
	// squared distance, to count as an edge. No band can show there.
	edgeRatio = 64
	// errorsPerBit is the share of a bit's price that an error must pass to be worth spreading. By
	// default that is one level of one channel.
	errorsPerBit = 24
)

// dither diffuses error within each sprite by Floyd and Steinberg's weights, turning round at the
// end of each row. Error stops at hidden pixels, at edges and where an entry is all but exact, so flat
// areas and outlines stay clean. The indexes must be the nearest entries, and sprites that are not equal must not overlap.
func (b *codebook) dither(ctx context.Context, indexes []byte, m *raster.Image, sprites []image.Rectangle, price int64) {
	if len(sprites) == 0 {
		sprites = []image.Rectangle{m.Bounds()}
	}
	var parts []image.Rectangle
	done := map[image.Rectangle]bool{}
	for _, r := range sprites {
		if r = r.Intersect(m.Bounds()); !done[r] {
			done[r] = true
			n := min((r.Dx()*r.Dy()+partPixels-1)/partPixels, r.Dy())
			for i := range n {
				parts = append(parts, image.Rect(r.Min.X, r.Min.Y+r.Dy()*i/n, r.Max.X, r.Min.Y+r.Dy()*(i+1)/n))
			}
		}
	}
	parallel.For(len(parts), func(i int) { b.ditherPart(ctx, indexes, m, parts[i], int32(price/errorsPerBit)) })
}

// carry is error on its way to a pixel, in sixteenths.
type carry struct{ r, g, b, a int32 }

func (c carry) plus(p point, n int32) carry {
	return carry{c.r + n*int32(p.r), c.g + n*int32(p.g), c.b + n*int32(p.b), c.a + n*int32(p.a)}
}

// onto lets a sixteenth of the error go, which leaves less grain.
func (c carry) onto(p point) point {
	moved := func(v int16, by int32) int16 { return clamp(int32(v) + min(max(by*15/256, -maxCarry), maxCarry)) }
	return point{moved(p.r, c.r), moved(p.g, c.g), moved(p.b, c.b), moved(p.a, c.a)}
}

func (b *codebook) ditherPart(ctx context.Context, indexes []byte, m *raster.Image, r image.Rectangle, near int32) {
	// The points of a row, and what the pixels above and here missed by. Each has a spare place at each end.
	w := r.Dx()
	room := make([]point, 3*(w+2))
	points, above, here := room[:w+2], room[w+2:][:w+2], room[2*(w+2):]
	for y := 0; y < r.Dy() && parallel.Yield(ctx) == nil; y++ {
		start := (r.Min.Y+y)*m.W + r.Min.X
		pixels, row := m.Pix[4*start:][:4*w], indexes[start:][:w]
		b.points(points[1:w+1], pixels)
		points[0], points[w+1] = points[1], points[w]
		x, step := 1, 1
		if y%2 == 1 {
			x, step = w, -1
		}
		for ; x >= 1 && x <= w; x += step {
			p, index := points[x], row[x-1]
			if p.a == 0 {
				continue
			}
			miss := p.distance(b.entries[index].at)
			if miss <= near || (p.distance(points[x-1])+p.distance(points[x+1]))/edgeRatio > miss {
				continue
			}
			k := kindOf(colourAt(pixels, x-1))
			wanted := carry{}.plus(here[x-step], 7).plus(above[x-step], 3).plus(above[x], 5).plus(above[x+step], 1).onto(p)
			if k == opaque {
				wanted.a = 255 * level
			}
			index = b.nearest(wanted, k, index)
			row[x-1], here[x] = index, wanted.minus(b.entries[index].at)
		}
		above, here = here, above
		clear(here)
	}
}
