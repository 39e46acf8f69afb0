package astc

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/linefit"
)

// partitionSets returns the pixels of each subset. The format gives each subset a sawtooth ramp,
// drawn from a hash of the seed, and each pixel to the subset whose ramp is highest there.
func partitionSets(subsets, seed int) (sets [3]linefit.Set) {
	random := mix(uint32(seed + (subsets-1)*seeds))
	shiftX, shiftY := 3+subsets, 5-seed>>1&1
	if seed&1 == 1 {
		shiftX, shiftY = shiftY, shiftX
	}
	for i := range uint32(16) {
		x, y := 2*(i%4), 2*(i/4) // small blocks count double
		winner, highest := 0, uint32(0)
		for subset := range subsets {
			slopeX, slopeY := random>>(8*subset)&15, random>>(8*subset+4)&15
			height := (slopeX*slopeX>>shiftX*x + slopeY*slopeY>>shiftY*y + random>>(14-4*subset)) & 63
			if height > highest {
				winner, highest = subset, height
			}
		}
		sets[winner] |= 1 << i
	}
	return sets
}

// mix is the hash that the format prescribes.
func mix(h uint32) uint32 {
	h ^= h >> 15
	h *= (1<<32 + 1 - 1<<17) * (1 + 1<<7) * (1 + 1<<4) % (1 << 32)
	h ^= h >> 5
	h *= 1 + 1<<16
	h ^= h >> 7
	h ^= h >> 3
	h ^= h << 6
	return h ^ h>>17
}

func distinctPartitions(subsets int, bySeed *[seeds][3]linefit.Set) *linefit.Partitions {
	var all []linefit.Partition
	seen := map[[3]linefit.Set]bool{}
	for seed, sets := range bySeed {
		sorted := sets
		slices.Sort(sorted[:subsets])
		if sorted[0] != 0 && !seen[sorted] {
			seen[sorted] = true
			all = append(all, linefit.Partition{Sets: sets, ID: uint32(seed)})
		}
	}
	return linefit.NewPartitions(all)
}
