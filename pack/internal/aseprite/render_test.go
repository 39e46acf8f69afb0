package aseprite

import (
	"slices"
	"strings"
	"testing"
)

var (
	none  = pixel{}
	red   = pixel{255, 0, 0, 255}
	green = pixel{0, 255, 0, 255}
	blue  = pixel{0, 0, 255, 255}
	white = pixel{255, 255, 255, 255}
)

func wantFrames(t *testing.T, got [][]pixel, want ...[]pixel) {
	t.Helper()
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("frames\n%v, want\n%v", got, want)
	}
}

func TestZIndex(t *testing.T) {
	frame := func(z0, z1, z2 int) [][]byte {
		return chunks(testCel{layer: 0, z: z0}.row(red), testCel{layer: 1, z: z1}.row(green), testCel{layer: 2, z: z2}.row(blue))
	}
	plain := testLayer{}.chunk()
	got := mustRender(t, sprite{w: 1, h: 1}.file(
		append(chunks(plain, plain, plain), frame(0, 0, 0)...), frame(1, 0, 0), frame(2, 0, 0), frame(0, 0, -1), frame(9, 9, 0)))
	wantFrames(t, got, []pixel{blue}, []pixel{blue}, []pixel{red}, []pixel{green}, []pixel{green})
}

func TestCelsAreClippedAndLinked(t *testing.T) {
	got := mustRender(t, sprite{w: 2, h: 1}.file(
		chunks(testLayer{}.chunk(), testCel{x: -1}.row(red, green, blue, white)),
		chunks(testCel{x: 1, fade: 127}.chunk(linkedCel, 0)),
		chunks(testCel{}.chunk(linkedCel, 1)),
		chunks(testCel{y: 1}.row(red)),
		chunks(testCel{y: -1}.chunk(rawCel, 1, 2, red, white)),
	))
	wantFrames(t, got, []pixel{green, blue}, []pixel{none, {255, 0, 0, 128}}, []pixel{red, green}, []pixel{none, none}, []pixel{white, none})
}

func tileFile(flags uint32, cells ...uint32) []byte {
	return sprite{w: 2, h: 2}.file(chunks(
		tilesetChunk(flags, 2, 2, 2, white, white, white, white, red, green, blue, none),
		testLayer{name: "map", kind: tilemapLayer}.chunk(), testCel{}.tiles(1, 1, cells...)))
}

func TestTileFlips(t *testing.T) {
	for cell, want := range map[uint32][]pixel{
		0:                            {none, none, none, none},
		7:                            {none, none, none, none},
		1:                            {red, green, blue, none},
		1 | flipX:                    {green, red, none, blue},
		1 | flipY:                    {blue, none, red, green},
		1 | diagonal:                 {red, blue, green, none},
		1 | diagonal | flipX:         {blue, red, none, green},
		1 | diagonal | flipX | flipY: {none, green, blue, red},
	} {
		wantFrames(t, mustRender(t, tileFile(2|4, cell)), want)
	}
	wantFrames(t, mustRender(t, tileFile(2, 0)), []pixel{white, white, white, white})
	wantFrames(t, mustRender(t, tileFile(2, 0xffffffff)), []pixel{none, none, none, none})
}

func groupFile(flags uint32, group testLayer) []byte {
	group.kind = groupLayer
	return sprite{w: 2, h: 1, flags: flags}.file(chunks(
		testLayer{}.chunk(), group.chunk(), testLayer{depth: 1}.chunk(), testLayer{depth: 1}.chunk(),
		testCel{layer: 0}.row(pixel{100, 100, 100, 255}), testCel{layer: 2}.row(red, red), testCel{layer: 3}.row(green, green)))
}

func TestGroupBlending(t *testing.T) {
	// The group fades as one picture: no red shows through the green.
	wantFrames(t, mustRender(t, groupFile(2, testLayer{fade: 127})), []pixel{{50, 177, 50, 255}, {0, 255, 0, 128}})
	wantFrames(t, mustRender(t, groupFile(2, testLayer{mode: modeMultiply})), []pixel{{0, 100, 0, 255}, green})
	wantFrames(t, mustRender(t, groupFile(0, testLayer{mode: modeMultiply, fade: 255})), []pixel{green, green})
}

