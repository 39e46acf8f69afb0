//go:build !purego

package raster

import "golang.org/x/sys/cpu"

// Each vector routine does as much of a loop as suits it and returns how much that was, which may
// be nothing. The portable loop that called it does the rest.

var useAVX2 = cpu.X86.HasAVX2

// expandVector returns how many indices it expanded. dst must have room for them all.
func expandVector(dst, src []byte, p *Palette) int {
	if !useAVX2 || len(src) < 16 {
		return 0
	}
	expandAVX2(dst, src, p)
	return len(src)
}

// clearVector zeroes pixels of alpha 0, and returns how many bytes it covered.
func clearVector(pix []byte) int {
	if !useAVX2 || len(pix) < 32 {
		return 0
	}
	clearAVX2(pix)
	return len(pix) &^ 31
}

// skipForwardVector counts bytes at the start of row, in whole pixels, that equal blank under mask.
func skipForwardVector(row []byte, mask, blank uint64) int {
	if !useAVX2 || len(row) < 32 || mask == 0 {
		return 0
	}
	return skipForwardAVX2(row, mask, blank)
}

// skipBackwardVector is skipForwardVector from the end of row.
func skipBackwardVector(row []byte, mask, blank uint64) int {
	if !useAVX2 || len(row) < 32 || mask == 0 {
		return 0
	}
	return skipBackwardAVX2(row, mask, blank)
}

//go:noescape
func expandAVX2(dst, src []byte, p *Palette)

//go:noescape
func clearAVX2(pix []byte)

//go:noescape
func skipForwardAVX2(row []byte, mask, blank uint64) int

//go:noescape
func skipBackwardAVX2(row []byte, mask, blank uint64) int
