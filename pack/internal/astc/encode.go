// Package astc encodes and decodes 4x4 blocks of the ASTC texture format, in its LDR profile, as
// the Khronos Data Format Specification describes it. The encoder uses up to three partitions or
// two planes of weights.
package astc

import (
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// The search stops once a block's error is below the limit for its next step. Lower limits and more
// partitions gain little fidelity for their time.
const (
	goodForOneLine    = 4 * linefit.Unit
	goodForOneSubset  = 32 * linefit.Unit
	goodForTwoSubsets = 256 * linefit.Unit
	partitionsWeighed = 32
	plansTried        = 2
)

// Encode returns the block that comes closest to src. An alpha of 0 or 255 decodes exactly, and so
// does a block of one colour. The result depends on nothing but the arguments.
func Encode(src *texel.Block, o texel.Options) [16]byte {
	if src.Flat() {
		return packFlat(src)
	}
	var pixels linefit.Pixels
	pixels.Load(src, o)
	s := search{tables: tables(), error: linefit.Impossible}
	s.run(&pixels)
	return s.best.pack(s.tables)
}

// search holds the best block so far.
type search struct {
	tables  *formatTables
	lines   [3]linefit.Line   // of the split being tried: one for each subset, or for each plane
	targets [3]linefit.Target // for each subset, at its ideal positions
	best    block
	error   int64
}

// run tries ways to split the block, the cheapest first, until one is good enough.
func (s *search) run(p *linefit.Pixels) {
	s.lines[0].Fit(p, linefit.All, linefit.RGBA, &s.targets[0])
	s.try(split{subsets: 1, planes: 1})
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
	if s.error > goodForOneSubset {
		s.tryPartitions(p, &moments, 2)
	}
	if s.error > goodForTwoSubsets {
		s.tryPartitions(p, &moments, 3)
	}
}

func (s *search) tryLoose(p *linefit.Pixels, loose int) {
	s.lines[0].Fit(p, linefit.All, linefit.RGBA&^(1<<loose), &s.targets[0])
	s.lines[1].Fit(p, linefit.All, 1<<loose, &s.targets[0])
	s.try(split{subsets: 1, planes: 2, loose: loose})
}

func (s *search) tryPartitions(p *linefit.Pixels, moments *linefit.Moments, subsets int) {
	var best [1]linefit.Candidate
	moments.Rank(p, s.tables.distinct[subsets], partitionsWeighed, best[:])
	if best[0].Estimate >= s.error {
		return
	}
	for subset, members := range best[0].Sets[:subsets] {
		s.lines[subset].Fit(p, members, linefit.RGBA, &s.targets[subset])
	}
	s.try(split{subsets: subsets, seed: int(best[0].ID), planes: 1})
}

// try encodes the fitted lines in their most promising layouts, and keeps the best block.
func (s *search) try(sp split) {
	var room [plansTried]plan
	for _, p := range s.plans(sp, room[:]) {
		if p.estimate >= s.error {
			return
		}
		b := block{layout: p.layout}
		var total int64
		for subset := 0; subset < sp.subsets && total < s.error; subset++ {
			total += s.store(&b, subset)
		}
		if total < s.error {
			s.best, s.error = b, total
		}
	}
}

// store sets the ends and positions of one subset of b, and returns their error.
func (s *search) store(b *block, subset int) int64 {
	lines := s.lines[subset : subset+b.planes]
	steps, precision := s.tables.steps[b.weights], b.endPrecision(s.tables)
	var target linefit.Target
	for plane := range lines {
		lines[plane].Round(steps, &b.positions[plane])
		lines[plane].Solve(&b.positions[plane], &target)
	}
	var backwards bool
	b.values[subset], backwards = b.forms[subset].snap(&target, s.tables.grids[precision], precision == len(precisions)-1)
	ends := b.forms[subset].ends(&b.values[subset])
	if backwards {
		ends[0], ends[1] = ends[1], ends[0]
	}
	var total int64
	for plane := range lines {
		total += lines[plane].Place(&ends, steps, &b.positions[plane])
	}
	if backwards {
		for rest := s.tables.sets[b.subsets][b.seed][subset]; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros16(rest)
			b.positions[0][i], b.positions[1][i] = 64-b.positions[0][i], 64-b.positions[1][i]
		}
	}
	return total
}
