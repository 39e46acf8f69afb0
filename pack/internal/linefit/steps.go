package linefit

import (
	"math"
	"slices"
)

// Steps is the positions that a format can store: those up to 32, which the others mirror.
type Steps struct {
	ladder
	relief float32 // the share of the error of rounding that is left once the ends are fitted again
}

// NewSteps returns the steps at the given positions, which may be in any order and include 0 and 64.
func NewSteps(positions []uint8) Steps {
	lower := slices.Sorted(slices.Values(positions))[:(len(positions)+1)/2]
	// Of the sizes that give every position, take the one that leaves the widest choice of bias.
	const parts = 256
	n := len(positions)
	s := Steps{relief: float32((n-1)*(n-1)) / float32(n*n)}
	widest, guess := 0, parts*64/(n-1)
	for size := guess - parts; size <= guess+parts; size++ {
		least, most := 0, parts
		for k, position := range lower {
			bias := parts*int(position) - k*size
			least, most = max(least, bias), min(most, bias+parts)
		}
		if most-least > widest {
			widest = most - least
			s.size, s.bias = int32(size), int32(least+most)/2
		}
	}
	s.last, s.inverse = int32(len(lower)-1), parts/float32(s.size)
	s.offset = float32(parts/2-s.bias+s.size/2) / float32(s.size)
	return s
}

// LaneSteps has Steps for each lane.
type LaneSteps struct {
	size, bias, last [Width]int32
	inverse, offset  Floats
}

// Set gives one lane its steps.
func (l *LaneSteps) Set(lane int, s *Steps) {
	l.size[lane], l.bias[lane], l.last[lane], l.inverse[lane], l.offset[lane] = s.size, s.bias, s.last, s.inverse, s.offset
}

func (l *LaneSteps) of(lane int) Steps {
	return Steps{ladder: ladder{l.size[lane], l.bias[lane], l.last[lane], l.inverse[lane], l.offset[lane]}}
}

// Nearest returns the step for a position from 0 to 64.
func (s *Steps) Nearest(position float32) int32 {
	own, mirrored := math.Float32bits(position), math.Float32bits(64-position)
	step := s.nearest(math.Float32frombits(min(own, mirrored)))
	if mirrored < own {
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
		steps := s.of(lane)
		for _, m := range l.each(lane) {
			m.at[lane] = float32(steps.Nearest(clamp(Mul(m.along[lane], scale)+shift, m.least[lane], m.most[lane])))
		}
	}
}

// AddStepError adds to sum about the error that comes of rounding the members' positions to steps,
// once the ends are fitted again.
func (l *Line) AddStepError(lanes Lanes, s *Steps, sum *Floats) {
	if useAVX2 {
		stepErrorAVX2(l, s, sum)
		return
	}
	for lane := range lanes.Each {
		var total float32
		for _, m := range l.each(lane) {
			miss := m.folded[lane] - float32(s.nearest(m.folded[lane]))
			total += Mul(Mul(miss, miss), m.pull[lane])
		}
		sum[lane] += Mul(Mul(total, l.length[lane]), s.relief)
	}
}
