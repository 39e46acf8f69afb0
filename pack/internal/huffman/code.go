// Package huffman builds the prefix codes that deflate and lossless WebP share, and writes bits in
// the order both use.
package huffman

import (
	"math/bits"
	"slices"
)

const (
	// MaxSymbols is the size of the largest alphabet that needs no allocation.
	MaxSymbols = 288
	// MaxLength is the number of bits in the longest code.
	MaxLength = 15
)

// Lengths sets the code length of each symbol, at most limit, from how often it occurs. The code is
// always complete and has at least two symbols, which is the one shape every reader accepts.
func Lengths(lengths []uint8, counts []uint32, limit int) {
	var store [MaxSymbols]uint64
	leaves := store[:0] // count<<16 | symbol
	for s, c := range counts {
		if c > 0 {
			leaves = append(leaves, uint64(c)<<16|uint64(s))
		}
	}
	for s := 0; len(leaves) < 2; s++ {
		if counts[s] == 0 {
			leaves = append(leaves, uint64(s))
		}
	}
	slices.Sort(leaves)
	clear(lengths)
	perLength := depths(leaves, limit)
	for length := limit; length > 0; length-- {
		for _, leaf := range leaves[:perLength[length]] {
			lengths[uint16(leaf)] = uint8(length)
		}
		leaves = leaves[perLength[length]:]
	}
}

// depths returns how many of the sorted leaves lie at each depth of a tree no deeper than limit.
func depths(leaves []uint64, limit int) (perDepth [MaxLength + 1]int) {
	// Branches are made in order of weight, so the two lightest nodes head these two queues.
	weight, parent, depth := make([]uint64, MaxSymbols), make([]uint16, MaxSymbols), make([]int, MaxSymbols)
	if len(leaves) > MaxSymbols {
		weight, parent, depth = make([]uint64, len(leaves)), make([]uint16, len(leaves)), make([]int, len(leaves))
	}
	leaf, branch, root := 0, 0, len(leaves)-2
	for made := 0; made <= root; made++ {
		for range 2 {
			if leaf < len(leaves) && (branch == made || leaves[leaf]>>16 <= weight[branch]) {
				weight[made] += leaves[leaf] >> 16
				leaf++
			} else {
				weight[made] += weight[branch]
				parent[branch] = uint16(made)
				branch++
			}
		}
	}
	// From the root down, each branch splits one leaf in two. One that would pass the limit splits
	// the deepest leaf that still can be split instead.
	perDepth[1] = 2
	for b := root - 1; b >= 0; b-- {
		depth[b] = depth[parent[b]] + 1
		d := min(depth[b], limit-1)
		for perDepth[d] == 0 {
			d--
		}
		perDepth[d]--
		perDepth[d+1] += 2
	}
	return perDepth
}

// Codes sets the canonical code of each symbol, reversed so that it is ready for a Writer.
func Codes(codes []uint16, lengths []uint8) {
	var perLength, next [MaxLength + 1]uint16
	for _, n := range lengths {
		perLength[n]++
	}
	for n := 2; n <= MaxLength; n++ {
		next[n] = (next[n-1] + perLength[n-1]) << 1
	}
	for s, n := range lengths {
		codes[s] = bits.Reverse16(next[n]) >> (16 - n)
		next[n]++
	}
}
