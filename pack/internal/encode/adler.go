package encode

import "encoding/binary"

const (
	adlerModulus = 65521
	// adlerRun is the most bytes that adlerSums takes. The sum of every 32nd byte must fit in 15 bits.
	adlerRun = 4096
)

// adler returns the Adler-32 of data.
func adler(data []byte) uint32 {
	a, b := uint64(1), uint64(0)
	for len(data) >= 32 {
		n := min(len(data)&^31, adlerRun)
		sum, weighted := adlerSums(data[:n])
		b = (b + uint64(n)*a + uint64(weighted)) % adlerModulus
		a = (a + uint64(sum)) % adlerModulus
		data = data[n:]
	}
	for _, v := range data {
		a += uint64(v)
		b += a
	}
	return uint32(b%adlerModulus<<16 | a%adlerModulus)
}

// adlerSumsPortable returns the sum of the bytes, and their sum weighted by distance from the end.
func adlerSumsPortable(data []byte) (sum, weighted uint32) {
	// Multiplying four 16-bit lanes by four more leaves a dot product in the top lane.
	const lanes = 0x00ff00ff00ff00ff
	for ; len(data) >= 8; data = data[8:] {
		v := binary.LittleEndian.Uint64(data)
		even := v & lanes
		pairs := even + v>>8&lanes
		weighted += 8*sum + uint32((pairs*0x0007_0005_0003_0001+even*0x0001_0001_0001_0001)>>48)
		sum += uint32(pairs * 0x0001_0001_0001_0001 >> 48)
	}
	return sum, weighted
}

// combineAdler returns the Adler-32 of two runs of bytes joined, given the sum of each and the
// length of the second.
func combineAdler(first, second uint32, length int) uint32 {
	const m = adlerModulus
	low := uint64(first&0xffff) + m - 1
	a := (low + uint64(second&0xffff)) % m
	b := (uint64(first>>16) + uint64(second>>16) + uint64(length%m)*low) % m
	return uint32(b<<16 | a)
}
