package astc

import "github.com/packrat-build/packrat/pack/internal/linefit"

// plan is a layout and about the error that it would give.
type plan struct {
	layout
	estimate int64
}

// weightChoices lists the precisions worth trying, by the number of planes.
var weightChoices = [3][]int{1: {1, 2, 3, 4, 5, 6, 7, 8, 9, 11}, 2: {0, 1, 2, 3, 4}}

// classChoices lists, by the number of subsets, the classes that their forms may have together.
var classChoices = [4][][3]int{
	1: {{0}, {1}, {2}, {3}},
	2: {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1}, {1, 0}, {1, 2}, {2, 1}, {2, 3}, {3, 2}},
	3: {
		{0, 0, 0}, {1, 1, 1}, {2, 2, 2},
		{0, 0, 1}, {0, 1, 0}, {1, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0},
		{1, 1, 2}, {1, 2, 1}, {2, 1, 1}, {1, 2, 2}, {2, 1, 2}, {2, 2, 1},
	},
}

// plans fills best with the most promising layouts for the fitted lines, the best first. Bits spent
// on weights are lost to the ends, so each layout strikes another balance. Those that are unlikely
// to beat the best block so far are left out.
func (s *search) plans(sp split, best []plan) []plan {
	limit := s.error
	lines := s.lines[:sp.subsets*sp.planes]
	var residual int64
	for i := range lines {
		residual += lines[i].Residual
	}
	if residual >= limit {
		return nil
	}
	var choices [3][4]option
	var sensitivity int64
	for subset := range sp.subsets {
		t := &s.targets[subset]
		opaque := lines[subset+sp.planeOf(linefit.Alpha)].Opaque()
		choices[subset] = options(t, opaque, sp.planes == 1 || sp.loose == linefit.Alpha)
		for ch := range t {
			sensitivity += t[ch].Sensitivity()
		}
	}
	sensitivity /= 2 // each end makes up for some of the other's rounding
	var stepErrors [weightPrecisions]int64
	var weightBits [weightPrecisions]int
	for _, weights := range weightChoices[sp.planes] {
		weightBits[weights] = precisions[weights].size(16 * sp.planes)
		for i := range lines {
			stepErrors[weights] += lines[i].StepError(s.tables.steps[weights])
		}
	}

	count := 0
	for _, classes := range classChoices[sp.subsets] {
		l, base := layout{split: sp}, residual
		for subset, class := range classes[:sp.subsets] {
			l.forms[subset] = choices[subset][class].form
			base += choices[subset][class].penalty
		}
		if base >= limit {
			continue
		}
		finest, room := &s.tables.finest[l.pairs()], 128-l.headerBits()
		for _, weights := range weightChoices[sp.planes] {
			ends := finest[max(room-weightBits[weights], 0)]
			estimate := base + stepErrors[weights] + sensitivity*s.tables.noise[ends]>>8
			if ends == 0 || estimate >= limit {
				continue
			}
			l.weights = weights
			count = min(count+1, len(best))
			at := count - 1
			for ; at > 0 && estimate < best[at-1].estimate; at-- {
				best[at] = best[at-1]
			}
			best[at] = plan{l, estimate}
			if count == len(best) {
				limit = best[count-1].estimate
			}
		}
	}
	return best[:count]
}
