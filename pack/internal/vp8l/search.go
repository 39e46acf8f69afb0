package vp8l

// search says which matches are worth the time.
type search struct {
	// An index says less than a colour, and a residual less than either, so a key needs more runs of
	// them to find a match that is worth its distance.
	keys []key
	// nearTried is how many of the short codes are tried at every pixel.
	nearTried int
	// What a match must save: in the draft, in the last parse, and beyond its distance to be kept at
	// all. Indexes match so often by chance that the weak matches take much time and gain little.
	draftMargin, margin, farMargin int32
}

// key is what an index knows a place by: the colours of the runs that end there, and perhaps their lengths.
type key struct {
	runs   int
	shaped bool
}

const maxKeys = 3

// searches has one for each kind of stream.
type searches struct{ indexes, colours, indexResiduals, colourResiduals search }

var (
	shallow = searches{
		indexes:         search{[]key{{3, true}, {5, false}}, 4, 8 * bit, 2 * bit, 14 * bit},
		colours:         search{[]key{{3, true}, {2, false}}, 4, bit, bit, 3 * bit},
		indexResiduals:  search{[]key{{11, true}, {6, false}}, 4, bit, bit, 3 * bit},
		colourResiduals: search{[]key{{11, true}, {3, false}}, 4, bit, bit, 3 * bit},
	}
	deep = searches{
		indexes:         search{[]key{{8, true}, {3, true}, {4, false}}, 4, bit, bit, 3 * bit},
		colours:         search{[]key{{3, true}, {2, false}}, 4, bit, bit, 3 * bit},
		indexResiduals:  search{[]key{{11, true}, {5, true}, {6, false}}, 12, bit, bit, 3 * bit},
		colourResiduals: search{[]key{{11, true}, {5, true}, {3, false}}, 12, bit, bit, 3 * bit},
	}
)

func (s *stream) search() *search {
	all := &shallow
	if s.deep {
		all = &deep
	}
	switch {
	case s.predicted && s.shift > 0:
		return &all.colourResiduals
	case s.predicted:
		return &all.indexResiduals
	case s.shift > 0:
		return &all.colours
	}
	return &all.indexes
}
