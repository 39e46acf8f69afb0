// Package bc7 encodes and decodes blocks of the BC7 texture format, which the Khronos Data Format
// Specification describes under BPTC. The encoder uses all eight modes.
package bc7

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// layout is a mode, and 1 if its loose channel takes the smaller indices.
type layout struct{ mode, selector int }

// layouts has those with the same split side by side, the most often useful first.
var layouts = [...]layout{{6, 0}, {5, 0}, {4, 0}, {4, 1}, {1, 0}, {3, 0}, {7, 0}, {2, 0}, {0, 0}}

// Encoder is room to work in, for one goroutine at a time.
type Encoder struct {
	search linefit.Search
	tables *searchTables
}

// NewEncoder returns an encoder.
func NewEncoder() texel.Encoder { return &Encoder{tables: tables()} }

// A block's search stops once its error is below the limit for the next step. Lower limits and more
// partitions gain little fidelity for their time.
const (
	goodForOneLine    = 4
	goodForAlphaPlane = 16
	goodForOneSubset  = 32
	goodForOneFade    = 128
	goodForTwoSubsets = 256
	goodForOneStart   = 256
	goodForFadeLayout = 512
	goodForFewSplits  = 1024
)

// closeToExact is the error that the parity of ends alone can cause.
const closeToExact = 64

// effort is how hard to look for the ends of a line.
type effort struct {
	starts []linefit.Margins
	rounds int     // of choosing ends and positions, from each start
	trust  float32 // the share of the expected error of rounding that rules a layout out
}

var (
	quick     = effort{starts: []linefit.Margins{{}}, rounds: 1, trust: 0.8}
	trustless = effort{starts: quick.starts, rounds: 1}
	// With few steps, the first start often settles where they straddle the pixels' clusters.
	careful  = effort{starts: []linefit.Margins{{-1, 1}, {1, -1}, {2, 0}, {0, 2}}, rounds: 1}
	several  = effort{starts: slices.Concat(quick.starts, careful.starts), rounds: 1, trust: 0.5}
	thorough = effort{starts: slices.Concat(several.starts, []linefit.Margins{{-1, -1}, {1, 1}, {-1, 0}, {0, -1}}), rounds: 2, trust: 0.3}
	// A longer line has steps to spare, and its ends may fall closer to values that can be stored.
	wide = effort{starts: []linefit.Margins{{0, 5}, {2, 0}, {8, 1}, {0, 2}, {1, 14}, {5, 0}, {-1, 0}}, rounds: 1}
)

// Flat implements texel.Encoder.
func (e *Encoder) Flat(color [4]byte) texel.Code {
	p := linefit.Painting{Partition: linefit.Whole, Loose: linefit.OnlyAlpha}
	p.Ends[0][0] = linefit.Color(color[linefit.Alpha]) << 24
	for ch := range linefit.Alpha {
		p.Ends[0][0] |= e.tables.flat[color[ch]][0] << (8 * ch)
		p.Ends[0][1] |= e.tables.flat[color[ch]][1] << (8 * ch)
	}
	for i := range p.Positions[0] {
		p.Positions[0][i] = positionOf[2][1]
	}
	return modes[5].pack(&p, 0)
}

// Encode implements texel.Encoder.
func (e *Encoder) Encode(blocks []*texel.Block, o texel.Options, codes []texel.Code, shown []texel.Block) {
	s := &e.search
	found := s.Start(blocks, o)
	two, three := e.tables.partitions[2], e.tables.partitions[3]
	try := func(b *linefit.Batch) { e.try(b, quick) }
	nearlyOpaque := func(f *linefit.Found) bool { return blocks[f.Index].NearlyOpaque() }
	// The format is weakest where one hue fades out, as in particles and fonts. It loses little but by
	// rounding there, so much depends on luck. More tries pay, and a second plane seldom does.
	fades := func(f *linefit.Found) bool { return !f.Opaque && linefit.Mul(f.OffHue, 16) < f.Error }
	others := func(f *linefit.Found) bool { return !fades(f) }
	trying := func(how effort) func(*linefit.Batch) { return func(b *linefit.Batch) { e.try(b, how) } }
	needsAlphaPlane := func(f *linefit.Found) bool { return f.Error < goodForAlphaPlane || !fades(f) }
	mildFade := func(f *linefit.Found) bool {
		return fades(f) && f.Error <= goodForFewSplits && (f.Error > goodForOneFade || blocks[f.Index].FewColors())
	}
	s.OneLine(linefit.Step{Try: try})
	s.AlphaPlane(linefit.Step{Good: goodForOneLine, Only: needsAlphaPlane, Try: try})
	s.ColorPlane(linefit.Step{Good: goodForAlphaPlane, Only: others, Try: try})
	s.OneLine(linefit.Step{Good: goodForFadeLayout, Only: fades, Try: trying(thorough)})
	s.Partitions(linefit.Ranking{Among: two, Weighed: 16, Fitted: 2}, linefit.Step{Good: goodForOneSubset, Only: others, Try: try})
	s.Partitions(linefit.Ranking{Among: three, Weighed: 16, Fitted: 2}, linefit.Step{Good: goodForTwoSubsets, Only: nearlyOpaque, Try: try})
	s.Partitions(linefit.Ranking{Among: two, Weighed: 16, Fitted: 2}, linefit.Step{Good: goodForOneSubset, Only: mildFade, Try: trying(several)})
	s.Partitions(linefit.Ranking{Among: two, Weighed: 32, Fitted: 8}, linefit.Step{Good: goodForFewSplits, Only: fades, Try: trying(several)})
	// A block of few colours can often be exact, in a layout whose rounding is expected to be worse.
	nearlyExact := func(f *linefit.Found) bool { return f.Error <= closeToExact && blocks[f.Index].FewColors() }
	exact := linefit.Step{Good: 0.5, Only: nearlyExact, Try: trying(trustless)}
	s.ColorPlane(exact)
	s.AlphaPlane(exact)
	s.Partitions(linefit.Ranking{Among: two, Weighed: 4, Fitted: 1}, exact)
	e.refine(goodForOneLine, wide, fades)
	e.refine(goodForOneStart, careful, func(f *linefit.Found) bool { return !f.Opaque && !fades(f) })

	for i := range found {
		f := &found[i]
		f.Paint(&shown[i], false)
		l := layouts[f.Layout]
		codes[i] = modes[l.mode].pack(&f.Painting, l.selector)
	}
}

