package webp

import (
	"github.com/packrat-build/packrat/pack/internal/entropy"
)

// estimateBytes returns about how large a lossless WebP would make a plane of indices or alphas, in
// a tenth of the time. A value is the one to its left, the one above, the one that last followed
// the same neighbours, or a literal, which may be written as its difference from their gradient.
func estimateBytes(plane []byte, w int) int {
	const sameAsLeft, sameAsAbove, foretold, literal, outcomes = 0, 1, 2, 3, 4
	var byContext [4 * outcomes][outcomes]int
	var values, differences [256]int
	var followers [1 << 12]byte
	same := func(a, b byte) int { return int((uint32(a^b) - 1) >> 31) }
	above, last := make([]byte, w), 0
	for ; len(plane) > 0; above, plane = plane[:w], plane[w:] {
		var left, before, corner byte
		for x, v := range plane[:w] {
			up := above[x]
			follower := &followers[(uint32(left)|uint32(before)<<8|uint32(up)<<16|uint32(corner)<<24)*0x9e3779b1>>20]
			counts := &byContext[(4*last+2*same(left, corner)+same(up, corner))%len(byContext)]
			switch v {
			case left:
				last = sameAsLeft
			case up:
				last = sameAsAbove
			case *follower:
				last = foretold
			default:
				last = literal
				values[v]++
				differences[v-left-up+corner]++
			}
			counts[last]++
			*follower, before, left, corner = v, left, v, up
		}
	}
	sum := min(information(values[:]), information(differences[:]))
	for i := range byContext {
		sum += information(byContext[i][:])
	}
	return int(sum / (8 * entropy.Bit))
}

func information(counts []int) (sum int64) {
	total := 0
	for _, n := range counts {
		if n > 0 {
			total += n
			sum -= int64(n) * entropy.Log2(uint64(n))
		}
	}
	return sum + int64(total)*entropy.Log2(uint64(max(total, 1)))
}
