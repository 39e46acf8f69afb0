//go:build !purego

package raster

// Each vector routine does as much of a loop as suits it and returns how much that was, which may
// be nothing. The portable loop that called it does the rest.

// expandVector returns how many indices it expanded. dst must have room for them all.
func expandVector(dst, src []byte, p *Palette) int {
	if len(src) < 16 {
		return 0
	}
	expandNEON(dst, src, p)
	return len(src) &^ 15
}

// turnVector copies the four pixels at i, at i+step and so on in pix to a column of the rows a to d
// each, and returns how many columns it filled.
func turnVector(a, b, c, d, pix []byte, i, step int) int {
	columns := len(a) / 4 &^ 3
	if columns == 0 {
		return 0
	}
	checkTurnRoom(b, c, d, pix, i, step, columns)
	turnNEON(&a[0], &b[0], &c[0], &d[0], &pix[4*i], 4*step, columns)
	return columns
}

func transposeVector(_ *[8][turnedRun]byte, _ []byte, _, _, _ int) int { return 0 }

func premultiplyVector([]byte) int { return 0 }

// clearVector zeroes pixels of alpha 0, and returns how many bytes it covered.
func clearVector(pix []byte) int {
	if len(pix) < 32 {
		return 0
	}
	clearNEON(pix)
	return len(pix) &^ 31
}

// skipForwardVector counts bytes at the start of row, in whole pixels, that equal blank under mask.
func skipForwardVector(row []byte, mask, blank uint64) int {
	if len(row) < 32 || mask == 0 {
		return 0
	}
	return skipNEON(&row[0], len(row)/32, 32, mask, blank)
}

// skipBackwardVector is skipForwardVector from the end of row.
func skipBackwardVector(row []byte, mask, blank uint64) int {
	if len(row) < 32 || mask == 0 {
		return 0
	}
	return skipNEON(&row[len(row)-32], len(row)/32, -32, mask, blank)
}

//go:noescape
func expandNEON(dst, src []byte, p *Palette)

//go:noescape
func turnNEON(a, b, c, d, src *byte, stride, columns int)

//go:noescape
func clearNEON(pix []byte)

// skipNEON looks at groups of 32 bytes, step apart, and returns the bytes of those that are blank.
//
//go:noescape
func skipNEON(first *byte, groups, step int, mask, blank uint64) int
