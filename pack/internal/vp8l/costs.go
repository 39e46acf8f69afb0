package vp8l

import (
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/entropy"
)

const (
	bit     = 16 // the cost of one bit, where choices are weighed
	maxCost = 31 * bit
)

// costs holds that of each symbol, with its extra bits. None is over maxCost.
type costs [maxSymbols]uint16

// price sets the costs that suit h.
func (s *stream) price(c *costs, h histogram) {
	for _, a := range s.alphabets() {
		counts := h[a.from:a.to]
		shape := shapeOf(counts)
		unseen, lone := uint16(max(shape.base/(entropy.Bit/bit)+2*bit, 7*bit)), shape.most == shape.total
		if lone {
			// A second symbol would add a bit to every use of the first.
			unseen += uint16(min(shape.total, 100)) * bit
		}
		for i, n := range counts {
			cost := uint16(shape.length(n) / (entropy.Bit / bit))
			if lone {
				cost = 0
			}
			if n == 0 {
				cost = unseen
			}
			if n < 16 {
				cost += 2 * bit / uint16(max(n, 1)) // its share of describing the code
			}
			c[a.from+i] = min(cost, maxCost)
		}
	}
	c.addExtraBits()
}

func (c *costs) addExtraBits() {
	for _, a := range numbers {
		for symbol := a.from; symbol < a.to; symbol++ {
			c[symbol] = min(c[symbol]+uint16(extraBitsOf(symbol-a.from)*bit), maxCost)
		}
	}
}

func (c *costs) ofColour(p uint32) int32 {
	return int32(c[firstGreen+p>>8&255]) + int32(c[firstRed+p>>16&255]) + int32(c[firstBlue+p&255]) + int32(c[firstAlpha+p>>24])
}

var lengthSymbols = func() (symbols [maxLength]uint8) {
	for i := range symbols {
		symbol, _, _ := prefix(i + 1)
		symbols[i] = uint8(symbol)
	}
	return symbols
}()

// ofLength takes a copy that must be split to cost no more than its first part.
func (c *costs) ofLength(length int) int32 {
	return int32(c[firstLength+int(lengthSymbols[min(uint(length-1), maxLength-1)])])
}

// guessCosts returns costs for a first parse. Those of pixels go by a sample of the ones that no run
// would cover.
func (s *stream) guessCosts() []costs {
	h := s.newHistogram()
	const run = 64
	cache := colourCache{bits: s.cacheBits}
	for from, step := 2, max(s.w*s.h/256|1, 257); from < s.w*s.h; from += step {
		for at := from; at < min(from+run, s.w*s.h); at++ {
			p := s.pixel(at)
			slot := cacheSlot(p, cache.bits) % (1 << maxCacheBits)
			switch {
			case p == s.pixel(at-1) && p == s.pixel(at-2):
			case s.shift == 0:
				h[firstGreen+p]++
			case cache.bits > 0 && cache.colours[slot] == p:
				h[firstCached+slot]++
			default:
				cache.colours[slot] = p
				h[firstGreen+p>>8&255]++
				h[firstRed+p>>16&255]++
				h[firstBlue+p&255]++
				h[firstAlpha+p>>24]++
			}
		}
	}
	guess := make([]costs, 1)
	c := &guess[0]
	s.price(c, h)
	for symbol := range firstCached - firstLength {
		c[firstLength+symbol] = uint16(3*bit + symbol*bit/4)
	}
	for symbol := range firstGreen - firstDistance {
		c[firstDistance+symbol] = 4 * bit
	}
	c[firstDistance], c[firstDistance+1] = 3*bit/2, 3*bit/2
	c.addExtraBits()
	// Groups will make the cache much cheaper than it looks, but only if it is used.
	for symbol := firstCached; symbol < s.symbols(); symbol++ {
		c[symbol] = min(c[symbol], uint16(s.cacheBits*bit)) / 2
	}
	return guess
}
func (s *stream) groupCosts() []costs {
	all := make([]costs, len(s.counts))
	parallel.For(len(all), func(i int) { s.price(&all[i], s.counts[i]) })
	return all
}
