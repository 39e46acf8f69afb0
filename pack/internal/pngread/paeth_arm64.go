//go:build !purego

package pngread

func undoPaeth(row, above []byte, step int) {
	done := 0
	if 2 <= step && step <= 4 && len(row) >= step+4 {
		done = paethNEON(row, above[:len(row)], step)
	}
	undoPaethFrom(row, above, step, done)
}

// paethNEON undoes the filter, all channels at once, for each pixel of 2 to 4 bytes that has four
// more bytes after it. It returns how many bytes that was. There must be one such pixel.
//
//go:noescape
func paethNEON(row, above []byte, step int) int
