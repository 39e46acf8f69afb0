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

// turnVector copies the four pixels at i, at i+step and so on in pix to a column of the rows a to d
// each, and returns how many columns it filled.
func turnVector(a, b, c, d, pix []byte, i, step int) int {
	columns := len(a) / 4 &^ 3
	if !useAVX2 || columns == 0 {
		return 0
	}
	checkTurnRoom(b, c, d, pix, i, step, columns)
	turnAVX2(&a[0], &b[0], &c[0], &d[0], &pix[4*i], 4*step, columns)
	return columns
}

// transposeVector does what transpose does for up to width columns, and returns how many.
func transposeVector(rows *[8][turnedRun]byte, pix []byte, from, step, width int) int {
	columns := min(width, turnedRun) &^ 7
	if !useAVX2 || columns == 0 {
		return 0
	}
	last := from + (columns-1)*step
	_, _ = pix[min(from, last)], pix[max(from, last)+7]
	transposeAVX2(rows, &pix[from], step, columns)
	return columns
}

// clearVector zeroes pixels of alpha 0, and returns how many bytes it covered.
func clearVector(pix []byte) int {
	if !useAVX2 || len(pix) < 32 {
		return 0
	}
	clearAVX2(pix)
	return len(pix) &^ 31
}

// premultiplyVector returns how many bytes it covered.
func premultiplyVector(pix []byte) int {
	if !useAVX2 || len(pix) < 32 {
		return 0
	}
	premultiplyAVX2(pix)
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
func turnAVX2(a, b, c, d, src *byte, stride, columns int)

//go:noescape
func transposeAVX2(rows *[8][turnedRun]byte, src *byte, stride, columns int)

//go:noescape
func clearAVX2(pix []byte)

//go:noescape
func premultiplyAVX2(pix []byte)

//go:noescape
func skipForwardAVX2(row []byte, mask, blank uint64) int

//go:noescape
func skipBackwardAVX2(row []byte, mask, blank uint64) int
