package linefit

import "slices"

// Steps is the positions that a format can store: those up to 32, which the others mirror.
type Steps struct {
	ladder
	halves float32 // of steps, from end to end
	relief float32 // the share of the error of rounding that is left once the ends are fitted again

	misses [32*fine + 1]float32 // the squared distance to a step, by a member's folded position
	byHalf [129]uint8           // the nearest step, by twice the position
}

// fine is the parts of a position that count when the error of rounding is estimated.
const fine = 8

// NewSteps returns the steps at the given positions, which may be in any order and include 0 and 64.
func NewSteps(positions []uint8) Steps {
	lower := slices.Sorted(slices.Values(positions))[:(len(positions)+1)/2]
	// Of the sizes that give every position, take the one that leaves the widest choice of bias.
	const parts = 256
	n := len(positions)
	s := Steps{halves: float32(2 * (n - 1)), relief: float32((n-1)*(n-1)) / float32(n*n)}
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
	for folded := range s.misses {
		position := Mul(float32(folded), 1.0/fine)
		miss := position - float32(s.nearest(position))
		s.misses[folded] = miss * miss
	}
	for half := range s.byHalf {
		position := Mul(float32(half), 0.5) + 0.25
		s.byHalf[half] = uint8(s.nearest(position))
		if position > 32 {
			s.byHalf[half] = uint8(64 - s.nearest(64-position))
		}
	}
	return s
}

// LaneSteps has Steps for each lane.
type LaneSteps struct {
	size, bias, last [Width]int32
	inverse, offset  Floats
	halves           Floats
	of               [Width]*Steps // for the twins
}

// Set gives one lane its steps, which must not change.
func (l *LaneSteps) Set(lane int, s *Steps) {
	l.size[lane], l.bias[lane], l.last[lane], l.inverse[lane], l.offset[lane] = s.size, s.bias, s.last, s.inverse, s.offset
	l.halves[lane], l.of[lane] = s.halves, s
}

// Nearest returns the step for a position from 0 to 64.
func (s *Steps) Nearest(position float32) uint8 { return s.byHalf[int(position+position)] }

// step returns the nearest that a member may take.
func (s *Steps) step(m *point, position float32) uint8 {
	return s.byHalf[min(max(int32(position+position), m.least), m.most)]
}

// Margins is where to start a line's low and high end, in half steps past its outermost members.
type Margins [2]float32

// Round moves the members to the steps nearest their ideal positions.
func (l *Line) Round(lanes Lanes, s *LaneSteps, start Margins) {
	if useAVX2 {
		roundAVX2(l, s, start[0]+start[1], 64*start[0])
		return
	}
	for lane := range lanes.Each {
		steps, points := s.of[lane], l.in(lane)
		whole := steps.halves + (start[0] + start[1])
		scale, shift := steps.halves/whole, 64*start[0]/whole
		for i := range points {
			m := &points[i]
			m.at = float32(steps.step(m, Mul(m.along, scale)+shift))
		}
	}
}

// AddStepErrors adds to each sum about the error that comes of rounding the members' positions to
// one kind of steps, once the ends are fitted again.
func (l *Line) AddStepErrors(lanes Lanes, kinds []Steps, sums []Floats) {
	if useAVX2 {
		for i := range kinds {
			stepErrorAVX2(l, &kinds[i], &sums[i])
		}
		return
	}
	for lane := range lanes.Each {
		points := l.in(lane)
		for i := range kinds {
			misses := &kinds[i].misses
			var total float32
			for n := range points {
				total += Mul(misses[points[n].folded], points[n].pull)
			}
			sums[i][lane] += Mul(Mul(total, l.length[lane]), kinds[i].relief)
		}
	}
}
