//go:build !(amd64 || arm64) || purego

package encode

func subtract(dst, a, b []byte) { subtractPortable(dst, a, b) }

func subtractAverage(dst, row, left, up []byte) { subtractAveragePortable(dst, row, left, up) }

func subtractPaeth(dst, row, left, up, corner []byte) {
	subtractPaethPortable(dst, row, left, up, corner)
}

func adlerSums(data []byte) (sum, weighted uint32) { return adlerSumsPortable(data) }
