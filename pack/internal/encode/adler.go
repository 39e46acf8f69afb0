package encode

const adlerModulus = 65521

// combineAdler returns the Adler-32 of two runs of bytes joined, given the sum of each and the
// length of the second.
func combineAdler(first, second uint32, length int) uint32 {
	const m = adlerModulus
	low := uint64(first&0xffff) + m - 1
	a := (low + uint64(second&0xffff)) % m
	b := (uint64(first>>16) + uint64(second>>16) + uint64(length%m)*low) % m
	return uint32(b<<16 | a)
}
