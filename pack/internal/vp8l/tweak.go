package vp8l

import (
	"cmp"
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// Sizes of files, in bits.
const (
	smallFile = 1 << 16 // below which a palette is a good part, and small tiles do not pay
	largeFile = 1 << 20 // above which the codes hardly count, even those of the largest cache
)

// rich reports whether a recipe leaves so many bits in each pixel that long matches are rare.
func (s sample) rich(t trial) bool { return t.size > 5*int64(s.pixels) }

// kinds returns trials of the recipes that a thorough search starts from. The first two show which
// others have a chance.
func (s sample) kinds(ctx context.Context) []trial {
	indexed := s.colours != nil
	first := []recipe{{}, {prediction: onePredictor}}
	if indexed {
		first = []recipe{{indexed: true}, {indexed: true, unbundled: true, prediction: tiledPredictors}}
	}
	trials := s.try(ctx, s.completed(first))
	plain, predicted := trials[0], trials[1]
	promising, bundled := predicted.within(25, plain), indexed && len(s.colours) <= maxBundled
	var more []recipe
	for _, next := range []struct {
		recipe
		hopeful bool
	}{
		{recipe{prediction: tiledPredictors, crossColour: !indexed}, promising && !bundled},
		{recipe{indexed: indexed, unbundled: true, prediction: onePredictor, predictor: predictLeft}, promising && !s.rich(predicted)},
		{recipe{keepGreen: true}, !indexed && plain.within(25, predicted)},
		{recipe{indexed: true, unbundled: true}, bundled},
		{recipe{}, indexed && !bundled && plain.size < smallFile},
	} {
		if next.hopeful {
			more = append(more, next.recipe)
		}
	}
	return append(trials, s.try(ctx, s.completed(more))...)
}

// otherTransforms returns recipes that differ from that of t in one of the lesser transforms.
func (s sample) otherTransforms(t trial) []recipe {
	green, cross, fine := t.recipe, t.recipe, t.recipe
	green.keepGreen, cross.crossColour, fine.fine = !t.keepGreen, !t.crossColour, !t.fine
	switch {
	case t.prediction == noPrediction && s.colours == nil:
		return nil // Both were among the kinds.
	case t.prediction != tiledPredictors:
		return []recipe{green}
	case t.fine:
		return []recipe{green, cross}
	}
	return []recipe{green, cross, fine}
}

// otherCaches returns recipes that differ from that of t in the size of the cache.
func (sample) otherCaches(t trial) []recipe {
	none, small := t.recipe, t.recipe
	none.cacheBits, small.cacheBits = 0, t.cacheBits/3
	if t.size > largeFile {
		return []recipe{none}
	}
	return []recipe{none, small}
}

// searchRecipe returns the best of many recipes on the sample.
func (s sample) searchRecipe(ctx context.Context) recipe {
	best := s.settle(ctx, s.kinds(ctx))
	for _, others := range []func(trial) []recipe{s.otherTransforms, s.otherCaches} {
		if !best.indexed {
			best = s.settle(ctx, append([]trial{best}, s.try(ctx, others(best))...))
		}
	}
	if best.cacheBits == usualCacheBits && best.size > largeFile {
		best.cacheBits = maxCacheBits
	}
	if best.size > smallFile {
		best.groupBits = 3
	}
	best.care = care{deep: best.size < largeFile || !s.rich(best), smooth: best.size < largeFile}
	return best.recipe
}

// settle returns the best of the trials. Guessed costs may be some way out, and groups help one recipe
// more than another, so a close result is settled with two groups at measured costs.
func (s sample) settle(ctx context.Context, trials []trial) trial {
	first := slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(a.drafted, b.drafted) })
	trials = slices.DeleteFunc(trials, func(t trial) bool { return t.drafted*100 > first.drafted*105 })
	if len(trials) == 1 {
		return trials[0]
	}
	parallel.For(len(trials), func(i int) {
		if t := &trials[i]; t.stream != nil {
			t.stream.findGroups(ctx, s.weight, 1)
			t.stream.regroup(ctx)
			t.stream.parse(ctx, t.stream.groupCosts())
			t.stream.regroup(ctx)
			s.measure(t)
			t.stream = nil
		}
	})
	return slices.MinFunc(trials, bySize)
}
