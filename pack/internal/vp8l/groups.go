package vp8l

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	maxTiles     = 1 << 14
	minGroupBits = 3
	maxDepth     = 6 // of splitting, so there are at most 64 groups
	groupSwitch  = 3 * bit
	regroupings  = 2
)

// tally is how often a symbol occurs in a tile.
type tally struct{ symbol, count uint16 }

type tile struct {
	number  int
	tallies []tally
}

func (t tile) cost(costs []uint16) (sum int) {
	for _, n := range t.tallies {
		sum += int(n.count) * int(costs[n.symbol])
	}
	return sum
}

func (h histogram) addTile(t tile) {
	for _, n := range t.tallies {
		h[n.symbol] += uint32(n.count)
	}
}

// group sorts the tiles into groups that each get their own codes, or into one if not grouped.
func (s *stream) group(ctx context.Context, grouped bool) {
	sideBits := minGroupBits
	for tilesAcross(s.w, sideBits)*tilesAcross(s.h, sideBits) > maxTiles {
		sideBits++
	}
	s.groups = newTiling(s, sideBits)
	all := newHistogram(s.cacheBits)
	s.counts = []histogram{all}
	if !grouped || parallel.Yield(ctx) != nil {
		s.walk(ctx, all.addToken)
		return
	}
	tiles := s.tiles(ctx)
	for _, t := range tiles {
		all.addTile(t)
	}
	s.counts = divide(ctx, slices.Clone(tiles), all, maxDepth)
	for round := 0; round < regroupings && len(s.counts) > 1; round++ {
		s.regroup(ctx, tiles)
	}
}

// tiles returns those in which any token starts, in order.
func (s *stream) tiles(ctx context.Context) (tiles []tile) {
	symbols := len(newHistogram(s.cacheBits))
	counts := make([]uint16, s.groups.w*symbols)
	touched := make([][]uint16, s.groups.w)
	row := 0
	finishRow := func() {
		for x, list := range touched {
			if len(list) == 0 {
				continue
			}
			t := tile{row*s.groups.w + x, make([]tally, len(list))}
			for i, symbol := range list {
				count := &counts[x*symbols+int(symbol)]
				t.tallies[i], *count = tally{symbol, *count}, 0
			}
			tiles, touched[x] = append(tiles, t), list[:0]
		}
	}
	s.walk(ctx, func(t *token) {
		if t.y>>s.groups.bits != row {
			finishRow()
			row = t.y >> s.groups.bits
		}
		x := t.x >> s.groups.bits
		for _, symbol := range t.symbols[:t.count] {
			if counts[x*symbols+symbol] == 0 {
				touched[x] = append(touched[x], uint16(symbol))
			}
			counts[x*symbols+symbol]++
		}
	})
	finishRow()
	return tiles
}

// halves is a way to split a group in two.
type halves struct {
	second []bool // for each tile
	counts [2]histogram
	size   int64
}

func newHalves(tiles []tile, all histogram, isSecond func(tile) bool) halves {
	h := halves{second: make([]bool, len(tiles)), counts: [2]histogram{slices.Clone(all), make(histogram, len(all))}}
	for i, t := range tiles {
		h.second[i] = isSecond(t)
		if h.second[i] {
			h.counts[1].addTile(t)
		}
	}
	for symbol, n := range h.counts[1] {
		h.counts[0][symbol] -= n
	}
	h.size = h.counts[0].size() + h.counts[1].size()
	return h
}

// divide splits the tiles for as long as that saves bits, and returns the counts of each part.
func divide(ctx context.Context, tiles []tile, all histogram, depth int) []histogram {
	if depth == 0 || len(tiles) < 2 || parallel.Yield(ctx) != nil {
		return []histogram{all}
	}
	var best halves
	consider := func(isSecond func(tile) bool) {
		if best.second != nil && parallel.Yield(ctx) != nil {
			return
		}
		h := newHalves(tiles, all, isSecond)
		if best.second == nil || h.size < best.size {
			best = h
		}
	}
	consider(busier(all))
	consider(varies(all, firstAlpha, firstDistance))
	consider(varies(all, firstRed, firstAlpha))
	for range 3 {
		first, second := best.counts[0].costs(), best.counts[1].costs()
		consider(func(t tile) bool { return t.cost(second) < t.cost(first) })
	}
	// A split adds about a bit to the number of each tile.
	if best.size+int64(len(tiles)) >= all.size() {
		return []histogram{all}
	}
	n := 0
	for i, second := range best.second {
		if !second {
			tiles[i], tiles[n] = tiles[n], tiles[i]
			n++
		}
	}
	parts := [2][]tile{tiles[:n], tiles[n:]}
	var counts [2][]histogram
	parallel.For(2, func(i int) { counts[i] = divide(ctx, parts[i], best.counts[i], depth-1) })
	return append(counts[0], counts[1]...)
}

// busier returns a test for tiles whose symbols are rarer than most.
func busier(all histogram) func(tile) bool {
	costs := all.costs()
	var bits, symbols int64
	for symbol, n := range all {
		bits += int64(n) * int64(costs[symbol])
		symbols += int64(n)
	}
	return func(t tile) bool {
		var count int64
		for _, n := range t.tallies {
			count += int64(n.count)
		}
		return int64(t.cost(costs))*symbols > bits*count
	}
}

// varies returns a test for tiles that have any but the commonest value of some channels. Without
// those tiles, the channels take no bits at all.
func varies(all histogram, from, to int) func(tile) bool {
	rare := make([]bool, len(all))
	for first := from; first < to; first += 256 {
		counts := all[first:][:256]
		commonest := slices.Index(counts, slices.Max(counts))
		for value := range counts {
			rare[first+value] = value != commonest
		}
	}
	return func(t tile) bool {
		return slices.ContainsFunc(t.tallies, func(n tally) bool { return rare[n.symbol] })
	}
}

// regroup moves each tile to the group that codes it best, and drops groups that are left empty.
// A tile that follows its neighbour is cheaper to number, and an empty one always does.
func (s *stream) regroup(ctx context.Context, tiles []tile) {
	costs := make([][]uint16, len(s.counts))
	for i, h := range s.counts {
		costs[i] = h.costs()
	}
	const batch = 1024
	chosen := make([]int, len(tiles))
	parallel.For((len(tiles)-1)/batch+1, func(n int) {
		before := 0
		for i := n * batch; i < min((n+1)*batch, len(tiles)); i++ {
			if i%64 == 0 && parallel.Yield(ctx) != nil {
				return
			}
			least := tiles[i].cost(costs[before]) - groupSwitch
			for group := range costs {
				cost := tiles[i].cost(costs[group])
				if cost < least {
					before, least = group, cost
				}
			}
			chosen[i] = before
		}
	})
	s.counts = nil
	numbers := map[int]uint32{}
	for i, t := range tiles {
		number, known := numbers[chosen[i]]
		if !known {
			number = uint32(len(s.counts))
			numbers[chosen[i]] = number
			s.counts = append(s.counts, newHistogram(s.cacheBits))
		}
		s.counts[number].addTile(t)
		end := len(s.groups.pix)
		if i+1 < len(tiles) {
			end = tiles[i+1].number
		}
		for j := t.number; j < end; j++ {
			s.groups.pix[j] = number
		}
	}
}
