package sources_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// sample returns a file that another program wrote. NAME.want.png has its frames, stacked downwards.
func sample(t *testing.T, name string) []byte {
	t.Helper()
	return read(t, filepath.Join("..", "..", "pack", "internal", "decode", "testdata", name))
}

func TestStillImages(t *testing.T) {
	for _, name := range []string{"lossless.webp", "alpha.bmp", "mapped-rle.bmp", "alpha-rle.tga", "alpha.qoi", "interlaced.gif"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "", testart.Tree{"art/a" + strings.ToUpper(filepath.Ext(name)): sample(t, name)})
			a := p.holds(pictures{"a": decode(t, sample(t, name+".want.png"))})
			wantJSON(t, a.Animations, `[{"name":"a","frames":["a"]}]`)
		})
	}
}

func TestAnimatedImages(t *testing.T) {
	for file, name := range map[string]string{"coin.gif": "moving.gif", "coin.apng": "moving.apng", "coin.png": "moving.apng"} {
		t.Run(file, func(t *testing.T) {
			stack := decode(t, sample(t, name+".want.png"))
			p := newProject(t, "", testart.Tree{"art/" + file: sample(t, name)})
			a := p.holds(pictures{
				"coin_0000": crop(stack, 0, 0, 13, 10), "coin_0001": crop(stack, 0, 10, 13, 10), "coin_0002": crop(stack, 0, 20, 13, 10),
			})
			wantJSON(t, a.Animations, `[{"name":"coin","frames":["coin_0000","coin_0001","coin_0002"],"loop":true,"durations":[40,50,60]}]`)

			p.configure("[[atlas.animation]]\nmatch = 'coin'\nfps = 5\nloop = false")
			p.build()
			wantJSON(t, p.atlas("atlas.json").Animations, `[{"name":"coin","frames":["coin_0000","coin_0001","coin_0002"],"fps":5,"loop":false}]`)
		})
	}
}

func TestFilesThatCannotBeReadInFull(t *testing.T) {
	gif, apng, webp := sample(t, "moving.gif"), sample(t, "moving.apng"), sample(t, "moving.webp")
	p := newProject(t, "", testart.Tree{
		"art/a.webp": webp[:len(webp)-20], "art/b.gif": gif[:len(gif)-20], "art/c.apng": apng[:len(apng)-80],
	})
	wantProblems(t, p.attempt().Errors, "art/a.webp cut off", "art/b.gif", "art/c.apng")
	if len(p.outputs()) > 0 {
		t.Error("a failed build wrote outputs")
	}
}

// gradient is smooth enough to survive JPEG, and has no symmetry.
func gradient(w, h int) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			m.SetNRGBA(x, y, color.NRGBA{uint8(40 + 4*x), uint8(40 + 4*y), 90, 255})
		}
	}
	return m
}

func TestJPEGOrientation(t *testing.T) {
	const w, h = 24, 16
	stored := gradient(w, h)
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, stored, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	upright := []*image.NRGBA{
		stored,
		paint(stored, w, h, func(x, y int) (int, int) { return w - 1 - x, y }),
		paint(stored, w, h, func(x, y int) (int, int) { return w - 1 - x, h - 1 - y }),
		paint(stored, w, h, func(x, y int) (int, int) { return x, h - 1 - y }),
		paint(stored, h, w, func(x, y int) (int, int) { return y, x }),
		paint(stored, h, w, func(x, y int) (int, int) { return y, h - 1 - x }),
		paint(stored, h, w, func(x, y int) (int, int) { return w - 1 - y, h - 1 - x }),
		paint(stored, h, w, func(x, y int) (int, int) { return w - 1 - y, x }),
	}
	files := testart.Tree{}
	for i := range upright {
		exif := fmt.Appendf(nil, "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00%c\x00\x00\x00\x00\x00\x00", i+1)
		files[fmt.Sprintf("art/photo%d.jpg", i+1)] = slices.Concat(plain.Bytes()[:2], exif, plain.Bytes()[2:])
	}
	p := newProject(t, "", files)
	p.build()
	a := p.atlas("atlas.json")
	for i, want := range upright {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) { wantNear(t, a.Cut[fmt.Sprintf("photo_%04d", i)], want, 8) })
	}
}

func TestNineSlicesAndPivots(t *testing.T) {
	panel := testart.Pad(testart.Sprite(6, 30, 1), 2, 1, 0, 3)
	patch := testart.Pad(panel, 1, 1, 1, 1)
	for i := range 3 {
		patch.SetNRGBA(1+2+i, 0, color.NRGBA{A: 255})
		patch.SetNRGBA(0, 1+5+i, color.NRGBA{A: 255})
	}
	const rules = `rotate = true
[[atlas.sprite]]
match = ["ruled.png", "asked.png"]
nine_slice = [1, 2, 3, 4]
[[atlas.sprite]]
match = "asked.png"
trim = true
pivot = [0.5, 1]
`
	p := newProject(t, rules, testart.Tree{
		"art/patch.9.png": testart.PNG(patch), "art/ruled.png": testart.PNG(panel), "art/asked.png": testart.PNG(panel),
	})
	a := p.holds(pictures{"patch": panel, "ruled": panel, "asked": panel})
	for key, want := range map[string]string{
		"patch": `[{"left":2,"top":5,"right":3,"bottom":26},null,false]`,
		"ruled": `[{"left":1,"top":2,"right":3,"bottom":4},null,false]`,
		"asked": `[{"left":1,"top":2,"right":3,"bottom":4},{"x":0.5,"y":1},true]`,
	} {
		f := frame(t, a, key)
		wantJSON(t, []any{f.NineSlice, f.Pivot, f.Trimmed}, want)
	}

	// The panel fits this page only when turned.
	const turned = "max_size = [40, 10]\nrotate = true\n[[atlas.sprite]]\nmatch = '*'\nnine_slice = 1\n"
	p = newProject(t, turned, testart.Tree{"art/ruled.png": testart.PNG(panel)})
	wantProblems(t, p.attempt().Errors, "art/ruled.png max_size")
	p.configure(turned + "rotate = true")
	p.holds(pictures{"ruled": panel})
}
