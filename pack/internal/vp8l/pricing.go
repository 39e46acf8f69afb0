package vp8l

import (
	"math"
	"math/bits"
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
	var cache colourCache
	if s.cacheBits > 0 {
		cache.prime(s, p.piece.start)
	}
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

// prime enters some pixels before start. A slot that they miss holds a colour that belongs in
// another, so it is never used.
func (c *colourCache) prime(s *stream, start int) {
	c.bits, c.colours[0] = s.cacheBits, math.MaxUint32
	for at := max(start-2<<c.bits, 0); at < start; at++ {
		c.colours[cacheSlot(s.pixel(at), c.bits)] = s.pixel(at)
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
