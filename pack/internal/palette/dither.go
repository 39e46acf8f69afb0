package palette

import (
	"context"
	"image"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// maxCarry bounds the error that a pixel passes on. Where the palette has nothing close, more would
// pile up and come out as specks of a foreign colour.
const maxCarry = 16 * level

// dither diffuses error within each sprite by Floyd and Steinberg's weights, turning round at the
// end of each row. Error stops at hidden pixels and at those that an entry matches exactly, so flat
// areas stay clean. The indexes must be the nearest entries.
func (b *codebook) dither(ctx context.Context, indexes []byte, m *raster.Image, sprites []image.Rectangle) {
	if len(sprites) == 0 {
		sprites = []image.Rectangle{m.Bounds()}
	}
	done := map[image.Rectangle]bool{}
	for _, r := range sprites {
		if !done[r] {
			done[r] = true
			b.ditherSprite(ctx, indexes, m, r.Intersect(m.Bounds()))
		}
	}
}

func (b *codebook) ditherSprite(ctx context.Context, indexes []byte, m *raster.Image, r image.Rectangle) {
	// These hold sixteenths, and have a spare place at each end.
	here, below := make([]point, r.Dx()+2), make([]point, r.Dx()+2)
	for y := 0; y < r.Dy() && parallel.Yield(ctx) == nil; y++ {
		x, step := 1, 1
		if y%2 == 1 {
			x, step = r.Dx(), -1
		}
		for ; x >= 1 && x <= r.Dx(); x += step {
			i := (r.Min.Y+y)*m.W + r.Min.X + x - 1
			c := colourAt(m, i)
			k := kindOf(c)
			if k == hidden || b.entries[indexes[i]].colour == c {
				continue
			}
			wanted := b.point(c).plus(carried(here[x]))
			if k == opaque {
				wanted.a = 255 * level
			}
			indexes[i] = b.nearest(wanted, k, indexes[i])
			miss := wanted.minus(b.entries[indexes[i]].at)
			here[x+step].addTimes(miss, 7)
			below[x-step].addTimes(miss, 3)
			below[x].addTimes(miss, 5)
			below[x+step].addTimes(miss, 1)
		}
		here, below = below, here
		clear(below)
	}
}

func carried(sixteenths point) point {
	limit := func(v int32) int32 { return min(max(v/16, -maxCarry), maxCarry) }
	return point{limit(sixteenths.r), limit(sixteenths.g), limit(sixteenths.b), limit(sixteenths.a)}
}

func (p *point) addTimes(q point, n int32) {
	*p = p.plus(point{q.r * n, q.g * n, q.b * n, q.a * n})
}
