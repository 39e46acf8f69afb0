package astc

import "github.com/packrat-build/packrat/pack/internal/linefit"

// form is a way to store the two ends of a line, by the format's number for it. The top two bits
// are its class, which says how many numbers it takes. The forms of one block may differ by one class.
type form uint8

const (
	grey        form = 0
	greyAlpha   form = 4
	shaded      form = 6 // one colour, and the share of it that the darker end has
	direct      form = 8
	shadedAlpha form = 10
	directAlpha form = 12
)

// values is what a form stores, each widened to 8 bits.
type values [8]int32

func (f form) class() int {
	return int(f >> 2)
}

func (f form) numbers() int {
	return 2 * (f.class() + 1)
}

func (f form) known() bool {
	return f == grey || f == shaded || f == direct || f.hasAlpha()
}

// hasAlpha reports whether the last two values are the alphas of the ends.
func (f form) hasAlpha() bool {
	return f == greyAlpha || f == shadedAlpha || f == directAlpha
}

// ends returns the colours that v stands for.
func (f form) ends(v *values) linefit.Ends {
	lowAlpha, highAlpha := int32(255), int32(255)
	if f.hasAlpha() {
		lowAlpha, highAlpha = v[f.numbers()-2], v[f.numbers()-1]
	}
	switch {
	case f == grey || f == greyAlpha:
		return linefit.Ends{{v[0], v[0], v[0], lowAlpha}, {v[1], v[1], v[1], highAlpha}}
	case f == shaded || f == shadedAlpha:
		return linefit.Ends{{v[0] * v[3] >> 8, v[1] * v[3] >> 8, v[2] * v[3] >> 8, lowAlpha}, {v[0], v[1], v[2], highAlpha}}
	case v.descending():
		// The order of the ends is free, so the format uses it to say that red and green are
		// stored twice as far from blue as they are, which halves their rounding error.
		return linefit.Ends{
			{(v[1] + v[5]) >> 1, (v[3] + v[5]) >> 1, v[5], highAlpha},
			{(v[0] + v[4]) >> 1, (v[2] + v[4]) >> 1, v[4], lowAlpha},
		}
	}
	return linefit.Ends{{v[0], v[2], v[4], lowAlpha}, {v[1], v[3], v[5], highAlpha}}
}

func (v *values) descending() bool {
	return v[1]+v[3]+v[5] < v[0]+v[2]+v[4]
}

func (v *values) swapEnds() {
	*v = values{v[1], v[0], v[3], v[2], v[5], v[4], v[7], v[6]}
}

// snap returns the values on grid that come closest to t, and whether their ends are in the
// opposite order to t's. It keeps t's pins, since every grid has 0 and 255.
func (f form) snap(t *linefit.Target, grid *linefit.Grid, exact bool) (v values, backwards bool) {
	if f.hasAlpha() {
		v[f.numbers()-2], v[f.numbers()-1], _ = t[linefit.Alpha].Snap(grid, grid)
	}
	switch f {
	case grey, greyAlpha:
		merged := t.Grey()
		v[0], v[1], _ = merged.Snap(grid, grid)
		return v, false
	case shaded, shadedAlpha:
		backwards = darkens(t)
		if backwards {
			t.Reverse()
			v.swapEnds()
		}
		v[3] = grid.Nearest(share(t))
		for ch := range 3 {
			v[ch] = grid.Nearest(t[ch].Proportional(v[3]) >> 3)
		}
		return v, backwards
	}
	var cost int64
	for ch := range 3 {
		var more int64
		v[2*ch], v[2*ch+1], more = t[ch].Snap(grid, grid)
		if ch < 2 {
			cost += more
		}
	}
	if !exact {
		stretched, ok := stretch(t, grid, v, cost)
		if ok {
			backwards = stretched.descending()
			if !backwards {
				stretched.swapEnds()
			}
			return stretched, backwards
		}
	}
	backwards = v.descending()
	if backwards {
		v.swapEnds()
	}
	return v, backwards
}

// stretch stores red and green twice as far from blue, and reports whether that costs less than limit.
func stretch(t *linefit.Target, grid *linefit.Grid, v values, limit int64) (values, bool) {
	var cost int64
	for ch := range 2 {
		var decoded [2]int32
		for end := range decoded {
			blue := v[4+end]
			v[2*ch+end] = grid.Nearest(t[ch].Ideal(end)>>2 - 2*blue + 1)
			decoded[end] = (v[2*ch+end] + blue) >> 1
			if t[ch].Pinned(end) && decoded[end] != 0 {
				return v, false
			}
		}
		cost += t[ch].Cost(decoded[0], decoded[1])
	}
	return v, cost < limit && v[0]+v[2]+v[4] != v[1]+v[3]+v[5]
}

func darkens(t *linefit.Target) bool {
	return t[0].Ideal(0)+t[1].Ideal(0)+t[2].Ideal(0) > t[0].Ideal(1)+t[1].Ideal(1)+t[2].Ideal(1)
}

// share returns, out of 512, how much of the high end's colour the low end has.
func share(t *linefit.Target) int32 {
	var across, length int64
	for ch := range 3 {
		low := int64(t[ch].Ideal(0))
		if low > 0 {
			low += 8 // the format rounds the product down
		}
		across += low * int64(t[ch].Ideal(1))
		length += int64(t[ch].Ideal(1)) * int64(t[ch].Ideal(1))
	}
	return int32(min(512*across/max(length, 1), 511))
}

// option is the best form of one class for a line, and the error that it adds by what it cannot express.
type option struct {
	form    form
	penalty int64
}

// options returns the best form of each class for t. It may reverse t.
func options(t *linefit.Target, opaque, related bool) [4]option {
	greyPenalty, shadedPenalty := linefit.Impossible, linefit.Impossible
	if related {
		if darkens(t) {
			t.Reverse()
		}
		ideal := t[0].IdealCost() + t[1].IdealCost() + t[2].IdealCost()
		merged := t.Grey()
		greyPenalty = max(merged.IdealCost()-ideal, 0)
		part := share(t) / 2
		shadedPenalty = -ideal
		for ch := range 3 {
			high := t[ch].Proportional(part)
			shadedPenalty += t[ch].FineCost(high*part>>8, high)
		}
		shadedPenalty = max(shadedPenalty, 0)
	}
	if opaque {
		return [4]option{{grey, greyPenalty}, {shaded, shadedPenalty}, {direct, 0}, {directAlpha, 0}}
	}
	return [4]option{{grey, linefit.Impossible}, {greyAlpha, greyPenalty}, {shadedAlpha, shadedPenalty}, {directAlpha, 0}}
}
