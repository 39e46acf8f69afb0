package layout

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The sweep and the cell index are checked against plain loops over every rectangle and position.
func TestSpaceFindsEveryHole(t *testing.T) {
	const side = 40
	rapid.Check(t, func(t *rapid.T) {
		rng := random(rapid.Uint64().Draw(t, "seed"))
		index := newOccupancy(side, side, 30, 2, 2)
		var used []rect
		free := func(r rect) bool { return !slices.ContainsFunc(used, r.overlaps) }
		for range rng.below(120) {
			r := rectAt(rng.below(side-7), rng.below(side-7), rng.between(1, 8), rng.between(1, 8))
			if got, want := index.add(r), free(r); got != want {
				t.Fatalf("add(%v) = %v among %v", r, got, used)
			} else if got {
				used = append(used, r)
			}
		}
		w, h := rng.between(1, 14), rng.between(1, 14)
		var s space
		s.reset(side, side, min(w, h))
		s.takeAll(used)
		at, _, ok := s.find(w, h, false, topLeftFit)
		for y := 0; y+h <= side; y++ {
			for x := 0; x+w <= side; x++ {
				if want := rectAt(x, y, w, h); free(want) {
					if !ok || at != want {
						t.Fatalf("found %v, %v; want %v among %v", at, ok, want, used)
					}
					return
				}
			}
		}
		if ok {
			t.Fatalf("found %v, which is not free among %v", at, used)
		}
	})
}
