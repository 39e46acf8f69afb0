package vp8

// The ways to predict a block. The first four also serve whole macroblocks.
const (
	modeDC = iota
	modeTrueMotion
	modeVertical
	modeHorizontal
	modeRightDown
	modeVerticalRight
	modeLeftDown
	modeVerticalLeft
	modeHorizontalDown
	modeHorizontalUp
	blockModes

	wholeModes = 4
)

// splitOdds are those that a macroblock's luma is predicted block by block.
const splitOdds = 145

func putLumaMode(w flagWriter, mode uint8) {
	w.put(splitOdds, true)
	usesLeft := mode == modeHorizontal || mode == modeTrueMotion
	w.put(156, usesLeft)
	if usesLeft {
		w.put(128, mode == modeTrueMotion)
	} else {
		w.put(163, mode == modeVertical)
	}
}

func putChromaMode(w flagWriter, mode uint8) {
	w.put(142, mode != modeDC)
	if mode != modeDC {
		w.put(114, mode != modeVertical)
		if mode != modeVertical {
			w.put(183, mode == modeTrueMotion)
		}
	}
}

// blockModeTree gives, for each branch, the modes that reach it and the least that takes its yes.
var blockModeTree = [blockModes - 1]struct{ from, yes, to uint8 }{
	{0, 1, 9}, {1, 2, 9}, {2, 3, 9}, {3, 6, 9}, {3, 4, 5}, {4, 5, 5}, {6, 7, 9}, {7, 8, 9}, {8, 9, 9},
}

func putBlockMode(w flagWriter, mode, above, left uint8) {
	odds := blockModeOdds[(int(above)*blockModes+int(left))*len(blockModeTree):]
	for i, branch := range blockModeTree {
		if branch.from <= mode && mode <= branch.to {
			w.put(odds[i], mode >= branch.yes)
		}
	}
}

func costOf(put func(flagWriter)) int64 {
	var m meter
	put(&m)
	return m.cost
}

// modeCosts holds what each mode costs to write.
type modeCosts struct {
	luma, chroma [wholeModes]int64
	block        [blockModes][blockModes][blockModes]int64 // by the modes above and to the left
}

func newModeCosts() *modeCosts {
	c := new(modeCosts)
	for mode := range uint8(wholeModes) {
		c.luma[mode] = costOf(func(w flagWriter) { putLumaMode(w, mode) })
		c.chroma[mode] = costOf(func(w flagWriter) { putChromaMode(w, mode) })
	}
	for above := range uint8(blockModes) {
		for left := range uint8(blockModes) {
			for mode := range uint8(blockModes) {
				c.block[above][left][mode] = costOf(func(w flagWriter) { putBlockMode(w, mode, above, left) })
			}
		}
	}
	return c
}
