package encode

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// The five prefix codes of a lossless WebP, in file order. Green also holds the lengths of copies.
const (
	codeGreen = iota
	codeRed
	codeBlue
	codeAlpha
	codeDistance
	webpCodes
)

const (
	minCopy, maxCopy = 2, 4096 // pixels

	// Symbols of the distance code.
	copyAbove = 0
	copyLeft  = 1
)

var (
	webpAlphabets   = [webpCodes]int{256 + 24, 256, 256, 256, 40}
	webpLengthOrder = [...]int{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
)

// plainWebP is the lossless WebP writer for what the library cannot take. It compresses less, with
// one predictor and copies only from the left and from above, but it takes any picture.
func plainWebP(m *raster.Image) []byte {
	const container = "RIFF....WEBPVP8L...."
	w := &huffman.Writer{Bytes: []byte(container)}
	w.Put(0x2f, 8)
	w.Put(uint64(m.W-1), 14)
	w.Put(uint64(m.H-1), 14)
	w.Put(1, 1+3)      // may have alpha; version 0
	w.Put(1|2<<1, 1+2) // transform: subtract green
	w.Put(1|0<<1, 1+2) // transform: predict
	w.Put(7, 3+1)      // in the largest tiles; their picture has no colour cache
	for _, only := range [webpCodes]int{codeGreen: 1} {
		writeLoneSymbol(w, only) // every tile predicts from the left, and so takes no bits
	}
	w.Put(0, 3) // no more transforms, no colour cache, one set of codes

	pixels := residuals(m)
	var counts [webpCodes][huffman.MaxSymbols]uint32
	webpSymbols(pixels, m.W, func(code, symbol int, _ uint64, _ uint) { counts[code][symbol]++ })
	var lengths [webpCodes][huffman.MaxSymbols]uint8
	var codes [webpCodes][huffman.MaxSymbols]uint16
	for c, n := range webpAlphabets {
		writeWebPCode(w, lengths[c][:n], counts[c][:n])
		huffman.Codes(codes[c][:n], lengths[c][:n])
	}
	webpSymbols(pixels, m.W, func(code, symbol int, extra uint64, extraBits uint) {
		n := uint(lengths[code][symbol])
		w.Put(uint64(codes[code][symbol])|extra<<n, n+extraBits)
	})
	w.Align()

	size := len(w.Bytes) - len(container)
	file := append(w.Bytes, make([]byte, size%2)...)
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
	binary.LittleEndian.PutUint32(file[16:], uint32(size))
	return file
}

// residuals returns m after both transforms, in raster's byte order.
func residuals(m *raster.Image) []uint32 {
	out := make([]uint32, m.W*m.H)
	above := uint64(0xff000000) // what the format predicts for the first pixel
	for y := range m.H {
		predicted := above
		for x := range m.W {
			p := uint64(binary.LittleEndian.Uint32(m.Pix[4*(y*m.W+x):]))
			p = subtractBytes(p, p>>8&255*0x010001)
			out[y*m.W+x], predicted = uint32(subtractBytes(p, predicted)), p
			if x == 0 {
				above = p
			}
		}
	}
	return out
}

// webpSymbols calls emit for each symbol of the picture's data, in order.
func webpSymbols(pixels []uint32, width int, emit func(code, symbol int, extra uint64, extraBits uint)) {
	run := func(at, dist int) (n int) {
		for at >= dist && n < maxCopy && at+n < len(pixels) && pixels[at+n] == pixels[at+n-dist] {
			n++
		}
		return n
	}
	for at := 0; at < len(pixels); {
		length, from := run(at, 1), copyLeft
		if n := run(at, width); n > length {
			length, from = n, copyAbove
		}
		if length < minCopy {
			p := int(pixels[at] & 0xffffff)
			emit(codeGreen, p>>8&255, 0, 0)
			emit(codeRed, p&255, 0, 0)
			emit(codeBlue, p>>16, 0, 0)
			emit(codeAlpha, int(pixels[at]>>24), 0, 0)
			at++
			continue
		}
		v := uint(length - 1)
		n := uint(bits.Len(v|2) - 2)
		emit(codeGreen, int(256+2*n+v>>n), uint64(v&(1<<n-1)), n)
		emit(codeDistance, from, 0, 0)
		at += length
	}
}

// writeWebPCode sets lengths to the code that suits counts, and describes it.
func writeWebPCode(w *huffman.Writer, lengths []uint8, counts []uint32) {
	used, last := 0, 0
	for s, n := range counts {
		if n > 0 {
			used, last = used+1, s
		}
	}
	if used <= 1 && last < 256 {
		writeLoneSymbol(w, last)
		return
	}
	huffman.Lengths(lengths, counts, huffman.MaxLength)
	var lengthCounts [len(webpLengthOrder)]uint32
	var lengthLengths [len(webpLengthOrder)]uint8
	var lengthCodes [len(webpLengthOrder)]uint16
	for _, n := range lengths {
		lengthCounts[n]++
	}
	huffman.Lengths(lengthLengths[:], lengthCounts[:], 7)
	huffman.Codes(lengthCodes[:], lengthLengths[:])
	w.Put(0, 1) // a normal code
	w.Put(uint64(len(webpLengthOrder)-4), 4)
	for _, s := range webpLengthOrder {
		w.Put(uint64(lengthLengths[s]), 3)
	}
	w.Put(0, 1) // a length for every symbol
	for _, n := range lengths {
		w.Put(uint64(lengthCodes[n]), uint(lengthLengths[n]))
	}
}

// writeLoneSymbol describes a code with one symbol, below 256, that takes no bits.
func writeLoneSymbol(w *huffman.Writer, symbol int) {
	w.Put(0b101|uint64(symbol)<<3, 3+8)
}
