package vp8l

import (
	"context"
	"math/bits"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// The five alphabets lie end to end, so that one number names a symbol of any of them. Lengths and
// places in the cache continue the alphabet of green.
const (
	firstRed      = 0
	firstBlue     = 256
	firstAlpha    = 512
	firstDistance = 768
	firstGreen    = firstDistance + 40
	firstLength   = firstGreen + 256
	firstCached   = firstLength + 24
)

const (
	lengthBits = 12
	maxLength  = 1 << lengthBits
)

// match is a copy of earlier pixels.
type match struct {
	at   uint32
	step step
}

// step is a length and the code of a distance, each less one.
type step uint32

func newStep(length, code int) step { return step((code-1)<<lengthBits | (length - 1)) }
func (s step) length() int          { return int(s%maxLength) + 1 }
func (s step) code() int            { return int(s>>lengthBits) + 1 }

// prefix splits a length or a distance code into a symbol and extra bits.
func prefix(value int) (symbol, extra, extraBits int) {
	value--
	extraBits = bits.Len(uint(value|2)) - 2
	return 2*extraBits + value>>extraBits, value & (1<<extraBits - 1), extraBits
}

// token is a pixel, a place in the cache or a copy, as the symbols that stand for it.
type token struct {
	at, x, y         int
	length           int // of a copy, or 0
	count            int
	symbols          [4]int
	extra, extraBits [2]int // what follows each symbol of a copy
}

// walk calls visit for each token in order.
func (s *stream) walk(ctx context.Context, visit func(*token)) {
	var t token
	advance := func(n int) {
		visit(&t)
		t.at += n
		t.x += n
		if t.x >= s.w {
			t.x, t.y = t.x%s.w, t.y+t.x/s.w
		}
	}
	pixelsUntil := func(end int) {
		for t.length = 0; t.at < end; advance(1) {
			p := s.pix[t.at]
			if s.isCached(t.at) {
				t.count, t.symbols[0] = 1, firstCached+int(cacheSlot(p, s.cacheBits))
			} else {
				t.count, t.symbols = 4, literal(p)
			}
		}
	}
	for i, piece := range s.matches {
		if parallel.Yield(ctx) != nil {
			return
		}
		for _, m := range piece {
			pixelsUntil(int(m.at))
			t.count, t.length = 2, m.step.length()
			t.symbols[0], t.extra[0], t.extraBits[0] = prefix(t.length)
			t.symbols[1], t.extra[1], t.extraBits[1] = prefix(m.step.code())
			t.symbols[0] += firstLength
			t.symbols[1] += firstDistance
			advance(t.length)
		}
		pixelsUntil(min((i+1)*piecePixels, len(s.pix)))
	}
}

func literal(p uint32) [4]int {
	return [4]int{firstGreen + int(p>>8&255), firstRed + int(p>>16&255), firstBlue + int(p&255), firstAlpha + int(p>>24)}
}
