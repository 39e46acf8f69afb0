package vp8

const (
	wholeTrials = 2  // how many of the predictions are quantised
	dcsBlock    = 16 // the place of the block of DCs, after the others
	dcsFine     = 2  // is to the block of DCs what fine is to the others
)

// whole is the search for one prediction of all of a macroblock's blocks.
type whole struct {
	kind       int
	modeScores [wholeModes]int32

	aboves, lefts [wholeModes]block // what addEdges needs for each mode
	guesses       [wholeModes]lanes

	modes    [wholeTrials]lanes
	levels   [dcsBlock + 1][wholeTrials]block
	outcomes [dcsBlock + 1][wholeTrials]outcome

	winner, mode lanes // the best trial, and its mode
	scores       [laneCount]int32

	above, left, predicted, coefficients, dcs, picked block
	dcsScale                                          lanes
}

func (w *whole) predict(n int, above, left *block, column, row int) {
	run.addEdges(n, &w.predicted, (*[4]lanes)(above[4*column:]), (*[4]lanes)(left[4*row:]))
}

func (w *whole) pickEdges(n int, mode *lanes) {
	run.pick(n, &w.above, w.aboves[:], mode)
	run.pick(n, &w.left, w.lefts[:], mode)
}

// tryWhole finds the best mode, with its levels and its score.
func (c *chooser) tryWhole() {
	w := &c.whole
	w.aboves[modeVertical], w.aboves[modeTrueMotion], w.lefts[modeHorizontal] = c.above.pixels, c.above.pixels, c.left.pixels
	for mode := range wholeModes {
		for l := range laneCount {
			w.guesses[mode][l] = int16(w.modeScores[mode])
		}
		for i, b := range c.blocks {
			w.predict(c.n, &w.aboves[mode], &w.lefts[mode], b.column, b.row)
			run.transform(c.n, &w.coefficients, blockOf(&c.source, i), &w.predicted)
			run.guess(c.n, &w.guesses[mode], &w.coefficients, &c.scales[i])
		}
	}
	for trial := range wholeTrials {
		run.takeLeast(c.n, &w.modes[trial], w.guesses[:])
		scores := c.quantiseWhole(trial)
		for l, mode := range w.modes[trial][:c.n] {
			if score := scores[l] + w.modeScores[mode]; trial == 0 || score < w.scores[l] {
				w.scores[l], w.winner[l], w.mode[l] = score, int16(trial), mode
			}
		}
	}
}

// quantiseWhole returns the scores of a trial, but for its mode.
func (c *chooser) quantiseWhole(trial int) (scores [laneCount]int32) {
	w := &c.whole
	w.pickEdges(c.n, &w.modes[trial])
	var above, left [4]*lanes
	for i := range 4 {
		above[i], left[i] = &c.above.any[i], &c.left.any[i]
	}
	add := func(o *outcome) {
		for l, score := range &o.score {
			scores[l] += int32(uint16(score))
		}
	}
	for i, b := range c.blocks {
		out := &w.outcomes[i][trial]
		w.predict(c.n, &w.above, &w.left, b.column, b.row)
		run.transform(c.n, &w.coefficients, blockOf(&c.source, i), &w.predicted)
		run.quantise(c.n, &w.levels[i][trial], out, &w.coefficients, c.quantisers[w.kind], &c.scales[i], above[b.column], left[b.row])
		above[b.column], left[b.row], w.dcs[i] = &out.any, &out.any, w.coefficients[0]
		add(out)
	}
	if w.kind == kindLumaAC {
		out := &w.outcomes[dcsBlock][trial]
		c.transformDCs()
		run.quantise(c.n, &w.levels[dcsBlock][trial], out, &w.coefficients, c.quantisers[kindDCs], &w.dcsScale, &c.above.dcs, &c.left.dcs)
		add(out)
	}
	return scores
}

// transformDCs makes the coefficients of the block of DCs, and its scale. A block that does not
// show takes the mean of the others, which costs least.
func (c *chooser) transformDCs() {
	w := &c.whole
	for l := range w.dcsScale[:c.n] {
		var dcs [16]int32
		var sum, total, heaviest int32
		weights := c.weightsOf(l)
		for i, weight := range weights {
			dcs[i] = int32(w.dcs[i][l])
			sum, total, heaviest = sum+int32(weight)*dcs[i], total+int32(weight), max(heaviest, int32(weight))
		}
		if total < 16*fullWeight {
			mean := sum / max(total, 1)
			for i, weight := range weights {
				if weight == 0 {
					dcs[i] = mean
				}
			}
		}
		hadamard(&dcs)
		for i, v := range &dcs {
			w.coefficients[i][l] = int16((v + fine/2) >> 4)
		}
		w.dcsScale[l] = c.quantisers[kindDCs].scales[(total/16+heaviest+1)/2]
	}
}

// showWhole fills c.shown with what the best mode comes to.
func (c *chooser) showWhole() {
	w := &c.whole
	w.dcs = block{}
	for l := 0; l < c.n && w.kind == kindLumaAC; l++ {
		levels, steps := &w.levels[dcsBlock][w.winner[l]], c.quantisers[kindDCs].steps
		var dcs [16]int32
		for position := range w.outcomes[dcsBlock][w.winner[l]].count[l] {
			dcs[zigzag[position]] = int32(levels[position][l]) * int32(steps[min(position, 1)])
		}
		hadamard(&dcs)
		for i, v := range &dcs {
			w.dcs[i][l] = int16((v + 3) >> 3)
		}
	}
	w.pickEdges(c.n, &w.mode)
	for i, b := range c.blocks {
		w.predict(c.n, &w.above, &w.left, b.column, b.row)
		run.pick(c.n, &w.picked, w.levels[i][:], &w.winner)
		run.restore(c.n, blockOf(&c.shown, i), &w.predicted, &w.picked, &w.dcs[i], &c.quantisers[w.kind].steps)
	}
}
