package vp8l

import "github.com/packrat-build/packrat/pack/internal/entropy"

// bit is the cost of one bit, where choices are weighed.
const bit = 32

// histogram counts the symbols of one group of codes.
type histogram []uint32

func newHistogram(cacheBits int) histogram {
	if cacheBits == 0 {
		return make(histogram, firstCached)
	}
	return make(histogram, firstCached+1<<cacheBits)
}

// alphabets returns where each begins and ends, in the order of the file.
func (h histogram) alphabets() [5][2]int {
	return [5][2]int{
		{firstGreen, len(h)}, {firstRed, firstBlue}, {firstBlue, firstAlpha}, {firstAlpha, firstDistance}, {firstDistance, firstGreen},
	}
}

func (h histogram) addToken(t *token) {
	for _, symbol := range t.symbols[:t.count] {
		h[symbol]++
	}
}

// shape is what decides the lengths of a prefix code, without building one.
type shape struct {
	total, most uint32
	base        int64 // the length of a symbol that occurs once
}

func shapeOf(counts []uint32) (s shape) {
	for _, n := range counts {
		s.total += n
		s.most = max(s.most, n)
	}
	s.base = entropy.Log2(uint64(s.total))
	if s.most > s.total/2 {
		s.base = entropy.Bit + entropy.Log2(uint64(s.total-s.most))
	}
	return s
}

// length returns that of a symbol that occurs n times, in units of entropy.Bit. The only symbol of
// a code takes no bits, but any other takes at least one, which is far from its entropy.
func (s shape) length(n uint32) int64 {
	if n == s.total {
		return 0
	}
	return max(s.base-entropy.Log2(uint64(n)), entropy.Bit)
}

// size returns about how many bits the symbols take, with their extra bits and their codes.
func (h histogram) size() int64 {
	const codeBits, symbolBits, gapBits = 40, 3, 5
	var size int64
	for _, a := range h.alphabets() {
		counts := h[a[0]:a[1]]
		s := shapeOf(counts)
		if s.most == s.total {
			continue
		}
		size += codeBits * entropy.Bit
		for i, n := range counts {
			if n > 0 {
				size += int64(n)*s.length(n) + symbolBits*entropy.Bit
			} else if i > 0 && counts[i-1] > 0 {
				size += gapBits * entropy.Bit
			}
		}
	}
	size /= entropy.Bit
	for _, counts := range []histogram{h[firstLength:firstCached], h[firstDistance:firstGreen]} {
		for symbol, n := range counts {
			size += int64(n) * int64(max(symbol/2-1, 0))
		}
	}
	return size
}

// costs returns that of each symbol, without its extra bits.
func (h histogram) costs() []uint16 {
	costs := make([]uint16, len(h))
	for _, a := range h.alphabets() {
		s := shapeOf(h[a[0]:a[1]])
		unseen := max(s.base/(entropy.Bit/bit)+2*bit, 7*bit)
		if s.most == s.total {
			// A second symbol would add a bit to every use of the first.
			unseen += int64(min(s.total, 100)) * bit
		}
		for symbol := a[0]; symbol < a[1]; symbol++ {
			costs[symbol] = uint16(unseen)
			if h[symbol] > 0 {
				costs[symbol] = uint16(s.length(h[symbol]) / (entropy.Bit / bit))
			}
		}
	}
	return costs
}
