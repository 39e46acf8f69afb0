package vp8l

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// parser works on one piece at a time. Its places count from the start of the piece.
type parser struct {
	stream *stream
	piece  *piece
	pix    []byte
	costs  []costs // by group

	left, above, other []uint64 // the pixels that repeat a neighbour
	worthy             []uint64 // those of them that make a match worth a look
	leads              []lead

	groups []uint8  // by pixel
	before []int32  // by place, the cost of all the pixels before it if none is copied
	cached []uint64 // the pixels that are cheaper as a place in the colour cache

	margin int32 // what a match must save to be offered
	offers []offer
	ending []int32  // by place, the last offer that ends there; zero between pieces
	ends   []uint64 // the places that have one; likewise
	ways   []way
	copies []match

	symbols, filled []uint16 // by tile
	spans           []span
}

// offer is a match that would save bits if it had no rival.
type offer struct {
	start, code int32
	next        int32 // the offer before that has the same end
	symbol      int32 // of the distance
}

// way is a choice of copies, the last of which is this match.
type way struct {
	match
	saving   int32
	previous int32
}

var parsers pool[parser]

func (p *parser) begin(s *stream, piece *piece, costs []costs) {
	p.stream, p.piece, p.costs = s, piece, costs
	p.pix = s.pix[piece.start<<s.shift:][:piece.length<<s.shift]
	p.left = s.repeats(p.left, piece, 1)
}

// release must not be deferred: after a panic, ending and ends may not be zero.
func (p *parser) release() {
	p.stream, p.piece, p.pix, p.costs = nil, nil, nil, nil
	parsers.put(p)
}

// parse chooses the copies that save most at these costs of each group, and spells the picture.
func (s *stream) parse(ctx context.Context, costs []costs) {
	parallel.For(len(s.pieces), func(i int) {
		if parallel.Yield(ctx) != nil {
			s.pieces[i] = piece{} // Its symbols may belong to other alphabets.
			return
		}
		p := parsers.get()
		p.begin(s, &s.pieces[i], costs)
		p.pricePixels()
		p.choose(s.search().margin)
		p.release()
	})
}

// choose spells the piece with the best copies, once its pixels are priced.
func (p *parser) choose(margin int32) {
	p.margin = margin
	p.gatherOffers()
	p.spell(p.cheapest())
}

// gatherOffers files the matches by their ends.
func (p *parser) gatherOffers() {
	p.ending, p.ends = sized(p.ending, p.piece.length+1), sized(p.ends, len(p.left))
	p.offers = append(p.offers[:0], offer{}) // Number 0 stands for none.
	for _, m := range p.piece.far {
		p.offer(int(m.start), int(m.end), int(m.code))
	}
	// To be worth a look, a match must have a pixel that no nearer neighbour repeats.
	p.above = p.stream.repeats(p.above, p.piece, p.stream.w)
	p.worthy = sized(p.worthy, len(p.left))
	for code := p.stream.search().nearTried; code > codeLeft; code-- {
		p.other = p.stream.repeats(p.other, p.piece, p.stream.nearDistance(code))
		for i, word := range p.other {
			p.worthy[i] = paired(word) &^ (p.left[i] | p.above[i])
		}
		p.offerNear(p.other, p.worthy, code)
	}
	for i, word := range p.above {
		p.worthy[i] = paired(word) &^ p.left[i]
	}
	p.offerNear(p.above, p.worthy, codeAbove)
	if p.stream.shift > 0 {
		// Even one colour may be cheaper as a copy, as in art that was doubled in size.
		p.offerNear(p.left, p.left, codeLeft)
		return
	}
	for i, word := range p.left {
		p.worthy[i] = paired(word)
	}
	p.offerNear(p.left, p.worthy, codeLeft)
}

// paired returns the bits of word that have a neighbour, or may have one in another word.
func paired(word uint64) uint64 { return word & (word<<1 | word>>1 | 1 | 1<<63) }

// offerNear offers the runs of bits in mask that have any of the bits in worthy.
func (p *parser) offerNear(mask, worthy []uint64, code int) {
	var carry uint64
	start := 0 // of the run that reaches the word
	for i, word := range mask {
		// Adding any of its own bits to a run carries a one to just beyond its end.
		var sum uint64
		sum, carry = bits.Add64(word, worthy[i], carry)
		for ends := sum &^ word; ends != 0; ends &= ends - 1 {
			from := start
			if gaps := ^word & (ends&-ends - 1); gaps != 0 {
				from = 64*i + bits.Len64(gaps)
			}
			p.offer(from, 64*i+bits.TrailingZeros64(ends), code)
		}
		if word != math.MaxUint64 {
			start = 64*i + bits.Len64(^word)
		}
	}
}

// offer files a match if it would save more than the margin.
func (p *parser) offer(start, end, code int) {
	costs := &p.costs[p.groups[start]]
	symbol, _, _ := prefix(code)
	cost := int32(costs[firstDistance+symbol])
	if p.before[end]-p.before[start] > cost+costs.ofLength(end-start)+p.margin {
		p.offers = append(p.offers, offer{int32(start), int32(code), p.ending[end], int32(firstDistance + symbol)})
		p.ending[end] = int32(len(p.offers) - 1)
		p.ends[end>>6] |= 1 << (end & 63)
	}
}

// cheapest returns the copies that save most. Each runs to the end of its match, from the start of
// that or from the end of the copy before. So only the ends of matches need a visit, and only a way
// that saves more than all that end sooner needs to be kept.
func (p *parser) cheapest() []match {
	ways, before := append(p.ways[:0], way{}), p.before
	for i, word := range p.ends {
		for ; word != 0; word &= word - 1 {
			end := int32(64*i + bits.TrailingZeros64(word))
			last := len(ways) - 1
			most, previous, chosen := ways[last].saving-before[end], -1, int32(0)
			for n := p.ending[end]; n != 0; n = p.offers[n].next {
				o := &p.offers[n]
				for j := last; ; j-- {
					w := &ways[j]
					from := max(w.end, o.start)
					costs := &p.costs[p.groups[from]]
					saving := w.saving - before[from] - int32(costs[o.symbol]) - costs.ofLength(int(end-from))
					if saving > most {
						most, previous, chosen = saving, j, n
					}
					if w.end <= o.start {
						break
					}
				}
			}
			p.ending[end] = 0
			if previous >= 0 {
				o := &p.offers[chosen]
				ways = append(ways, way{match{max(ways[previous].end, o.start), end, o.code}, most + before[end], int32(previous)})
			}
		}
	}
	clear(p.ends)
	p.ways, p.copies = ways, p.copies[:0]
	for i := int32(len(ways) - 1); i > 0; i = ways[i].previous {
		p.copies = append(p.copies, ways[i].match)
	}
	slices.Reverse(p.copies)
	return p.copies
}
