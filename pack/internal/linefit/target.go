package linefit

import "math/bits"

// Target says, for fixed positions, what each choice of ends would cost in each channel.
type Target [4]Channel

// Channel is a least-squares problem in two unknowns: the values at the low and the high end.
type Channel struct {
	low, both, high int64    // weighted sums of (64-t)², (64-t)t and t², over the positions t
	toLow, toHigh   int64    // weighted sums of (64-t)v and tv, over the pixels' values v
	ideal           [2]int32 // the best ends, in sixteenths
	pinned          [2]bool
}

// Impossible is the cost of ends that break a pin. Many can be added without overflow.
const Impossible int64 = 1 << 50

// Solve fills the line's channels of t, and leaves the others.
func (l *Line) Solve(positions *Positions, t *Target) {
	var sumT, sumTT, r, g, b, a int32
	for k := range l.count {
		at, c := int32(positions[l.index[k&15]&15]), &l.color[k&15]
		sumT, sumTT = sumT+at, sumTT+at*at
		r, g, b, a = r+at*c[0], g+at*c[1], b+at*c[2], a+at*c[3]
	}
	n := int32(l.count)
	if l.channels&(1<<Alpha) != 0 {
		t[Alpha].set(n, sumT, sumTT, l.sum[Alpha], a, l.pins[0][Alpha], l.pins[1][Alpha], l.alphaWeight)
	}
	sum, weight := l.sum, int64(Unit)
	if l.weighted {
		n, sumT, sumTT, r, g, b, sum, weight = 0, 0, 0, 0, 0, 0, Color{}, 1
		for k := range l.count {
			i, c := l.index[k&15]&15, &l.color[k&15]
			w := l.weight[k&15]
			at := w * int32(positions[i])
			n, sumT, sumTT = n+w, sumT+at, sumTT+at*int32(positions[i])
			r, g, b = r+at*c[0], g+at*c[1], b+at*c[2]
			sum[0], sum[1], sum[2] = sum[0]+w*c[0], sum[1]+w*c[1], sum[2]+w*c[2]
		}
	}
	toHigh := Color{r, g, b}
	for rest := uint8(l.channels) &^ (1 << Alpha); rest != 0; rest &= rest - 1 {
		ch := bits.TrailingZeros8(rest) & 3
		t[ch].set(n, sumT, sumTT, sum[ch], toHigh[ch], l.pins[0][ch], l.pins[1][ch], weight)
	}
}

func (c *Channel) set(n, sumT, sumTT, sum, toHigh, pinLow, pinHigh int32, weight int64) {
	c.high = int64(sumTT) * weight
	c.both = int64(64*sumT-sumTT) * weight
	c.low = int64(64*64*n-128*sumT+sumTT) * weight
	c.toHigh = int64(toHigh) * weight
	c.toLow = int64(64*sum-toHigh) * weight
	c.pinned = [2]bool{pinLow != free, pinHigh != free}
	low, high := 16*pinLow, 16*pinHigh
	switch {
	case pinLow != free && pinHigh != free:
	case pinLow != free:
		high = c.highFor(low, low)
	case pinHigh != free:
		low = c.lowFor(high, high)
	default:
		spread := int64(n)*int64(sumTT) - int64(sumT)*int64(sumT)
		var slope int64 // in sixteenths, over the whole line
		if spread > 0 {
			slope = 16 * 64 * (int64(n)*int64(toHigh) - int64(sumT)*int64(sum)) / spread
		}
		low = int32((16*64*int64(sum) - slope*int64(sumT) + 32*int64(n)) / (64 * int64(n)))
		high = low + int32(slope)
		if low != inRange(low) {
			low = inRange(low)
			high = c.highFor(low, high)
		}
		if high != inRange(high) || high == 16*255 {
			high = inRange(high)
			low = c.lowFor(high, low)
		}
	}
	c.ideal = [2]int32{low, high}
}

func inRange(sixteenths int32) int32 {
	return min(max(sixteenths, 0), 16*255)
}

