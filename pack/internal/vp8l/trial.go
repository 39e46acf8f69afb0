package vp8l

import (
	"cmp"
	"context"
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

// sampleBias is the percentage of a sample's estimate to believe, by prediction. A sample of colours
// hides most of what the whole picture repeats, and the less is predicted, the more can be copied.
var sampleBias = [...]int64{noPrediction: 91, onePredictor: 97, tiledPredictors: 100}

// trial is a recipe at work on a sample.
type trial struct {
	recipe
	stream *stream
	head   int64 // the bits of the transforms
	size   int64
}

// chooseRecipe returns the recipe that does best on a sample of m.
func chooseRecipe(ctx context.Context, m *raster.Image, colours []uint32) recipe {
	part := Sample(m)
	measure := func(t *trial, costs []costs) {
		t.stream.parse(ctx, costs)
		t.stream.count()
		t.size = t.head + t.stream.size(t.stream.counts[0], m.H/part.H)/int64(m.H/part.H)
		if part != m && (colours == nil || !onlyGreen(colours)) {
			t.size = t.size * sampleBias[t.prediction] / 100
		}
	}
	start := func(r recipe) trial {
		head := new(huffman.Writer)
		t := trial{recipe: r, stream: r.apply(ctx, head, part, colours)}
		t.head = int64(8 * len(head.Bytes))
		measure(&t, t.stream.guessCosts())
		return t
	}
	candidates := recipes(colours)
	trials := make([]trial, 2)
	parallel.For(2, func(i int) { trials[i] = start(candidates[i]) })
	within := func(percent int64, a, b trial) bool { return a.size*100 <= b.size*(100+percent) }
	if len(candidates) > 2 && within(20, trials[1], trials[0]) {
		trials = append(trials, start(candidates[2]))
	}
	if colours == nil && len(trials) > 2 && within(5, trials[2], trials[0]) && within(15, trials[2], trials[1]) {
		more := make([]trial, len(variants))
		parallel.For(len(more), func(i int) { more[i] = start(variants[i]) })
		trials = append(trials, more...)
	}

	// Guessed costs may be some way out, so a close result is settled at measured ones.
	bySize := func(a, b trial) int { return cmp.Compare(a.size, b.size) }
	slices.SortStableFunc(trials, bySize)
	if within(8, trials[1], trials[0]) {
		parallel.For(2, func(i int) { measure(&trials[i], trials[i].stream.groupCosts()) })
	}
	best := slices.MinFunc(trials[:2], bySize)
	if !best.indexed {
		// Residuals change their size within a few pixels. Plain colours repay small tiles only in a large file.
		best.smallTiles = best.prediction != noPrediction || best.size*int64(m.H/part.H) > 8*(128<<10)
		without := best
		without.uncached, without.stream.cacheBits = true, 0
		measure(&without, without.stream.guessCosts())
		if without.size < best.size-best.size/300 {
			return without.recipe
		}
	}
	return best.recipe
}

// onlyGreen reports whether the other channels are the same in all colours, as in a plane of alpha.
func onlyGreen(colours []uint32) bool {
	return !slices.ContainsFunc(colours, func(c uint32) bool { return (c^colours[0])&^0xff00 != 0 })
}

// Sample returns m if it is small, and otherwise evenly spaced bands of it, for trials.
func Sample(m *raster.Image) *raster.Image {
	const bandRows = 16
	pixels := max(1<<14, min(1<<17, m.W*m.H/12), m.W*m.H/20)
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
