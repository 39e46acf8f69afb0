package pack

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// Sprites are added, removed and resized at random. One pixel's colour tells them apart, so that they are
// quick to make.
func TestAKeptLayoutStaysNearAFreshOne(t *testing.T) {
	for name, c := range map[string]struct{ least, most, maxSize int }{
		"one page": {16, 96, 2048}, "many pages": {8, 128, 512},
	} {
		random := rand.New(rand.NewPCG(uint64(c.most), 1))
		f, o, made := new(folder), spec.DefaultOptions("a"), 0
		o.MaxWidth, o.MaxHeight, o.Animations = c.maxSize, c.maxSize, spec.AnimationsNone
		add := func(path string) {
			made++
			m := image.NewNRGBA(image.Rect(0, 0, c.least+random.IntN(c.most-c.least), c.least+random.IntN(c.most-c.least)))
			m.SetNRGBA(0, 0, color.NRGBA{uint8(made), uint8(made >> 8), 0, 255})
			f.add(path, testart.PNG(m), spec.SpriteOptions{})
		}
		for range 600 {
			add(fmt.Sprintf("%d.png", made))
		}
		atlas, repacks, worst := build(t, f.input(&o)), 0, 0.0
		for step := range 600 {
			at, path := random.IntN(len(f.files)), fmt.Sprintf("%d.png", made)
			f.files = slices.Clone(f.files)
			switch random.IntN(3) {
			case 0:
				f.files = slices.Delete(f.files, at, at+1)
			case 1:
				path = f.files[at].Path
				f.files = slices.Delete(f.files, at, at+1)
				fallthrough
			default:
				add(path)
			}
			atlas = build(t, after(atlas, f.input(&o)))
			if atlas.Repacked != "" {
				repacks++
			}
			if step%20 == 0 {
				in := f.input(&o)
				in.Previous = atlas.Atlas
				worst = max(worst, float64(atlas.Area)/float64(build(t, in).Area))
			}
		}
		t.Logf("%s: at worst %.3f times a fresh layout, with %d repacks", name, worst, repacks)
		if worst > 1.2 || repacks > 4 {
			t.Fail()
		}
	}
}

func TestAnyChangeOfPlacesRepacksAWastefulLayout(t *testing.T) {
	for name, c := range map[string]struct {
		sides   []int
		repacks bool
	}{
		"added in free space":    {[]int{8, 9, 10}, true},
		"enlarged in free space": {[]int{8, 20}, true},
		"unchanged":              {[]int{8, 9}, false},
		"added on new rows":      {[]int{8, 9, 250}, true},
		"shrunk":                 {[]int{8, 7}, true},
		"removed":                {[]int{8}, true},
	} {
		f, o := new(folder), spec.DefaultOptions("a")
		for i, side := range c.sides {
			f.add(fmt.Sprintf("%dx.png", i), testart.PNG(testart.Sprite(side, side, 1)), spec.SpriteOptions{})
		}
		in := f.input(&o)
		in.Lock = []byte("a 1x page 1 2000x200\na 1x sprite 0x.png 1 0,190 8x8\na 1x sprite 1x.png 1 20,170 9x9\n")
		if got := build(t, in).Repacked; (got != "") != c.repacks {
			t.Errorf("%s: the reason for a repack is %q", name, got)
		}
	}
}
