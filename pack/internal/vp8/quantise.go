package vp8

import "math"

// quantiser turns one kind of block into levels. The assembly knows its layout.
type quantiser struct {
	positions [16]position
	first     int // the position at which a block starts
	// The score of an error is the square of the error times its scale, shifted down by shift.
	shift  int
	scales [fullWeight + 1]int16 // by the weight of a block
	steps  [2]int16              // of the first level and of the rest, in the format's units
	kind   int
}

// position holds what the quantiser needs for one place in zigzag order. Scores depend on whether
// the level before was 0, 1 or more.
type position struct {
	levels     [3][tabledLevel + 1]uint8 // the score of going on, with each level
	ends       [3]uint16                 // the score of ending the block here
	step       uint16                    // in the units of the coefficients
	half       uint16
	reciprocal uint16 // of step, in 65536ths, rounded up
	index      uint16 // of the coefficient
	_          uint16
}

// nearest returns the level that is nearest to size, or, for a very large size, the one above it.
func (p *position) nearest(size int32) int32 {
	return (size + int32(p.half)) * int32(p.reciprocal) >> 16
}

// tabledLevel is the last with a score of its own. Each level beyond it adds 1.
const tabledLevel = 15

// outcome is what quantise says of a block's levels.
type outcome struct {
	score lanes
	count lanes // up to the last level that is not 0
	any   lanes // 1 if there is such a level, which is the context of the block's neighbours
}

func newQuantiser(s *settings, kind int) *quantiser {
	q := &quantiser{kind: kind, first: firstPosition(kind), steps: s.steps(kind)}
	// worth is the squared error of pixels that an error of one unit stands for, in 1024ths.
	unit, worth := fine, int64(1)
	switch kind {
	case kindDCs:
		unit, worth = dcsFine, 16
	case kindChroma:
		worth = chromaWeight
	}
	for i := range q.positions {
		step := unit * int(q.steps[min(i, 1)])
		q.positions[i] = position{step: uint16(step), half: uint16(step / 2), reciprocal: uint16((1<<16 + step - 1) / step), index: uint16(zigzag[i])}
	}
	scale := func(weight int) float64 {
		return math.Sqrt(float64(int64(weight) * worth * scoreBit << (30 + q.shift) / (1024 * s.price)))
	}
	for q.shift = 4; q.shift > 0 && scale(fullWeight) > math.MaxInt16; {
		q.shift--
	}
	for weight := range q.scales {
		q.scales[weight] = int16(min(scale(weight), math.MaxInt16))
	}
	return q
}

// learn sets the scores of levels from the tokens seen so far.
func (q *quantiser) learn(seen *census) {
	var byBand [bandCount]position
	for band := range byBand {
		for before := range 3 {
			context := (q.kind*bandCount+band)*3 + before
			odds := seen.odds(context)
			score := func(symbol int) int32 { return scoreOf(symbolCost(context, symbol, &odds)) }
			for level := range tabledLevel + 1 {
				byBand[band].levels[before][level] = uint8(min(score(level), math.MaxUint8))
			}
			byBand[band].ends[before] = unreachable
			if mayEnd(context) {
				byBand[band].ends[before] = uint16(score(symbolEnd))
			}
		}
	}
	for i := range q.positions {
		q.positions[i].levels, q.positions[i].ends = byBand[bands[i]].levels, byBand[bands[i]].ends
	}
}

// guessKnee is the scaled size of a coefficient beyond which it is likely to get a level.
const guessKnee = 36

// guess adds to score about what quantise would make it, in a small part of the time. A small
// coefficient is lost, and a large one costs bits, which grow more slowly.
func guess(n int, score *lanes, coefficients *block, scale *lanes) {
	for l := range score[:n] {
		var all, small int32
		for i := range coefficients {
			size := scaled(abs(int32(coefficients[i][l])), int32(scale[l]))
			all, small = all+size, small+min(size, guessKnee)
		}
		score[l] = int16(min(int32(uint16(score[l]))+min(all, unreachable)>>1+small, unreachable))
	}
}

// quantise finds the levels with the least score. Each coefficient may be rounded to the nearest
// level or to the one below, and the block may end early. What a level costs depends only on
// whether the one before was 0, 1 or more, so it works back from the end with the best score for
// each of those three. above and left are the any of the neighbours.
func quantise(n int, levels *block, out *outcome, coefficients *block, q *quantiser, scale, above, left *lanes) {
	*levels = block{}
	var choices [16][3]int32 // the level to take, or -1 to end
	for l := range scale[:n] {
		by, shift := int32(scale[l]), q.shift&7
		loss := func(size int32) int32 {
			v := min(scaled(size, by), 255)
			return v * v >> shift
		}
		// Until there is a level, the only choice is to end.
		var dropped int32 // the score of losing all from here on
		last := 15
		for ; last >= q.first; last-- {
			p := &q.positions[last&15]
			size := abs(int32(coefficients[p.index&15][l]))
			if p.nearest(size) > 0 {
				break
			}
			dropped += loss(size)
		}
		best := [3]int32{unreachable, 0, 0}
		if last < 15 {
			for before, end := range q.positions[last+1].ends {
				best[before] = min(int32(end)+dropped, unreachable)
			}
		}
		for i := last; i >= q.first; i-- {
			p := &q.positions[i&15]
			size := abs(int32(coefficients[p.index&15][l]))
			high := p.nearest(size)
			dropped += loss(size)
			low := max(high-1, 0)
			beyond := max(high-tabledLevel, 0)
			afterHigh := best[min(high, 2)] + loss(abs(size-high*int32(p.step))) + beyond
			afterLow := best[min(low, 2)] + loss(abs(size-low*int32(p.step))) + beyond
			for before, end := range p.ends {
				score, level := afterHigh+int32(p.levels[before][min(high, tabledLevel)]), high
				if other := afterLow + int32(p.levels[before][min(low, tabledLevel)]); other <= score {
					score, level = other, low
				}
				if ended := min(int32(end)+dropped, unreachable); ended <= score {
					score, level = ended, -1
				}
				best[before], choices[i&15][before] = score, level
			}
		}
		before, count := int32(above[l]+left[l]), 0
		out.score[l] = int16(best[before])
		for i := q.first; i <= last && choices[i][before] >= 0; i++ {
			level := choices[i][before]
			before = min(level, 2)
			if level > 0 {
				count = i + 1
			}
			if coefficients[q.positions[i].index&15][l] < 0 {
				level = -level
			}
			levels[i][l] = int16(level)
		}
		out.count[l], out.any[l] = int16(count), int16(min(count, 1))
	}
}
