package pack

import (
	"fmt"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestDefoldGetsPagesOfOneSize(t *testing.T) {
	for _, layout := range []string{spec.LayoutPacked, spec.LayoutGrid} {
		f, o := new(folder), spec.DefaultOptions("a")
		o.MaxWidth, o.MaxHeight, o.Layout = 64, 64, layout
		add := func() {
			n := len(f.files)
			f.files = slices.Clone(f.files)
			f.add(fmt.Sprintf("s%02dx.png", n), testart.PNG(testart.Sprite(28, 20+n, uint64(n))), trimmed)
		}
		sizes := func(a *Files) int { return len(slices.Compact(slices.Clone(a.variants[0].Pages))) }
		for range 5 {
			add()
		}
		previous := build(t, f.input(&o))
		if sizes(previous) < 2 {
			t.Fatalf("%s: the pages are equal anyway: %v", layout, previous.variants[0].Pages)
		}
		o.Formats = []string{"defold"}
		for step := range 5 {
			previous = build(t, after(previous, f.input(&o)))
			if previous.Pages < 2 || sizes(previous) != 1 {
				t.Errorf("%s, step %d: the pages are %v", layout, step, previous.variants[0].Pages)
			}
			add()
		}
	}
}
