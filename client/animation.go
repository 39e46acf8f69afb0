package client

import (
	"slices"
	"time"
)

// Animation is a run of frames.
type Animation struct {
	Name      string
	Frames    []string        // keys, in the order they play
	Durations []time.Duration // one for each frame, whether the art gave fps or durations
	Loop      bool
	Next      string // what plays after a run that does not loop
}

// timeline is an animation of at least one frame, with the time at which each frame ends.
type timeline struct {
	name, next string
	keys       []string
	ends       []time.Duration
	loop       bool
}

type timelines map[string]*timeline

func (t *timeline) animation() Animation {
	durations := slices.Clone(t.ends)
	for i, end := range t.ends[:len(t.ends)-1] {
		durations[i+1] -= end
	}
	return Animation{Name: t.name, Frames: slices.Clone(t.keys), Durations: durations, Loop: t.loop, Next: t.next}
}

// keyAt takes no longer for a large left: whole laps of a ring of nexts are skipped.
func (all timelines) keyAt(t *timeline, left time.Duration) string {
	left = max(left, 0)
	leftAt := map[*timeline]time.Duration{}
	for {
		last := len(t.ends) - 1
		if before, again := leftAt[t]; again {
			if before == left {
				return t.keys[last]
			}
			left %= before - left
			clear(leftAt)
		}
		if t.loop && t.ends[last] > 0 {
			left %= t.ends[last]
		}
		if left < t.ends[last] {
			i, _ := slices.BinarySearch(t.ends, left+1)
			return t.keys[i]
		}
		next := all[t.next]
		if next == nil {
			return t.keys[last]
		}
		leftAt[t] = left
		t, left = next, left-t.ends[last]
	}
}
