package vp8

const (
	blockTrials = 2            // how many of a block's predictions are quantised
	leastBlock  = 4 * scoreBit // what a block is taken to score at the least
)

// split is the search for a prediction of each block of luma.
type split struct {
	wins               lanes // 1 where it is taken
	levels, shown      [16]block
	modes, counts, any [16]lanes
	scores, modeScores [laneCount]int32 // in all, and of the modes alone

	edge                    edge
	predictions             [blockModes]block
	contexts                starts
	costs, guesses          block // of each mode
	trialModes              [blockTrials]lanes
	trialLevels             [blockTrials]block
	outcomes                [blockTrials]outcome
	predicted, coefficients block
	which, zero             lanes
}

// trySplit finds where splitting beats c.whole, and the modes can be afforded.
func (c *chooser) trySplit() {
	s := &c.split
	opening := scoreOf(flagCost(splitOdds, false))
	for l := range laneCount {
		s.scores[l], s.modeScores[l] = opening, opening
	}
	s.wins = lanes{}
	done := 0
	for ; done < 16 && c.isHopeful(done); done++ {
		c.chooseBlock(done)
	}
	for l := range c.n {
		spent := c.whole.modeScores[c.whole.mode[l]]
		if done == 16 && s.scores[l] < c.whole.scores[l] && c.spare >= 0 {
			s.wins[l], spent = 1, s.modeScores[l]
		}
		c.spare += c.allowance - int64(spent)
	}
}

// isHopeful reports whether splitting could still win in some lane, once so many blocks are done.
func (c *chooser) isHopeful(done int) bool {
	for l, score := range c.split.scores[:c.n] {
		if score+int32(16-done)*leastBlock < c.whole.scores[l] {
			return true
		}
	}
	return false
}

// chooseBlock finds the mode and the levels of block i, and shows it.
func (c *chooser) chooseBlock(i int) {
	s, q, source := &c.split, c.quantisers[kindLuma], blockOf(&c.source, i)
	aboveMode, aboveAny, leftMode, leftAny := &c.above.modes[i%4], &c.above.any[i%4], &c.left.modes[i/4], &c.left.any[i/4]
	if i >= 4 {
		aboveMode, aboveAny = &s.modes[i-4], &s.any[i-4]
	}
	if i%4 > 0 {
		leftMode, leftAny = &s.modes[i-1], &s.any[i-1]
	}
	for l := range s.contexts[:c.n] {
		s.contexts[l] = int32(modeIndex(int(aboveMode[l]), int(leftMode[l])))
	}
	run.gather(c.n, s.costs[:], &inOrder, blockModeCodes().scores[:], &s.contexts)
	s.guesses = s.costs

	c.loadEdge(i)
	run.predictBlock(c.n, &s.predictions, &s.edge)
	for mode := range blockModes {
		run.transform(c.n, &s.coefficients, source, &s.predictions[mode])
		run.guess(c.n, &s.guesses[mode], &s.coefficients, &c.scales[i])
	}
	if i%4 == 3 && c.end < c.plane.columns {
		c.barModesThatLookBeyond()
	}
	for trial := range blockTrials {
		run.takeLeast(c.n, &s.trialModes[trial], s.guesses[:blockModes])
		run.pick(c.n, &s.predicted, s.predictions[:], &s.trialModes[trial])
		run.transform(c.n, &s.coefficients, source, &s.predicted)
		run.quantise(c.n, &s.trialLevels[trial], &s.outcomes[trial], &s.coefficients, q, &c.scales[i], aboveAny, leftAny)
	}
	for l := range s.which[:c.n] {
		least := int32(1 << 30) // a score, with its trial in the lowest bits
		for trial := range blockTrials {
			score := int32(uint16(s.outcomes[trial].score[l])) + int32(s.costs[s.trialModes[trial][l]&15][l])
			least = min(least, score<<2|int32(trial))
		}
		trial := least & 3
		mode, out := s.trialModes[trial][l], &s.outcomes[trial]
		s.which[l], s.modes[i][l], s.counts[i][l], s.any[i][l] = int16(trial), mode, out.count[l], out.any[l]
		s.scores[l] += least >> 2
		s.modeScores[l] += int32(s.costs[mode&15][l])
	}
	run.pick(c.n, &s.levels[i], s.trialLevels[:], &s.which)
	run.pick(c.n, &s.predicted, s.predictions[:], &s.modes[i])
	run.restore(c.n, &s.shown[i], &s.predicted, &s.levels[i], &s.zero, &q.steps)
}

// barModesThatLookBeyond keeps the last blocks of a strip from using the next strip, which is not decided yet.
func (c *chooser) barModesThatLookBeyond() {
	const barred = -1 // the highest score, without its sign
	guesses := &c.split.guesses
	for l, column := range c.batch.columns[:c.n] {
		if column == c.end-1 {
			guesses[modeVertical][l], guesses[modeLeftDown][l], guesses[modeVerticalLeft][l] = barred, barred, barred
		}
	}
}

// loadEdge finds the pixels around block i.
func (c *chooser) loadEdge(i int) {
	s, e := &c.split, &c.split.edge
	column, row := i%4, i/4
	above := func(column int) *[4]lanes {
		switch {
		case column == 4:
			// What lies there is not decoded yet, so the row above the macroblock stands in.
			return &c.beyond
		case row == 0:
			return (*[4]lanes)(c.above.pixels[4*column:])
		}
		return (*[4]lanes)(s.shown[4*(row-1)+column][12:])
	}
	*(*[4]lanes)(e[edgeCorner+1:]), *(*[4]lanes)(e[edgeCorner+5:]) = *above(column), *above(column + 1)
	switch {
	case column > 0:
		e[edgeCorner] = above(column - 1)[3]
	case row > 0:
		e[edgeCorner] = c.left.pixels[4*row-1]
	default:
		e[edgeCorner] = c.corner
	}
	for y := range 4 {
		if column > 0 {
			e[edgeCorner-1-y] = s.shown[i-1][4*y+3]
		} else {
			e[edgeCorner-1-y] = c.left.pixels[4*row+y]
		}
	}
	e[0], e[len(e)-1] = e[1], e[len(e)-2]
}
