package vp8l

import (
	"context"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// write appends the main picture, as it was last parsed and grouped.
func (s *stream) write(ctx context.Context, w *huffman.Writer) {
	s.writeCacheSize(w)
	putFlag(w, len(s.counts) > 1)
	if len(s.counts) > 1 {
		s.groups.write(ctx, w)
	}
	s.writeSymbols(ctx, w)
}

func (s *stream) writeCacheSize(w *huffman.Writer) {
	putFlag(w, s.cacheBits > 0)
	if s.cacheBits > 0 {
		w.Put(uint64(s.cacheBits), 4)
	}
}

// writeSymbols appends the codes of each group, and then the pieces. That uses s up.
func (s *stream) writeSymbols(ctx context.Context, w *huffman.Writer) {
	if parallel.Yield(ctx) != nil {
		return
	}
	s.pix = nil
	s.collect()
	books := make([]codebook, len(s.counts))
	parts := make([]huffman.Writer, len(books)+len(s.pieces))
	parallel.For(len(books), func(i int) { books[i] = s.writeCodes(&parts[i], s.counts[i]) })
	parallel.For(len(s.pieces), func(i int) {
		if parallel.Yield(ctx) == nil {
			parts[len(books)+i] = s.pieces[i].write(books)
		}
	})
	size := 8
	for _, part := range parts {
		size += len(part.Bytes) + 1
	}
	w.Bytes = slices.Grow(w.Bytes, size)
	for _, part := range parts {
		join(w, part)
	}
}

// write returns the bits of the piece, and lets go of its symbols.
func (p *piece) write(books []codebook) huffman.Writer {
	buffer := buffers.get()
	defer buffers.put(buffer)
	*buffer = sized(*buffer, 2*len(p.symbols)+8)
	out, next := *buffer, append([]int32{0}, p.ends...)
	var pending, count uint64
	n := 0
	for _, span := range p.spans {
		book := books[p.groups[span.tile]]
		symbols := p.symbols[next[span.tile]:][:span.symbols]
		next[span.tile] += int32(span.symbols)
		n, pending, count = book.put(out, symbols, n, pending, count)
	}
	p.symbols, p.spans = nil, nil
	return huffman.Writer{Bytes: slices.Clone(out[:n]), Pending: pending, Count: uint(count)}
}

// put writes symbols at out[n], after count pending bits, and returns the same three for the next call.
func (book codebook) put(out []byte, symbols []uint16, n int, pending, count uint64) (int, uint64, uint64) {
	add := func(symbol uint16) {
		code := uint64(book[symbol])
		pending |= code >> 8 << (count & 63)
		count += code & 255
	}
	flush := func() {
		le.PutUint64(out[n:n+8], pending)
		n, pending, count = n+int(count>>3), pending>>(count&56), count&7
	}
	// Three codes fit beside the bits that a flush leaves.
	for ; len(symbols) >= 3; symbols = symbols[3:] {
		add(symbols[0])
		add(symbols[1])
		add(symbols[2])
		flush()
	}
	for _, symbol := range symbols {
		add(symbol)
	}
	flush()
	return n, pending, count
}

// join appends the bits of part to w.
func join(w *huffman.Writer, part huffman.Writer) {
	rest := part.Bytes
	for ; len(rest) >= 8; rest = rest[8:] {
		word := le.Uint64(rest)
		w.Bytes = le.AppendUint64(w.Bytes, w.Pending|word<<w.Count)
		w.Pending = bits.RotateLeft64(word, int(w.Count)) & (1<<w.Count - 1)
	}
	for _, b := range rest {
		w.Put(uint64(b), 8)
	}
	w.Put(part.Pending, part.Count)
}

func putFlag(w *huffman.Writer, set bool) {
	if set {
		w.Put(1, 1)
	} else {
		w.Put(0, 1)
	}
}
