//go:build !amd64 || purego

package deflate

import "github.com/packrat-build/packrat/pack/internal/huffman"

func (s *sparse) mark(src []byte, at, groups int) { s.markPortable(src, at, groups) }

func (c *codebook) writeSparse(w *huffman.Writer, matches []placedMatch, src []byte) {
	c.writeSparsePortable(w, matches, src)
}
