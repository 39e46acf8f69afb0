package pack

import (
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// tally adds up what the sources of an atlas cost, to hold them to its limits. A source's cost
// may be set first from an estimate and then again, never lower, once it has been decoded.
type tally struct {
	mu    sync.Mutex
	costs []sprite.Cost // by unit
	total sprite.Cost
}

func (t *tally) set(unit int, c sprite.Cost) {
	t.mu.Lock()
	defer t.mu.Unlock()
	was := t.costs[unit]
	t.costs[unit] = c
	t.total.Frames += c.Frames - was.Frames
	t.total.Steps += c.Steps - was.Steps
	t.total.Slices += c.Slices - was.Slices
}

// of returns the cost of one source, once the tally is no longer being added to.
func (t *tally) of(unit int) sprite.Cost { return t.costs[unit] }

// forget takes a source out of the total.
func (t *tally) forget(unit int) { t.set(unit, sprite.Cost{}) }

// clone returns a copy of a tally that is no longer being added to.
func (t *tally) clone() *tally { return &tally{costs: slices.Clone(t.costs), total: t.total} }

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
		for i, c := range t.costs {
			if of(c) > count {
				file, count = l.path(l.units[i].file.Path), of(c)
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
