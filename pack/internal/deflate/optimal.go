package deflate

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/entropy"
	"github.com/packrat-build/packrat/pack/internal/huffman"
)

const (
	stretchBytes = 32 << 10 // parsed at one set of prices
	minBlock     = 1024     // tokens
	shortMatch   = 32       // a longer match is tried only whole

	// Prices are in sixteenths of a bit.
	priceShift = 4
	bit        = 1 << (32 + priceShift)
	dearest    = 13 * entropy.Bit // a symbol that has not been needed yet must stay within reach
)

// Optimal compresses by finding the cheapest path through all matches. It goes a stretch at a time,
// pricing each by the symbols of those before. The zero value is ready, and keeps its buffers.
type Optimal struct {
	finder finder
	src    []byte
	shape  Shape
	steps  []step // by place in the stretch, the cheapest way from there to the end
	tokens []token
}

// Shape says where the pixels are in filtered rows.
type Shape struct {
	Stride int  // the bytes of a row, with its filter's
	Step   int  // the bytes of a pixel, or 1 if it has less
	Last   bool // no rows follow these, so their last block is marked as final
}

// A step is a path's price<<32 | its first token, so the lesser of two is the cheaper.
type step uint64

const stepMask = 1<<32 - 1

// prices holds a step for each half of a token. The halves add up to the whole.
type prices struct {
	heads, tails [512]step
}

// Append appends src[history:], compressed, to dst. The bytes before it must be the ones that come
// before it in the stream. src starts with a row.
func (o *Optimal) Append(dst, src []byte, history int, shape Shape) []byte {
	o.src, o.shape = src, shape
	o.finder.search(src, shape)
	o.parse(history)
	w := huffman.Writer{Bytes: dst}
	writeBlocks(&w, o.tokens, src[history:], shape.Last)
	return w.Bytes
}

// writeBlocks writes the tokens that stand for plain in as many blocks as pays, up to a whole byte.
func writeBlocks(w *huffman.Writer, tokens []token, plain []byte, last bool) {
	var start uint // the bit where the last block starts
	var size int   // the bytes that it stands for
	blocks, _ := cut(tokens, new(histogram))
	for _, tokens := range blocks {
		size = 0
		for _, t := range tokens {
			size += t.size()
		}
		start = 8*uint(len(w.Bytes)) + w.Count
		writeShortest(w, tokens, plain[:size])
		plain = plain[size:]
	}
	if !last {
		writeStored(w, nil)
		return
	}
	w.Align()
	bitAt := func(at uint) byte { return w.Bytes[at/8] >> (at % 8) & 1 }
	if stored := bitAt(start+1)|bitAt(start+2) == 0; stored && size > maxStored {
		// That took several blocks, so one more ends them.
		start = 8 * uint(len(w.Bytes))
		writeStored(w, nil)
	}
	w.Bytes[start/8] |= 1 << (start % 8)
}

// parse sets o.tokens to the cheapest path from start that it can find.
func (o *Optimal) parse(start int) {
	// The first stretch has none before it, so it is rehearsed twice.
	var rough, recent histogram
	o.tokens = o.tokens[:0]
	o.greedy(start)
	rough.add(o.tokens)
	o.tokens = o.tokens[:0]
	o.cheapest(start, pricesOf(&rough))
	recent.add(o.tokens)
	o.tokens = o.tokens[:0]
	for start < len(o.src) {
		done := len(o.tokens)
		start = o.cheapest(start, pricesOf(&recent))
		recent.fade()
		recent.add(o.tokens[done:])
	}
}

// greedy appends a plain parse of one stretch to o.tokens.
func (o *Optimal) greedy(start int) {
	for at := start; at < min(start+stretchBytes, len(o.src)); {
		t := literal(o.src[at])
		list := o.finder.at(at)
		if len(list) > 0 && list[len(list)-1].size() > minMatch {
			t = list[len(list)-1]
		}
		o.tokens = append(o.tokens, t)
		at += t.size()
	}
}

