package linefit

import "math"

// Grid is the values that can be stored for one channel of one end, where they are made by repeating
// a number's top bits.
type Grid ladder

// NewGrid returns the grid of every strideth number of so many bits, from first.
func NewGrid(bits, first, stride int) Grid {
	widen := (1<<bits + 1) << (16 - 2*bits)
	return Grid{
		size:    int32(widen * stride),
		bias:    int32(widen * first),
		last:    int32(1<<bits/stride - 1),
		inverse: float32(int(1)<<bits-1) / float32(255*stride),
		offset:  float32(stride-2*first) / float32(2*stride),
	}
}

func (g *Grid) nearest(value float32) float32 { return float32((*ladder)(g).nearest(value)) }

// Noise returns about the error that comes of rounding ends to so many even values, for each unit
// of a line's Sensitivity. Each end makes up for some of the other's rounding.
func Noise(values int) float32 { return 0.4 * 255 * 255 / float32(12*(values-1)*(values-1)) }

// Grids is a Grid for colour and for alpha, and for the low and the high end of each.
type Grids [2][2]Grid

// Snap sets the Ends to the best that any of the choices can store. One of them must be able to keep the pins.
func (l *Line) Snap(lanes Lanes, choices []Grids) {
	least := impossible
	for i := range choices {
		if useAVX2 {
			snapAVX2(l, &choices[i], &least)
			continue
		}
		for lane := range lanes.Each {
			l.snap(lane, &choices[i], &least[lane])
		}
	}
}

func (l *Line) snap(lane int, grids *Grids, least *float32) {
	lane &= Width - 1
	var total float32
	var lowEnd, highEnd Color
	// Alpha comes first, since its pins rule out most grids.
	for ch := Alpha; ch >= 0; ch-- {
		idealLow, idealHigh := l.Ideal[0][ch][lane], l.Ideal[1][ch][lane]
		leastLow, mostLow := l.bounds(lane, 0, ch)
		leastHigh, mostHigh := l.bounds(lane, 1, ch)
		c, makeUp, g := l.Curves[ch/Alpha].Of(lane), &l.Curves[ch/Alpha].MakeUp, &grids[ch/Alpha]
		// The end that is rounded second makes up for the first.
		low, high := g[0].nearest(idealLow), g[1].nearest(idealHigh)
		if low < leastLow || low > mostLow || high < leastHigh || high > mostHigh {
			return
		}
		otherHigh := g[1].nearest(clamp(idealHigh-Mul(low-idealLow, makeUp[1][lane]), leastHigh, mostHigh))
		otherLow := g[0].nearest(clamp(idealLow-Mul(high-idealHigh, makeUp[0][lane]), leastLow, mostLow))
		cost := c.Cost(low-idealLow, otherHigh-idealHigh)
		otherCost := c.Cost(otherLow-idealLow, high-idealHigh)
		keptLow, keptHigh, kept := Color(int32(low)), Color(int32(otherHigh)), math.Float32bits(cost)
		if otherCost < cost {
			keptLow, keptHigh, kept = Color(int32(otherLow)), Color(int32(high)), math.Float32bits(otherCost)
		}
		total += clamp(math.Float32frombits(kept), 0, Impossible)
		if total >= *least {
			return
		}
		lowEnd, highEnd = lowEnd<<8|keptLow, highEnd<<8|keptHigh
	}
	*least, l.Ends[0][lane], l.Ends[1][lane] = total, lowEnd, highEnd
}
