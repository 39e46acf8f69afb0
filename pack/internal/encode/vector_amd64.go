//go:build !purego

package encode

import "golang.org/x/sys/cpu"

// All take lengths that are multiples of 32, and not 0.

//go:noescape
func subtractAVX2(dst, a, b []byte)

//go:noescape
func subtractAverageAVX2(dst, row, left, up []byte)

//go:noescape
func subtractPaethAVX2(dst, row, left, up, corner []byte)

//go:noescape
func adlerSumsAVX2(data []byte) (sum, weighted uint32)

func subtract(dst, a, b []byte) {
	if n := len(dst) &^ 31; n > 0 && cpu.X86.HasAVX2 {
		subtractAVX2(dst[:n], a[:n], b[:n])
		dst, a, b = dst[n:], a[n:], b[n:]
	}
	subtractPortable(dst, a, b)
}

func subtractAverage(dst, row, left, up []byte) {
	if n := len(dst) &^ 31; n > 0 && cpu.X86.HasAVX2 {
		subtractAverageAVX2(dst[:n], row[:n], left[:n], up[:n])
		dst, row, left, up = dst[n:], row[n:], left[n:], up[n:]
	}
	subtractAveragePortable(dst, row, left, up)
}

func subtractPaeth(dst, row, left, up, corner []byte) {
	if n := len(dst) &^ 31; n > 0 && cpu.X86.HasAVX2 {
		subtractPaethAVX2(dst[:n], row[:n], left[:n], up[:n], corner[:n])
		dst, row, left, up, corner = dst[n:], row[n:], left[n:], up[n:], corner[n:]
	}
	subtractPaethPortable(dst, row, left, up, corner)
}

func adlerSums(data []byte) (sum, weighted uint32) {
	if cpu.X86.HasAVX2 {
		return adlerSumsAVX2(data)
	}
	return adlerSumsPortable(data)
}
