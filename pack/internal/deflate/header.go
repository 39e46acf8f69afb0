package deflate

import "github.com/packrat-build/packrat/pack/internal/huffman"

// Symbols of the code that describes code lengths, beyond the lengths themselves.
const (
	repeatLast = 16 + iota
	fewZeros
	manyZeros
	headerCodes
)

var (
	headerOrder     = [headerCodes]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	headerExtraBits = [headerCodes]uint8{repeatLast: 2, fewZeros: 3, manyZeros: 7}
)

// header is the start of a dynamic block: its code lengths, run-length and prefix coded.
type header struct {
	litLens, dists, orders int // how many lengths of each code are sent
	runs                   [litLenCodes + distCodes]struct{ symbol, extra uint8 }
	runCount               int
	lengths                [headerCodes]uint8
}

// plan describes the two codes and returns the header's size in bits.
func (h *header) plan(litLen, dist []uint8) int {
	for litLen[len(litLen)-1] == 0 {
		litLen = litLen[:len(litLen)-1]
	}
	for dist[len(dist)-1] == 0 {
		dist = dist[:len(dist)-1]
	}
	h.litLens, h.dists, h.runCount = len(litLen), len(dist), 0
	var store [litLenCodes + distCodes]uint8
	all := append(append(store[:0], litLen...), dist...)

	var counts [headerCodes]uint32
	for i := 0; i < len(all); {
		n := 1
		for n < 138 && i+n < len(all) && all[i+n] == all[i] {
			n++
		}
		symbol, extra := all[i], 0
		switch {
		case symbol == 0 && n >= 11:
			symbol, extra = manyZeros, n-11
		case symbol == 0 && n >= 3:
			symbol, extra = fewZeros, n-3
		case i > 0 && all[i-1] == symbol && n >= 3:
			n = min(n, 6)
			symbol, extra = repeatLast, n-3
		default:
			n = 1
		}
		h.runs[h.runCount].symbol, h.runs[h.runCount].extra = symbol, uint8(extra)
		h.runCount++
		counts[symbol]++
		i += n
	}
	huffman.Lengths(h.lengths[:], counts[:], 7)
	h.orders = headerCodes
	for h.orders > 4 && h.lengths[headerOrder[h.orders-1]] == 0 {
		h.orders--
	}
	size := 3 + 5 + 5 + 4 + 3*h.orders
	for s, n := range counts {
		size += int(n) * int(h.lengths[s]+headerExtraBits[s])
	}
	return size
}

func (h *header) write(w *huffman.Writer) {
	w.Put(0b100, 3) // dynamic and not final
	w.Put(uint64(h.litLens-257), 5)
	w.Put(uint64(h.dists-1), 5)
	w.Put(uint64(h.orders-4), 4)
	for _, s := range headerOrder[:h.orders] {
		w.Put(uint64(h.lengths[s]), 3)
	}
	var codes [headerCodes]uint16
	huffman.Codes(codes[:], h.lengths[:])
	for _, r := range h.runs[:h.runCount] {
		n := h.lengths[r.symbol]
		w.Put(uint64(codes[r.symbol])|uint64(r.extra)<<n, uint(n+headerExtraBits[r.symbol]))
	}
}
