// Package vp8l writes the lossless bitstream of WebP, as RFC 9649 defines it. It keeps every byte
// of every pixel, needs up to about twelve bytes of memory a pixel, and gives the same result on any
// number of cores.
//
// A trial on a sample chooses the transforms. What they leave is cut into pieces, whose matches are
// found once. Each piece is then parsed twice into a list of symbols: at guessed costs, which shows
// what groups of codes the tiles need, and at the costs of those groups.
package vp8l

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// MaxSide is the most pixels that a picture can have on a side.
const MaxSide = 1 << 14

// Encode returns the contents of a VP8L chunk. Each side of m must be 1 to MaxSide. A picture that
// can be indexed should be, as only then is a palette tried. The only error is that of ctx.
func Encode(ctx context.Context, m *raster.Image) ([]byte, error) {
	return encode(ctx, quick, header(m), m, usedColours(m))
}

// EncodeThoroughly is Encode with a search that takes about a quarter longer. It saves a few percent,
// and much more on some pictures.
func EncodeThoroughly(ctx context.Context, m *raster.Image) ([]byte, error) {
	return encode(ctx, thorough, header(m), m, usedColours(m))
}

func header(m *raster.Image) *huffman.Writer {
	const signature, version = 0x2f, 0
	w := new(huffman.Writer)
	w.Put(signature, 8)
	w.Put(uint64(m.W-1), 14)
	w.Put(uint64(m.H-1), 14)
	putFlag(w, !m.Opaque())
	w.Put(version, 3)
	return w
}

func encode(ctx context.Context, e effort, w *huffman.Writer, m *raster.Image, colours []uint32) ([]byte, error) {
	r := chooseRecipe(ctx, e, m, colours)
	// The palette is a good part of a small file, and only a predictor cares about its order.
	if r.indexed && r.prediction == noPrediction && m.W*m.H <= 1<<19 && !onlyGreen(colours) {
		m, colours = reorder(m, colours)
	}
	return r.encode(ctx, w, m, colours)
}

func (r recipe) encode(ctx context.Context, w *huffman.Writer, m *raster.Image, colours []uint32) ([]byte, error) {
	s := r.apply(ctx, w, m, colours)
	s.compress(ctx)
	s.write(ctx, w)
	if parallel.Yield(ctx) != nil {
		return nil, ctx.Err()
	}
	w.Align()
	return w.Bytes, nil
}
