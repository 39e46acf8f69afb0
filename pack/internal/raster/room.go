//go:build (amd64 || arm64) && !purego

package raster

// checkTurnRoom panics where the portable loop would, since assembly checks no bounds.
func checkTurnRoom(b, c, d, pix []byte, first, step, columns int) {
	last, end := first+(columns-1)*step, 4*columns-1
	_, _, _ = b[end], c[end], d[end]
	_, _ = pix[4*min(first, last)], pix[4*max(first, last)+15]
}
