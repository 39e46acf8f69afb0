package aseprite

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func tagFile(tags ...tag) []byte {
	return sprite{w: 1, h: 1}.file(chunks(tagsChunk(tags...)), nil, nil, nil, nil)
}

func TestTagOrder(t *testing.T) {
	for _, c := range []struct {
		to, direction, repeats int
		want                   []int
	}{
		{3, forward, 0, []int{1, 2, 3}},
		{3, forward, 2, []int{1, 2, 3, 1, 2, 3}},
		{3, reverse, 1, []int{3, 2, 1}},
		{3, pingPong, 0, []int{1, 2, 3, 2}},
		{3, pingPong, 1, []int{1, 2, 3}},
		{3, pingPong, 2, []int{1, 2, 3, 2, 1}},
		{3, pingPong, 3, []int{1, 2, 3, 2, 1, 2, 3}},
		{3, pingPongReverse, 0, []int{3, 2, 1, 2}},
		{3, pingPongReverse, 2, []int{3, 2, 1, 2, 3}},
		{2, pingPong, 0, []int{1, 2}},
		{1, pingPong, 0, []int{1}},
		{1, pingPong, 2, []int{1, 1}},
	} {
		got := mustParse(t, tagFile(tag{"run", 1, c.to, c.direction, c.repeats})).Tags
		if want := []Tag{{"run", 1, c.to, c.want, c.repeats == 0}}; !reflect.DeepEqual(got, want) {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestAwkwardTags(t *testing.T) {
	f := mustParse(t, tagFile(tag{name: "a"}, tag{name: "a"}, tag{name: "a (2)", to: 9}, tag{}, tag{}, tag{name: "gone", from: 7, to: 8}))
	var names []string
	for _, tag := range f.Tags {
		names = append(names, tag.Name)
	}
	if want := []string{"a", "a (3)", "a (2)", "tag", "tag (2)"}; !slices.Equal(names, want) || f.Tags[2].To != 4 || len(f.Warnings) != 4 {
		t.Errorf("tags %+v, warnings %q", f.Tags, f.Warnings)
	}
	if got := f.Durations(); !slices.Equal(got, []int{10, 20, 30, 40, 50}) {
		t.Errorf("durations %v", got)
	}
}

func sliceFile() []byte {
	return sprite{w: 10, h: 20}.file(chunks(
		chunk(chunkSlice, []uint32{1, 0, 0}, "hitbox", []int32{0, 0, 0, 5, 5}),
		chunk(chunkSlice, []uint32{2, 3, 0}, "panel", []int32{1, 1, 2, 8, 16, 2, 3, 4, 5, 4, 18}, []int32{3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}),
		chunk(chunkSlice, []uint32{1, 2, 0}, "hand", []int32{2, 0, 0, 1, 1, -5, 5}),
	), nil, nil, nil)
}

func TestSlices(t *testing.T) {
	f := mustParse(t, sliceFile())
	feet, hand, nine := &spec.Pivot{X: 0.5, Y: 1}, &spec.Pivot{X: -0.5, Y: 0.25}, &spec.NineSlice{Left: 3, Top: 5, Right: 3, Bottom: 10}
	if !reflect.DeepEqual(f.Pivots, []*spec.Pivot{nil, feet, feet, hand}) || !reflect.DeepEqual(f.NineSlices, []*spec.NineSlice{nil, nine, nine, nil}) {
		t.Errorf("pivots %v, nine-slices %v", f.Pivots, f.NineSlices)
	}
	if len(f.CanvasWarnings) != 1 || !strings.Contains(f.CanvasWarnings[0], `frame 3 has more than one slice with a pivot, so that of "hand"`) {
		t.Errorf("warnings %q", f.CanvasWarnings)
	}
	if f := mustParse(t, tagFile()); f.Pivots != nil || f.NineSlices != nil {
		t.Error("a file without slices has some")
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	data := paletteFile()
	for n := range data {
		if _, err := Parse(data[:n:n]); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Fatalf("cut to %d bytes: %v", n, err)
		}
	}
}

func TestBadFilesAreRefusedCheaply(t *testing.T) {
	const side = spec.MaxSide
	dot, plain := sprite{w: 1, h: 1}, testLayer{name: "ink"}.chunk()
	one := func(list ...[]byte) []byte { return dot.file(append(chunks(plain), list...)) }
	hollow := func(layer, side int) []byte {
		return testCel{layer: layer}.chunk(compressedCel, side, side, deflate(nil))
	}
	nested := func(n int) (list [][]byte) {
		for depth := range n {
			list = append(list, testLayer{kind: groupLayer, depth: depth}.chunk())
		}
		return append(list, testLayer{depth: n}.chunk(), testCel{layer: n}.row(red))
	}
	// Eight layers that each fill a large canvas, linked through many frames.
	var first, links [][]byte
	for i := range 8 {
		first, links = append(first, plain, hollow(i, 2000)), append(links, testCel{layer: i}.chunk(linkedCel, 0))
	}
	flipped := testCel{}.row(red)
	flipped[len(flipped)-1] ^= 1

	for _, c := range []struct {
		data []byte
		want string
	}{
		{sprite{w: side + 1, h: 1}.file(nil), "16384 pixels a side"},
		{sprite{w: side, h: side}.file(nil, nil), "512 million"},
		{dot.file(make([][][]byte, spec.MaxFileFrames+1)...), "10001 frames"},
		{dot.file(), "no frames"},
		{sprite{w: 1, h: 1, depth: 24}.file(nil), "24 bits"},
		{one(hollow(0, side+1)), "16384 pixels a side"},
		{one(hollow(0, side)), `layer "ink" has too few pixels`},
		{one(plain, hollow(0, side), hollow(1, side)), "cels add up"},
		{one(testCel{}.chunk(compressedCel, 1, 1, deflate(make([]byte, 32<<20)))), "too many pixels"},
		{one(flipped), "broken compressed data"},
		{one(testCel{}.chunk(rawCel, 2, 2, red)), "too few pixels"},
		{one(testCel{layer: 1}.row(red)), "belongs to no layer"},
		{one(testCel{}.row(red), testCel{}.row(red)), `two cels on layer "ink"`},
		{one(testCel{}.chunk(9)), "new kind of cel"},
		{one(testCel{}.tiles(1, 1, 1)), "no tileset"},
		{one(testLayer{depth: 2}.chunk()), "group that is not there"},
		{one(testLayer{mode: modeCount}.chunk(), testCel{layer: 1}.row(red)), "new blend mode"},
		{one(chunk(chunkSlice, []uint32{1 << 31, 0, 0}, "s")), "too short"},
		{one(tilesetChunk(2, 1<<31, 16, 16)), "tiles add up"},
		{tileFile(1, 1), "tileset from another file"},
		{tagFile(tag{name: "spin", to: 4, repeats: 65535}), `tag "spin" plays 327675 frames`},
		{tagFile(slices.Repeat([]tag{{to: 4, repeats: 2000}}, 26)...), "tags together"},
		{dot.file(nested(maxNesting + 1)), "nested deeper"},
		{sprite{w: side, h: side, flags: 2}.file(append(nested(2), testLayer{depth: 2}.chunk(), hollow(3, side))), "flatten some"},
		{sprite{w: 2000, h: 2000}.file(append([][][]byte{first}, slices.Repeat([][][]byte{links}, 100)...)...), "every layer of every frame"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := render(c.data)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v, want %q", err, c.want)
		}
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 8<<20 {
			t.Errorf("%q took %d bytes", c.want, taken)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, seed := range [][]byte{
		paletteFile(), sliceFile(), tileFile(6, 1|diagonal), groupFile(2, testLayer{mode: modeHue, fade: 9}),
		tagFile(tag{"a", 0, 3, pingPong, 3}, tag{name: "a"}),
		sprite{w: 2, h: 2, depth: 16}.file(chunks(testLayer{}.chunk(), testCel{x: -1}.chunk(rawCel, 2, 1, []byte{1, 2, 3, 4}))),
	} {
		f.Add(seed, "")
		f.Add(seed, "*")
	}
	f.Fuzz(func(t *testing.T, data []byte, glob string) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		frames := len(file.Durations())
		for _, tag := range file.Tags {
			if tag.Name == "" || slices.Min(tag.Order) != tag.From || slices.Max(tag.Order) != tag.To || tag.To >= frames {
				t.Fatalf("tag %+v in %d frames", tag, frames)
			}
		}
		for _, s := range file.NineSlices {
			if s != nil && (min(s.Left, s.Top, s.Right, s.Bottom) < 0 || s.Left+s.Right >= file.Width || s.Top+s.Bottom >= file.Height) {
				t.Fatalf("nine-slice %+v", s)
			}
		}
		err = file.Render(strings.Fields(glob), func(*raster.Canvas) error { frames--; return nil })
		if err == nil && frames != 0 {
			t.Fatalf("%d frames were not drawn", frames)
		}
	})
}
