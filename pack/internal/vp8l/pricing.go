package vp8l

import (
	"math"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// pricePixels fills groups, before and cached.
func (p *parser) pricePixels() {
	s, length := p.stream, p.piece.length
	p.groups, p.before, p.cached = sized(p.groups, length), sized(p.before, length+1), sized(p.cached, len(p.left))
	if len(p.costs) == 1 {
		clear(p.groups)
	} else {
		p.spreadGroups()
	}
	p.before[0] = 0
	cache := colourCache{bits: s.cacheBits}
	copy(cache.colours[:], p.piece.cache)
	clear(p.cached)
	for word, left := range p.left {
		// Eight pixels that all repeat the one before are flat, and only the first of a flat stretch is
		// looked at. Adding one to a byte of ones carries into its highest bit.
		flat := (left&^highs + lows) & left & highs >> 7 * 255
		for done := 0; done < 64 && 64*word+done < length; {
			from := 64*word + done
			busy, repeated := min(bits.TrailingZeros64(flat>>done), 64-done, length-from), 0
			if done+busy < 64 {
				repeated = bits.TrailingZeros64(^(flat >> (done + busy)))
			}
			to := from + busy + min(repeated, 1)
			var cached uint64
			switch {
			case s.shift == 0:
				priceIndexes(p.before[from:to+1], p.pix[from:to], p.groups[from:to], p.costs)
			case s.cacheBits == 0:
				priceColours(p.before[from:to+1], p.pix[4*from:4*to], p.groups[from:to], p.costs)
			default:
				cached = cache.price(p.before[from:to+1], p.pix[4*from:4*to], p.groups[from:to], p.costs)
			}
			if repeated > 0 {
				cached |= cached >> busy * (1<<repeated - 1) << busy
				extend(p.before[from+busy:][:repeated+1])
			}
			p.cached[word] |= cached << done
			done += busy + repeated
		}
	}
}

// extend fills sums, of a multiple of eight steps, with steps like the first.
func extend(sums []int32) {
	sum, step := sums[0], sums[1]-sums[0]
	for sums = sums[1:]; len(sums) >= 4; sums = sums[4:] {
		sums[0], sums[1], sums[2], sums[3] = sum+step, sum+2*step, sum+3*step, sum+4*step
		sum += 4 * step
	}
}

func (p *parser) spreadGroups() {
	s := p.stream
	sideBits := s.groups.bits & 7
	for y := range p.piece.rows {
		row := p.groups[y*s.w:][:s.w]
		if y&(1<<sideBits-1) != 0 {
			copy(row, p.groups[(y-1)*s.w:])
			continue
		}
		groups := p.piece.groups[y>>sideBits*s.groups.w:]
		for x := range row {
			row[x] = groups[x>>sideBits]
		}
	}
}

// priceIndexes continues the running sum of costs that is in sums[0].
func priceIndexes(sums []int32, pix, groups []byte, costs []costs) {
	sum := sums[0]
	sums, groups = sums[1:][:len(pix)], groups[:len(pix)]
	for i, index := range pix {
		sum += int32(costs[groups[i]][firstGreen+int(index)])
		sums[i] = sum
	}
}

// priceColours is priceIndexes for pixels of four bytes.
func priceColours(sums []int32, pix, groups []byte, costs []costs) {
	sum := sums[0]
	sums = sums[1:][:len(groups)]
	for i, group := range groups {
		sum += costs[group].ofColour(le.Uint32(pix[4*i : 4*i+4]))
		sums[i] = sum
	}
}

// colourCache mirrors the decoder's. Every pixel enters it, copied or not, so what it holds does not
// depend on the parse.
type colourCache struct {
	bits    int
	colours [1 << maxCacheBits]uint32
}

// primeCaches works out what the cache holds at the start of each piece.
func (s *stream) primeCaches() {
	if s.cacheBits == 0 {
		return
	}
	// A slot that is not filled yet holds a colour that belongs in another, so it is never used.
	empty := make([]uint32, 1<<s.cacheBits)
	empty[0] = math.MaxUint32
	s.pieces[0].cache = empty
	parallel.For(len(s.pieces)-1, func(i int) {
		cache, cacheBits := slices.Clone(empty), s.cacheBits
		for pix := s.pix[4*s.pieces[i].start : 4*s.pieces[i+1].start]; len(pix) >= 4; pix = pix[4:] {
			cache[cacheSlot(le.Uint32(pix), cacheBits)] = le.Uint32(pix)
			for len(pix) >= 36 && [32]byte(pix) == [32]byte(pix[4:]) {
				pix = pix[32:]
			}
		}
		s.pieces[i+1].cache = cache
	})
	for i := 1; i < len(s.pieces); i++ {
		for slot, colour := range s.pieces[i].cache {
			if colour == empty[slot] {
				s.pieces[i].cache[slot] = s.pieces[i-1].cache[slot]
			}
		}
	}
}

// price is priceColours with the cache. It returns a bit for each pixel that is cheaper from there.
func (c *colourCache) price(sums []int32, pix, groups []byte, costs []costs) (cached uint64) {
	sum := sums[0]
	sums = sums[1:][:len(groups)]
	for i, group := range groups {
		pixel, table := le.Uint32(pix[4*i:4*i+4]), &costs[group]
		slot := cacheSlot(pixel, c.bits) & (1<<maxCacheBits - 1)
		cost := table.ofColour(pixel)
		change := int32(table[firstCached+slot]) - cost
		// This is all ones if the pixel is there and cheaper. A branch would often be mispredicted.
		taken := change >> 31 & int32((int64(c.colours[slot]^pixel)-1)>>63)
		c.colours[slot] = pixel
		cached = cached>>1 | uint64(taken)<<63
		sum += cost + change&taken
		sums[i] = sum
	}
	return cached >> (64 - len(groups))
}
