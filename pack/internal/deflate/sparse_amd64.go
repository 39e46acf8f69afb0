//go:build !purego

package deflate

import "github.com/packrat-build/packrat/pack/internal/huffman"

// markAVX2 needs at least one group.
//
//go:noescape
func markAVX2(seen *[1 << sparseBits]uint32, distances *uint16, marks []byte, src *byte, at int)

// writeSparseBMI2 checks no bounds. It returns how many bytes it has written at out.
//
//go:noescape
func writeSparseBMI2(c *codebook, matches []placedMatch, src []byte, out *byte, pending uint64, count uint) (written int, pendingAfter uint64, countAfter uint)

func (s *sparse) mark(src []byte, at, groups int) {
	if !vector || groups == 0 {
		s.markPortable(src, at, groups)
		return
	}
	_, _ = s.distances[groups*groupPixels-1], src[at+groups*groupBytes+15]
	markAVX2(&s.seen, &s.distances[0], s.marks[:groups], &src[0], at)
}

func (c *codebook) writeSparse(w *huffman.Writer, matches []placedMatch, src []byte) {
	if !vector {
		c.writeSparsePortable(w, matches, src)
		return
	}
	at := len(w.Bytes)
	written, pending, count := writeSparseBMI2(c, matches, src, &w.Bytes[:at+1][at], w.Pending, w.Count)
	w.Bytes, w.Pending, w.Count = w.Bytes[:at+written], pending, count
}
