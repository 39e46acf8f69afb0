// Package astc encodes and decodes 4x4 blocks of the ASTC texture format, in its LDR profile, as
// the Khronos Data Format Specification describes it. The encoder uses up to three partitions or
// two planes of weights.
package astc

import (
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// Encoder is room to work in, for one goroutine at a time.
type Encoder struct {
	terms  linefit.Terms
	steps  linefit.LaneSteps
	search linefit.Search
	tables *formatTables
	stored [texel.MaxBlocks][3]stored // the ends of the best that was found for each block, by subset
}

// NewEncoder returns an encoder.
func NewEncoder() texel.Encoder { return &Encoder{tables: tables()} }

// A block's search stops once its error is below the limit for the next step. Lower limits and more
// partitions gain little fidelity for their time.
const (
	goodForOpaqueLine = 4
	goodForOneLayout  = 6
	goodForOneLine    = 12
	goodForAlphaPlane = 24
	goodForFewColors  = 16
	goodForOneStart   = 20
	goodForOneSubset  = 64
	goodForTwoSubsets = 448
)

// splits are the searches for partitions. The clusters of a straight block are plain to see, so a short list will do.
var splits = [...]struct {
	subsets, weighed, fitted int
	straight                 bool
	good                     float32
}{
	{2, 32, 1, false, goodForOneSubset},
	{2, 8, 1, true, goodForOneSubset},
	{3, 32, 2, false, goodForTwoSubsets},
	{3, 8, 1, true, goodForTwoSubsets},
}

// Flat implements texel.Encoder.
func (*Encoder) Flat(color [4]byte) texel.Code { return packFlat(color) }

// Encode implements texel.Encoder.
func (e *Encoder) Encode(blocks []*texel.Block, o texel.Options, codes []texel.Code, shown []texel.Block) {
	s, try := &e.search, e.try
	found := s.Start(blocks, o)
	s.OneLine(linefit.Step{Try: try})
	bent := func(f *linefit.Found) bool { return f.Error < goodForFewColors || !f.Straight() }
	s.AlphaPlane(linefit.Step{Good: goodForOneLine, Only: bent, Try: try})
	needsPlane := func(f *linefit.Found) bool { return (f.Opaque || f.Error > goodForAlphaPlane) && bent(f) }
	s.ColorPlane(linefit.Step{Good: goodForOpaqueLine, Only: needsPlane, Try: try})
	for _, split := range splits {
		// Partitions can often store a block of few colours exactly, so its search goes on for longer.
		only := func(f *linefit.Found) bool {
			return f.Straight() == split.straight && (f.Error > split.good || blocks[f.Index].FewColors())
		}
		ranking := linefit.Ranking{Among: e.tables.distinct[split.subsets], Weighed: split.weighed, Fitted: split.fitted, ByOpacity: split.subsets == 2}
		s.Partitions(ranking, linefit.Step{Good: goodForFewColors, Only: only, Try: try})
	}
	for i := range found {
		f := &found[i]
		f.Paint(&shown[i], true)
		codes[i] = e.tables.layouts[f.Layout].pack(e.tables, &f.Painting, &e.stored[i])
	}
}

// doubts says by what factor the best layout and the next must promise to beat a block's error.
var doubts = [2]float32{1, 1.15}

// try stores the fitted lines in their most promising layouts.
func (e *Encoder) try(b *linefit.Batch) {
	lanes, residual := b.Hopeful()
	if lanes == 0 {
		return
	}
	menu := &e.tables.menus[b.Subsets][b.Planes]
	var plans [2][linefit.Width]linefit.Ranked
	e.plan(b, lanes, menu, &plans)
	for n := range plans {
		var numbers [linefit.Width]int
		for lane := range lanes.Each {
			numbers[lane] = menu.first + plans[n][lane].Index()
			expected := linefit.Mul(residual[lane]+plans[n][lane].Error(), doubts[n])
			if found := b.Blocks[lane].Error; found <= goodForOneLayout || found <= expected {
				lanes &^= 1 << lane
			}
		}
		if lanes == 0 {
			return
		}
		e.store(b, lanes, &numbers, &residual)
	}
}

// Where rounding to steps is most of a block's error, a longer or shifted line may have steps that fall closer.
var otherStarts = [...]linefit.Margins{{2, 0}, {0, 2}, {-0.6, 0.6}}

// store gives each lane's lines their ends and positions in a layout, and keeps the best.
func (e *Encoder) store(b *linefit.Batch, lanes linefit.Lanes, numbers *[linefit.Width]int, residual *linefit.Floats) {
	for lane := range lanes.Each {
		e.steps.Set(lane, &e.tables.steps[e.tables.layouts[numbers[lane]].weights])
	}
	least := b.Solve(lanes, &e.steps, linefit.Margins{})
	for lane := range lanes.Each {
		if least[lane] >= b.Blocks[lane].Error {
			lanes &^= 1 << lane
		}
	}
	if lanes == 0 {
		return
	}
	lanes = e.keep(b, lanes, numbers)
	for lane := range lanes.Each {
		rounding := least[lane] - residual[lane]
		if b.Subsets == 1 && b.Lines[0].Taut(lane) || rounding < goodForOneStart || rounding < linefit.Mul(b.Blocks[lane].Error, 0.7) {
			lanes &^= 1 << lane
		}
	}
	if lanes == 0 {
		return
	}
	for _, start := range otherStarts {
		left := b.Solve(lanes, &e.steps, start)
		var better linefit.Lanes
		for lane := range lanes.Each {
			if left[lane] < linefit.Mul(least[lane], 0.95) {
				better, least[lane] = better|1<<lane, left[lane]
			}
		}
		if better != 0 {
			e.keep(b, better, numbers)
		}
	}
}

// keep gives each lane's lines ends that suit their positions. It keeps and returns the lanes that are the best so far.
func (e *Encoder) keep(b *linefit.Batch, lanes linefit.Lanes, numbers *[linefit.Width]int) (kept linefit.Lanes) {
	lines := b.Fitted()
	var ends [linefit.Width][3]stored
	for lane := range lanes.Each {
		l, loose := &e.tables.layouts[numbers[lane]], b.Loose(lane)
		for subset, f := range l.forms[:b.Subsets] {
			line := &lines[subset]
			t := target{[4]*linefit.Line{line, line, line, line}, lane, e.tables.grids[l.ends]}
			if loose != 0 {
				t.lines[bits.TrailingZeros32(loose)/8&3] = &lines[1]
			}
			s := &ends[lane][subset]
			f.snap(&t, l.ends == len(precisions)-1, s)
			low, high := f.ends(&s.values)
			if s.backwards {
				low, high = high, low
			}
			lines[subset].Ends[0][lane], lines[subset].Ends[1][lane] = low&^loose, high&^loose
			if loose != 0 {
				lines[1].Ends[0][lane], lines[1].Ends[1][lane] = low&loose, high&loose
			}
		}
	}
	for i := range lines {
		lines[i].Forget()
		lines[i].Place(lanes, &e.steps)
	}
	for lane := range lanes.Each {
		if b.Keep(lane, numbers[lane]) {
			e.stored[b.Blocks[lane].Index] = ends[lane]
			kept |= 1 << lane
		}
	}
	return kept
}