// refine looks for better ends in the layout that each block has. It takes no opaque blocks.
func (e *Encoder) refine(good float32, how effort, only func(*linefit.Found) bool) {
	for number, l := range layouts {
		if m := &modes[l.mode]; m.alphaBits > 0 {
			e.search.Again(m.subsets, m.planes(), linefit.Step{
				Good: good,
				Only: func(f *linefit.Found) bool { return int(f.Layout) == number && only(f) },
				Try:  func(b *linefit.Batch) { e.store(b, b.Lanes, number, how) },
			})
		}
	}
}

// try stores the fitted lines in each layout that suits their split, and that promises to be better.
func (e *Encoder) try(b *linefit.Batch, how effort) {
	hopeful, residual := b.Hopeful()
	lines := b.Fitted()
	for number, l := range layouts {
		m := &modes[l.mode]
		if hopeful == 0 || m.subsets != b.Subsets || m.planes() != b.Planes {
			continue
		}
		var rounding [1]linefit.Floats
		for i := range lines {
			plane := i / b.Subsets
			lines[i].AddStepErrors(hopeful, e.tables.steps[m.indexBitsOf(plane, l.selector):][:1], rounding[:])
			noise := linefit.Mul(linefit.Noise(1<<m.valueBits(plane)), 0.75) // less than ASTC's, for the choice of parities
			for lane := range rounding[0] {
				rounding[0][lane] += linefit.Mul(lines[i].Sensitivity[lane], noise)
			}
		}
		var lanes linefit.Lanes
		for lane := range hopeful.Each {
			f := b.Blocks[lane]
			suits := m.subsets == 1 || b.Opaque(lane) == (m.alphaBits == 0) && b.Partition(lane).ID < 1<<m.partitionBits
			if suits && residual[lane]+linefit.Mul(rounding[0][lane], how.trust) < f.Error {
				lanes |= 1 << lane
			}
		}
		if lanes != 0 {
			e.store(b, lanes, number, how)
		}
	}
}

// store gives the lines ends and positions in one layout, and keeps those that are the best so far.
func (e *Encoder) store(b *linefit.Batch, lanes linefit.Lanes, number int, how effort) {
	l, lines := layouts[number], b.Fitted()
	var room linefit.Floats // the error that the remaining lines must stay under
	for lane := range lanes.Each {
		room[lane] = b.Blocks[lane].Error
	}
	for i := range lines {
		plane := i / b.Subsets
		steps := &e.tables.laneSteps[modes[l.mode].indexBitsOf(plane, l.selector)]
		how.settle(&lines[i], lanes, steps, e.tables.grids[l.mode][plane], &room)
		for lane := range lanes.Each {
			room[lane] -= lines[i].Best.Error[lane]
			if room[lane] <= 0 {
				lanes &^= 1 << lane
			}
		}
		if lanes == 0 {
			return
		}
	}
	for lane := range lanes.Each {
		b.Keep(lane, number)
	}
}

// luck is the share of a line's error with exact ends that real ones are taken to have at the least.
const luck = 0.85

// settle finds a line's Best. From each start it chooses ends for the positions and positions for the ends in turn.
func (how *effort) settle(line *linefit.Line, lanes linefit.Lanes, steps *linefit.LaneSteps, grids []linefit.Grids, room *linefit.Floats) {
	line.Forget()
	for _, start := range how.starts {
		line.Round(lanes, steps, start)
		hopeful := lanes
		for range how.rounds {
			line.Solve(hopeful)
			for lane := range hopeful.Each {
				if least := linefit.Mul(line.Left[lane], luck); least >= line.Best.Error[lane] || least >= room[lane] {
					hopeful &^= 1 << lane
				}
			}
			if hopeful == 0 {
				break
			}
			line.Snap(hopeful, grids)
			line.Place(hopeful, steps)
		}
		for lane := range lanes.Each {
			if line.Best.Error[lane] <= goodForOneLine {
				lanes &^= 1 << lane
			}
		}
		if lanes == 0 {
			return
		}
	}
}
