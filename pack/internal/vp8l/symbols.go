package vp8l

import (
	"encoding/binary"
	"math/bits"
)

var le = binary.LittleEndian

// The five alphabets lie end to end, so that one number names a symbol of any of them. Lengths and
// places in the cache continue the alphabet of green. The numbers below the first alphabet stand
// for extra bits, which follow a leading one, so a picture is nothing but a list of symbols.
const (
	maxExtraBits  = 6
	firstRed      = 2 << maxExtraBits
	firstBlue     = firstRed + 256
	firstAlpha    = firstBlue + 256
	firstDistance = firstAlpha + 256
	firstGreen    = firstDistance + 40
	firstLength   = firstGreen + 256
	firstCached   = firstLength + 24
	maxSymbols    = firstCached + 1<<maxCacheBits
)

const (
	usualCacheBits = 10
	maxCacheBits   = 11
	maxLength      = 4096
	// symbolsPerPixel is the most that a pixel can take, which is as a copy of one pixel from afar.
	symbolsPerPixel = 5
)

func cacheSlot(p uint32, cacheBits int) uint32 { return p * 0x1e35a7bd >> ((32 - cacheBits) & 31) }

// prefix splits a length or a distance code into a symbol and extra bits.
func prefix(value int) (symbol, extra, extraBits int) {
	value--
	extraBits = (bits.Len32(uint32(value|2)) - 2) & 31
	return 2*extraBits + value>>extraBits, value & (1<<extraBits - 1), extraBits
}

// putNumber writes a length or a distance code at out[n], and returns where it ends. It may write one
// symbol beyond.
func putNumber(out []uint16, n, first, value int) int {
	symbol, extra, extraBits := prefix(value)
	out[n] = uint16(first + symbol)
	for ; extraBits > maxExtraBits; extraBits -= maxExtraBits {
		n++
		out[n] = uint16(1<<maxExtraBits | extra&(1<<maxExtraBits-1))
		extra >>= maxExtraBits
	}
	out[n+1] = uint16(1<<(extraBits&31) | extra)
	return n + 1 + min(extraBits, 1)
}

// span says that the next symbols of the file are those of a certain tile of the piece.
type span struct{ tile, symbols uint16 }

// spell replaces the symbols of the piece by those of the copies, and of the pixels between them.
// Each goes to the tile in which it starts.
func (p *parser) spell(copies []match) {
	s, piece := p.stream, p.piece
	sideBits, across := s.groups.bits&7, s.groups.w
	room := min(s.w, 1<<sideBits)<<sideBits*symbolsPerPixel + 4
	p.filled = sized(p.filled, across*tilesAcross(piece.rows, sideBits))
	p.symbols = sized(p.symbols, len(p.filled)*room)
	clear(p.filled)
	spans, total := p.spans[:0], 0
	next := piece.length // where the next copy starts
	if len(copies) > 0 {
		next = int(copies[0].start)
	}
	for at, y := 0, 0; at < piece.length; {
		x := at - y*s.w
		if x >= s.w {
			x, y = x%s.w, y+x/s.w
		}
		number := y>>sideBits*across + x>>sideBits
		out, n := p.symbols[number*room:][:room], int(p.filled[number])
		for end := at + min(1<<sideBits-x&(1<<sideBits-1), s.w-x); at < end; {
			if at < next {
				stop := min(next, end)
				at, n = stop, p.putPixels(out, n, at, stop)
				continue
			}
			length := min(int(copies[0].end)-at, maxLength)
			n = putNumber(out, n, firstLength, length)
			n = putNumber(out, n, firstDistance, int(copies[0].code))
			at += length
			if at == int(copies[0].end) {
				copies, next = copies[1:], piece.length
				if len(copies) > 0 {
					next = int(copies[0].start)
				}
			}
		}
		added := n - int(p.filled[number])
		spans, total = append(spans, span{uint16(number), uint16(added)}), total+added
		p.filled[number] = uint16(n)
	}
	p.spans = spans
	piece.spans = append(piece.spans[:0], spans...)
	piece.symbols = sized(piece.symbols, total)[:0]
	piece.ends = sized(piece.ends, len(p.filled))
	for number, n := range p.filled {
		if n > 0 {
			piece.symbols = append(piece.symbols, p.symbols[number*room:][:n]...)
		}
		piece.ends[number] = int32(len(piece.symbols))
	}
}

// putPixels writes the symbols of some pixels of the piece at out[n], and returns where they end.
func (p *parser) putPixels(out []uint16, n, from, to int) int {
	if p.stream.shift == 0 {
		out = out[n:][:to-from]
		for i, index := range p.pix[from:to] {
			out[i] = firstGreen + uint16(index)
		}
		return n + len(out)
	}
	pix, cached, cacheBits, channels := p.pix, p.cached, p.stream.cacheBits, p.stream.channels
	for at := from; at < to; at++ {
		pixel := le.Uint32(pix[4*at : 4*at+4])
		green, place, count := firstGreen+pixel>>8&255, firstCached+cacheSlot(pixel, cacheBits), channels
		if cached[at>>6]>>(at&63)&1 != 0 {
			green, count = place, 1
		}
		four := (*[4]uint16)(out[n : n+4])
		four[0], four[1] = uint16(green), uint16(firstRed+pixel>>16&255)
		four[2], four[3] = uint16(firstBlue+pixel&255), uint16(firstAlpha+pixel>>24)
		n += count
	}
	return n
}
