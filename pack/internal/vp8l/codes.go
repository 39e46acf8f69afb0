package vp8l

import (
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// The symbols that describe a code, beyond the lengths 0 to 15.
const (
	repeatLength = 16 // the last length that was not 0, 3 to 6 times
	fewZeros     = 17 // 3 to 10
	manyZeros    = 18 // 11 to 138
)

var lengthOrder = [...]int{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// codebook holds for each symbol of a group its code, above eight bits for its length.
type codebook []uint32

// writeCodes describes and returns the codes that suit h.
func (s *stream) writeCodes(w *huffman.Writer, h histogram) codebook {
	book := make(codebook, len(h))
	for symbol := 1; symbol < firstRed; symbol++ {
		length := bits.Len(uint(symbol)) - 1
		book[symbol] = uint32((symbol-1<<length)<<8 | length)
	}
	var lengths [maxSymbols]uint8
	var codes [maxSymbols]uint16
	for _, a := range s.alphabets() {
		writeCode(w, lengths[a.from:a.to], h[a.from:a.to])
		huffman.Codes(codes[a.from:a.to], lengths[a.from:a.to])
		for symbol := a.from; symbol < a.to; symbol++ {
			book[symbol] = uint32(codes[symbol])<<8 | uint32(lengths[symbol])
		}
	}
	return book
}

func writeCode(w *huffman.Writer, lengths []uint8, counts []uint32) {
	used, last := 0, 0
	for symbol, n := range counts {
		if n > 0 {
			used, last = used+1, symbol
		}
	}
	switch {
	case used <= 1 && last < 2:
		w.Put(0b001|uint64(last)<<3, 3+1) // a simple code of one short symbol
	case used <= 1 && last < 256:
		w.Put(0b101|uint64(last)<<3, 3+8)
	default:
		huffman.Lengths(lengths, counts, huffman.MaxLength)
		w.Put(0, 1)
		writeLengths(w, lengths)
	}
}

func writeLengths(w *huffman.Writer, lengths []uint8) {
	var counts [len(lengthOrder)]uint32
	var sizes [len(lengthOrder)]uint8
	var codes [len(lengthOrder)]uint16
	runs(lengths, func(symbol, _ int, _ uint) { counts[symbol]++ })
	huffman.Lengths(sizes[:], counts[:], 7)
	huffman.Codes(codes[:], sizes[:])
	listed := len(lengthOrder)
	for listed > 4 && sizes[lengthOrder[listed-1]] == 0 {
		listed--
	}
	w.Put(uint64(listed-4), 4)
	for _, symbol := range lengthOrder[:listed] {
		w.Put(uint64(sizes[symbol]), 3)
	}
	w.Put(0, 1) // Every symbol has its length given.
	runs(lengths, func(symbol, extra int, extraBits uint) {
		w.Put(uint64(codes[symbol]), uint(sizes[symbol]))
		w.Put(uint64(extra), extraBits)
	})
}

// runs calls emit for each symbol that describes the lengths.
func runs(lengths []uint8, emit func(symbol, extra int, extraBits uint)) {
	previous := uint8(8)
	for len(lengths) > 0 {
		length, n := lengths[0], 1
		for n < min(len(lengths), 138) && lengths[n] == length {
			n++
		}
		switch {
		case length == 0 && n >= 11:
			emit(manyZeros, n-11, 7)
		case length == 0 && n >= 3:
			emit(fewZeros, n-3, 3)
		case length == previous && n >= 3:
			n = min(n, 6)
			emit(repeatLength, n-3, 2)
		default:
			n = 1
			emit(int(length), 0, 0)
		}
		if length != 0 {
			previous = length
		}
		lengths = lengths[n:]
	}
}
