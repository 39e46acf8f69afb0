//go:build !purego

package deflate

import (
	"golang.org/x/sys/cpu"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// The assembly gives exactly what the portable functions give, and like them panics without the
// room that their comments ask for.
var vector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

//go:noescape
func parseRowAVX2(r *recent, tokens *token, src *byte, at, end, above int) int

// writeBMI2 needs at least one token. It stops before it would pass the end of out, and then written is -1.
//
//go:noescape
func writeBMI2(c *codebook, tokens []token, out []byte, pending uint64, count uint) (written int, pendingAfter uint64, countAfter uint)

func (r *recent) parseRow(tokens []token, src []byte, at, end, above int) int {
	if !vector || at >= end {
		return r.parseRowPortable(tokens, src, at, end, above)
	}
	_, _ = tokens[(end-at)/2-1], src[end+lookAhead-1]
	return parseRowAVX2(r, &tokens[0], &src[0], at, end, above)
}

func (c *codebook) write(w *huffman.Writer, tokens []token) {
	if !vector || len(tokens) == 0 {
		c.writePortable(w, tokens)
		return
	}
	at := len(w.Bytes)
	written, pending, count := writeBMI2(c, tokens, w.Bytes[at:cap(w.Bytes)], w.Pending, w.Count)
	if written < 0 {
		panic("deflate: a block is longer than was planned")
	}
	w.Bytes, w.Pending, w.Count = w.Bytes[:at+written], pending, count
}
