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
	if useAVX2 {
		least := impossible
		for i := range choices {
			snapAVX2(l, &choices[i], &least)
		}
		return
	}
	for lane := range lanes.Each {
		l.snap(lane, choices)
	}
}

// wish is what the ends of one channel should be.
type wish struct {
	idealLow, idealHigh float32
	*limits
}

func (w *wish) like(other *wish) bool {
	return w.idealLow == other.idealLow && w.idealHigh == other.idealHigh && w.mostLow == other.mostLow && w.mostHigh == other.mostHigh
}

func (l *Line) snap(lane int, choices []Grids) {
	lane &= Width - 1
	var wishes [4]wish
	for ch := range wishes {
		wishes[ch] = wish{l.Ideal[0][ch][lane], l.Ideal[1][ch][lane], &l.limits[lane][ch]}
	}
	// In grey, one channel stands for all.
	likeNext := [4]bool{wishes[0].like(&wishes[1]), wishes[1].like(&wishes[2])}
	least := float32(Impossible)
	for i := range choices {
		var total, cost float32
		var low, high, lowEnd, highEnd Color
		// Alpha comes first, since its pins rule out most grids.
		for ch := Alpha; ch >= 0 && total < least; ch-- {
			if !likeNext[ch] {
				low, high, cost = wishes[ch].snap(&choices[i][ch/Alpha], &l.Curves[ch/Alpha], lane)
			}
			total, lowEnd, highEnd = total+cost, lowEnd<<8|low, highEnd<<8|high
		}
		if total < least {
			least, l.Ends[0][lane], l.Ends[1][lane] = total, lowEnd, highEnd
		}
	}
}

func (w *wish) snap(g *[2]Grid, curves *Curves, lane int) (lowEnd, highEnd Color, cost float32) {
	lane &= Width - 1
	low, high := g[0].nearest(w.idealLow), g[1].nearest(w.idealHigh)
	if low < w.leastLow || low > w.mostLow || high < w.leastHigh || high > w.mostHigh {
		return 0, 0, Impossible
	}
	// The end that is rounded second makes up for the first.
	otherHigh := g[1].nearest(clamp(w.idealHigh-Mul(low-w.idealLow, curves.MakeUp[1][lane]), w.leastHigh, w.mostHigh))
	otherLow := g[0].nearest(clamp(w.idealLow-Mul(high-w.idealHigh, curves.MakeUp[0][lane]), w.leastLow, w.mostLow))
	c := curves.Of(lane)
	cost = c.Cost(low-w.idealLow, otherHigh-w.idealHigh)
	otherCost := c.Cost(otherLow-w.idealLow, high-w.idealHigh)
	keptLow, keptHigh, kept := Color(int32(low)), Color(int32(otherHigh)), math.Float32bits(cost)
	if otherCost < cost {
		keptLow, keptHigh, kept = Color(int32(otherLow)), Color(int32(high)), math.Float32bits(otherCost)
	}
	return keptLow, keptHigh, clamp(math.Float32frombits(kept), 0, Impossible)
}
