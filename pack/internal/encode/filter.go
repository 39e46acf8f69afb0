package encode

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// PNG row filters.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

const (
	filterSamples = 256
	highBits      = 0x8080808080808080
)

// chooseFilter guesses, from a sample, which of None, Sub and Up compresses m best. A pixel that
// continues a run is free, one whose filtered value was met before costs a match, and a new one
// costs literals, which are cheap only when they are small differences.
func chooseFilter(m *raster.Image) byte {
	const (
		matchCost         = 16
		newColourCost     = 16
		newDifferenceCost = 8 // and its significant bits
	)
	if m.W < 2 || m.H < 2 {
		return filterNone
	}
	var cost [3]int
	var met [3][64]uint64
	charge := func(filter int, v uint32) {
		cost[filter] += matchCost
		h := uint64(v) * 0x9e3779b185ebca87 >> 52
		word, bit := &met[filter][h>>6], uint64(1)<<(h&63)
		if *word&bit != 0 {
			return
		}
		*word |= bit
		if filter == filterNone {
			cost[filter] += newColourCost
			return
		}
		cost[filter] += newDifferenceCost
		for ; v != 0; v >>= 8 {
			cost[filter] += bits.Len8(uint8(int8(v)<<1 ^ int8(v)>>7))
		}
	}
	for i := range filterSamples {
		// Golden-ratio steps do not fall in with the pitch of a grid of sprites.
		x, y := i*(m.W-1)/filterSamples, int(uint64(uint32(i)*0x9e3779b1)*uint64(m.H-1)>>32)
		upper := binary.LittleEndian.Uint64(m.Pix[4*(y*m.W+x):])
		lower := binary.LittleEndian.Uint64(m.Pix[4*((y+1)*m.W+x):])
		pixel, left, up := uint32(lower>>32), uint32(lower), subtractBytes(lower, upper)
		sameAsAbove, sameSlope := up>>32 == 0, uint32(up) == uint32(up>>32)
		if pixel != left && !sameAsAbove {
			charge(filterNone, pixel)
		}
		if pixel != left && !sameSlope {
			charge(filterSub, uint32(subtractBytes(uint64(pixel), uint64(left))))
		}
		if !sameAsAbove && !sameSlope {
			charge(filterUp, uint32(up>>32))
		}
	}
	best := filterNone
	for _, f := range [...]int{filterUp, filterSub} {
		if cost[f] < cost[best] {
			best = f
		}
	}
	return byte(best)
}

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
		for i := step; i < len(row); i++ {
			dst[i] = row[i] - byte((uint(row[i-step])+uint(above[i]))/2)
		}
	case filterPaeth:
		subtract(dst[:step], row, above)
		for i := step; i < len(row); i++ {
			dst[i] = row[i] - paeth(int(row[i-step]), int(above[i]), int(above[i-step]))
		}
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

// unfilterRow undoes filterRow for four-byte pixels, and reports whether a band may hold that row.
func unfilterRow(row, src, above []byte) bool {
	filter, src := src[0], src[1:1+len(row)]
	le := binary.LittleEndian
	switch {
	case filter == filterNone:
		copy(row, src)
	case filter == filterSub:
		// Alternate channels are summed apart, where a carry has room to be masked off.
		var even, odd uint32
		for i := 0; i+4 <= len(row); i += 4 {
			v := le.Uint32(src[i : i+4])
			even, odd = (even+v&0x00ff00ff)&0x00ff00ff, (odd+v&0xff00ff00)&0xff00ff00
			le.PutUint32(row[i:i+4], even|odd)
		}
	case filter == filterUp && above != nil:
		i := 0
		for ; i+8 <= len(row); i += 8 {
			a, b := le.Uint64(src[i:i+8]), le.Uint64(above[i:i+8])
			le.PutUint64(row[i:i+8], (a&^highBits+b&^highBits)^(a^b)&highBits)
		}
		for ; i < len(row); i++ {
			row[i] = src[i] + above[i]
		}
	default:
		return false
	}
	return true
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
