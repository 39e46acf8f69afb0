//go:build !purego

package vp8l

import "golang.org/x/sys/cpu"

// Each of these does what its plain twin does. It checks the bounds that the assembly does not.

var useAVX2 = cpu.X86.HasAVX2

func equalWords(mask []uint64, a, b []byte, shift int) {
	if !useAVX2 {
		equalWordsPlain(mask, a, b, shift)
		return
	}
	last := len(mask)*64<<shift - 1
	_, _ = a[last], b[last]
	equalWordsAVX2(mask, &a[0], &b[0], shift)
}

// addCosts trusts that rows has every symbol.
func addCosts(sums *[lanes]int32, rows []costRow, symbols []uint16) {
	if !useAVX2 {
		addCostsPlain(sums, rows, symbols)
		return
	}
	addCostsAVX2(sums, &rows[0], &symbols[0], len(symbols))
}

func tryPredictors(b *block, in window, offset, rows int, modes uint) {
	if !useAVX2 {
		tryPredictorsPlain(b, in, offset, rows, modes)
		return
	}
	size := 1 << (in.shift & 3)
	_, _, _ = in.bytes[offset-in.stride-size], in.bytes[offset+(rows-1)*in.stride+blockBytes-1], b.residuals[0][rows-1]
	tryPredictorsAVX2(b, &in.bytes[offset], in.stride, size, rows, modes)
}

func crossColour(dst, src []byte, f factors) (redCost, blueCost int) {
	if !useAVX2 {
		return crossColourPlain(dst, src, f)
	}
	// The high half of the product of a channel times 256 and a factor times 8 is theirs over 32.
	scaled := func(factor int8) uint32 { return uint32(uint16(int16(factor) * 8)) }
	_ = dst[len(src)-1]
	return crossColourAVX2(&dst[0], &src[0], len(src), scaled(f.greenToRed)<<16|scaled(f.greenToBlue), scaled(f.redToBlue))
}

func subtractGreen(dst, src []byte, mask uint32) {
	done := 0
	if useAVX2 && len(src) >= blockBytes {
		done = len(src) &^ (blockBytes - 1)
		_ = dst[done-1]
		subtractGreenAVX2(&dst[0], &src[0], done, mask)
	}
	subtractGreenPlain(dst[done:], src[done:], mask)
}

//go:noescape
func subtractGreenAVX2(dst, src *byte, n int, mask uint32)

//go:noescape
func equalWordsAVX2(mask []uint64, a, b *byte, shift int)

//go:noescape
func addCostsAVX2(sums *[lanes]int32, rows *costRow, symbols *uint16, n int)

//go:noescape
func tryPredictorsAVX2(b *block, src *byte, stride, size, rows int, modes uint)

//go:noescape
func crossColourAVX2(dst, src *byte, n int, byGreen, byRed uint32) (redCost, blueCost int)