// highFor returns the best high end for a low end, or fallback if any is as good. All are in sixteenths.
func (c *Channel) highFor(low, fallback int32) int32 {
	if c.high == 0 {
		return inRange(fallback)
	}
	return inRange(int32((16*64*c.toHigh - c.both*int64(low)) / c.high))
}

func (c *Channel) lowFor(high, fallback int32) int32 {
	if c.low == 0 {
		return inRange(fallback)
	}
	return inRange(int32((16*64*c.toLow - c.both*int64(high)) / c.low))
}

// Ideal returns the best value for end 0 or 1, in sixteenths.
func (c *Channel) Ideal(end int) int32 {
	return c.ideal[end]
}

// Pinned reports whether end 0 or 1 must have exactly its ideal value.
func (c *Channel) Pinned(end int) bool {
	return c.pinned[end]
}

// Cost returns the error with the given ends, less a constant.
func (c *Channel) Cost(low, high int32) int64 {
	return c.FineCost(16*low, 16*high)
}

// FineCost is Cost for ends in sixteenths.
func (c *Channel) FineCost(low, high int32) int64 {
	l, h := int64(low), int64(high)
	return (l*(l*c.low+2*h*c.both-2048*c.toLow) + h*(h*c.high-2048*c.toHigh)) >> 20
}

// IdealCost is the Cost of the best ends.
func (c *Channel) IdealCost() int64 {
	return c.FineCost(c.ideal[0], c.ideal[1])
}

// Sensitivity returns the error to expect if each end that is not pinned is off by one.
func (c *Channel) Sensitivity() int64 {
	var sum int64
	if !c.pinned[0] {
		sum += c.low
	}
	if !c.pinned[1] {
		sum += c.high
	}
	return sum >> 12
}

// Snap chooses each end from its grid, and returns their Cost, or Impossible if a grid lacks a
// pinned value. The end that is rounded second makes up for the first.
func (c *Channel) Snap(lowGrid, highGrid *Grid) (low, high int32, cost int64) {
	low, high = lowGrid.Nearest(c.ideal[0]>>3), highGrid.Nearest(c.ideal[1]>>3)
	if c.pinned[0] || c.pinned[1] {
		if c.pinned[0] && 16*low != c.ideal[0] || c.pinned[1] && 16*high != c.ideal[1] {
			return low, high, Impossible
		}
		return low, high, c.Cost(low, high)
	}
	otherHigh := highGrid.Nearest(c.highFor(16*low, c.ideal[1]) >> 3)
	otherLow := lowGrid.Nearest(c.lowFor(16*high, c.ideal[0]) >> 3)
	cost = c.Cost(low, otherHigh)
	otherCost := c.Cost(otherLow, high)
	if otherCost < cost {
		return otherLow, high, otherCost
	}
	return low, otherHigh, cost
}

// Proportional returns, in sixteenths, the best high end if the low end is share/256 of it.
func (c *Channel) Proportional(share int32) int32 {
	s := int64(share)
	divisor := c.low*s*s + 512*c.both*s + c.high<<16
	if divisor == 0 {
		return c.ideal[1]
	}
	return inRange(int32((c.toLow*s + c.toHigh<<8) << 18 / divisor))
}

// Reverse swaps the ends.
func (t *Target) Reverse() {
	for ch := range t {
		c := &t[ch]
		c.low, c.high = c.high, c.low
		c.toLow, c.toHigh = c.toHigh, c.toLow
		c.ideal[0], c.ideal[1] = c.ideal[1], c.ideal[0]
		c.pinned[0], c.pinned[1] = c.pinned[1], c.pinned[0]
	}
}

// Grey returns the problem of giving red, green and blue the same ends. They must share a line.
func (t *Target) Grey() Channel {
	c := t[0]
	c.low, c.both, c.high = 3*c.low, 3*c.both, 3*c.high
	c.toLow += t[1].toLow + t[2].toLow
	c.toHigh += t[1].toHigh + t[2].toHigh
	for end := range c.ideal {
		c.ideal[end] = (c.ideal[end] + t[1].ideal[end] + t[2].ideal[end]) / 3
	}
	return c
}
