package encode

import "encoding/binary"

// PNG row filters.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

const highBits = 0x8080808080808080

// filterRow writes the filter's number and then the filtered row to dst. A pixel is step bytes.
// With no row above, Sub stands in for the filters that would look at it.
func filterRow(dst, row, above []byte, filter byte, step int) {
	if len(above) == 0 {
		filter = min(filter, filterSub)
	}
	dst[0], dst = filter, dst[1:1+len(row)]
	switch filter {
	case filterNone:
		copy(dst, row)
	case filterSub:
		copy(dst, row[:step])
		subtract(dst[step:], row[step:], row)
	case filterUp:
		subtract(dst, row, above)
	case filterAverage:
		for i := range step {
			dst[i] = row[i] - above[i]/2
		}
		subtractAverage(dst[step:], row[step:], row, above[step:])
	case filterPaeth:
		subtract(dst[:step], row, above)
		subtractPaeth(dst[step:], row[step:], row, above[step:], above)
	}
}

func paeth(left, up, corner int) byte {
	a, b := up-corner, left-corner
	best, least := left, max(a, -a)
	if d := max(b, -b); d < least {
		best, least = up, d
	}
	if max(a+b, -a-b) < least {
		best = corner
	}
	return byte(best)
}

// subtractBytes subtracts each byte of b from the same byte of a.
func subtractBytes(a, b uint64) uint64 {
	return ((a | highBits) - b&^highBits) ^ (a^^b)&highBits
}

// subtractPortable fills dst with a - b, byte by byte.
func subtractPortable(dst, a, b []byte) {
	le := binary.LittleEndian
	a, b = a[:len(dst)], b[:len(dst)]
	i := 0
	for ; i+8 <= len(dst); i += 8 {
		le.PutUint64(dst[i:i+8], subtractBytes(le.Uint64(a[i:i+8]), le.Uint64(b[i:i+8])))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// subtractAveragePortable fills dst with row less the mean of left and up, rounded down.
func subtractAveragePortable(dst, row, left, up []byte) {
	le := binary.LittleEndian
	row, left, up = row[:len(dst)], left[:len(dst)], up[:len(dst)]
	i := 0
	for ; i+8 <= len(dst); i += 8 {
		a, b := le.Uint64(left[i:i+8]), le.Uint64(up[i:i+8])
		mean := a&b + (a^b)>>1&^highBits
		le.PutUint64(dst[i:i+8], subtractBytes(le.Uint64(row[i:i+8]), mean))
	}
	for ; i < len(dst); i++ {
		dst[i] = row[i] - byte((uint(left[i])+uint(up[i]))/2)
	}
}

// subtractPaethPortable fills dst with row less the Paeth filter's guess.
func subtractPaethPortable(dst, row, left, up, corner []byte) {
	row, left, up, corner = row[:len(dst)], left[:len(dst)], up[:len(dst)], corner[:len(dst)]
	for i := range dst {
		dst[i] = row[i] - paeth(int(left[i]), int(up[i]), int(corner[i]))
	}
}
