package vp8l

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// leastDivided is the bits below which a group is not worth a second set of codes, unless it is one
// of the first.
const leastDivided = 20000

// findGroups sets the counts to those of some kinds of tile in a sample, for regroup to start from.
// s stands for a picture that is weight times as large, and the kinds are split up to depth times.
func (s *stream) findGroups(ctx context.Context, weight, depth int) {
	const share, leastSymbols, mostSymbols = 16, 1 << 15, 1 << 20
	total := 0
	for i := range s.pieces {
		total += len(s.pieces[i].symbols)
	}
	step := total/min(max(total/share, leastSymbols), mostSymbols) | 1
	var tiles [][]uint16
	all, seen := s.newHistogram(), 0
	for i := range s.pieces {
		for number := range s.pieces[i].ends {
			if tile := s.pieces[i].tile(number); len(tile) > 0 {
				if seen%step == 0 {
					tiles = append(tiles, tile)
					all.add(tile)
				}
				seen++
			}
		}
	}
	s.counts = divider{s, step * weight, depth}.divide(ctx, tiles, all, depth)
}

// divider splits a sample of tiles, each of which stands for so many.
type divider struct {
	*stream
	weight  int
	deepest int
}

// leaning says for each symbol how much it speaks for the second half of a split, or against it.
type leaning [maxSymbols]int16

// halves is a way to split a group in two.
type halves struct {
	second []bool // for each tile
	counts [2]histogram
	size   int64
}

// split returns h with each tile moved to the half that it leans to.
func (d divider) split(h halves, tiles [][]uint16, lean *leaning) halves {
	h.second, h.counts = slices.Clone(h.second), [2]histogram{slices.Clone(h.counts[0]), slices.Clone(h.counts[1])}
	for i, tile := range tiles {
		sum := 0
		for _, symbol := range tile {
			sum += int(lean[symbol])
		}
		if h.second[i] == (sum > 0) {
			continue
		}
		h.second[i] = sum > 0
		from, to := h.counts[1], h.counts[0]
		if sum > 0 {
			from, to = to, from
		}
		for _, symbol := range tile {
			from[symbol]--
			to[symbol]++
		}
	}
	h.size = d.size(h.counts[0], d.weight) + d.size(h.counts[1], d.weight)
	return h
}

// divide splits the tiles for as long as that saves bits, and returns the counts of each part.
func (d divider) divide(ctx context.Context, tiles [][]uint16, all histogram, depth int) []histogram {
	if depth == 0 || len(tiles) < 2 || parallel.Yield(ctx) != nil {
		return []histogram{all}
	}
	whole := halves{make([]bool, len(tiles)), [2]histogram{all, d.newHistogram()}, d.size(all, d.weight)}
	if whole.size < leastDivided && depth < d.deepest-1 {
		return []histogram{all}
	}
	var best halves
	for i, lean := range d.firstLeanings(all) {
		if h := d.split(whole, tiles, lean); i == 0 || h.size < best.size {
			best = h
		}
	}
	if best.size > whole.size+whole.size/200 {
		return []histogram{all} // The moves that follow seldom gain so much.
	}
	var first, second costs
	var lean leaning
	for range 2 {
		d.price(&first, best.counts[0])
		d.price(&second, best.counts[1])
		for symbol := range all {
			lean[symbol] = int16(first[symbol] - second[symbol])
		}
		h := d.split(best, tiles, &lean)
		if h.size >= best.size {
			break
		}
		best = h
	}
	// A split adds about a bit to the number of each tile.
	if best.size+int64(len(tiles)*d.weight) >= whole.size {
		return []histogram{all}
	}
	n := 0
	for i, second := range best.second {
		if !second {
			tiles[i], tiles[n] = tiles[n], tiles[i]
			n++
		}
	}
	parts := [2][][]uint16{tiles[:n], tiles[n:]}
	var counts [2][]histogram
	parallel.For(2, func(i int) { counts[i] = d.divide(ctx, parts[i], best.counts[i], depth-1) })
	return append(counts[0], counts[1]...)
}

// firstLeanings returns the ways in which tiles often differ.
func (d divider) firstLeanings(all histogram) []*leaning {
	var c costs
	d.price(&c, all)
	busier := aboveMean(all, alphabet{firstRed, len(all)}, &c)
	if d.shift > 0 {
		return []*leaning{busier, varies(all, firstAlpha), varies(all, firstRed, firstBlue)}
	}
	for i := range 256 {
		c[firstGreen+i] = uint16(i)
	}
	return []*leaning{busier, aboveMean(all, alphabet{firstGreen, firstLength}, &c)}
}

// aboveMean favours tiles in which the symbols of a have greater values than in most.
func aboveMean(all histogram, a alphabet, values *costs) *leaning {
	var sum, count int64
	for symbol := a.from; symbol < a.to; symbol++ {
		sum += int64(all[symbol]) * int64(values[symbol])
		count += int64(all[symbol])
	}
	lean, mean := new(leaning), int16(sum/max(count, 1))
	for symbol := a.from; symbol < a.to; symbol++ {
		lean[symbol] = int16(values[symbol]) - mean
	}
	return lean
}

// varies favours tiles that have any but the commonest value of some channels. Without those tiles,
// the channels take no bits at all.
func varies(all histogram, channels ...int) *leaning {
	lean := new(leaning)
	for _, first := range channels {
		counts := all[first:][:256]
		for value := range counts {
			lean[first+value] = 1
		}
		lean[first+slices.Index(counts, slices.Max(counts))] = 0
	}
	return lean
}
