package vp8l

// search says which matches are worth the time.
type search struct {
	// The runs in each key of the index, or 0 if it is not used. An index says less than a colour, and
	// a residual less than either, so it takes more runs of them to make a match that is worth its distance.
	colourRuns, shapeRuns, longRuns int
	// nearTried is how many of the short codes are tried at every pixel.
	nearTried int
	// What a match must save: in the draft, in the last parse, and beyond its distance to be kept at
	// all. Indexes match so often by chance that the weak matches take much time and gain little.
	draftMargin, margin, farMargin int32
}

// searches has one for each kind of stream.
type searches struct{ indexes, colours, indexResiduals, colourResiduals search }

var (
	shallow = searches{
		indexes:         search{5, 3, 0, 4, 8 * bit, 2 * bit, 14 * bit},
		colours:         search{2, 3, 0, 4, bit, bit, 3 * bit},
		indexResiduals:  search{6, 11, 0, 4, bit, bit, 3 * bit},
		colourResiduals: search{3, 11, 0, 4, bit, bit, 3 * bit},
	}
	deep = searches{
		indexes:         search{4, 3, 8, 4, bit, bit, 3 * bit},
		colours:         shallow.colours,
		indexResiduals:  search{6, 5, 11, 12, bit, bit, 3 * bit},
		colourResiduals: search{3, 5, 11, 12, bit, bit, 3 * bit},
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
