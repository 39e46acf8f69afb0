//go:build !amd64 || purego

package vp8l

func equalWords(mask []uint64, a, b []byte, shift int) { equalWordsPlain(mask, a, b, shift) }

func addCosts(sums *[lanes]int32, rows []costRow, symbols []uint16) {
	addCostsPlain(sums, rows, symbols)
}

func tryPredictors(b *block, in window, offset, rows int, modes uint) {
	tryPredictorsPlain(b, in, offset, rows, modes)
}

func crossColour(dst, src []byte, f factors) (redCost, blueCost int) {
	return crossColourPlain(dst, src, f)
}

func subtractGreen(dst, src []byte, mask uint32) { subtractGreenPlain(dst, src, mask) }
