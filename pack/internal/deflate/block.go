package deflate

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/entropy"
	"github.com/packrat-build/packrat/pack/internal/huffman"
)

const maxStored = 65535 // bytes in one stored block

// histogram counts tokens by their head and by their tail.
type histogram struct {
	heads, tails [512]uint32
}

func (h *histogram) add(tokens []token) {
	for _, t := range tokens {
		h.heads[t.head()]++
		h.tails[t.tail()]++
	}
}

// symbols counts the symbols of the code for literals and lengths. It returns the extra bits that
// follow them and the distances.
func (h *histogram) symbols(counts *[litLenCodes]uint32) (extraBits int) {
	for s := range 256 {
		counts[s] = h.heads[s] + h.tails[s]
	}
	counts[endOfBlock] = 1
	for i, n := range h.heads[256:] {
		if n > 0 {
			counts[lengthCodes[i].symbol] += n
			extraBits += int(n) * int(lengthCodes[i].extraBits)
		}
	}
	for s, n := range h.tails[256:noTail] {
		extraBits += int(n) * distExtraBits(s)
	}
	return extraBits
}

// entropy returns about how many bits the tokens take, without the work of building their codes.
func (h *histogram) entropy() int {
	var counts [litLenCodes]uint32
	extraBits := h.symbols(&counts)
	return extraBits + codedBits(counts[:]) + codedBits(h.tails[256:noTail])
}

func codedBits(counts []uint32) int {
	var total uint64
	for _, n := range counts {
		total += uint64(n)
	}
	all := entropy.Log2(total)
	var cost int64
	for _, n := range counts {
		if n > 0 {
			// No code is shorter than a bit, however common its symbol.
			cost += int64(n) * max(all-entropy.Log2(uint64(n)), entropy.Bit)
		}
	}
	return int(cost / entropy.Bit)
}

// block is the pair of prefix codes that suits a histogram.
type block struct {
	litLen [litLenCodes]uint8
	dist   [distCodes]uint8
	header header
	bits   int // of the whole block
}

func (b *block) plan(h *histogram) { b.planWithin(h, huffman.MaxLength) }

// planWithin gives no literal or length a code of more than so many bits.
func (b *block) planWithin(h *histogram, longest int) {
	var counts [litLenCodes]uint32
	b.bits = h.symbols(&counts)
	distCounts := h.tails[256:noTail]
	huffman.Lengths(b.litLen[:], counts[:], longest)
	huffman.Lengths(b.dist[:], distCounts, huffman.MaxLength)
	for s, n := range counts {
		b.bits += int(n) * int(b.litLen[s])
	}
	for s, n := range distCounts {
		b.bits += int(n) * int(b.dist[s])
	}
	b.bits += b.header.plan(b.litLen[:], b.dist[:])
}

func planFor(tokens []token) (b block) {
	var h histogram
	h.add(tokens)
	b.plan(&h)
	return b
}

// writeBlock writes tokens, or the bytes they stand for where that is shorter.
func writeBlock(w *huffman.Writer, tokens []token, plain []byte) {
	b := planFor(tokens)
	if b.bits >= 8*storedSize(plain) {
		writePlain(w, plain)
		return
	}
	w.Bytes = slices.Grow(w.Bytes, b.bits/8+16)
	b.header.write(w)
	var book codebook
	book.fill(&b)
	book.write(w, tokens)
	w.Put(uint64(book.end.bits), uint(book.end.length))
}

func storedSize(plain []byte) int { return len(plain) + 5*(1+len(plain)/maxStored) }

// writePlain writes as many stored blocks as it takes.
func writePlain(w *huffman.Writer, plain []byte) {
	for part := range slices.Chunk(plain, maxStored) {
		writeStored(w, part)
	}
}

// writeStored writes a stored block. An empty one is the sync flush that ends a piece.
func writeStored(w *huffman.Writer, plain []byte) {
	w.Put(0, 3)
	w.Align()
	w.Put(uint64(len(plain))|uint64(^uint16(len(plain)))<<16, 32)
	w.Bytes = append(w.Bytes, plain...)
}
