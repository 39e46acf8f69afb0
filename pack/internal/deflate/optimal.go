package deflate

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

const (
	blockPasses = 2    // after the one pass that decides the cut into blocks
	minBlock    = 1024 // tokens
	shortMatch  = 32   // a longer match is tried only whole
	unusedBits  = 10   // the price of a symbol that the last pass did without
)

// Optimal compresses by finding the cheapest path through all matches, pricing each pass by the
// codes that suited the one before. The zero value is ready, and keeps its buffers.
type Optimal struct {
	finder finder
	src    []byte
	steps  []step // by place, the cheapest way from there to the end
	tokens []token
}

// A step is a path's cost in bits<<32 | its first token, so the lesser of two is the cheaper.
type step uint64

const stepMask = 1<<32 - 1

// prices holds a step for each half of a token. The halves add up to the whole.
type prices struct {
	heads, tails [512]step
}

// Append appends src[history:], compressed, to dst. The bytes before it must be the ones that come
// before it in the stream. stride is the length of a row.
func (o *Optimal) Append(dst, src []byte, history, stride int) []byte {
	o.src = src
	o.finder.search(src, stride)
	o.steps = slices.Grow(o.steps[:0], len(src)+1)[:len(src)+1]
	o.firstPath(history)
	o.improve(o.tokens, history, len(src))
	w, start := huffman.Writer{Bytes: dst}, history
	blocks, _ := cut(slices.Clone(o.tokens))
	for _, tokens := range blocks {
		end := start
		for _, t := range tokens {
			end += t.size()
		}
		for range blockPasses {
			o.improve(tokens, start, end)
			tokens = o.tokens
		}
		writeBlock(&w, tokens, src[start:end])
		start = end
	}
	writeStored(&w, nil)
	return w.Bytes
}

// firstPath sets o.tokens to a greedy parse, which gives the first pass its prices.
func (o *Optimal) firstPath(start int) {
	o.tokens = o.tokens[:0]
	for at := start; at < len(o.src); {
		t := literal(o.src[at])
		if list := o.finder.at(at); len(list) > 0 && list[len(list)-1].size() > minMatch {
			t = list[len(list)-1]
		}
		o.tokens = append(o.tokens, t)
		at += t.size()
	}
}

// improve sets o.tokens to the cheapest parse of o.src[start:end] at the prices of an earlier one.
func (o *Optimal) improve(earlier []token, start, end int) {
	p := pricesOf(earlier)
	src, steps, first, found := o.src, o.steps, o.finder.first, o.finder.found
	steps[end] = 0
	for at := end - 1; at >= start; at-- {
		ahead := steps[at : end+1]
		best := ahead[1]&^stepMask + p.heads[src[at]] + p.tails[noTail]
		n := minMatch
		for _, t := range found[first[at]:first[at+1]] {
			length := min(int(t.head())-256+minMatch, len(ahead)-1)
			if length < n {
				break
			}
			if length > shortMatch {
				n = length
			}
			dist := p.tails[t.tail()] + step(t.distExtra())<<18
			for ; n <= length; n++ {
				best = min(best, ahead[n]&^stepMask+dist+p.heads[(256-minMatch+n)&511])
			}
		}
		ahead[0] = best
	}
	o.tokens = o.tokens[:0]
	for at := start; at < end; at += token(steps[at]).size() {
		o.tokens = append(o.tokens, token(steps[at]))
	}
}

func pricesOf(tokens []token) (p prices) {
	b := planFor(tokens)
	price := func(length uint8, extra int) step {
		return step(cmp.Or(int(length), unusedBits)+extra) << 32
	}
	for s, l := range lengthCodes {
		p.heads[s] = price(b.litLen[s], 0) | step(s)
		p.heads[256+s] = price(b.litLen[l.symbol], int(l.extraBits)) | step(256+s)
	}
	for s, n := range b.dist {
		p.tails[256+s] = price(n, distExtraBits(s)) | step(256+s)<<9
	}
	p.tails[noTail] = noTail << 9
	return p
}

// cut halves tokens wherever blocks with codes of their own come out smaller.
func cut(tokens []token) (blocks [][]token, bits int) {
	bits = planFor(tokens).bits
	if half := len(tokens) / 2; half >= minBlock {
		left, leftBits := cut(tokens[:half])
		right, rightBits := cut(tokens[half:])
		if leftBits+rightBits < bits {
			return append(left, right...), leftBits + rightBits
		}
	}
	return [][]token{tokens}, bits
}
