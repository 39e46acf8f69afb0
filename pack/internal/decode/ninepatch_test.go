package decode

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// drawing makes an indexed picture from rows of characters.
func drawing(rows string) *raster.Image {
	lines := strings.Split(rows, "/")
	palette := raster.Palette{'#': black, 'o': blue, 'w': white, 'r': red, 'h': 0x80000000, '.': 0x00123456}
	return &raster.Image{W: len(lines[0]), H: len(lines), Pix: []byte(strings.Join(lines, "")), Palette: &palette}
}

func TestNinePatch(t *testing.T) {
	for rows, want := range map[string]spec.NineSlice{
		"..##.../.ooooo./.ooooo#/#ooooo./.ooooo./.#####.": {Left: 1, Top: 2, Right: 2, Bottom: 1},
		"..#../.ooo./.ooo./.....":                         {Left: 1, Right: 1},
		"ww#ww/#ooow/wooow/wrwww":                         {Left: 1, Right: 1, Bottom: 1},
		".#./#o./...":                                     {},
	} {
		for _, m := range []*raster.Image{drawing(rows), drawing(rows).RGBA()} {
			if got, err := NinePatch(m); err != nil || got != want {
				t.Errorf("%s: %+v, %v; want %+v", rows, got, err, want)
			}
		}
	}
	for rows, want := range map[string]string{
		"##/##":             "is 2x2",
		".../.o./...":       "no guides",
		".#.#./#ooo./.....": "second starts at 3, 0",
		".#./ho./...":       "pixel (0, 1) in the border of the .9.png is rgba(0, 0, 0, 128)",
	} {
		if _, err := NinePatch(drawing(rows)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", rows, err, want)
		}
	}
}
