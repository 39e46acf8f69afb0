package vp8l

import "github.com/packrat-build/packrat/pack/internal/entropy"

// alphabet is a range of symbols that has a code of its own.
type alphabet struct{ from, to int }

// alphabets returns those of s, in the order of the file. One that s does not use is empty.
func (s *stream) alphabets() [5]alphabet {
	all := [5]alphabet{
		{firstGreen, s.symbols()}, {firstRed, firstBlue}, {firstBlue, firstAlpha}, {firstAlpha, firstDistance}, {firstDistance, firstGreen},
	}
	clear(all[s.channels:4])
	return all
}

// symbols returns where the last alphabet ends.
func (s *stream) symbols() int { return firstCached + 1<<s.cacheBits&^1 }

// histogram counts the symbols of one group of codes.
type histogram []uint32

func (s *stream) newHistogram() histogram { return make(histogram, s.symbols()) }

func (h histogram) add(symbols []uint16) {
	for _, symbol := range symbols {
		h[symbol]++
	}
}

func (h histogram) merge(other histogram) {
	for symbol, n := range other {
		h[symbol] += n
	}
}

var smallLogs = func() (logs [1024]int32) {
	for n := range logs {
		logs[n] = int32(entropy.Log2(uint64(n)))
	}
	return logs
}()

func log2(n uint32) int64 {
	if n < uint32(len(smallLogs)) {
		return int64(smallLogs[n])
	}
	return entropy.Log2(uint64(n))
}

// shape is what decides the lengths of a prefix code, without building one.
type shape struct {
	total, most uint32
	base        int64 // the length of a symbol that occurs once, in units of entropy.Bit
}

func shapeOf(counts []uint32) shape {
	var total, most uint32
	for _, n := range counts {
		total += n
		most = max(most, n)
	}
	if most > total/2 {
		return shape{total, most, entropy.Bit + log2(total-most)}
	}
	return shape{total, most, log2(total)}
}

// length returns that of a symbol that occurs n times and is not the only one, which would take no
// bits. Any other takes at least one, which may be far from its entropy.
func (s shape) length(n uint32) int64 { return max(s.base-log2(n), entropy.Bit) }

// size returns about how many bits the symbols take, with their extra bits and their codes, if each
// one that h has counted stands for so many.
func (s *stream) size(h histogram, weight int) int64 {
	const codeBits, symbolBits, gapBits = 40, 3, 7
	var data, codes int64
	// A code fits a sample better than it fits the rest, by about a bit for each symbol in it.
	overfit := entropy.Bit * int64(weight-1) / int64(weight)
	for _, a := range s.alphabets() {
		counts := h[a.from:a.to]
		shape := shapeOf(counts)
		if shape.most == shape.total {
			continue
		}
		codes += codeBits
		var usedBefore int64
		for _, n := range counts {
			used := int64(min(n, 1))
			data += int64(n)*shape.length(n) + used*overfit
			codes += used*symbolBits + usedBefore&^used*gapBits
			usedBefore = used
		}
	}
	data /= entropy.Bit
	for _, a := range numbers {
		for symbol, n := range h[a.from:a.to] {
			data += int64(n) * int64(extraBitsOf(symbol))
		}
	}
	return data*int64(weight) + codes
}

// numbers are the symbols that have extra bits.
var numbers = [...]alphabet{{firstLength, firstCached}, {firstDistance, firstGreen}}

func extraBitsOf(symbol int) int { return max(symbol/2-1, 0) }
