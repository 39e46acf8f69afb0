package pack

import (
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// tally adds up what the sources of an atlas cost, to hold them to its limits. A source's cost
// may be set first from an estimate and then again, never lower, once it has been decoded.
type tally struct {
	mu    sync.Mutex
	costs map[int]sprite.Cost // by unit, of those that this build reads
	total sprite.Cost         // with those that it reuses
}

func (t *tally) set(unit int, c sprite.Cost) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total = t.total.Minus(t.costs[unit]).Plus(c)
	t.costs[unit] = c
}

func (t *tally) exceeded() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.total.Frames > spec.MaxAtlasFrames || max(t.total.Steps, t.total.Slices) > spec.MaxAtlasSteps
}

// checkLimits returns the error for an atlas that is past a limit. It names the file that adds
// the most, of those that have been counted.
func (l *loader) checkLimits(t *tally) error {
	if !t.exceeded() {
		return nil
	}
	costliest := func(of func(sprite.Cost) int) (file string, count int) {
		for i, s := range l.sources.All() {
			c := t.costs[i]
			if s.Source != nil {
				c = s.Cost()
			}
			if of(c) > count {
				file, count = l.path(s.path), of(c)
			}
		}
		return file, count
	}
	switch {
	case t.total.Frames > spec.MaxAtlasFrames:
		file, count := costliest(func(c sprite.Cost) int { return c.Frames })
		if count == 1 {
			return naming.TooManyFrames(l.Root)
		}
		return spec.Problemf(file, "its %d frames help to bring the atlas to more than %d frames, the limit for one atlas; split the atlas, for instance with `each`",
			count, spec.MaxAtlasFrames)
	case t.total.Steps > spec.MaxAtlasSteps:
		file, count := costliest(func(c sprite.Cost) int { return c.Steps })
		return spec.Problemf(file, "its animations play %d frames with their repeats, and those of the atlas more than the limit of %d; lower the repeat counts, or split the atlas",
			count, spec.MaxAtlasSteps)
	}
	file, count := costliest(func(c sprite.Cost) int { return c.Slices })
	return spec.Problemf(file, "its frames have %d slices, and those of the atlas more than the limit of %d; delete some, or split the atlas",
		count, spec.MaxAtlasSteps)
}
