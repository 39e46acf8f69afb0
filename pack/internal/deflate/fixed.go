package deflate

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// fixedCodes are the ones that RFC 1951 gives. They need no header, which is much of a small picture.
var fixedCodes = func() (book codebook) {
	run := func(n int, length uint8) []uint8 { return slices.Repeat([]uint8{length}, n) }
	book.fillFrom(slices.Concat(run(144, 8), run(112, 9), run(24, 7), run(8, 8)), run(distCodes, 5))
	return book
}()

// writeShortest is writeBlock, but takes the fixed codes where they do better.
func writeShortest(w *huffman.Writer, tokens []token, plain []byte) {
	const mostTokens = 4096 // codes that suit more than these save more than their header takes
	if len(tokens) <= mostTokens {
		bits := 3 + int(fixedCodes.end.length)
		for _, t := range tokens {
			bits += int(fixedCodes.heads[t.head()].total + fixedCodes.tails[t.tail()].total)
		}
		if bits < min(planFor(tokens).bits, 8*storedSize(plain)) {
			w.Bytes = slices.Grow(w.Bytes, bits/8+16)
			w.Put(0b010, 3) // fixed and not final
			fixedCodes.write(w, tokens)
			w.Put(uint64(fixedCodes.end.bits), uint(fixedCodes.end.length))
			return
		}
	}
	writeBlock(w, tokens, plain)
}
