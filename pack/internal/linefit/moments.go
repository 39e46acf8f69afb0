package linefit

import "math/bits"

// moments estimates how well a line would suit any set of a block's pixels, far more quickly than a
// fit. It lets the search weigh many splits and fit only the best.
type moments struct {
	shown [16]Words // premultiplied, if the colour has straight alpha

	// For the vector routines: each channel of shown, with pixels i and i+8 in the halves of a word.
	// The last is all zeros, and stands in for a channel that is left out.
	planes [5][8]Words

	// For their twins: the sums over each set of the pixels of each row.
	rows [Width][4][16]sums
}

// sums packs the products of each pair of channels in 20 bits each, and the channels in 16.
type sums [5]uint64

const product = 1<<20 - 1

func (m *moments) load(p *pixels, lanes Lanes, straight bool) {
	if useAVX2 {
		showAVX2(m, p, straight)
		return
	}
	for lane := range lanes.Each {
		for i := range p.color {
			c := p.color[i][lane]
			r, g, b, a := uint64(channel(c, 0)), uint64(channel(c, 1)), uint64(channel(c, 2)), uint64(channel(c, 3))
			if straight {
				r, g, b = (r*a+127)/255, (g*a+127)/255, (b*a+127)/255
			}
			m.shown[i][lane] = Color(r | g<<8 | b<<16 | a<<24)
			s0, s1, s2 := r*(r|g<<20|b<<40), g*(g|b<<20|a<<40), a*(r|b<<20|a<<40)
			s3, s4 := b*b, r|g<<16|b<<32|a<<48
			row, bit := &m.rows[lane][i/4], 1<<(i%4)
			for set := range bit {
				from, to := &row[set&15], &row[(set|bit)&15]
				to[0], to[1], to[2], to[3], to[4] = from[0]+s0, from[1]+s1, from[2]+s2, from[3]+s3, from[4]+s4
			}
		}
	}
}

// noChannel leaves none out.
const noChannel = 4

// stepShare gives the spread along a line a small share in an estimate. Rounding to steps often
// costs more, but nothing where a set has two colours, and a larger share measured worse.
const stepShare = 1.0 / 1024

// addError adds to sum about the error of one line through each lane's set, in all channels but
// one. A set that has any of black has its line start there. Those of held get one colour, unless
// they are the whole set, or it costs less to make that opaque.
func (m *moments) addError(lanes Lanes, sets, black, held *Words, without int, sum *Floats) {
	if useAVX2 {
		planes := [4]*[8]Words{&m.planes[0], &m.planes[1], &m.planes[2], &m.planes[3]}
		if without != noChannel {
			planes[without] = &m.planes[noChannel]
		}
		addErrorAVX2(&planes, sets, black, held, sum)
		return
	}
	for lane := range lanes.Each {
		set := sets[lane]
		total, off := m.spread(lane, set, without, set&black[lane] != 0)
		if some := set & held[lane]; some != 0 && some != set {
			off = clamp(m.total(lane, some, without), off, off+m.lack(lane, set))
		}
		sum[lane] += off + Mul(total, stepShare)
	}
}

// sum returns one word of the sums over a set.
func (m *moments) sum(lane int, set Set, word int) uint64 {
	rows := &m.rows[lane&(Width-1)]
	return rows[0][set&15][word] + rows[1][set>>4&15][word] + rows[2][set>>8&15][word] + rows[3][set>>12&15][word]
}

// lack returns the error of making a set opaque.
func (m *moments) lack(lane int, set Set) float32 {
	n, a, aa := int32(bits.OnesCount32(set)), int32(m.sum(lane, set, 4)>>48), int32(m.sum(lane, set, 2)>>40)
	return float32(aa + 255*(255*n-2*a))
}

// total returns the squared distances of a set of opaque pixels from its mean.
func (m *moments) total(lane int, set Set, without int) float32 {
	n, all := int32(bits.OnesCount32(set)), m.sum(lane, set, 4)
	r, g, b := int32(all&0xffff), int32(all>>16&0xffff), int32(all>>32&0xffff)
	var spreads [noChannel + 1]float32
	spreads[0] = float32(n*int32(m.sum(lane, set, 0)&product) - r*r)
	spreads[1] = float32(n*int32(m.sum(lane, set, 1)&product) - g*g)
	spreads[2] = float32(n*int32(m.sum(lane, set, 3)) - b*b)
	spreads[without] = 0
	return (spreads[2] + spreads[1] + spreads[0]) / float32(n)
}

// spread returns the squared distances of a set from its mean or from black, and the part of them
// that lies off the best line.
func (m *moments) spread(lane int, set Set, without int, fromBlack bool) (total, off float32) {
	rows := &m.rows[lane]
	w, x, y, z := &rows[0][set&15], &rows[1][set>>4&15], &rows[2][set>>8&15], &rows[3][set>>12&15]
	s0, s1, s2 := w[0]+x[0]+y[0]+z[0], w[1]+x[1]+y[1]+z[1], w[2]+x[2]+y[2]+z[2]
	s3, s4 := w[3]+x[3]+y[3]+z[3], w[4]+x[4]+y[4]+z[4]
	if fromBlack {
		s4 = 0
	}
	n := int32(bits.OnesCount32(set))
	r, g, b, a := int32(s4&0xffff), int32(s4>>16&0xffff), int32(s4>>32&0xffff), int32(s4>>48)
	rr, rg, rb := float32(n*int32(s0&product)-r*r), float32(n*int32(s0>>20&product)-r*g), float32(n*int32(s0>>40)-r*b)
	gg, gb, ga := float32(n*int32(s1&product)-g*g), float32(n*int32(s1>>20&product)-g*b), float32(n*int32(s1>>40)-g*a)
	ra, ba, aa := float32(n*int32(s2&product)-r*a), float32(n*int32(s2>>20&product)-b*a), float32(n*int32(s2>>40)-a*a)
	bb := float32(n*int32(s3) - b*b)
	switch without {
	case 0:
		rr, rg, rb, ra = 0, 0, 0, 0
	case 1:
		rg, gg, gb, ga = 0, 0, 0, 0
	case 2:
		rb, gb, bb, ba = 0, 0, 0, 0
	case Alpha:
		ra, ga, ba, aa = 0, 0, 0, 0
	}
	// The sum of the products of pairs of eigenvalues, over their sum, is close to the sum of all
	// but the largest, and needs no search for an axis.
	across := Mul(rg, rg) + Mul(rb, rb) + Mul(ra, ra) + Mul(gb, gb) + Mul(ga, ga) + Mul(ba, ba)
	pairs := Mul(bb, aa) + Mul(gg, bb+aa) + Mul(rr, bb+aa+gg) - across
	total = bb + aa + gg + rr
	count := float32(max(n, 1))
	return total / count, clamp(pairs/Mul(clamp(total, 1, Impossible), count), 0, Impossible)
}
