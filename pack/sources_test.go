package pack

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestAGridTellsOfArtThatItLeavesOut(t *testing.T) {
	full, inset := testart.PNG(testart.Sprite(9, 9, 1)), testart.PNG(testart.Pad(testart.Sprite(6, 6, 1), 0, 0, 3, 3))
	for i, c := range []struct {
		data []byte
		grid spec.Grid
		want string
	}{
		{full, spec.Grid{FrameWidth: 2, FrameHeight: 2, Margin: 1, Spacing: 1}, "(5, the first at 7, 1); to take them, give it its cell size with columns = 3 and rows = 3"},
		{full, spec.Grid{FrameWidth: 3, FrameHeight: 3, Rows: 2}, "(3, the first at 0, 6)"},
		{full, spec.Grid{FrameWidth: 2, FrameHeight: 2, Margin: 1, Spacing: 1, Columns: 3, Rows: 3}, ""},
		{full, spec.Grid{FrameWidth: 3, FrameHeight: 3, Count: 2}, ""},
		{full, spec.Grid{FrameWidth: 4, FrameHeight: 4}, ""},
		{inset, spec.Grid{FrameWidth: 2, FrameHeight: 2, Margin: 1, Spacing: 1}, ""},
	} {
		f, o := new(folder), spec.DefaultOptions("a")
		f.add("a.png", c.data, spec.SpriteOptions{Grid: &c.grid})
		a := build(t, f.input(&o))
		if !strings.Contains(a.Notes.Error(), c.want) || (len(a.Notes) == 0) != (c.want == "") || len(a.Warnings) > 0 {
			t.Errorf("case %d: notes %q, warnings %q", i, a.Notes, a.Warnings)
		}
	}
}

func TestFilesWithTheSameNoteShareIt(t *testing.T) {
	f, o := new(folder), spec.DefaultOptions("a")
	for _, name := range []string{"a.9.png", "a.png", "b.9.png", "b.png"} {
		f.add(name, testart.PNG(testart.Pad(testart.Sprite(2, 2, 1), 1, 1, 1, 1)), spec.SpriteOptions{})
	}
	a := build(t, f.input(&o))
	want := regexp.MustCompile(`^a.png: skipped, because a.9.png .*this: 2\)\na.9.png: .* no guides.*this: 2\)$`)
	if !want.MatchString(a.Notes.Error()) || !strings.HasPrefix(a.Skipped["b.png"], "b.9.png beside it") {
		t.Errorf("notes %q, skipping %q", a.Notes, a.Skipped)
	}
}

// describeAll lists what a game learns of each frame, apart from where it lies.
func describeAll(a *Atlas) string {
	var b strings.Builder
	for i, s := range a.Sprites() {
		cut := a.frame(i).Cuts[0]
		fmt.Fprintln(&b, s.Key, s.Source, s.Offset, s.Pivot, s.NineSlice, s.Padding, s.Unmarked, cut.Pictures)
	}
	return b.String()
}

func TestPackedSheetsReadBackAsTheirSources(t *testing.T) {
	patch := testart.Pad(testart.Sprite(9, 7, 9), 1, 1, 1, 1)
	for _, at := range []image.Point{{3, 0}, {10, 2}} {
		patch.Pix[patch.PixOffset(at.X, at.Y)+3] = 255
	}
	for format, extra := range map[string]spec.SpriteOptions{
		"libgdx":    {NineSlice: &spec.NineSlice{Left: 1, Top: 2, Right: 3, Bottom: 1}},
		"json-hash": {Pivot: &spec.Pivot{X: 0.25, Y: 1}, NineSlice: &spec.NineSlice{Left: 1, Top: 2, Right: 3, Bottom: 1}},
		"sparrow":   {Pivot: &spec.Pivot{X: 0.25, Y: 1}},
	} {
		loose, o := new(folder), spec.DefaultOptions("a")
		o.Formats, o.Keys, o.MaxWidth, o.MaxHeight = []string{format}, spec.KeysPath, 40, 16
		if format == "libgdx" {
			o.Rotation = spec.CounterClockwise
			loose.add("panel.9.png", testart.PNG(patch), spec.SpriteOptions{})
		}
		for i := range 6 {
			m := testart.Pad(testart.Sprite(5+i, 30-i, uint64(i)), i, 1, 2, 3)
			loose.add(fmt.Sprintf("hero/run_%d.png", i), testart.PNG(m), spec.SpriteOptions{Trim: spec.TrimEdges, TrimByRule: true, Rotate: true, RotateByRule: true})
		}
		loose.add("marked.png", testart.PNG(testart.Sprite(8, 8, 7)), extra)
		first := build(t, loose.input(&o))

		packed := new(folder)
		for _, out := range first.Outputs {
			data, _ := loose.Get(out.Hash)
			packed.add("old/"+out.Name, data, trimmed)
		}
		packed.add("level.json", []byte(`{"frames": 3}`), spec.SpriteOptions{})
		again := spec.DefaultOptions("a")
		again.Keys, again.AlsoRead = spec.KeysPath, []string{spec.ReadSheets}
		again.Renames = spec.Renames{{From: regexp.MustCompile(`^old/[^/]+/`)}}
		second := build(t, packed.input(&again))
		if got, want := describeAll(second.Atlas), describeAll(first.Atlas); got != want || first.Pages < 2 || len(second.Skipped) != 1 {
			t.Errorf("%s, on %d pages, skipping %q:\n%swant\n%s", format, first.Pages, second.Skipped, got, want)
		}
	}
}

func TestAForeignAtlasIsASourceOnlyWhenAskedFor(t *testing.T) {
	const document = "one.png\nsize: 4, 4\na\n  bounds: 0, 0, 2, 2\n\ntwo.png\nsize: 4, 4\nb\n  bounds: 1, 1, 3, 3\n"
	f, o := new(folder), spec.DefaultOptions("a")
	f.add("s.atlas", []byte(document), spec.SpriteOptions{})
	f.add("one.png", testart.PNG(testart.Sprite(4, 4, 1)), spec.SpriteOptions{})
	before := build(t, f.input(&o))
	if before.Sprites()[0].Key != "one" || !strings.Contains(before.Skipped["s.atlas"], "also_read") {
		t.Errorf("got %+v, skipping %q", before.Sprites(), before.Skipped)
	}
	o.AlsoRead = []string{spec.ReadSheets}
	if _, err := Build(context.Background(), f.input(&o)); err == nil || !strings.HasPrefix(err.Error(), "s.atlas: its page two.png is missing") {
		t.Error(err)
	}
	for seed := range uint64(2) {
		f.files = slices.DeleteFunc(f.files, func(file File) bool { return file.Path == "two.png" })
		f.add("two.png", testart.PNG(testart.Sprite(4, 4, 2+seed)), spec.SpriteOptions{})
		in := f.input(&o)
		in.Previous = before.Atlas
		after := build(t, in)
		changes, b := after.Since(before.Atlas), after.Sprites()[1]
		if after.Frames != 2 || b.Key != "s/b" || b.Part != "b" || len(changes.Changed) != int(seed) {
			t.Errorf("got %+v, with the changes %+v", after.Sprites(), changes)
		}
		before = after
	}
}
