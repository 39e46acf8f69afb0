//go:build !purego

package pngread

import "golang.org/x/sys/cpu"

func undoPaeth(row, above []byte, step int) {
	done := 0
	if cpu.X86.HasAVX2 && 2 <= step && step <= 4 && len(row) >= step+4 {
		done = paethAVX2(row, above[:len(row)], step)
	}
	undoPaethFrom(row, above, step, done)
}

// paethAVX2 undoes the filter, all channels at once, for each pixel of 2 to 4 bytes that has four
// more bytes after it. It returns how many bytes that was. There must be one such pixel.
//
//go:noescape
func paethAVX2(row, above []byte, step int) int
