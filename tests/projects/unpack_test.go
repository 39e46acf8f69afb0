package projects

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/pack/unpack"
)

func decoded(t *testing.T, name string, data []byte) *image.NRGBA {
	t.Helper()
	m, err := testart.Decode(data)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return m
}

// unpacked returns the files that the sheets unpack to.
func unpacked(t *testing.T, sheets ...string) testart.Tree {
	t.Helper()
	dir := t.TempDir()
	for _, sheet := range sheets {
		if _, err := unpack.Sheet(t.Context(), sheet, dir); err != nil {
			t.Fatal(err)
		}
	}
	return testart.ReadTree(t, dir)
}

// wantPictures compares two sets of files, whose channels may differ by tolerance.
func wantPictures(t *testing.T, got, want testart.Tree, tolerance int) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%d files, want %d", len(got), len(want))
	}
	for name, data := range want {
		a, b := decoded(t, name, got[name]), decoded(t, name, data)
		for i := range min(len(a.Pix), len(b.Pix)) {
			if difference := int(a.Pix[i]) - int(b.Pix[i]); max(difference, -difference) <= tolerance {
				a.Pix[i] = b.Pix[i]
			}
		}
		if !testart.Same(a, b) {
			t.Errorf("%s has other pixels", name)
		}
	}
}

// ninePatch returns a 10x8 picture with guides for the edges 2, 1, 5, 3.
func ninePatch() *image.NRGBA {
	m := testart.Pad(testart.Sprite(10, 8, 99), 1, 1, 1, 1)
	for _, p := range []image.Point{{3, 0}, {4, 0}, {5, 0}, {0, 2}, {0, 3}, {0, 4}, {0, 5}} {
		m.SetNRGBA(p.X, p.Y, color.NRGBA{A: 255})
	}
	return m
}

func TestEveryWrittenSheetUnpacksToItsSources(t *testing.T) {
	for _, c := range []struct {
		format, sheets     string
		rotates, nineSlice bool
	}{
		{"packrat", "é b.json", true, true},
		{"libgdx", "*.atlas", true, true},
		{"json-hash", "*.hash.json", true, true},
		{"json-array", "*.array.json", true, true},
		{"pixi", "*_1.pixi.json", true, true},
		{"phaser", "*.phaser.json", false, true},
		{"sparrow", "*.xml", true, false},
	} {
		t.Run(c.format, func(t *testing.T) {
			sources := testart.Tree{
				"blank.png":     testart.PNG(image.NewNRGBA(image.Rect(0, 0, 4, 5))),
				"ui/a & b.png":  testart.PNG(testart.Sprite(50, 9, 50)),
				"ui/twin.png":   testart.PNG(testart.Sprite(50, 9, 50)),
				"only-tall.png": testart.PNG(testart.Pad(testart.Sprite(7, 32, 51), 1, 2, 3, 4)),
			}
			if c.rotates { // It fits a page only when turned.
				sources["only-tall.png"] = testart.PNG(testart.Pad(testart.Sprite(7, 60, 51), 1, 2, 3, 4))
			}
			if c.nineSlice {
				sources["panel.9.png"] = testart.PNG(ninePatch())
			}
			for i := range 12 {
				sources[fmt.Sprintf("thing%c.png", 'a'+i)] = testart.PNG(testart.Pad(testart.Sprite(10+i, 30-i, uint64(i)), i%3, i%4, i%2, i%5))
			}
			p := testproject.New(t, t.TempDir(), fmt.Sprintf(`[[atlas]]
name = "a"
root = "art"
basename = "é b"
formats = [%q]
keys = "path"
max_size = [64, 40]
extrude = 1
rotate = %t
`, c.format, c.rotates), nil)
			sources.Write(t, p.Path("art"))
			p.Build()
			pages, _ := filepath.Glob(p.Path("dist/a/*.png"))
			if len(pages) < 2 {
				t.Fatalf("%d pages, want several", len(pages))
			}
			sheets, _ := filepath.Glob(p.Path("dist/a/" + c.sheets))
			wantPictures(t, unpacked(t, sheets...), sources, 0)
		})
	}
}
