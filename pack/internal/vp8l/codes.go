package vp8l

import (
	"bytes"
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
		s.writeCode(w, lengths[a.from:a.to], h[a.from:a.to])
		huffman.Codes(codes[a.from:a.to], lengths[a.from:a.to])
		for symbol := a.from; symbol < a.to; symbol++ {
			book[symbol] = uint32(codes[symbol])<<8 | uint32(lengths[symbol])
		}
	}
	return book
}

func (s *stream) writeCode(w *huffman.Writer, lengths []uint8, counts []uint32) {
	used, first, last := 0, 0, 0
	for symbol, n := range counts {
		if n > 0 {
			used, first, last = used+1, last, symbol
		}
	}
	if used > 2 || last >= 256 {
		huffman.Lengths(lengths, counts, huffman.MaxLength)
		if s.smooth {
			smooth(lengths, counts)
		}
		w.Put(0, 1)
		writeLengths(w, lengths)
		return
	}
	// A simple code names its one or two symbols.
	w.Put(1, 1)
	putFlag(w, used == 2)
	if used < 2 {
		first = last
	}
	if putFlag(w, first > 1); first > 1 {
		w.Put(uint64(first), 8)
	} else {
		w.Put(uint64(first), 1)
	}
	if used == 2 {
		w.Put(uint64(last), 8)
		lengths[first], lengths[last] = 1, 1
	}
}

// smooth evens out the lengths of neighbouring symbols, if the shorter description makes up for that.
func smooth(lengths []uint8, counts []uint32) {
	size := func(lengths []uint8) int {
		var w huffman.Writer
		writeLengths(&w, lengths)
		sum := 8*len(w.Bytes) + int(w.Count)
		for symbol, n := range counts {
			sum += int(n) * int(lengths[symbol])
		}
		return sum
	}
	least, even, other := size(lengths), make([]uint32, len(counts)), make([]uint8, len(counts))
	for _, tolerance := range [...]int64{2, 6} {
		level(even, counts, tolerance)
		huffman.Lengths(other, even, huffman.MaxLength)
		n := size(other)
		if n >= least {
			return
		}
		least = n
		copy(lengths, other)
	}
}

// level sets even to four times the counts, with the mean for each stretch in which they differ by no
// more than chance would explain. The tolerance is in variances.
func level(even, counts []uint32, tolerance int64) {
	const shortest, longestGap = 4, 6
	for from := 0; from < len(counts); {
		sum, to := int64(counts[from]), from+1 // to is after a symbol that is used
		for next := to; sum > 0 && next < min(to+longestGap, len(counts)); next++ {
			n, count := int64(next-from), int64(counts[next])
			if off := count - sum/n; off*off > tolerance*(sum/n+1) {
				break
			}
			if count > 0 {
				sum, to = sum+count, next+1
			}
		}
		if to-from < shortest {
			sum, to = int64(counts[from]), from+1
		}
		for i := from; i < to; i++ {
			even[i] = uint32((4*sum + int64(to-from-1)) / int64(to-from))
		}
		from = to
	}
}

func writeLengths(w *huffman.Writer, lengths []uint8) {
	var counts [len(lengthOrder)]uint32
	var sizes [len(lengthOrder)]uint8
	var codes [len(lengthOrder)]uint16
	// The zeros at the end are left out if it is shorter to say how many symbols describe the rest.
	const fewestCut = 139
	used := bytes.TrimRight(lengths, "\x00")
	cut := len(lengths)-len(used) >= fewestCut || len(used) < 16
	if cut {
		lengths = used
	}
	total := 0
	runs(lengths, func(symbol, _ int, _ uint) { counts[symbol]++; total++ })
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
	if putFlag(w, cut); cut {
		pairs := max(bits.Len(uint(total-2))-1, 0) / 2
		w.Put(uint64(pairs), 3)
		w.Put(uint64(total-2), uint(2+2*pairs))
	}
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