func TestSaturationFollowsTheEditorThatSaved(t *testing.T) {
	file := func(palettes ...[]byte) []byte {
		return sprite{w: 1, h: 1}.file(append(palettes, testLayer{}.chunk(), testLayer{mode: modeSaturation}.chunk(),
			testCel{layer: 0}.row(pixel{100, 100, 200, 255}), testCel{layer: 1}.row(pixel{0, 0, 51, 255})))
	}
	short, long := chunk(chunkOldPalette, 0), chunk(chunkPalette, []uint32{1, 0, 0}, gap(8), 0, red)
	// Less saturation keeps the hue, so red and green stay equal; the older arithmetic parts them.
	if p := mustRender(t, file(short))[0][0]; p[0] != p[1] || p[2]-p[0] != 51 {
		t.Errorf("a recent file gives %v", p)
	}
	if p := mustRender(t, file(long, short))[0][0]; p[0] == p[1] {
		t.Errorf("an old file gives %v", p)
	}
}

func paletteFile() []byte {
	indexes := testCel{}.chunk(rawCel, 3, 1, []byte{0, 1, 2})
	return sprite{w: 3, h: 1, depth: 8, transparent: 1}.file(
		chunks(chunk(chunkOldPalette64, 2, []byte{0, 1, 63, 0, 0, 2, 1, 0, 32, 63}), testLayer{}.chunk(), indexes),
		chunks(chunk(chunkOldPalette, 1, []byte{2, 1, 0, 255, 0}), testCel{}.chunk(linkedCel, 0)),
		chunks(chunk(chunkPalette, []uint32{3, 0, 1}, gap(8), 1, pixel{1, 2, 3, 4}, "named", 0, white),
			chunk(chunkOldPalette, 1, []byte{0, 1, 9, 9, 9}), indexes),
	)
}

func TestPalettes(t *testing.T) {
	wantFrames(t, mustRender(t, paletteFile()),
		[]pixel{red, none, {0, 130, 255, 255}}, []pixel{red, none, green}, []pixel{{1, 2, 3, 4}, none, green})

	background := sprite{w: 1, h: 1, depth: 8}.file(chunks(
		chunk(chunkOldPalette, 1, []byte{0, 1, 0, 0, 255}), testLayer{flags: 8, fade: 200}.chunk(), testCel{}.chunk(rawCel, 1, 1, []byte{0})))
	wantFrames(t, mustRender(t, background), []pixel{blue})
}

func TestChoosingLayers(t *testing.T) {
	layers := []testLayer{
		{name: "body"},
		{name: "gear", kind: groupLayer, hidden: true},
		{name: "hat", depth: 1},
		{name: "cape [old]", depth: 1, hidden: true},
		{name: "photo", depth: 1, flags: 64},
		{name: "e\u0301pe\u0301e", hidden: true},
	}
	var list [][]byte
	for _, l := range layers {
		list = append(list, l.chunk())
	}
	for _, i := range []int{0, 2, 3, 4, 5} {
		list = append(list, testCel{layer: i, x: i}.row(red))
	}
	data := sprite{w: len(layers), h: 1}.file(list)

	for globs, want := range map[string]string{
		"": "#.....", "gear": "..#...", "hat": "..#...", "gear/*": "..##..", "cape [old]": "...#..",
		"body,gear/cape*": "#..#..", "\u00e9p\u00e9e": ".....#", "**": "#.##.#",
	} {
		var got strings.Builder
		for _, p := range mustRender(t, data, strings.FieldsFunc(globs, func(r rune) bool { return r == ',' })...)[0] {
			got.WriteByte(".#"[p[3]/255])
		}
		if got.String() != want {
			t.Errorf("layers %q draw %s, want %s", globs, &got, want)
		}
	}
	_, err := render(data, "body", "boots")
	if want := `"boots", which matches no layer; the file has "body", "gear", "gear/hat"`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%v, want %s", err, want)
	}
}