// cheapest appends the cheapest parse of one stretch to o.tokens, and returns where it stopped.
func (o *Optimal) cheapest(start int, p prices) int {
	// The path is planned a little further than it is followed, so that the stretch's end does not bend it.
	stop := min(start+stretchBytes, len(o.src))
	end := min(stop+2*maxMatch, len(o.src))
	o.steps = slices.Grow(o.steps[:0], end-start+1+spareSteps)[:end-start+1]
	plan(o.steps, o.src[start:end], o.finder.first[start:end+1], o.finder.found, &p)
	at := start
	for at < stop {
		t := token(o.steps[at-start])
		o.tokens = append(o.tokens, t)
		at += t.size()
	}
	return at
}

// spareSteps is how many entries after the last step may be read, and then do not count.
const spareSteps = 4

// planPortable fills steps, from the last to the first. It has an entry more than src, and so has first.
func planPortable(steps []step, src []byte, first []int32, found []token, p *prices) {
	steps, first = steps[:len(src)+1], first[:len(src)+1]
	steps[len(src)] = 0
	var cost step
	last := first[len(src)]
	for at := len(src) - 1; at >= 0; at-- {
		best := cost + p.heads[src[at]] + noTail<<9
		if first[at] != last {
			best = min(best, cheapestMatch(steps[at:], found[first[at]:last], p))
			last = first[at]
		}
		steps[at], cost = best, best&^stepMask
	}
}

// cheapestMatch returns the best step that one of the matches, or a part of it, makes into ahead.
func cheapestMatch(ahead []step, matches []token, p *prices) step {
	best, n := ^step(0), uint(minMatch)
	lengths := (*[maxMatch + 1]step)(p.heads[256-minMatch:])
	ahead = ahead[:min(len(ahead), maxMatch+1)]
	for _, t := range matches {
		reach := ahead[:min(int(t.head())-256+minMatch+1, len(ahead))]
		if len(reach) > shortMatch+1 {
			n = max(n, uint(len(reach))-1)
		}
		dist := p.tails[t.tail()] + step(t.distExtra())<<18
		for prices := lengths[:len(reach)]; n < uint(len(reach)); n++ {
			best = min(best, reach[n]&^stepMask+dist+prices[n])
		}
	}
	return best
}

// fade makes the tokens counted so far weigh less than those to come.
func (h *histogram) fade() {
	for i := range h.heads {
		h.heads[i] /= 2
		h.tails[i] /= 2
	}
}

func pricesOf(h *histogram) (p prices) {
	var counts [litLenCodes]uint32
	h.symbols(&counts)
	litLen, dist := symbolPrices(counts[:]), symbolPrices(h.tails[256:noTail])
	for s, l := range lengthCodes {
		p.heads[s] = litLen[s] | step(s)
		p.heads[256+s] = litLen[l.symbol] + step(l.extraBits)*bit | step(256+s)
	}
	for s := range distCodes {
		p.tails[256+s] = dist[s] + step(distExtraBits(s))*bit | step(256+s)<<9
	}
	return p
}

// symbolPrices takes each symbol to be half a count more common than it was, so that none is unheard of.
func symbolPrices(counts []uint32) (p [litLenCodes]step) {
	halves := uint64(len(counts)) / 2
	for _, n := range counts {
		halves += 2 * uint64(n)
	}
	all := entropy.Log2(halves)
	for s, n := range counts {
		cost := min(max(all-entropy.Log2(2*uint64(n)+1), entropy.Bit), dearest)
		p[s] = step(cost<<priceShift/entropy.Bit) << 32
	}
	return p
}

// cut halves tokens wherever blocks with codes of their own come out smaller. It counts them in h, which must be empty.
func cut(tokens []token, h *histogram) (blocks [][]token, bits int) {
	if half := len(tokens) / 2; half >= minBlock {
		var second histogram
		left, leftBits := cut(tokens[:half], h)
		right, rightBits := cut(tokens[half:], &second)
		blocks, bits = append(left, right...), leftBits+rightBits
		for i := range h.heads {
			h.heads[i] += second.heads[i]
			h.tails[i] += second.tails[i]
		}
	} else {
		h.add(tokens)
	}
	var whole block
	whole.plan(h)
	if blocks != nil && bits < whole.bits {
		return blocks, bits
	}
	return [][]token{tokens}, whole.bits
}
