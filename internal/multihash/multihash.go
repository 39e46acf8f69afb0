// Package multihash takes the SHA-256 of many files at once. On an x86 processor without SHA
// instructions, eight files side by side in AVX2 take about twice the time of one alone.
package multihash

import "github.com/packrat-build/packrat/internal/spec"

// Sums returns the hash of each file.
func Sums(files [][]byte) []spec.Hash {
	sums := make([]spec.Hash, len(files))
	for _, i := range sumSideBySide(files, sums) {
		sums[i] = spec.Sum(files[i])
	}
	return sums
}

func everyPosition(files [][]byte) []int {
	positions := make([]int, len(files))
	for i := range positions {
		positions[i] = i
	}
	return positions
}
