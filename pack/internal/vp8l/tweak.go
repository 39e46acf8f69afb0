package vp8l

import (
	"cmp"
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// These are in bits. A palette is a good part of a small file, and small tiles do not pay in it. A
// large one pays for the codes of the largest cache.
const smallFile, largeFile = 1 << 16, 170_000

// kinds returns trials of the recipes that a thorough search starts from. The first two show whether
// prediction has a chance.
func (s sample) kinds(ctx context.Context) []trial {
	left := recipe{prediction: onePredictor, predictor: predictLeft}
	first := []recipe{{}, {prediction: onePredictor}}
	predicted := []recipe{left, {prediction: tiledPredictors, crossColour: true}, {keepGreen: true}}
	if s.colours != nil {
		left.indexed, left.unbundled = true, true
		first = []recipe{{indexed: true}, {indexed: true, unbundled: true, prediction: tiledPredictors}}
		predicted = []recipe{left, {prediction: tiledPredictors}}
	}
	trials := s.try(ctx, s.completed(first))
	var more []recipe
	if trials[1].within(25, trials[0]) {
		more = predicted
	}
	switch {
	case s.colours == nil:
	case len(s.colours) <= maxBundled:
		more = append(more, recipe{indexed: true, unbundled: true})
	case trials[0].size < smallFile:
		more = append(more, recipe{})
	}
	return append(trials, s.try(ctx, s.completed(more))...)
}

// tweaks are tried in turn on the best recipe for colours. Each returns some others that are like it.
var tweaks = []func(recipe) []recipe{
	func(r recipe) []recipe {
		green, cross, fine := r, r, r
		green.keepGreen, cross.crossColour, fine.fine = !r.keepGreen, !r.crossColour, !r.fine
		if r.prediction != tiledPredictors {
			return []recipe{green}
		}
		return []recipe{green, cross, fine}
	},
	func(r recipe) []recipe {
		none, small := r, r
		none.cacheBits, small.cacheBits = 0, r.cacheBits/3
		return []recipe{none, small}
	},
}

// searchRecipe returns the best of many recipes on the sample.
func (s sample) searchRecipe(ctx context.Context) recipe {
	best := s.settle(ctx, s.kinds(ctx))
	for _, tweak := range tweaks {
		if !best.indexed {
			best = s.settle(ctx, append([]trial{best}, s.try(ctx, tweak(best.recipe))...))
		}
	}
	if best.cacheBits == usualCacheBits && best.size > largeFile {
		best.cacheBits = maxCacheBits
	}
	if best.size > smallFile {
		best.groupBits = 3
	}
	return best.recipe
}

// settle returns the best of the trials. Guessed costs may be some way
// out, and groups help one recipe more than another, so a close result is settled with two groups at
// measured costs.
func (s sample) settle(ctx context.Context, trials []trial) trial {
	first := slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(a.drafted, b.drafted) })
	trials = slices.DeleteFunc(trials, func(t trial) bool { return t.drafted*100 > first.drafted*106 })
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
