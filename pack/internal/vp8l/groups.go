package vp8l

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	maxDepth  = 6 // of splitting
	maxGroups = 1 << maxDepth
	// These are what a tile saves by having the group of a neighbour.
	leftBonus  = 4 * bit
	aboveBonus = 2 * bit
)

// count puts all the tiles in one group.
func (s *stream) count() {
	clear(s.groups.pix)
	s.counts = []histogram{s.newHistogram()}
	for i := range s.pieces {
		s.counts[0].add(s.pieces[i].symbols)
	}
}

// lanes is how many groups are priced at once.
const lanes = 32

// costRow holds the cost of one symbol in each of some groups.
type costRow [lanes]uint16

// maxSummed is the most costs whose sum fits a lane.
const maxSummed = 128

// addCostsPlain adds the rows of the symbols, at most maxSummed, to sums.
func addCostsPlain(sums *[lanes]int32, rows []costRow, symbols []uint16) {
	var packed [lanes / 4]uint64
	for _, symbol := range symbols {
		row := &rows[symbol]
		four := func(i int) uint64 {
			return uint64(row[i]) | uint64(row[i+1])<<16 | uint64(row[i+2])<<32 | uint64(row[i+3])<<48
		}
		packed[0] += four(0)
		packed[1] += four(4)
		packed[2] += four(8)
		packed[3] += four(12)
		packed[4] += four(16)
		packed[5] += four(20)
		packed[6] += four(24)
		packed[7] += four(28)
	}
	for i := range sums {
		sums[i] += int32(uint16(packed[i/4] >> (i % 4 * 16)))
	}
}

// regroup moves each tile to the group that codes it best, counts the groups' symbols again, and
// drops those that are left empty.
func (s *stream) regroup(ctx context.Context) {
	groups, symbols := len(s.counts), s.symbols()
	if groups == 1 {
		s.count()
		return
	}
	rows := make([]costRow, ((groups-1)/lanes+1)*symbols)
	costs := s.groupCosts()
	for group := range costs {
		table := rows[group/lanes*symbols:][:symbols]
		for symbol := range table {
			table[symbol][group%lanes] = costs[group][symbol]
		}
	}
	// Each worker counts apart. The sums do not show who took which piece.
	counts := make([][]histogram, min(runtime.GOMAXPROCS(0), len(s.pieces)/4+1))
	var taken atomic.Int64
	parallel.For(len(counts), func(worker int) {
		for range groups {
			counts[worker] = append(counts[worker], s.newHistogram())
		}
		for i := int(taken.Add(1)) - 1; i < len(s.pieces) && parallel.Yield(ctx) == nil; i = int(taken.Add(1)) - 1 {
			s.assign(&s.pieces[i], rows, counts[worker])
		}
	})
	s.counts = nil
	var numbers [maxGroups]uint8
	for group, h := range counts[0] {
		for _, other := range counts[1:] {
			h.merge(other[group])
		}
		if slices.Max(h) > 0 {
			numbers[group] = uint8(len(s.counts))
			s.counts = append(s.counts, h)
		}
	}
	for i, group := range s.groups.pix {
		s.groups.pix[i] = numbers[group]
	}
}

// assign gives each tile of a piece its group, and adds it to the counts. A tile that follows a
// neighbour is cheaper to number, and an empty one always does.
func (s *stream) assign(piece *piece, rows []costRow, counts []histogram) {
	symbols, across := s.symbols(), s.groups.w
	var left uint8
	for number := range piece.ends {
		tile := piece.tile(number)
		if len(tile) == 0 {
			piece.groups[number] = left
			continue
		}
		var sums [maxGroups]int32
		for first := 0; first < len(counts); first += lanes {
			for i := 0; i < len(tile); i += maxSummed {
				addCosts((*[lanes]int32)(sums[first:]), rows[first/lanes*symbols:][:symbols], tile[i:min(i+maxSummed, len(tile))])
			}
		}
		sums[left] -= leftBonus
		if number >= across {
			sums[piece.groups[number-across]] -= aboveBonus
		}
		least := int32(1<<31 - 1)
		for group, sum := range sums[:len(counts)] {
			least = min(least, sum<<maxDepth|int32(group))
		}
		left = uint8(least & (maxGroups - 1))
		piece.groups[number] = left
		counts[left].add(tile)
	}
}

// mergeGroups joins the counts of groups that do not pay for their codes, for regroup to start from.
// Those that split last are the most alike, and are next to each other.
func (s *stream) mergeGroups() {
	var kept []histogram
	for _, h := range s.counts {
		if len(kept) > 0 {
			last, both := &kept[len(kept)-1], slices.Clone(h)
			both.merge(*last)
			if s.size(both, 1) < s.size(h, 1)+s.size(*last, 1) {
				*last = both
				continue
			}
		}
		kept = append(kept, h)
	}
	s.counts = kept
}
