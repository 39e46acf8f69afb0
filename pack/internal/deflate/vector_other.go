//go:build !amd64 || purego

package deflate

import "github.com/packrat-build/packrat/pack/internal/huffman"

func (r *recent) parseRow(tokens []token, src []byte, at, end, above int) int {
	return r.parseRowPortable(tokens, src, at, end, above)
}

func (c *codebook) write(w *huffman.Writer, tokens []token) { c.writePortable(w, tokens) }
