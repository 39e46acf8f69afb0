//go:build !amd64 || purego

package encode

func subtract(dst, a, b []byte) { subtractPortable(dst, a, b) }

func adlerSums(data []byte) (sum, weighted uint32) { return adlerSumsPortable(data) }
