package vp8

import (
	"math"
	"slices"
	"sync"
)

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

func (d decisions) addLumaMode(mode uint8) decisions {
	usesLeft := mode == modeHorizontal || mode == modeTrueMotion
	d = d.add(splitOdds, true).add(156, usesLeft)
	if usesLeft {
		return d.add(128, mode == modeTrueMotion)
	}
	return d.add(163, mode == modeVertical)
}

func (d decisions) addChromaMode(mode uint8) decisions {
	d = d.add(142, mode != modeDC)
	if mode != modeDC {
		d = d.add(114, mode != modeVertical)
		if mode != modeVertical {
			d = d.add(183, mode == modeTrueMotion)
		}
	}
	return d
}

// blockModeTree gives, for each branch, the modes that reach it and the least that takes its yes.
var blockModeTree = [blockModes - 1]struct{ from, yes, to uint8 }{
	{0, 1, 9}, {1, 2, 9}, {2, 3, 9}, {3, 6, 9}, {3, 4, 5}, {4, 5, 5}, {6, 7, 9}, {7, 8, 9}, {8, 9, 9},
}

// blockModeTable says how the mode of a block is written, by modeIndex.
type blockModeTable struct {
	phrases [blockModes * blockModes * 16]phrase
	scores  [blockModes * blockModes * 16]uint8
}

// modeIndex is where the modes start that follow those above and to the left.
func modeIndex(above, left int) int { return (above*blockModes + left) * 16 }

var blockModeCodes = sync.OnceValue(func() *blockModeTable {
	t := new(blockModeTable)
	for context := range blockModes * blockModes {
		odds := blockModeOdds[context*len(blockModeTree):]
		for mode := range uint8(blockModes) {
			at := 16*context + int(mode)
			d := decisions(t.phrases[at].decisions[:0])
			for i, branch := range blockModeTree {
				if branch.from <= mode && mode <= branch.to {
					d = d.add(odds[i], mode >= branch.yes)
				}
			}
			t.phrases[at].length, t.scores[at] = uint8(len(d)), uint8(min(d.score(), math.MaxUint8))
		}
	}
	return t
})

// addBlockModes appends the modes of a split macroblock, given those of its neighbours.
func (d decisions) addBlockModes(modes, above, left *[16]uint8) decisions {
	codes := blockModeCodes()
	d = d.add(splitOdds, false)
	for i, mode := range modes {
		over, beside := above[12+i%4], left[i|3]
		if i >= 4 {
			over = modes[i-4]
		}
		if i%4 > 0 {
			beside = modes[i-1]
		}
		p := &codes.phrases[modeIndex(int(over), int(beside))+int(mode)]
		d = slices.Grow(d, len(p.decisions))
		*(*[8]decision)(d[len(d):cap(d)]) = p.decisions
		d = d[:len(d)+int(p.length)]
	}
	return d
}
