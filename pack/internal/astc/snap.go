package astc

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/linefit"
)

// grid is the values that one precision can store for an end. Its index is twice the value wanted,
// rounded down, and its element the nearest value that can be stored.
type grid [512]uint8

func newGrid(values []uint8) *grid {
	sorted := slices.Sorted(slices.Values(values))
	g := new(grid)
	for halves := range g {
		for len(sorted) > 1 && halves >= int(sorted[0])+int(sorted[1]) {
			sorted = sorted[1:]
		}
		g[halves] = sorted[0]
	}
	return g
}

func (g *grid) nearest(value float32) uint8 {
	return g[min(max(int32(value+value), 0), 511)]
}

// stored is the ends of one subset as a form stores them.
type stored struct {
	values    values
	backwards bool // they are in the opposite order to the line's
}

// target is what the ends of one subset should be.
type target struct {
	lines [4]*linefit.Line // by channel
	lane  int
	grid  *grid
}

func (t *target) ideal(ch int) (low, high float32) {
	l, lane := t.lines[ch&3], t.lane&(linefit.Width-1)
	return l.Ideal[0][ch&3][lane], l.Ideal[1][ch&3][lane]
}

func (t *target) curves(ch int) *linefit.Curves { return &t.lines[ch&3].Curves[(ch+1)>>2&1] }

// pinned reports whether either end of a channel has no choice.
func (t *target) pinned(ch int) bool {
	l := t.lines[ch&3]
	return (l.Pinned(t.lane, 0)|l.Pinned(t.lane, 1))>>(8*ch&31)&1 != 0
}

// snap chooses both ends of a channel. The one that matters less makes up for the rounding of the other.
func (t *target) snap(ch int, idealLow, idealHigh float32) (low, high uint8) {
	c, g, lane := t.curves(ch), t.grid, t.lane&(linefit.Width-1)
	switch {
	case t.pinned(ch):
		return g.nearest(idealLow), g.nearest(idealHigh)
	case c.Low[lane] > c.High[lane]:
		low = g.nearest(idealLow)
		return low, g.nearest(idealHigh - linefit.Mul(float32(low)-idealLow, c.MakeUp[1][lane]))
	}
	high = g.nearest(idealHigh)
	return g.nearest(idealLow - linefit.Mul(float32(high)-idealHigh, c.MakeUp[0][lane])), high
}

// snap sets s to the values that come closest to t. It keeps t's pins, since every grid has 0 and 255.
func (f form) snap(t *target, exact bool, s *stored) {
	v := &s.values
	if f.hasAlpha() {
		low, high := t.ideal(linefit.Alpha)
		v[(f.numbers()-2)&7], v[(f.numbers()-1)&7] = t.snap(linefit.Alpha, low, high)
	}
	var low, high [3]float32
	low[0], high[0] = t.ideal(0)
	low[1], high[1] = t.ideal(1)
	low[2], high[2] = t.ideal(2)
	switch f {
	case grey, greyAlpha:
		v[0], v[1] = t.snap(0, linefit.Mul(low[0]+low[1]+low[2], 1.0/3), linefit.Mul(high[0]+high[1]+high[2], 1.0/3))
	case shaded, shadedAlpha:
		s.shade(&low, &high, t.curves(0).Of(t.lane), t.grid)
	default:
		v[0], v[1] = t.snap(0, low[0], high[0])
		v[2], v[3] = t.snap(1, low[1], high[1])
		v[4], v[5] = t.snap(2, low[2], high[2])
		stretched := !exact && v.stretch(t)
		s.backwards = v.descending()
		if s.backwards != stretched {
			v.swapEnds()
		}
	}
}

// shade stores the lighter end, and the share of it that the other has.
func (s *stored) shade(low, high *[3]float32, c linefit.Curve, g *grid) {
	s.backwards = low[0]+low[1]+low[2] > high[0]+high[1]+high[2]
	if s.backwards {
		s.values.swapEnds()
		low, high, c.Low, c.High = high, low, c.High, c.Low
	}
	var across, length float32 = 0, 1.0 / 256
	for ch := range low {
		low[ch] += min(low[ch], 0.5) // the format rounds the product down
		across, length = across+linefit.Mul(low[ch], high[ch]), length+linefit.Mul(high[ch], high[ch])
	}
	s.values[3] = g.nearest(linefit.Mul(256, across/length))
	share := linefit.Mul(float32(s.values[3]), 1.0/256)
	const slight = 1.0 / (1 << 16)
	ofLow, ofHigh := linefit.Mul(c.Low, share)+c.Both, linefit.Mul(c.Both, share)+c.High+slight
	scale := 1 / (linefit.Mul(ofLow, share) + ofHigh)
	for ch := range low {
		s.values[ch] = g.nearest(linefit.Mul(linefit.Mul(ofLow, low[ch])+linefit.Mul(ofHigh, high[ch]), scale))
	}
}

// stretch stores red and green twice as far from blue, if that costs less.
func (v *values) stretch(t *target) bool {
	other := *v
	var gain float32
	for ch := range 2 {
		idealLow, idealHigh := t.ideal(ch)
		other[2*ch] = t.grid.nearest(idealLow + idealLow - float32(v[4]) + 0.5)
		other[2*ch+1] = t.grid.nearest(idealHigh + idealHigh - float32(v[5]) + 0.5)
		low, high := halfway(other[2*ch], v[4]), halfway(other[2*ch+1], v[5])
		if t.pinned(ch) && (idealLow == 0 && low != 0 || idealHigh == 0 && high != 0) {
			return false
		}
		c := t.curves(ch).Of(t.lane)
		gain += c.Cost(float32(v[2*ch])-idealLow, float32(v[2*ch+1])-idealHigh) - c.Cost(float32(low)-idealLow, float32(high)-idealHigh)
	}
	if gain <= 0 || other.rise() == 0 {
		return false
	}
	*v = other
	return true
}
