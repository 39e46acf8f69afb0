package deflate

import (
	"encoding/binary"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// codeword is the bits for half a token. A head's include the length's extra bits; a tail's are
// followed by the token's own.
type codeword struct {
	bits   uint32
	length uint16 // of bits
	total  uint16 // length, and the distance's extra bits
}

// codebook turns tokens into bits.
type codebook struct {
	heads, tails [512]codeword
	end          codeword
}

func (c *codebook) fill(b *block) { c.fillFrom(b.litLen[:], b.dist[:]) }

func (c *codebook) fillFrom(litLenLengths, distLengths []uint8) {
	var litLen [litLenCodes + 2]uint16 // the fixed code has two symbols that are never used
	var dist [distCodes]uint16
	huffman.Codes(litLen[:], litLenLengths)
	huffman.Codes(dist[:], distLengths)
	for s := range 256 {
		n := uint16(litLenLengths[s])
		c.heads[s] = codeword{uint32(litLen[s]), n, n}
		c.tails[s] = c.heads[s]

		l := lengthCodes[s]
		n = uint16(litLenLengths[l.symbol])
		total := n + uint16(l.extraBits)
		c.heads[256+s] = codeword{uint32(litLen[l.symbol]) | uint32(l.extra)<<n, total, total}
	}
	for s, n := range distLengths {
		c.tails[256+s] = codeword{uint32(dist[s]), uint16(n), uint16(int(n) + distExtraBits(s))}
	}
	c.end = codeword{bits: uint32(litLen[endOfBlock]), length: uint16(litLenLengths[endOfBlock])}
}

// writePortable needs room in w.Bytes for the tokens and eight bytes more.
func (c *codebook) writePortable(w *huffman.Writer, tokens []token) {
	out, at := w.Bytes[:cap(w.Bytes)], len(w.Bytes)
	pending, count := w.Pending, w.Count
	for _, t := range tokens {
		head, tail := &c.heads[t.head()], &c.tails[t.tail()]
		rest := uint64(tail.bits | t.distExtra()<<(tail.length&31))
		pending |= (uint64(head.bits) | rest<<(head.length&63)) << (count & 63)
		count += uint(head.length + tail.total)
		binary.LittleEndian.PutUint64(out[at:at+8:at+8], pending)
		at += int(count >> 3)
		pending >>= count & 56
		count &= 7
	}
	w.Bytes, w.Pending, w.Count = out[:at], pending, count
}
