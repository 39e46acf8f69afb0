package vp8

// macroblock is what the first partition says of 16x16 pixels.
type macroblock struct {
	split      bool      // luma is predicted block by block
	empty      bool      // it has no levels
	modes      [16]uint8 // of each block; all the same unless split
	chromaMode uint8
}

// border is what a macroblock leaves for the one below it, or for the one to its right.
type border struct {
	modes [4]uint8
	// These are 1 where a block has any level.
	luma   [4]uint8
	chroma [2][2]uint8
	dcs    uint8
}

// residue holds the levels of a macroblock.
type residue struct {
	dcs    levels
	luma   [16]levels
	chroma [2][4]levels
}

// each visits the blocks in the order of the file, with their marks in the two borders.
func (r *residue) each(split bool, above, left *border, visit func(kind int, l *levels, above, left *uint8)) {
	kind := kindLuma
	if !split {
		visit(kindDCs, &r.dcs, &above.dcs, &left.dcs)
		kind = kindLumaAC
	}
	for i := range r.luma {
		visit(kind, &r.luma[i], &above.luma[i%4], &left.luma[i/4])
	}
	for c := range r.chroma {
		for i := range r.chroma[c] {
			visit(kindChroma, &r.chroma[c][i], &above.chroma[c][i%2], &left.chroma[c][i/2])
		}
	}
}

// putResidue writes the levels of mb, and brings the borders up to date.
func (w *tokenWriter) putResidue(mb *macroblock, r *residue, above, left *border) {
	r.each(mb.split, above, left, func(kind int, l *levels, above, left *uint8) {
		if !mb.empty {
			w.putBlock(kind, int(*above+*left), l.values[:l.count])
		}
		*above, *left = l.any(), l.any()
	})
}

// putModes writes how mb is predicted, and brings the borders up to date.
func (mb *macroblock) putModes(w flagWriter, above, left *border) {
	if mb.split {
		w.put(splitOdds, false)
	} else {
		putLumaMode(w, mb.modes[0])
	}
	for i, mode := range mb.modes {
		if mb.split {
			putBlockMode(w, mode, above.modes[i%4], left.modes[i/4])
		}
		above.modes[i%4], left.modes[i/4] = mode, mode
	}
	putChromaMode(w, mb.chromaMode)
}
