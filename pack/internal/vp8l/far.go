package vp8l

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// match says that the pixels of a piece from start up to end repeat those at the distance that has
// this code.
type match struct{ start, end, code int32 }

// A slot of the index holds the low bits of a place, under some more bits of its key.
const (
	placeBits = 21
	placeMask = 1<<placeBits - 1
)

// goodMatch is how far a match must reach beyond a lead for that to be ignored.
const goodMatch = 16

// index remembers where sequences of runs last ended. A run of equal pixels is one step, however
// long, so flat areas cost no time and take no room.
type index struct {
	byColour []uint32 // for the colours of the last few runs
	byShape  []uint32 // for their colours and lengths
	byLong   []uint32 // for those of more runs, in a deep search
}

// lead is a pixel of a piece that probably repeats the one a distance before.
type lead struct{ at, distance int32 }

// draft finds the far matches of each piece, and parses it at guessed costs.
func (s *stream) draft(ctx context.Context) {
	slots := 1 << min(max(bits.Len(uint(s.w*s.h))-3, 8), 17)
	x := index{byColour: make([]uint32, slots), byShape: make([]uint32, slots)}
	if s.search().longRuns > 0 {
		x.byLong = make([]uint32, slots)
	}
	s.primeCaches()
	codes, guess := s.shortCodes(), s.guessCosts()
	// The pieces enter the index in order, whichever core takes them.
	var turn sync.Mutex
	entered := 0
	enter := func(p *parser) {
		turn.Lock()
		defer turn.Unlock()
		p.begin(s, &s.pieces[entered], guess)
		entered++
		x.enter(p)
	}
	parallel.For(len(s.pieces), func(int) {
		if parallel.Yield(ctx) == nil {
			p := parsers.get()
			enter(p)
			p.pricePixels()
			p.followLeads(codes)
			p.choose(s.search().draftMargin)
			p.release()
		}
	})
}

// enter adds the parser's piece to the index, and gives it the leads that turn up.
func (x *index) enter(p *parser) {
	const multiplier = 0x9e3779b97f4a7c15
	s, start := p.stream, p.piece.start
	search := s.search()
	// Each run shifts a key, until that forgets it.
	colourStep, shapeStep, longStep := 63/search.colourRuns+1, 63/search.shapeRuns+1, 63/max(search.longRuns, 1)+1
	leads, n := sized(p.leads, 3*p.piece.length+1), 0
	note := func(table []uint32, key uint64, at int) {
		key = (key ^ key>>29) * multiplier
		slot := &table[int(key>>40)&(len(table)-1)]
		entry, old := uint32(key>>8)&^placeMask|uint32(start+at)&placeMask, *slot
		*slot = entry
		// The lead stays if the bits of the keys agree. A branch would often be mispredicted.
		leads[n] = lead{int32(at), int32(entry-old) & placeMask}
		n += int((uint64(entry^old) - 1<<placeBits) >> 63)
	}
	var colours, shapes, long uint64
	before := 0
	for i, word := range p.left {
		for word = ^word; word != 0; word &= word - 1 {
			at := 64*i + bits.TrailingZeros64(word)
			if at >= p.piece.length {
				break
			}
			colour := uint64(s.pixel(start+at)+1) * multiplier
			colour ^= colour >> 32
			colours = colours<<(colourStep&63) + colour
			shape := colour + uint64(at-before)*multiplier
			shapes = shapes<<(shapeStep&63) + shape
			if x.byLong != nil {
				long = long<<(longStep&63) + shape
				note(x.byLong, long, at)
			}
			note(x.byShape, shapes, at)
			note(x.byColour, colours, at)
			before = at
		}
	}
	p.leads = leads[:n]
}

// followLeads extends each lead both ways, and keeps the matches that may be worth their distance.
func (p *parser) followLeads(codes []uint8) {
	s, start := p.stream, p.piece.start
	shift := s.shift & 3
	end := start + p.piece.length
	found := p.copies[:0]
	var furthest match
	farMargin, nearTried := s.search().farMargin, int32(s.search().nearTried)
	var tried [64]struct{ distance, end int32 } // by a hash of the distance
	for _, l := range p.leads {
		last := &tried[uint32(l.distance)*0x9e3779b1>>26]
		if l.at+goodMatch < furthest.end || last.distance == l.distance && l.at < last.end {
			continue
		}
		at, distance := start+int(l.at), int(l.distance)
		if distance == 0 || distance > min(at, maxDistance) {
			continue
		}
		m := match{code: l.distance + nearCodes}
		from, earliest := at-distance, max(start, distance, at-maxLength)
		m.end = l.at + int32(commonPrefix(s.pix[at<<shift:end<<shift], s.pix[from<<shift:])>>shift)
		m.start = l.at - int32(commonSuffix(s.pix[earliest<<shift:at<<shift], s.pix[:from<<shift])>>shift)
		last.distance, last.end = l.distance, m.end
		if distance < len(codes) && codes[distance] != 0 {
			m.code = int32(codes[distance])
		}
		// A match inside another may still pay if its distance is much cheaper.
		outdone := m.start >= furthest.start && m.end <= furthest.end && m.code > furthest.code/4
		// Chance matches would otherwise take more memory than the pixels.
		dear := int32(bits.Len32(uint32(m.code)))*bit+farMargin > p.before[m.end]-p.before[m.start]
		if outdone || dear {
			continue
		}
		if m.end > furthest.end {
			furthest = m
		}
		if m.code > nearTried {
			found = append(found, m)
		}
	}
	p.copies, p.piece.far = found, slices.Clone(found)
}

// commonPrefix returns how many bytes at the start of a are those of b, which is no shorter.
func commonPrefix(a, b []byte) int {
	b = b[:len(a)]
	n := 0
	for ; n+8 <= len(a); n += 8 {
		if d := le.Uint64(a[n:n+8]) ^ le.Uint64(b[n:n+8]); d != 0 {
			return n + bits.TrailingZeros64(d)/8
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}

// commonSuffix is commonPrefix from the ends.
func commonSuffix(a, b []byte) int {
	b = b[len(b)-len(a):]
	n := len(a)
	for ; n >= 8; n -= 8 {
		if d := le.Uint64(a[n-8:n]) ^ le.Uint64(b[n-8:n]); d != 0 {
			return len(a) - n + bits.LeadingZeros64(d)/8
		}
	}
	for n > 0 && a[n-1] == b[n-1] {
		n--
	}
	return len(a) - n
}
