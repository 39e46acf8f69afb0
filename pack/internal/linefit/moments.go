package linefit

import "math/bits"

// Moments estimates how well a line would suit any set of a block's pixels, in a time that does not
// depend on the set. It lets an encoder rank many partitions and fit only the best.
type Moments struct {
	clear, opaque          Set
	blackInClear, weighted bool
	rows                   [4][16]sums // for each row, and each set of its pixels
}

// sums packs the products of each pair of channels in 20 bits each, and the channels in 16.
type sums [5]uint64

const productMask = 1<<20 - 1

// Load replaces m with the moments of p.
func (m *Moments) Load(p *Pixels) {
	m.clear, m.opaque = p.clear, p.opaque
	m.blackInClear, m.weighted = p.zeroInClear == RGBA, p.weighted
	for i := range p.shown {
		c := &p.shown[i]
		r, g, b, a := uint64(c[0]), uint64(c[1]), uint64(c[2]), uint64(c[3])
		s0, s1, s2 := r*(r|g<<20|b<<40), g*(g|b<<20|a<<40), a*(r|b<<20|a<<40)
		s3, s4 := b*b, r|g<<16|b<<32|a<<48
		row, bit := &m.rows[i/4], 1<<(i%4)
		for set := range bit {
			from, to := &row[set&15], &row[(set|bit)&15]
			to[0], to[1], to[2], to[3], to[4] = from[0]+s0, from[1]+s1, from[2]+s2, from[3]+s3, from[4]+s4
		}
	}
}

// spread returns, times the size of the set, the variance in all directions and the part of it that
// lies off the best line. Only the given channels count.
func (m *Moments) spread(set Set, channels Channels, fromBlack bool) (total, off int64) {
	w, x, y, z := &m.rows[0][set&15], &m.rows[1][set>>4&15], &m.rows[2][set>>8&15], &m.rows[3][set>>12]
	s0, s1, s2 := w[0]+x[0]+y[0]+z[0], w[1]+x[1]+y[1]+z[1], w[2]+x[2]+y[2]+z[2]
	s3, s4 := w[3]+x[3]+y[3]+z[3], w[4]+x[4]+y[4]+z[4]
	if fromBlack {
		s4 = 0
	}
	n := int64(bits.OnesCount16(set))
	r, g, b, a := int64(s4&0xffff), int64(s4>>16&0xffff), int64(s4>>32&0xffff), int64(s4>>48)
	rr, rg, rb := n*int64(s0&productMask)-r*r, n*int64(s0>>20&productMask)-r*g, n*int64(s0>>40)-r*b
	gg, gb, ga := n*int64(s1&productMask)-g*g, n*int64(s1>>20&productMask)-g*b, n*int64(s1>>40)-g*a
	ra, ba, aa := n*int64(s2&productMask)-r*a, n*int64(s2>>20&productMask)-b*a, n*int64(s2>>40)-a*a
	bb := n*int64(s3) - b*b
	switch RGBA &^ channels {
	case 1 << 0:
		rr, rg, rb, ra = 0, 0, 0, 0
	case 1 << 1:
		rg, gg, gb, ga = 0, 0, 0, 0
	case 1 << 2:
		rb, gb, bb, ba = 0, 0, 0, 0
	case 1 << Alpha:
		ra, ga, ba, aa = 0, 0, 0, 0
	}
	// The sum of the products of pairs of eigenvalues, over their sum, is close to the sum of all
	// but the largest, and needs no search for an axis.
	total = rr + gg + bb + aa
	pairs := rr*(gg+bb+aa) + gg*(bb+aa) + bb*aa - rg*rg - rb*rb - ra*ra - gb*gb - ga*ga - ba*ba
	return total, pairs / max(total, 1)
}

// perPixel is Unit over a number of pixels.
var perPixel = [17]int64{0, 256, 128, 85, 64, 51, 43, 37, 32, 28, 26, 23, 21, 20, 18, 17, 16}

// stepShift gives the spread along a line a small share in an estimate. Rounding to steps often
// costs more, but nothing where a set has two colours, and a larger share measured worse.
const stepShift = 9

// lineError returns about the error of one line through set. The channels are all, or all but one.
func (m *Moments) lineError(set Set, channels Channels) int64 {
	fromBlack := set&m.clear != 0 && (m.blackInClear || m.weighted && channels&(1<<Alpha) != 0)
	total, off := m.spread(set, channels, fromBlack)
	share := perPixel[bits.OnesCount16(set)]
	opaque := set & m.opaque
	if opaque == 0 || opaque == set || channels&(1<<Alpha) == 0 {
		return (off + total>>stepShift) * share
	}
	// The opaque pixels are held at one end, so they all get one colour.
	held, _ := m.spread(opaque, channels, false)
	held *= perPixel[bits.OnesCount16(opaque)]
	if set&^m.opaque&^m.clear == 0 {
		return held
	}
	return max(held, off*share) + total>>stepShift*share
}

// LooseChannel returns the channel that gains most from positions of its own, and about the error
// of the other three.
func (m *Moments) LooseChannel() (channel int, estimate int64) {
	estimate = Impossible
	for ch := range 4 {
		e := m.lineError(All, RGBA&^(1<<ch))
		if e <= estimate {
			channel, estimate = ch, e
		}
	}
	return channel, estimate
}
