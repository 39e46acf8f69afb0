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

func newTiling(s *stream, sideBits, shift int) tiling {
	t := tiling{newStream(tilesAcross(s.w, sideBits), tilesAcross(s.h, sideBits), shift), sideBits}
	t.care = s.care
	return t
}

func tilesAcross(pixels, sideBits int) int { return (pixels-1)>>sideBits + 1 }

func (t tiling) write(ctx context.Context, w *huffman.Writer) {
	w.Put(uint64(t.bits-2), 3)
	t.writeAside(ctx, w)
}

// writeAside compresses and writes any picture but the main one, which alone may have groups.
func (s *stream) writeAside(ctx context.Context, w *huffman.Writer) {
	if s.shift > 0 && s.w*s.h > 256 {
		s.cacheBits = 6
	}
	s.cut(5) // With one group, large tiles are only quicker.
	s.draft(ctx)
	s.count()
	s.parse(ctx, s.groupCosts())
	s.count()
	s.writeCacheSize(w)
	s.writeSymbols(ctx, w)
}
