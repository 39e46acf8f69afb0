//go:build !purego

package encode

// All take lengths that are multiples of 16, and not 0.

//go:noescape
func subtractNEON(dst, a, b []byte)

//go:noescape
func subtractAverageNEON(dst, row, left, up []byte)

//go:noescape
func subtractPaethNEON(dst, row, left, up, corner []byte)

//go:noescape
func adlerSums(data []byte) (sum, weighted uint32)

func subtract(dst, a, b []byte) {
	n := len(dst) &^ 15
	if n > 0 {
		subtractNEON(dst[:n], a[:n], b[:n])
	}
	subtractPortable(dst[n:], a[n:], b[n:])
}

func subtractAverage(dst, row, left, up []byte) {
	n := len(dst) &^ 15
	if n > 0 {
		subtractAverageNEON(dst[:n], row[:n], left[:n], up[:n])
	}
	subtractAveragePortable(dst[n:], row[n:], left[n:], up[n:])
}

func subtractPaeth(dst, row, left, up, corner []byte) {
	n := len(dst) &^ 15
	if n > 0 {
		subtractPaethNEON(dst[:n], row[:n], left[:n], up[:n], corner[:n])
	}
	subtractPaethPortable(dst[n:], row[n:], left[n:], up[n:], corner[n:])
}
