package export

import (
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// played returns the animations that somebody means to play: all but the one-item lists that
// merely stand for a static frame. Engines that reach frames by key have no use for those.
func played(m *spec.Manifest) []*spec.Animation {
	follows := map[string]bool{}
	for i := range m.Animations {
		follows[m.Animations[i].Next] = true
	}
	var list []*spec.Animation
	for i := range m.Animations {
		if a := &m.Animations[i]; !still(a) || follows[a.Name] {
			list = append(list, a)
		}
	}
	return list
}

// still reports whether a is one frame, with no timing, under that frame's own name. Either of
// the two names may carry the file's extension.
func still(a *spec.Animation) bool {
	if len(a.Frames) != 1 || a.FPS != 0 || a.Loop != nil || a.Next != "" || len(a.Durations) > 0 {
		return false
	}
	key := a.Frames[0]
	return key == a.Name || withoutExtension(key) == a.Name || key == withoutExtension(a.Name)
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func loops(a *spec.Animation) bool { return a.Loop == nil || *a.Loop }

// frameRate is the mean speed of a, in frames per second.
func frameRate(a *spec.Animation) float64 {
	switch {
	case len(a.Durations) > 0:
		return float64(1000*len(a.Durations)) / float64(length(a))
	case a.FPS > 0:
		return a.FPS
	}
	return spec.DefaultFPS
}

// durations returns how long each frame of a shows, in milliseconds.
func durations(a *spec.Animation) []float64 {
	ms := make([]float64, len(a.Frames))
	for i := range ms {
		if len(a.Durations) > 0 {
			ms[i] = float64(max(a.Durations[i], 1))
		} else {
			ms[i] = 1000 / frameRate(a)
		}
	}
	return ms
}

// length is the sum of a's durations. No frame shows for less than a millisecond.
func length(a *spec.Animation) int {
	total := 0
	for _, d := range a.Durations {
		total += max(d, 1)
	}
	return total
}

// uneven reports whether a's frames show for different times.
func uneven(a *spec.Animation) bool {
	return len(a.Durations) > 0 && slices.Min(a.Durations) != slices.Max(a.Durations)
}

// These bound the list that steady makes.
const (
	shortestBeat    = 10 // milliseconds
	repeatsPerFrame = 16
	spareRepeats    = 1000
)

// steady plays a at one speed, for formats without durations, by repeating its longer frames.
// The timing is exact when the durations share a large enough divisor, and otherwise each frame
// ends on the nearest beat.
func steady(a *spec.Animation) (keys []string, fps float64) {
	if !uneven(a) {
		return a.Frames, frameRate(a)
	}
	beat := 0
	for _, d := range a.Durations {
		for d = max(d, 1); d != 0; {
			beat, d = d, beat%d
		}
	}
	beat = max(beat, shortestBeat, length(a)/(repeatsPerFrame*len(a.Frames)+spareRepeats))
	end := 0
	for i, key := range a.Frames {
		end += max(a.Durations[i], 1)
		for range max((end+beat/2)/beat-len(keys), 1) {
			keys = append(keys, key)
		}
	}
	return keys, 1000 / float64(beat)
}

// pageOf returns the page that holds every frame of a, if one does.
func pageOf(a *spec.Animation, byKey map[string]*spec.Frame) (page int, whole bool) {
	for i, key := range a.Frames {
		if i == 0 {
			page = byKey[key].Page
		} else if byKey[key].Page != page {
			return 0, false
		}
	}
	return page, len(a.Frames) > 0
}
