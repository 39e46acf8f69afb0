package vp8l

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// piecePixels are parsed together. The size is fixed, so the number of cores does not show.
const piecePixels = 1 << 16

const (
	searchDepth = 16
	longMatch   = 128 // is never cut short
	shortMatch  = 6   // lengths up to this are all tried; beyond it, only the longest
	goodMatch   = 32  // ends the search for a longer one until it is nearly used up
	greedyMin   = 3   // the shortest copy from nearby that is taken without knowing costs
	greedyFar   = 7   // likewise from afar
)

// parser chooses the copies of one piece at a time.
type parser struct {
	*stream
	finder *finder
	costs  [][]uint16 // by group
	// For each place in the piece, the least cost of reaching it and the last step on that way.
	least []int32
	steps []step
	// The sources that were last found, which serve later places too.
	near, found []source
	far         source
	nearCodes   [nearTried]int
}

// alone is the step of a pixel that is not copied.
const alone step = math.MaxUint32

// parse replaces the matches by those that choose returns.
func (s *stream) parse(ctx context.Context, f *finder, choose func(p *parser, start, end int) []match) {
	costs := make([][]uint16, len(s.counts))
	for i, h := range s.counts {
		costs[i] = h.costs()
	}
	parsers := sync.Pool{New: func() any { return &parser{stream: s, finder: f, costs: costs} }}
	s.matches = make([][]match, (len(s.pix)-1)/piecePixels+1)
	parallel.For(len(s.matches), func(i int) {
		if parallel.Yield(ctx) == nil {
			p := parsers.Get().(*parser)
			s.matches[i] = slices.Clone(choose(p, i*piecePixels, min((i+1)*piecePixels, len(s.pix))))
			parsers.Put(p)
		}
	})
}

// greedy takes the longest match at each place, unless it is too short to be likely to pay.
func (p *parser) greedy(start, end int) (matches []match) {
	var found []source
	for at := start; at < end; {
		limit := min(at+maxLength, end)
		best := source{end: at + greedyMin - 1}
		for _, distance := range p.finder.near {
			if distance <= at {
				reached := p.finder.reach(at, distance, limit)
				if reached > best.end {
					best = source{distance, reached}
				}
			}
		}
		found = p.finder.search(found[:0], at, best.end+greedyFar-greedyMin, limit, 4)
		if len(found) > 0 {
			best = found[len(found)-1]
		}
		if best.distance == 0 {
			at++
			continue
		}
		matches = append(matches, match{uint32(at), newStep(best.end-at, p.finder.code(best.distance))})
		at = best.end
	}
	return matches
}

// cheapest finds the shortest path through the piece, at the costs of the parse before.
func (p *parser) cheapest(start, end int) (matches []match) {
	if p.least == nil {
		size := min(piecePixels, len(p.pix)) + 1
		p.least, p.steps = make([]int32, size), make([]step, size)
	}
	for i := range p.least {
		p.least[i] = math.MaxInt32
	}
	p.least[0] = 0
	p.near, p.far = p.near[:0], source{}
	for i, distance := range p.finder.near {
		p.near = append(p.near, source{distance: distance})
		p.nearCodes[i] = p.finder.code(distance)
	}
	x, y := start%p.w, start/p.w
	for here := range end - start {
		if p.least[here] != math.MaxInt32 {
			p.offerSteps(p.costs[p.groups.pix[p.tileAt(x, y)]], start+here, here, end)
		}
		x++
		if x == p.w {
			x, y = 0, y+1
		}
	}
	for at := end; at > start; {
		last := p.steps[at-start]
		if last == alone {
			at--
			continue
		}
		at -= last.length()
		matches = append(matches, match{uint32(at), last})
	}
	slices.Reverse(matches)
	return matches
}

// offerSteps tries the ways to go on from the pixel at, which is the given place in the piece.
func (p *parser) offerSteps(costs []uint16, at, here, end int) {
	limit := min(at+maxLength, end)
	nearEnd := at
	for i := range p.near {
		s := &p.near[i]
		if s.distance <= at && p.pix[at] == p.pix[at-s.distance] {
			s.end = p.finder.reach(max(s.end, at), s.distance, limit)
			nearEnd = max(nearEnd, s.end)
		}
	}
	found := p.found[:0]
	if p.far.end > max(nearEnd, at+1) {
		found = append(found, p.far)
	}
	known := max(nearEnd, p.far.end, at+1)
	if known-at < goodMatch || p.steps[here] == alone {
		found = p.finder.search(found, at, known, limit, searchDepth)
	}
	if len(found) > 0 {
		p.found, p.far = found, found[len(found)-1]
	}

	// Beside a long match only whole matches are tried, so that most places in it are never reached.
	shortest := maxLength
	if max(nearEnd, p.far.end)-at < longMatch {
		shortest = 1
		cost := p.least[here] + p.pixelCost(costs, at)
		if cost < p.least[here+1] {
			p.least[here+1], p.steps[here+1] = cost, alone
		}
	}
	// In a flat area all of these match alike, and a dearer one of the same length offers nothing new.
	offeredEnd, offeredCost := 0, int32(0)
	for i, s := range p.near {
		if s.end <= at {
			continue
		}
		code := p.nearCodes[i]
		cost := distanceCost(costs, code)
		if s.end != offeredEnd || cost < offeredCost {
			p.offerCopies(costs, here, code, cost, shortest, s.end-at)
			offeredEnd, offeredCost = s.end, cost
		}
	}
	covered := max(nearEnd-at, 1)
	for _, s := range found {
		code := p.finder.code(s.distance)
		p.offerCopies(costs, here, code, distanceCost(costs, code), max(covered+1, shortest), s.end-at)
		covered = s.end - at
	}
}

func (p *parser) pixelCost(costs []uint16, at int) int32 {
	pixel := p.pix[at]
	if p.isCached(at) {
		return int32(costs[firstCached+cacheSlot(pixel, p.cacheBits)])
	}
	s := literal(pixel)
	return int32(costs[s[0]]) + int32(costs[s[1]]) + int32(costs[s[2]]) + int32(costs[s[3]])
}

func distanceCost(costs []uint16, code int) int32 {
	symbol, _, extraBits := prefix(code)
	return int32(costs[firstDistance+symbol]) + int32(extraBits*bit)
}

// offerCopies tries copies of the lengths from shortest to longest, at a distance with this code and cost.
func (p *parser) offerCopies(costs []uint16, here, code int, cost int32, shortest, longest int) {
	least, steps := p.least[here:][:longest+1], p.steps[here:][:longest+1]
	base := least[0] + cost
	for length := min(shortest, longest); length <= longest; length++ {
		if length > shortMatch {
			length = longest
		}
		symbol, _, extraBits := prefix(length)
		total := base + int32(costs[firstLength+symbol]) + int32(extraBits*bit)
		if total < least[length] {
			least[length], steps[length] = total, newStep(length, code)
		}
	}
}
