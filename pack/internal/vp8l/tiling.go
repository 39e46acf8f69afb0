package vp8l

import (
	"context"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// tiling is a small picture that holds a setting for each square of a large one.
type tiling struct {
	*stream
	bits int // of a square's side
}

func newTiling(s *stream, sideBits int) tiling {
	return tiling{newStream(tilesAcross(s.w, sideBits), tilesAcross(s.h, sideBits)), sideBits}
}

func tilesAcross(pixels, sideBits int) int { return (pixels-1)>>sideBits + 1 }

func (t tiling) write(ctx context.Context, w *huffman.Writer) {
	w.Put(uint64(t.bits-2), 3)
	t.compress(ctx, false)
	t.stream.write(ctx, w, false)
}
