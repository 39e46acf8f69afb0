package vp8

// filterSharpness keeps the loop filter off texture. It and the ratios in newSettings are those
// that gave the least error for the bytes on painted game art.
const filterSharpness = 4

// chromaWeight is against luma. A sample of chroma colours four pixels, but is blurred.
const chromaWeight = 3

// settings are what follows from the price of a bit.
type settings struct {
	price       int64 // of a bit, in squared error of luma
	index       int   // into the tables of steps
	deltas      [5]int
	filterLevel int
}

// The places in deltas, which adjust the index for some coefficients.
const (
	deltaLumaDC = iota
	deltaDCsDC
	deltaDCsAC
	deltaChromaDC
	deltaChromaAC
)

func newSettings(bitPrice int64) settings {
	// One level of luma moves each of three channels by 1.164, which comes to about 4 when squared.
	s := settings{price: max(bitPrice/4, 16)}
	// The step that does best is in proportion to the square root of the price.
	for s.index < len(acSteps)-1 && int64(acSteps[s.index])*int64(acSteps[s.index+1])*1024 < s.price*190 {
		s.index++
	}
	step := acSteps[s.index]
	s.deltas[deltaLumaDC] = s.delta(&dcSteps, step)
	// A wrong DC of chroma tints all that is predicted from it.
	s.deltas[deltaChromaDC] = s.delta(&dcSteps, step/2)
	s.deltas[deltaChromaAC] = s.delta(&acSteps, step*3/4)
	s.filterLevel = min(int(step)*3/8+2, 63)
	return s
}

// delta returns the adjustment, of those that a header can hold, that comes nearest to step.
func (s *settings) delta(steps *[128]int16, step int16) int {
	const limit = 15
	index := max(s.index-limit, 0)
	for index < min(s.index+limit, len(steps)-1) && steps[index] < step {
		index++
	}
	return index - s.index
}

// steps returns those of the first coefficient and of the rest, as a decoder works them out.
func (s *settings) steps(kind int) [2]int16 {
	at := func(delta int) int { return s.index + s.deltas[delta] }
	switch kind {
	case kindDCs:
		return [2]int16{2 * dcSteps[at(deltaDCsDC)], max(acSteps[at(deltaDCsAC)]*31/20, 8)}
	case kindChroma:
		return [2]int16{min(dcSteps[at(deltaChromaDC)], 132), acSteps[at(deltaChromaAC)]}
	}
	return [2]int16{dcSteps[at(deltaLumaDC)], acSteps[s.index]}
}
