package decode

import (
	"reflect"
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
	type edges = spec.NineSlice
	for rows, want := range map[string]struct {
		nine, padding *edges
		unmarked      spec.Unmarked
		note          string
	}{
		"..##.../.ooooo./.ooooo#/#ooooo./.ooooo./.#####.": {
			nine: &edges{Left: 1, Top: 2, Right: 2, Bottom: 1}, padding: &edges{Top: 1, Bottom: 2},
		},
		"..#../.ooo./.ooo./.....": {nine: &edges{Left: 1, Right: 1}, unmarked: spec.Unmarked{StretchY: true}},
		"ww#ww/#ooow/wooow/wrwww": {nine: &edges{Left: 1, Right: 1, Bottom: 1}},
		".#./#o./...":             {nine: &edges{}},
		"..###/#ooo./.....":       {nine: &edges{Left: 1}},
		"..#../#ooo./.ooo./.o#..": {
			nine: &edges{Left: 1, Right: 1, Bottom: 1}, padding: &edges{Right: 1, Bottom: 1}, unmarked: spec.Unmarked{PaddingY: true},
		},
		".../.o./...":       {note: "no guides"},
		".../.o#/.#.":       {padding: &edges{}, note: "no guides"},
		".#.#./#ooo./.....": {nine: &edges{Right: 2}, note: "pixel 3 along the top"},
		".h#../#ooo./.....": {nine: &edges{Left: 1, Right: 1}, note: "pixel 1 along the top of the nine-patch's border is rgba(0, 0, 0, 128)"},
		".#.o./#ooo./.....": {nine: &edges{Right: 2}, note: "is ignored"},
		".#.../#ooo./.#h..": {nine: &edges{Right: 2}, note: "gives no padding"},
	} {
		for _, m := range []*raster.Image{drawing(rows), drawing(rows).RGBA()} {
			got, err := NinePatch(new(raster.CanvasOf(m)), m.Bounds())
			notes := strings.Join(got.Notes, "\n")
			if err != nil || !reflect.DeepEqual(got.NineSlice, want.nine) || !reflect.DeepEqual(got.Padding, want.padding) ||
				got.Unmarked != want.unmarked || !strings.Contains(notes, want.note) || (notes == "") != (want.note == "") {
				t.Errorf("%s: %+v, %+v, %+v, %q, %v", rows, got.NineSlice, got.Padding, got.Unmarked, notes, err)
			}
		}
	}
	for rows, want := range map[string]string{
		"##/##":          "is 2x2",
		".#./oo./...":    "pixel 1 along the left",
		".#h./#oo./....": "pixel 2 along the top of the nine-patch's border is rgba(0, 0, 0, 128)",
	} {
		m := drawing(rows)
		if _, err := NinePatch(new(raster.CanvasOf(m)), m.Bounds()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", rows, err, want)
		}
	}
}
