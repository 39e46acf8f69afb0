// Package entropy estimates how many bits a symbol takes. It uses integers only, so an encoder that
// chooses by these estimates makes the same choices on every processor.
package entropy

import "math/bits"

// Bit is the cost of one bit.
const Bit = 1 << 16

const tableBits = 10

// fractions holds the logarithms of evenly spaced numbers from 1 to 2.
var fractions = func() (table [1<<tableBits + 1]int64) {
	const point = 30
	for i := range 1 << tableBits {
		// Squaring a number doubles its logarithm, which brings out one binary digit at a time.
		x := uint64(1<<tableBits+i) << (point - tableBits)
		for digit := int64(Bit / 2); digit > 0; digit /= 2 {
			x = x * x >> point
			if x >= 2<<point {
				x /= 2
				table[i] += digit
			}
		}
	}
	table[1<<tableBits] = Bit
	return table
}()

// Log2 returns the binary logarithm of n in units of Bit. It takes 0 for 1.
func Log2(n uint64) int64 {
	if n < 2 {
		return 0
	}
	whole := bits.Len64(n) - 1
	fraction := n << (64 - whole)
	i := fraction >> (64 - tableBits)
	between := int64(fraction << tableBits >> 56)
	return int64(whole)*Bit + fractions[i] + (fractions[i+1]-fractions[i])*between>>8
}
