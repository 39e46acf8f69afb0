package vp8

// quantiser turns one kind of block into levels.
type quantiser struct {
	kind  int
	steps [2]int32 // of the first coefficient and of the rest
	price int64    // of a bit, in the units of the error
	costs *[contexts]tokenCosts
}

// levels are a block's quantised coefficients, in zigzag order.
type levels struct {
	values [16]int16
	count  int // up to the last that is not 0
}

// any returns what the block adds to the context of its neighbours.
func (l *levels) any() uint8 { return uint8(min(l.count, 1)) }

const unreachable = 1 << 60

// quantise sets out to the levels with the least score, which it returns: their error times weight
// plus their cost times the price. Each coefficient may be rounded to the nearest level or to the
// one below, and the block may end early. What a level costs depends only on whether the one before
// was 0, 1 or more, so the best path to each of those three states is all that need be kept.
func (q *quantiser) quantise(out *levels, b *block, neighbours uint8, weight int64) int64 {
	first := firstPosition(q.kind)
	last := first - 1
	var energy int64
	for position := first; position < 16; position++ {
		v := b[zigzag[position]&15]
		energy += int64(v) * int64(v)
		if max(v, -v) > q.steps[min(position, 1)]*fine/2 {
			last = position
		}
	}
	*out = levels{}
	opening := &q.costs[contextOf(q.kind, first, int(neighbours))]
	best := q.price * int64(opening.end)
	if last < first || weight == 0 {
		return best + weight*energy
	}

	type choice struct {
		level  int16
		before uint8
	}
	var path [16][3]choice
	var bestState uint8
	scores := [3]int64{unreachable, unreachable, unreachable} // relative to leaving every level 0
	scores[neighbours] = q.price * int64(opening.more)
	for position := first; position <= last; position++ {
		v := b[zigzag[position]&15]
		size, step := max(v, -v), q.steps[min(position, 1)]*fine
		nearest := min((size+step/2)/step, maxLevel)
		here := q.costs[contextOf(q.kind, position, 0):][:3]
		next := [3]int64{unreachable, unreachable, unreachable}
		for level := nearest; level >= max(nearest-1, 0); level-- {
			least, from := int64(unreachable), 0
			for before, score := range scores {
				score += q.price * int64(here[before].level[min(level, costedLevel)])
				if score < least {
					least, from = score, before
				}
			}
			least += weight * int64(level*step) * int64(level*step-2*size)
			state := min(level, 2)
			if level > 0 && position < 15 {
				after := &q.costs[contextOf(q.kind, position+1, int(state))]
				least += q.price * int64(after.more)
			}
			if least < next[state] {
				next[state], path[position][state] = least, choice{int16(level), uint8(from)}
			}
		}
		for state := 1; state < 3; state++ {
			ended := next[state]
			if position < 15 {
				after := &q.costs[contextOf(q.kind, position+1, state)]
				ended += q.price * int64(after.end-after.more)
			}
			if ended < best {
				best, bestState, out.count = ended, uint8(state), position+1
			}
		}
		scores = next
	}
	for position := out.count - 1; position >= first; position-- {
		c := path[position][bestState]
		out.values[position], bestState = c.level, c.before
		if b[zigzag[position]] < 0 {
			out.values[position] = -c.level
		}
	}
	return best + weight*energy
}

// restore returns the coefficients that a decoder makes of l.
func (q *quantiser) restore(l *levels) (b block) {
	for position, level := range l.values[:l.count] {
		b[zigzag[position]] = int32(level) * q.steps[min(position, 1)]
	}
	return b
}
