// Package vp8l writes the lossless bitstream of WebP, as RFC 9649 defines it. It keeps every byte
// of every pixel, needs about ten bytes of memory a pixel, and gives the same result on any number
// of cores.
package vp8l

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// MaxSide is the most pixels that a picture can have on a side.
const MaxSide = 1 << 14

// Encode returns the contents of a VP8L chunk. Each side of m must be 1 to MaxSide. A picture that
// can be indexed should be, as only then is a palette tried. The only error is that of ctx.
func Encode(ctx context.Context, m *raster.Image) ([]byte, error) {
	w := new(huffman.Writer)
	writeHeader(w, m)
	return encode(ctx, w, m)
}

func writeHeader(w *huffman.Writer, m *raster.Image) {
	const signature, version = 0x2f, 0
	w.Put(signature, 8)
	w.Put(uint64(m.W-1), 14)
	w.Put(uint64(m.H-1), 14)
	putFlag(w, !m.Opaque())
	w.Put(version, 3)
}

// EncodeAlpha returns the alpha of the four-byte picture m as the compressed data of an ALPH chunk,
// which is a stream without a header that has the values in green.
func EncodeAlpha(ctx context.Context, m *raster.Image) ([]byte, error) {
	var used [256]bool
	for i := 3; i < len(m.Pix); i += 4 {
		used[m.Pix[i]] = true
	}
	plane := &raster.Image{W: m.W, H: m.H, Pix: make([]byte, m.W*m.H), Palette: new(raster.Palette)}
	var indexes [256]byte
	n := 0
	for alpha := range used {
		if used[alpha] {
			indexes[alpha], plane.Palette[n] = byte(n), black|uint32(alpha)<<8
			n++
		}
	}
	for i := range plane.Pix {
		plane.Pix[i] = indexes[m.Pix[4*i+3]]
	}
	return encode(ctx, new(huffman.Writer), plane)
}

func encode(ctx context.Context, w *huffman.Writer, m *raster.Image) ([]byte, error) {
	colours := usedColours(m)
	return chooseRecipe(ctx, m, colours).encode(ctx, w, m, colours)
}

func usedColours(m *raster.Image) []uint32 {
	if m.Palette == nil {
		return nil
	}
	return m.Palette[:int(slices.Max(m.Pix))+1]
}

func (r recipe) encode(ctx context.Context, w *huffman.Writer, m *raster.Image, colours []uint32) ([]byte, error) {
	s := r.apply(ctx, w, m, colours)
	s.compress(ctx, true)
	s.write(ctx, w, true)
	if parallel.Yield(ctx) != nil {
		return nil, ctx.Err()
	}
	w.Align()
	return w.Bytes, nil
}

// chooseRecipe returns the transforms that do best in a quick trial on a sample of m.
func chooseRecipe(ctx context.Context, m *raster.Image, colours []uint32) recipe {
	candidates := recipes(len(colours))
	part := Sample(m)
	sizes := make([]int64, len(candidates))
	parallel.For(len(candidates), func(i int) {
		head := new(huffman.Writer)
		s := candidates[i].apply(ctx, head, part, colours)
		sizes[i] = s.estimate(ctx) + int64(8*len(head.Bytes))
	})
	return candidates[slices.Index(sizes, slices.Min(sizes))]
}

// Sample returns m if it is small, and otherwise evenly spaced bands of it, for trials.
func Sample(m *raster.Image) *raster.Image {
	const bandRows, share = 32, 12
	leastPixels := min(1<<17, max(1<<14, m.W*m.H/8))
	bands := max(leastPixels/m.W, m.H/share)/bandRows + 1
	if bands*bandRows >= m.H {
		return m
	}
	rowBytes := len(m.Pix) / m.H
	part := &raster.Image{W: m.W, H: bands * bandRows, Palette: m.Palette}
	part.Pix = make([]byte, 0, part.H*rowBytes)
	for band := range bands {
		y := (m.H - bandRows) * (2*band + 1) / (2 * bands)
		part.Pix = append(part.Pix, m.Pix[y*rowBytes:][:bandRows*rowBytes]...)
	}
	return part
}

func putFlag(w *huffman.Writer, set bool) {
	if set {
		w.Put(1, 1)
	} else {
		w.Put(0, 1)
	}
}
