package vp8

const (
	blockTrials  = 3  // how many of a block's predictions are quantised
	chromaWeight = 3  // against luma; a sample of chroma colours four pixels, but is blurred
	roughScale   = 48 // of a prediction's error, in 256ths, is taken to outlast quantising
)

func difference(source, predicted *pixels) (b block) {
	for i := range b {
		b[i] = int32(source[i]) - int32(predicted[i])
	}
	return b
}

func squaredError(source, predicted *pixels) int64 {
	var sum int32
	for i := range source {
		d := int32(source[i]) - int32(predicted[i])
		sum += d * d
	}
	return int64(sum)
}

// wholeLuma is a trial of one prediction for all of a macroblock's luma.
type wholeLuma struct {
	score     int64
	mode      uint8
	predicted [16]pixels
	dcs       levels
	luma      [16]levels
}

// chooseLuma fills in the luma of mb and r, and shows it. The borders are the caller's to update.
func (e *encoder) chooseLuma(mb *macroblock, r *residue, x, y int, above, left *border, maySplit bool) {
	var sources [16]pixels
	var weights [16]int64
	for i := range sources {
		sources[i], weights[i] = e.luma.sourceBlock(x+i%4*4, y+i/4*4), e.luma.weight(x+i%4*4, y+i/4*4)
	}
	best, trial := &e.trials[0], &e.trials[1]
	best.score = unreachable
	for mode := range uint8(wholeModes) {
		trial.mode = mode
		e.luma.predictWhole(trial.predicted[:], x, y, 4, mode)
		e.tryWhole(trial, &sources, &weights, *above, *left, best.score)
		if trial.score < best.score {
			best, trial = trial, best
		}
	}
	mb.split = maySplit && e.trySplit(mb, r, x, y, &sources, &weights, *above, *left, best.score)
	if mb.split {
		return
	}
	r.dcs, r.luma = best.dcs, best.luma
	dcs := e.quantisers[kindDCs].restore(&r.dcs)
	dcs.hadamard(3, 3)
	for i := range r.luma {
		mb.modes[i] = best.mode
		coefficients := e.quantisers[kindLumaAC].restore(&r.luma[i])
		coefficients[0] = dcs[i]
		e.luma.show(x+i%4*4, y+i/4*4, &best.predicted[i], coefficients)
	}
}

// tryWhole scores the prediction in t, giving up once that reaches limit.
func (e *encoder) tryWhole(t *wholeLuma, sources *[16]pixels, weights *[16]int64, above, left border, limit int64) {
	t.score = e.price * e.modeCosts.luma[t.mode]
	var dcs block
	var weightedDCs, totalWeight int64
	for i := range sources {
		var b block
		if weights[i] > 0 {
			b = difference(&sources[i], &t.predicted[i])
			b.forwardDCT()
		}
		t.score += e.quantisers[kindLumaAC].quantise(&t.luma[i], &b, above.luma[i%4]+left.luma[i/4], weights[i])
		if t.score >= limit {
			return
		}
		above.luma[i%4], left.luma[i/4] = t.luma[i].any(), t.luma[i].any()
		dcs[i] = b[0]
		weightedDCs += weights[i] * int64(b[0])
		totalWeight += weights[i]
	}
	var heaviest int64
	for i, weight := range weights {
		if weight == 0 {
			dcs[i] = int32(weightedDCs / max(totalWeight, 1))
		}
		heaviest = max(heaviest, weight)
	}
	// This transform doubles lengths, so its squared error counts a quarter.
	dcs.hadamard(1, 1)
	t.score += e.quantisers[kindDCs].quantise(&t.dcs, &dcs, above.dcs+left.dcs, (totalWeight/16+heaviest+7)/8)
}

// trySplit predicts and shows each block in turn, and reports whether that scores below limit.
func (e *encoder) trySplit(mb *macroblock, r *residue, x, y int, sources *[16]pixels, weights *[16]int64, above, left border, limit int64) bool {
	q := &e.quantisers[kindLuma]
	total := e.price * flagCost(splitOdds, false)
	var predicted [blockModes]pixels
	for i := range sources {
		column, row := i%4, i/4
		e.luma.predictBlock(&predicted, x+4*column, y+4*row)
		costs := &e.modeCosts.block[above.modes[column]][left.modes[row]]
		var rough [blockModes]int64
		for mode := range rough {
			rough[mode] = squaredError(&sources[i], &predicted[mode])*weights[i]*roughScale + e.price*costs[mode]
		}
		least := int64(unreachable)
		for range blockTrials {
			mode := 0
			for other := range rough {
				if rough[other] < rough[mode] {
					mode = other
				}
			}
			rough[mode] = unreachable
			score := e.price * costs[mode]
			if score >= least {
				continue
			}
			b := difference(&sources[i], &predicted[mode])
			b.forwardDCT()
			var l levels
			score += q.quantise(&l, &b, above.luma[column]+left.luma[row], weights[i])
			if score < least {
				least, mb.modes[i], r.luma[i] = score, uint8(mode), l
			}
		}
		total += least
		if total >= limit {
			return false
		}
		e.luma.show(x+4*column, y+4*row, &predicted[mb.modes[i]], q.restore(&r.luma[i]))
		above.modes[column], left.modes[row] = mb.modes[i], mb.modes[i]
		above.luma[column], left.luma[row] = r.luma[i].any(), r.luma[i].any()
	}
	return true
}

// chooseChroma is chooseLuma for both chromas, which share a mode. Its place is in their samples.
func (e *encoder) chooseChroma(mb *macroblock, r *residue, x, y int, above, left *border) {
	q := &e.quantisers[kindChroma]
	least := int64(unreachable)
	var best [2][4]pixels
	for mode := range uint8(wholeModes) {
		var predicted [2][4]pixels
		var trial [2][4]levels
		score := e.price * e.modeCosts.chroma[mode]
		for c, p := range e.chroma {
			p.predictWhole(predicted[c][:], x, y, 2, mode)
			top, side := above.chroma[c], left.chroma[c]
			for i := 0; i < 4 && score < least; i++ {
				source := p.sourceBlock(x+i%2*4, y+i/2*4)
				b := difference(&source, &predicted[c][i])
				b.forwardDCT()
				score += q.quantise(&trial[c][i], &b, top[i%2]+side[i/2], p.weight(x+i%2*4, y+i/2*4)*chromaWeight)
				top[i%2], side[i/2] = trial[c][i].any(), trial[c][i].any()
			}
		}
		if score < least {
			least, mb.chromaMode, r.chroma, best = score, mode, trial, predicted
		}
	}
	for c, p := range e.chroma {
		for i := range 4 {
			p.show(x+i%2*4, y+i/2*4, &best[c][i], q.restore(&r.chroma[c][i]))
		}
	}
}
