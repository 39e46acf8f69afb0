package linefit

import "slices"

// Steps is the positions that a format can store. They mirror each other about 32, and the kth of
// the lower half is floor(k*size + bias).
type Steps struct {
	size, bias, last float32
	inverse, offset  float32 // floor(position*inverse + offset) is the nearest k
}

// NewSteps returns the steps at the given positions, which may be in any order and include 0 and 64.
func NewSteps(positions []uint8) Steps {
	lower := slices.Sorted(slices.Values(positions))[:(len(positions)+1)/2]
	// Of the sizes that give every position, take the one that leaves the widest choice of bias.
	const parts = 64
	var s Steps
	widest, guess := 0, parts*64/(len(positions)-1)
	for size := guess - parts; size <= guess+parts; size++ {
		least, most := 0, parts
		for k, position := range lower {
			bias := parts*int(position) - k*size
			least, most = max(least, bias), min(most, bias+parts)
		}
		if most-least > widest {
			widest = most - least
			s.size, s.bias = float32(size)/parts, float32(least+most)/(2*parts)
		}
	}
	s.last, s.inverse = float32(len(lower)-1), 1/s.size
	s.offset = Mul(0.5-s.bias, s.inverse) + 0.5
	return s
}

// LaneSteps has Steps for each lane.
type LaneSteps struct {
	size, bias, last, inverse, offset Floats
}

// Set gives one lane its steps.
func (l *LaneSteps) Set(lane int, s *Steps) {
	l.size[lane], l.bias[lane], l.last[lane], l.inverse[lane], l.offset[lane] = s.size, s.bias, s.last, s.inverse, s.offset
}

// Nearest returns the step for a position from 0 to 64.
func (l *LaneSteps) Nearest(lane int, position float32) int32 {
	k := min(floor(Mul(min(position, 64-position), l.inverse[lane])+l.offset[lane]), l.last[lane])
	step := int32(Mul(k, l.size[lane]) + l.bias[lane])
	if position > 32 {
		step = 64 - step
	}
	return step
}

// Round moves the members to the steps nearest their ideal positions, times scale plus shift.
func (l *Line) Round(lanes Lanes, s *LaneSteps, scale, shift float32) {
	if useAVX2 {
		roundAVX2(l, s, scale, shift)
		return
	}
	for lane := range lanes.Each {
		for _, m := range l.each(lane) {
			m.at[lane] = float32(s.Nearest(lane, clamp(Mul(m.along[lane], scale)+shift, m.least[lane], m.most[lane])))
		}
	}
}

// AddStepError adds to sum about the error that comes of rounding the members' positions to so many
// even steps, once the ends are fitted again.
func (l *Line) AddStepError(lanes Lanes, steps int, sum *Floats) {
	scale, relief := float32(steps-1)/64, 64*64/float32(steps*steps)
	if useAVX2 {
		stepErrorAVX2(l, scale, relief, sum)
		return
	}
	for lane := range lanes.Each {
		var total float32
		for _, m := range l.each(lane) {
			ideal := Mul(m.along[lane], scale)
			miss := ideal - floor(ideal+0.5)
			total += Mul(Mul(miss, miss), m.pull[lane])
		}
		sum[lane] += Mul(Mul(total, l.length[lane]), relief)
	}
}
