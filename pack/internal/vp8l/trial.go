package vp8l

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// recipes returns those worth trying on a picture with these colours in its palette, or nil for none.
// A third is like the second, and is tried only if that comes close to the first.
func recipes(colours []uint32) []recipe {
	switch {
	case colours == nil:
		return []recipe{{}, {prediction: onePredictor}, {prediction: tiledPredictors, crossColour: true}}
	case len(colours) <= maxBundled:
		return []recipe{{indexed: true}, {indexed: true, unbundled: true}, {indexed: true, unbundled: true, prediction: tiledPredictors}}
	}
	indexed := []recipe{{indexed: true}, {indexed: true, prediction: tiledPredictors}}
	if onlyGreen(colours) {
		return indexed
	}
	return append(indexed, recipe{prediction: tiledPredictors})
}

// variants are tried on colours that suit tiled predictors. Where red or blue is close to green, as
// in a normal map, their difference wraps around, which spoils a mean. Multipliers spoil repeats.
var variants = []recipe{{prediction: tiledPredictors, crossColour: true, keepGreen: true}, {prediction: tiledPredictors}}

// bias is the percentage of a sample's estimate to believe, by prediction. A sample hides most of
// what the whole picture repeats, and the less is predicted, the more can be copied.
type bias [3]int64

// effort is a way to choose a recipe.
type effort struct {
	choose func(sample, context.Context) recipe
	bias   bias
}

var (
	quick    = effort{sample.pickRecipe, bias{91, 97, 100}}
	thorough = effort{sample.searchRecipe, bias{94, 98, 100}}
)

// sample is the part of a picture that recipes are tried on.
type sample struct {
	*raster.Image
	colours []uint32
	pixels  int // of the picture
	weight  int // how many times as large the picture is
	bias    bias
}

// trial is a recipe at work on a sample.
type trial struct {
	recipe
	stream  *stream
	head    int64 // the bits of the whole picture's transforms
	drafted int64 // the size at guessed costs
	size    int64 // about how many bits the whole picture would take
}

func (t trial) within(percent int64, of trial) bool { return t.size*100 <= of.size*(100+percent) }

func bySize(a, b trial) int { return cmp.Compare(a.size, b.size) }

// try returns a trial of each recipe, at guessed costs.
func (s sample) try(ctx context.Context, recipes []recipe) []trial {
	trials := make([]trial, len(recipes))
	parallel.For(len(trials), func(i int) {
		head := new(huffman.Writer)
		t := &trials[i]
		t.recipe = recipes[i]
		t.stream = t.apply(ctx, head, s.Image, s.colours)
		fixed := t.stream.fixedBytes
		t.head = 8 * int64(fixed+(len(head.Bytes)-fixed)*s.weight)
		t.stream.draft(ctx)
		t.stream.count()
		s.measure(t)
		t.drafted = t.size
	})
	return trials
}

// measure sets the size of t from its counts.
func (s sample) measure(t *trial) {
	t.size = t.head
	for _, h := range t.stream.counts {
		t.size += t.stream.size(h, s.weight)
	}
	t.size = t.size * s.bias[t.prediction] / 100
}

// chooseRecipe returns the recipe that does best on a sample of m.
func chooseRecipe(ctx context.Context, e effort, m *raster.Image, colours []uint32) recipe {
	part := bandsOf(m)
	s := sample{part, colours, m.W * m.H, m.H / part.H, e.bias}
	if part == m || colours != nil && onlyGreen(colours) {
		s.bias = bias{100, 100, 100} // It hides no repeats that would tell between the recipes.
	}
	return e.choose(s, ctx)
}

// completed returns the recipes with the settings that usually suit a picture of this size.
func (s sample) completed(recipes []recipe) []recipe {
	recipes = slices.Clone(recipes)
	for i := range recipes {
		r := &recipes[i]
		r.predictor, r.groupBits = cmp.Or(r.predictor, predictSelect), 4
		r.fine = s.pixels < 1<<17
		if s.pixels < 1<<16 {
			r.groupBits = 3
		}
		// A small picture has too few pixels to pay for the codes of a large cache.
		r.cacheBits = min(max(bits.Len(uint(s.pixels))-7, 4), usualCacheBits)
	}
	return recipes
}

// reparse parses t at some costs, and measures it with one group of codes.
func (s sample) reparse(ctx context.Context, t *trial, costs []costs) {
	t.stream.parse(ctx, costs)
	t.stream.count()
	s.measure(t)
}

// pickRecipe returns the best of a few recipes on the sample.
func (s sample) pickRecipe(ctx context.Context) recipe {
	candidates := s.completed(recipes(s.colours))
	trials := s.try(ctx, candidates[:2])
	if len(candidates) > 2 && trials[1].within(20, trials[0]) {
		trials = append(trials, s.try(ctx, candidates[2:])...)
		if s.colours == nil && trials[2].within(5, trials[0]) && trials[2].within(15, trials[1]) {
			trials = append(trials, s.try(ctx, s.completed(variants))...)
		}
	}

	// Guessed costs may be some way out, so a close result is settled at measured ones.
	slices.SortStableFunc(trials, bySize)
	if trials[1].within(8, trials[0]) {
		parallel.For(2, func(i int) { s.reparse(ctx, &trials[i], trials[i].stream.groupCosts()) })
	}
	best := slices.MinFunc(trials[:2], bySize)
	if best.indexed {
		return best.recipe
	}
	// Residuals change their size within a few pixels. Plain colours repay small tiles only in a large file.
	if best.prediction != noPrediction || best.size > 1<<20 {
		best.groupBits = 3
	}
	cachedSize := best.size
	best.stream.cacheBits = 0
	s.reparse(ctx, &best, best.stream.guessCosts())
	if best.size < cachedSize-cachedSize/300 {
		best.cacheBits = 0
	}
	return best.recipe
}

// onlyGreen reports whether the other channels are the same in all colours, as in a plane of alpha.
func onlyGreen(colours []uint32) bool {
	return !slices.ContainsFunc(colours, func(c uint32) bool { return (c^colours[0])&^0xff00 != 0 })
}

// bandsOf returns m if it is small, and otherwise evenly spaced bands of it.
func bandsOf(m *raster.Image) *raster.Image {
	const bandRows = 16
	pixels := max(1<<14, min(1<<17, m.W*m.H/12), min(1<<19, m.W*m.H/20))
	bands := pixels/m.W/bandRows + 1
	if bands*bandRows >= m.H {
		return m
	}
	rowBytes := len(m.Pix) / m.H
	part := &raster.Image{W: m.W, H: bands * bandRows, Palette: m.Palette}
	part.Pix = make([]byte, 0, part.H*rowBytes)
	for band := range bands {
		y := (m.H - bandRows) * (2*band + 1) / (2 * bands)
		part.Pix = append(part.Pix, m.Pix[y*rowBytes:][:bandRows*rowBytes]...)
	}
	return part
}
