package pack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

type memory struct{ sync.Map }

func (m *memory) Source(f *File) ([]byte, error) { return m.Get(f.Hash) }
func (m *memory) Put(h spec.Hash, data []byte)   { m.Store(h, data) }

func (m *memory) Get(h spec.Hash) ([]byte, error) {
	if data, ok := m.Load(h); ok {
		return data.([]byte), nil
	}
	return nil, errors.New("missing")
}

// input returns n sprites, the last of which is drawn from seed.
func input(store *memory, n int, seed uint64) Input {
	options := spec.DefaultOptions("a")
	options.MaxWidth, options.MaxHeight = 48, 80
	in := Input{Options: &options, Store: store}
	for i := range n {
		data := testart.PNG(testart.Sprite(5+i*7%23, 4+i*5%19, uint64(i)+seed*uint64((i+1)/n)))
		store.Put(spec.Sum(data), data)
		in.Files = append(in.Files, File{Path: fmt.Sprintf("s%02d_x.png", i), Hash: spec.Sum(data), Options: spec.SpriteOptions{Trim: spec.TrimEdges, TrimByRule: true, Rotate: true, RotateByRule: true}})
	}
	return in
}

func build(t testing.TB, in Input) *Files {
	t.Helper()
	a, err := Build(context.Background(), in)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// after returns in as the next build after an earlier one, with its lock.
func after(earlier *Files, in Input) Input {
	in.Previous, in.Lock = earlier.Atlas, earlier.Lock
	return in
}

// cold returns in with nothing to start from but its lock.
func cold(in Input) Input {
	in.Previous = nil
	return in
}

func TestNewLayoutDecodesOnlyTheNewSprite(t *testing.T) {
	for name, change := range map[string]func(*spec.Options){
		"clockwise":         func(*spec.Options) {},
		"counter-clockwise": func(o *spec.Options) { o.Rotation, o.Formats = spec.CounterClockwise, []string{"libgdx"} },
		"best":              func(o *spec.Options) { o.Compression = spec.CompressionBest },
		"webp":              func(o *spec.Options) { o.Encodings = []string{spec.ImageWebP} },
	} {
		store := new(memory)
		before, later := input(store, 30, 0), input(store, 31, 100)
		change(before.Options)
		change(later.Options)
		want := build(t, later)
		later.Previous = build(t, before).Atlas
		got := build(t, later)
		turned := slices.ContainsFunc(later.Previous.Sprites(), func(s Sprite) bool { return s.Rotated })
		if got.Decoded != 1 || !slices.Equal(got.Outputs, want.Outputs) || !turned || len(got.Since(later.Previous).Moved) < 15 {
			t.Errorf("%s: decoded %d, moved %d, turned %v", name, got.Decoded, len(got.Since(later.Previous).Moved), turned)
		}
	}
}

func TestBudgetsAndLostPagesChangeNoByte(t *testing.T) {
	store := new(memory)
	want, earlier := build(t, input(store, 31, 100)), build(t, input(store, 30, 0))
	previous, err := Load(earlier.Save())
	if err != nil {
		t.Fatal(err)
	}
	for _, budget := range []int64{0, 2000, 1 << 30} {
		for name, change := range map[string]func(*Input){
			"cold":        func(*Input) {},
			"incremental": func(in *Input) { in.Previous = previous },
			"pages lost":  func(in *Input) { *in = input(new(memory), 31, 100); in.Previous = previous },
		} {
			in := input(store, 31, 100)
			change(&in)
			in.Budget = NewBudget(budget)
			if got := build(t, in); !slices.Equal(got.Outputs, want.Outputs) || in.Budget.free.Load() != budget {
				t.Errorf("%s with a budget of %d: other outputs, or %d left", name, budget, in.Budget.free.Load())
			}
		}
	}
}

// A state comes from a cache that anyone on the team can write to. One that lies cannot always
// be found out, but it must never crash a build.
func FuzzState(f *testing.F) {
	store := new(memory)
	f.Add(build(f, input(store, 3, 0)).Save(), false)
	f.Add(build(f, input(store, 4, 0)).Save(), false)
	plain, staged := input(store, 4, 100), input(store, 2, 100)
	staged.Options.Encodings = []string{spec.ImageBC7}
	earlier := input(store, 2, 0)
	earlier.Options = staged.Options
	f.Add(build(f, earlier).Save(), true)
	lock := build(f, input(store, 4, 0)).Lock
	f.Fuzz(func(t *testing.T, saved []byte, blocks bool) {
		in := plain
		if blocks {
			in = staged
		}
		var err error
		in.Previous, err = Load(saved)
		if err != nil {
			return
		}
		for _, in.Lock = range [][]byte{nil, lock} {
			a, err := Build(context.Background(), in)
			if err != nil && strings.Contains(err.Error(), "bug in packrat") {
				t.Fatal(err)
			}
			if err == nil && (len(a.Sprites()) != a.Frames || a.Frames < len(in.Files)) {
				t.Errorf("%d frames from %d files", a.Frames, len(in.Files))
			}
		}
	})
}
