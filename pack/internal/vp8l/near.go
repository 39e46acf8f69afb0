package vp8l

import (
	"cmp"
	"slices"
)

const (
	nearCodes   = 120
	maxDistance = 1<<20 - nearCodes
	codeAbove   = 1
	codeLeft    = 2
)

// nearOffsets lists how far left and up each short distance code reaches. The format orders them by
// distance, then from the steepest, then left before right.
var nearOffsets = func() (offsets [][2]int) {
	for up := range 8 {
		for left := -7; left <= 8; left++ {
			if up > 0 || left > 0 {
				offsets = append(offsets, [2]int{left, up})
			}
		}
	}
	slices.SortFunc(offsets, func(a, b [2]int) int {
		return cmp.Or(cmp.Compare(a[0]*a[0]+a[1]*a[1], b[0]*b[0]+b[1]*b[1]), cmp.Compare(b[1], a[1]), cmp.Compare(b[0], a[0]))
	})
	return offsets
}()

// nearDistance returns how many pixels back a short code reaches.
func (s *stream) nearDistance(code int) int {
	offset := nearOffsets[code-1]
	return max(offset[0]+offset[1]*s.w, 1)
}

// shortCodes returns the least short code of each distance, or 0 if it has none.
func (s *stream) shortCodes() []uint8 {
	codes := make([]uint8, 7*s.w+9)
	for code := nearCodes; code > 0; code-- {
		codes[s.nearDistance(code)] = uint8(code)
	}
	return codes
}

// repeats returns, in the memory of mask, a bit for each pixel of the piece that equals the one a
// distance before. The bits go on as zeros to the end of a word, and there is at least one of those.
func (s *stream) repeats(mask []uint64, piece *piece, distance int) []uint64 {
	mask = sized(mask, piece.length/64+1)
	clear(mask)
	first := max(distance-piece.start, 0)
	whole := min((first+63)&^63, piece.length) // where the words start that are compared whole
	rest := max(whole, piece.length&^63)
	if whole < rest {
		at := piece.start + whole
		equalWords(mask[whole/64:rest/64], s.pix[at<<s.shift:], s.pix[(at-distance)<<s.shift:], s.shift)
	}
	for _, part := range [][2]int{{first, whole}, {rest, piece.length}} {
		for i := part[0]; i < part[1]; i++ {
			if s.pixel(piece.start+i) == s.pixel(piece.start+i-distance) {
				mask[i/64] |= 1 << (i % 64)
			}
		}
	}
	return mask
}

// equalWordsPlain fills mask with a bit for each pixel that is the same in a and b. A pixel has
// 1<<shift bytes.
func equalWordsPlain(mask []uint64, a, b []byte, shift int) {
	const low7, ones = 0x7f7f7f7f7f7f7f7f, 0x0101010101010101
	for i := range mask {
		x, y := a[i*64<<shift:][:64<<shift], b[i*64<<shift:][:64<<shift]
		var word uint64
		for ; len(x) >= 8 && len(y) >= 8; x, y = x[8:], y[8:] {
			d := le.Uint64(x) ^ le.Uint64(y)
			if shift == 0 {
				// The product gathers the lowest bit of each byte.
				zeros := ^(d&low7 + low7 | d) >> 7 & ones
				word = word>>8 | zeros*0x0102040810204080&(255<<56)
			} else {
				word = word>>2 | (uint64(uint32(d))-1)>>63<<62 | (d>>32-1)>>63<<63
			}
		}
		mask[i] = word
	}
}
