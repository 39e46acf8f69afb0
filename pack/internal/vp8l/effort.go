package vp8l

// effort says how long to search for a small file.
type effort struct {
	// The searches of plain indexes, of plain colours, and of residuals of each.
	indexes, colours, indexResiduals, colourResiduals search

	// sampleBias is the percentage of a sample's estimate to believe, by prediction. A sample hides
	// most of what the whole picture repeats, and the less is predicted, the more can be copied.
	sampleBias [3]int64
	tweaked    bool // the recipe is refined by more trials, and the codes are smoothed
}

// search says which matches are worth the time.
type search struct {
	// An index says less than a colour, and a residual less than either, so a key needs more runs of
	// them to find a match that is worth its distance.
	keys []key
	// nearTried is how many of the short codes are tried at every pixel.
	nearTried int
	// What a match must save: in the draft, in the later parses, and beyond its distance to be kept at
	// all. Indexes match so often by chance that the weak matches take much time and gain little.
	draftMargin, margin, farMargin int32
}

// key is what an index knows a place by: the colours of the runs that end there, and perhaps their lengths.
type key struct {
	runs   int
	shaped bool
}

var (
	quick = &effort{
		indexes:         search{[]key{{3, true}, {5, false}}, 4, 8 * bit, 2 * bit, 14 * bit},
		colours:         search{[]key{{3, true}, {2, false}}, 4, bit, bit, 3 * bit},
		indexResiduals:  search{[]key{{11, true}, {6, false}}, 4, bit, bit, 3 * bit},
		colourResiduals: search{[]key{{11, true}, {3, false}}, 4, bit, bit, 3 * bit},
		sampleBias:      [...]int64{91, 97, 100},
	}
	thorough = &effort{
		indexes:         search{[]key{{8, true}, {3, true}, {4, false}}, 4, bit, bit, 3 * bit},
		colours:         search{[]key{{3, true}, {2, false}}, 4, bit, bit, 3 * bit},
		indexResiduals:  search{[]key{{11, true}, {5, true}, {6, false}}, 12, bit, bit, 3 * bit},
		colourResiduals: search{[]key{{11, true}, {5, true}, {3, false}}, 12, bit, bit, 3 * bit},
		sampleBias:      [...]int64{94, 98, 100},
		tweaked:         true,
	}
)

func (s *stream) search() *search {
	switch {
	case s.predicted && s.shift > 0:
		return &s.effort.colourResiduals
	case s.predicted:
		return &s.effort.indexResiduals
	case s.shift > 0:
		return &s.effort.colours
	}
	return &s.effort.indexes
}
