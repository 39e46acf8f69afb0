package palette

import (
	"bytes"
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
)

// dither gives each pixel of m an entry, and diffuses error within each sprite by Floyd and Steinberg's
// weights, turning round at the end of each row. Error stops at hidden pixels and at those that an entry
// matches exactly, so flat areas stay clean. The indexes must be zero.
func (b *codebook) dither(ctx context.Context, indexes []byte, m *raster.Image, sprites []image.Rectangle) {
	if len(sprites) == 0 {
		sprites = []image.Rectangle{m.Bounds()}
	}
	parts := claim(indexes, m, sprites)
	b.assignUnclaimed(indexes, m)
	exact := new(exactEntries)
	for i, e := range b.entries {
		n, _ := exact.add(e.colour)
		exact.indexes[n] = uint8(i)
	}
	parallel.For(len(parts), func(i int) { b.ditherPart(ctx, indexes, m, parts[i], exact) })
}

// exactEntries finds the entry that has a certain colour.
type exactEntries struct {
	colourSet
	indexes [maxColours]uint8 // by the colour's number
}

// claim marks the pixels of the sprites with ones, and returns them in parts that do not overlap.
func claim(marks []byte, m *raster.Image, sprites []image.Rectangle) (parts []image.Rectangle) {
next:
	for _, r := range sprites {
		r = r.Intersect(m.Bounds())
		row := func(y int) []byte { return marks[y*m.W:][r.Min.X:r.Max.X] }
		for y := r.Min.Y; y < r.Max.Y; y++ {
			if bytes.IndexByte(row(y), 1) >= 0 {
				continue next
			}
		}
		for y := r.Min.Y; y < r.Max.Y; y++ {
			fill(row(y), 1)
		}
		n := min((r.Dx()*r.Dy()+partPixels-1)/partPixels, r.Dy())
		for i := range n {
			parts = append(parts, image.Rect(r.Min.X, r.Min.Y+r.Dy()*i/n, r.Max.X, r.Min.Y+r.Dy()*(i+1)/n))
		}
	}
	return parts
}

// assignUnclaimed gives the pixels between sprites their nearest entries.
func (b *codebook) assignUnclaimed(marks []byte, m *raster.Image) {
	p := painters.Get().(*painter)
	defer painters.Put(p)
	p.matcher.reset(b)
	next := func(from int, mark byte) int {
		if n := bytes.IndexByte(marks[from:], mark); n >= 0 {
			return from + n
		}
		return len(marks)
	}
	for start := next(0, 0); start < len(marks); {
		end := next(start, 1)
		p.assign(marks[start:end], m.Pix[4*start:4*end])
		start = next(end, 0)
	}
}

// carry is error on its way to a pixel, in sixteenths.
type carry struct{ r, g, b, a int32 }

func (c carry) plus(p point, n int32) carry {
	return carry{c.r + n*int32(p.r), c.g + n*int32(p.g), c.b + n*int32(p.b), c.a + n*int32(p.a)}
}

func (c carry) onto(p point) point {
	moved := func(v int16, by int32) int16 { return clamp(int32(v) + min(max(by/16, -maxCarry), maxCarry)) }
	return point{moved(p.r, c.r), moved(p.g, c.g), moved(p.b, c.b), moved(p.a, c.a)}
}

func (b *codebook) ditherPart(ctx context.Context, indexes []byte, m *raster.Image, r image.Rectangle, exact *exactEntries) {
	// These hold what each pixel of a row missed by, and have a spare place at each end.
	above, here := make([]point, r.Dx()+2), make([]point, r.Dx()+2)
	var index uint8
	for y := 0; y < r.Dy() && parallel.Yield(ctx) == nil; y++ {
		x, step := 1, 1
		if y%2 == 1 {
			x, step = r.Dx(), -1
		}
		start := (r.Min.Y+y)*m.W + r.Min.X - 1
		last, settled := uint32(0), false
		for ; x >= 1 && x <= r.Dx(); x += step {
			c := colourAt(m.Pix, start+x)
			if !settled || c != last {
				k := kindOf(c)
				last, settled = c, true
				if n := *exact.slot(c); n > 0 {
					index = exact.indexes[uint8(n-1)]
				} else if k == hidden {
					index = b.nearest(b.point(c), k, index)
				} else {
					wanted := carry{}.plus(here[x-step], 7).plus(above[x-step], 3).plus(above[x], 5).plus(above[x+step], 1).onto(b.point(c))
					if k == opaque {
						wanted.a = 255 * level
					}
					index, settled = b.nearest(wanted, k, index), false
					here[x] = wanted.minus(b.entries[index].at)
				}
			}
			indexes[start+x] = index
		}
		above, here = here, above
		clear(here)
	}
}
