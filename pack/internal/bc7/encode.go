// Package bc7 encodes and decodes blocks of the BC7 texture format, which the Khronos Data Format
// Specification describes under BPTC. The encoder uses all eight modes.
package bc7

import (
	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// The search stops once a block's error is below the limit for its next step. Lower limits and more
// partitions gain little fidelity for their time.
const (
	goodForOneLine    = 4 * linefit.Unit
	goodForOneSubset  = 16 * linefit.Unit
	goodForOneStart   = 64 * linefit.Unit
	goodForTwoSubsets = 128 * linefit.Unit
	partitionsWeighed = 16
	partitionsFitted  = 2
	rounds            = 2 // of choosing ends and positions
)

// Encode returns the block that comes closest to src. An alpha of 0 or 255 decodes exactly, and so
// does a block of one colour. The result depends on nothing but the arguments.
func Encode(src *texel.Block, o texel.Options) [16]byte {
	if src.Flat() {
		return encodeFlat(src)
	}
	var pixels linefit.Pixels
	pixels.Load(src, o)
	s := search{tables: tables(), thorough: pixels.Translucent(), error: linefit.Impossible}
	s.run(&pixels)
	return s.best.pack()
}

func encodeFlat(src *texel.Block) [16]byte {
	b := block{mode: &modes[5], loose: linefit.Alpha}
	for ch := range linefit.Alpha {
		ends := tables().flat[src[ch]]
		b.ends[0][0][ch], b.ends[0][1][ch] = ends[0], ends[1]
	}
	b.ends[0][0][linefit.Alpha] = int32(src[linefit.Alpha])
	for i := range b.positions[0] {
		b.positions[0][i] = positionOf[2][1]
	}
	return b.pack()
}

// search holds the best block so far.
type search struct {
	tables   *searchTables
	lines    [3]linefit.Line // of the split being tried
	target   linefit.Target
	thorough bool // soft edges are where the format is weakest, so they get more starts
	best     block
	error    int64
}

// run tries ways to split the block, the cheapest first, until one is good enough.
func (s *search) run(p *linefit.Pixels) {
	s.lines[0].Fit(p, linefit.All, linefit.RGBA, &s.target)
	s.try(block{mode: &modes[6], loose: linefit.Alpha})
	if s.error <= goodForOneLine {
		return
	}
	var moments linefit.Moments
	moments.Load(p)
	loose, estimate := moments.LooseChannel()
	if estimate < s.error {
		s.tryLoose(p, loose)
	}
	if !p.Opaque() && loose != linefit.Alpha {
		s.tryLoose(p, linefit.Alpha)
	}
	if s.error <= goodForOneSubset {
		return
	}
	if !p.Opaque() {
		s.tryPartitions(p, &moments, 7)
		return
	}
	s.tryPartitions(p, &moments, 1, 3)
	if s.error > goodForTwoSubsets {
		s.tryPartitions(p, &moments, 2, 0)
	}
}

func (s *search) tryLoose(p *linefit.Pixels, loose int) {
	s.lines[0].Fit(p, linefit.All, linefit.RGBA&^(1<<loose), &s.target)
	s.lines[1].Fit(p, linefit.All, 1<<loose, &s.target)
	s.try(block{mode: &modes[5], loose: loose})
	s.try(block{mode: &modes[4], loose: loose})
	s.try(block{mode: &modes[4], loose: loose, selector: 1})
}

// tryPartitions tries modes that have the same number of subsets.
func (s *search) tryPartitions(p *linefit.Pixels, moments *linefit.Moments, numbers ...int) {
	subsets := modes[numbers[0]].subsets
	var candidates [partitionsFitted]linefit.Candidate
	moments.Rank(p, partitions[subsets], partitionsWeighed, candidates[:])
	for _, c := range candidates {
		if c.Estimate >= s.error {
			return
		}
		for subset, members := range c.Sets[:subsets] {
			s.lines[subset].Fit(p, members, linefit.RGBA, &s.target)
		}
		for _, number := range numbers {
			m := &modes[number]
			if c.ID < 1<<m.partitionBits {
				s.try(block{mode: m, partition: int(c.ID), loose: linefit.Alpha})
			}
		}
	}
}

// try completes b from the fitted lines, and keeps it if it is the best so far.
func (s *search) try(b block) {
	count := b.mode.subsets * b.planes()
	var estimate int64
	for i := range count {
		estimate += s.lines[i].Residual + s.lines[i].StepError(s.tables.steps[b.indexBits(i%b.planes())])
	}
	if estimate >= s.error {
		return
	}
	var total int64
	for i := 0; i < count && total < s.error; i++ {
		total += s.store(&b, &s.lines[i], i/b.planes(), i%b.planes())
	}
	if total < s.error {
		s.best, s.error = b, total
	}
}

// margins lists where to start a line's ends, in half steps past its outermost pixels. With few
// steps, the first start often settles where they straddle the pixels' clusters.
var margins = [][2]int{{0, 0}, {-1, 1}, {1, -1}, {2, 0}, {0, 2}}

// store sets the ends and positions of one line of b, and returns their error. From each start it
// chooses ends for the positions and positions for the ends in turn.
func (s *search) store(b *block, line *linefit.Line, subset, plane int) int64 {
	steps := s.tables.steps[b.indexBits(plane)]
	positions, ends := b.positions[plane], b.ends[subset]
	least := linefit.Impossible
	for _, start := range margins {
		line.RoundWithMargins(steps, start, &positions)
		for range rounds {
			before := positions
			line.Solve(&positions, &s.target)
			s.snap(b, plane, &ends)
			e := line.Place(&ends, steps, &positions)
			if e < least {
				least, b.positions[plane], b.ends[subset] = e, positions, ends
			}
			if positions == before {
				break
			}
		}
		if !s.thorough || least <= goodForOneStart {
			break
		}
	}
	return least
}

// snap sets the channels of one plane to the best ends that the mode can store.
func (s *search) snap(b *block, plane int, ends *linefit.Ends) {
	m := b.mode
	channels := 4
	if m.alphaBits == 0 {
		channels = 3
		ends[0][linefit.Alpha], ends[1][linefit.Alpha] = 255, 255
	}
	if m.parity == noParity {
		for ch := range channels {
			if b.planeOf(ch) == plane {
				grid := s.tables.plain[b.valueBits(ch)]
				ends[0][ch], ends[1][ch], _ = s.target[ch].Snap(grid, grid)
			}
		}
		return
	}
	grids := &s.tables.withParity[m.colorBits]
	least := linefit.Impossible / 2
	for parities := range 4 {
		low, high := parities&1, parities>>1
		if m.parity == parityPerLine && low != high {
			continue
		}
		// Alpha comes first, since its pins rule out most parities.
		trial, total := *ends, int64(0)
		for ch := channels - 1; ch >= 0 && total < linefit.Impossible/2; ch-- {
			var cost int64
			trial[0][ch], trial[1][ch], cost = s.target[ch].Snap(grids[low], grids[high])
			total += cost
		}
		if total < least {
			least, *ends = total, trial
		}
	}
}
