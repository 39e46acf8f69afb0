package export

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestPlayed(t *testing.T) {
	m := &spec.Manifest{Animations: []spec.Animation{
		{Name: "static", Frames: []string{"static"}},
		{Name: "keyed", Frames: []string{"keyed.png"}},
		{Name: "run.png", Frames: []string{"run"}},
		{Name: "run", Frames: []string{"run_0000", "run_0001"}, Next: "rest"},
		{Name: "rest", Frames: []string{"rest"}},
		{Name: "hero/idle", Frames: []string{"hero/idle_0000"}},
		{Name: "timed", Frames: []string{"timed"}, FPS: 2},
	}}
	wantEqual(t, animationNames(played(m)), []string{"run", "rest", "hero/idle", "timed"})
}

func TestSteady(t *testing.T) {
	for _, c := range []struct {
		durations []int
		keys      string
		fps       float64
	}{
		{nil, "ab", 12},
		{[]int{125, 125}, "ab", 8},
		{[]int{100, 300}, "abbb", 10},
		{[]int{33, 67}, "aaabbbbbbb", 100},
		{[]int{0, 30}, "abb", 100},
	} {
		keys, fps := steady(&spec.Animation{Frames: []string{"a", "b"}, Durations: c.durations})
		wantEqual(t, strings.Join(keys, ""), c.keys)
		wantEqual(t, fps, c.fps)
	}

	keys, fps := steady(&spec.Animation{Frames: []string{"a", "b"}, Durations: []int{10, 65_535_000}})
	if seconds := float64(len(keys)) / fps; len(keys) > 2000 || keys[0] != "a" || seconds < 65_400 || seconds > 65_700 {
		t.Errorf("%d keys from %q, lasting %v s", len(keys), keys[0], seconds)
	}
}
