//go:build linux

package faults_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const (
	atlasOfArt = "[[atlas]]\nroot = \"art\"\nalso_read = [\"sheets\", \"psd\", \"kra\", \"ora\"]\n"
	everyFile  = "[[atlas.sprite]]\nmatch = \"*\"\n"
)

// capped runs the command with 384 MiB, of which it needs about 150 to start.
func capped(p *testproject.Project, args ...string) (output string, code int) {
	shell := []string{"sh", "-c", `ulimit -d 393216 && exec "$0" "$@"`, packrat}
	return p.Run([]string{"GOMAXPROCS=2"}, append(shell, args...)...)
}

// wantRefusal checks that a capped build fails with an error that starts so.
func wantRefusal(t *testing.T, toml string, files testart.Tree, want string) {
	t.Helper()
	out, code := capped(testproject.New(t, t.TempDir(), toml, files), "build")
	if code != 1 || !strings.HasPrefix(out, "error: "+want) {
		t.Errorf("want exit 1 and %q; got %d:\n%.600s", want, code, out)
	}
}

func redPixels(w, h int) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat([]byte{255, 0, 0, 255}, w*h), Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
}

// remade returns a picture whose pixels come from m.
func remade(m *image.NRGBA, w, h int, from func(x, y int) (int, int)) *image.NRGBA {
	out := image.NewNRGBA(image.Rect(0, 0, w, h))
	for i := range w * h {
		out.SetNRGBA(i%w, i/w, m.NRGBAAt(from(i%w, i/w)))
	}
	return out
}

func doubled(m *image.NRGBA) *image.NRGBA {
	return remade(m, 2*m.Rect.Dx(), 2*m.Rect.Dy(), func(x, y int) (int, int) { return x / 2, y / 2 })
}

// dotted returns a transparent square with red pixels on it.
func dotted(side int, places ...image.Point) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, side, side))
	for _, at := range places {
		m.SetNRGBA(at.X, at.Y, color.NRGBA{R: 255, A: 255})
	}
	return m
}

func layer(name string, at image.Point, cels ...*image.NRGBA) testart.Layer {
	return testart.Layer{Name: name, At: at, Cels: cels}
}

func aseprite(w, h int, layers ...testart.Layer) testart.Aseprite {
	return testart.Aseprite{Width: w, Height: h, Frames: len(layers[0].Cels), Layers: layers}
}

// corners has a square of red in two opposite corners of the largest canvas.
func corners(square int) testart.Tree {
	cel := redPixels(square, square)
	file := aseprite(side, side, layer("a", image.Point{}, cel), layer("b", image.Pt(side-square, side-square), cel))
	return testart.Tree{"art/x.ase": file.Bytes()}
}

// placed is a frame as it should be found in a manifest and on its page.
type placed struct {
	source, offset image.Point
	pixels         *image.NRGBA
	marks          string // its pivot and slices, as JSON
}

// wantFrames checks the frames of the atlas, by the pixels of its map "_n" if it has one.
func wantFrames(t *testing.T, p *testproject.Project, want []placed) {
	t.Helper()
	outputs := p.Tree("dist/art")
	var manifest spec.Manifest
	for name, data := range outputs {
		if strings.HasSuffix(name, ".json") {
			p.Must(json.Unmarshal(data, &manifest))
		}
	}
	if len(manifest.Frames) != len(want) {
		t.Fatalf("%d frames, want %d", len(manifest.Frames), len(want))
	}
	for i, f := range manifest.Frames {
		files := manifest.Pages[f.Page]
		page, err := testart.Decode(outputs[cmp.Or(files.Maps["_n"], files.Image)])
		p.Must(err)
		got := placed{
			source: image.Pt(f.Source.Width, f.Source.Height), offset: image.Pt(f.Offset.X, f.Offset.Y),
			pixels: remade(page, f.Frame.Width, f.Frame.Height, func(x, y int) (int, int) { return f.Frame.X + x, f.Frame.Y + y }),
		}
		if f.Pivot != nil || f.Slices != nil {
			marks, err := json.Marshal([]any{f.Pivot, f.Slices})
			p.Must(err)
			got.marks = string(marks)
		}
		if got.source != want[i].source || got.offset != want[i].offset || got.marks != want[i].marks {
			t.Errorf("%s is at %v of %v with %q, want %v of %v with %q",
				f.Key, got.offset, got.source, got.marks, want[i].offset, want[i].source, want[i].marks)
		}
		if !testart.Same(got.pixels, want[i].pixels) {
			t.Errorf("%s has the wrong pixels, or size: %+v", f.Key, f.Frame)
		}
	}
}

func largeCanvases(t *testing.T) {
	whole, half, at := image.Pt(side, side), image.Pt(side/2, side/2), image.Pt(8190, 12286) // where four tiles meet
	art, other, dot := testart.Sprite(6, 4, 1), testart.Sprite(6, 4, 2), redPixels(1, 1)
	one := func(name string, data []byte) testart.Tree { return testart.Tree{"art/" + name: data} }
	cel := func(m *image.NRGBA) []byte { return aseprite(side, side, layer("a", at, m)).Bytes() }
	sheet := func(m *image.NRGBA) testart.Tree {
		return testart.Tree{"art/x.json": packedSheet(m, whole, at), "art/page.png": testart.PNG(m)}
	}

	marked := aseprite(side, side, layer("a", at, doubled(art)))
	marked.Slices = []testart.Slice{{Name: "hit", Bounds: image.Rect(4096, 8192, 4100, 8198), Pivot: &image.Point{}}}
	sliced := aseprite(side, side, layer("a", at, art))
	sliced.Slices = []testart.Slice{{Name: "s", Bounds: image.Rect(-10, -10, side-10, side-10)}}
	layered := aseprite(side, 15000, layer("a", image.Point{}, art), layer("b", at, other))
	long := aseprite(side, 1024, layer("a", image.Pt(at.X, 7)))
	var frames []placed
	for i := range 30 {
		m := testart.Sprite(3+i, 4, uint64(i))
		long.Frames, long.Layers[0].Cels = i+1, append(long.Layers[0].Cels, m)
		frames = append(frames, placed{source: image.Pt(side, 1024), offset: image.Pt(at.X, 7), pixels: m})
	}
	tall := image.Pt(side, 4096)
	sparse := pngFile(side, 4096, rgbaPNG, pngChunk("IDAT", pngRows(tall, art, image.Pt(at.X, 4000))))
	const gifSide = 13000 // three frames of it are within the limit
	steps := []image.Point{{127, 127}, {128, 128}, {129, 129}}
	step := func(n int, pixels *image.NRGBA) placed {
		return placed{image.Pt(gifSide, gifSide), steps[n], pixels, ""}
	}

	for name, c := range map[string]struct {
		keys  string
		files testart.Tree
		want  []placed
	}{
		"a cel":  {"", one("x.ase", cel(art)), []placed{{whole, at, art, ""}}},
		"no cel": {"", one("x.ase", cel(nil)), []placed{{whole, image.Point{}, dotted(1), ""}}},
		"halved, with a pivot and a slice": {"scales = [0.5]", one("x.ase", marked.Bytes()),
			[]placed{{half, at.Div(2), art, `[{"x":0.25,"y":0.5},{"hit":{"x":2048,"y":4096,"width":2,"height":3}}]`}}},
		"enlarged": {"scales = [2]\nscale_filter = \"nearest\"", one("x.ase", aseprite(half.X, half.Y, layer("a", at.Div(2), art)).Bytes()),
			[]placed{{whole, at, doubled(art), ""}}},
		"cropped": {`trim = "crop"`, one("x.ase", cel(art)), []placed{{art.Rect.Max, image.Point{}, art, ""}}},
		"turned": {everyFile + "turn = 90", one("x.ase", cel(art)),
			[]placed{{whole, image.Pt(side-at.Y-4, at.X), remade(art, 4, 6, func(x, y int) (int, int) { return y, 3 - x }), ""}}},
		"opposite corners, turned and shrunk": {"scales = [0.015625]\n" + everyFile + "turn = 270", corners(64),
			[]placed{{image.Pt(256, 256), image.Point{}, dotted(256, image.Pt(0, 255), image.Pt(255, 0)), ""}}},
		"a grid": {everyFile + "grid = { columns = 1, rows = 2 }", one("x.ase", cel(art)),
			[]placed{{image.Pt(side, half.Y), image.Point{}, dotted(1), ""}, {image.Pt(side, half.Y), at.Sub(image.Pt(0, half.Y)), art, ""}}},
		"split by layers": {everyFile + `split = "layers"`, one("x.ase", layered.Bytes()),
			[]placed{{image.Pt(side, 15000), image.Point{}, art, ""}, {image.Pt(side, 15000), at, other, ""}}},
		"split by a slice that overhangs": {everyFile + `split = "slices"`, one("x.ase", sliced.Bytes()), []placed{{whole, at.Add(image.Pt(10, 10)), art, ""}}},
		"many frames":                     {"", one("x.ase", long.Bytes()), frames},
		"a companion map":                 {`maps = ["_n"]`, testart.Tree{"art/x.ase": cel(redPixels(6, 4)), "art/x_n.ase": cel(other)}, []placed{{whole, at, other, ""}}},

		"GIF":         {"", one("x.gif", gifDots(side, 0, at)), []placed{{whole, at, dot, ""}}},
		"GIF, kept":   {"", one("x.gif", gifDots(gifSide, 1, steps[:2]...)), []placed{step(0, dot), step(0, dotted(2, image.Pt(0, 0), image.Pt(1, 1)))}},
		"GIF, erased": {"", one("x.gif", gifDots(gifSide, 2, steps...)), []placed{step(0, dot), step(1, dot), step(2, dot)}},
		"GIF, undone": {"", one("x.gif", gifDots(gifSide, 3, steps...)), []placed{step(0, dot), step(1, dot), step(2, dot)}},
		"APNG":        {"", one("x.png", apngFile(art.Rect.Add(at), pngRows(art.Rect.Max, art, image.Point{}))), []placed{{whole, at, art, ""}}},
		"WebP":        {"", one("x.webp", animatedWebP(at)), []placed{{whole, at, redPixels(2, 2), ""}}},
		"BMP":         {"", one("x.bmp", bmpFile(1, []byte{0, 2, 9, 5, 3, 0, 0, 1})), []placed{{whole, image.Pt(9, side-6), redPixels(3, 1), ""}}},
		"PNG":         {"", one("x.png", sparse), []placed{{tall, image.Pt(at.X, 4000), art, ""}}},
		"Krita":       {"", one("x.kra", archive(sparse, len(sparse))), []placed{{tall, image.Pt(at.X, 4000), art, ""}}},

		"a sheet's frame":         {"", sheet(art), []placed{{whole, at, art, ""}}},
		"a sheet's frame, halved": {"scales = [0.5]", sheet(doubled(art)), []placed{{half, at.Div(2), art, ""}}},
		"a .atlas file": {"", testart.Tree{"art/t.gif": gifDots(side, 0, at), "art/x.atlas": []byte(`{"format": 1, "kind": "atlas", "texture": "t.gif", "grid": {"columns": 1, "rows": 1}}`)},
			[]placed{{whole, at, dot, ""}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := testproject.New(t, t.TempDir(), atlasOfArt+c.keys, c.files)
			if out, code := capped(p, "build"); code != 0 {
				t.Fatalf("exit %d:\n%.600s", code, out)
			}
			wantFrames(t, p, c.want)
		})
	}
}

// tileset is a group that extrudes a picture.
func tileset(tile int, picture []byte) testart.Tree {
	document := fmt.Appendf(nil, `<tileset tilewidth="%[1]d" tileheight="%[1]d"><image source="x.png"/></tileset>`, tile)
	return testart.Tree{"art/x.tsx": document, "art/x.png": picture}
}

func extruding(pixels int) string {
	return fmt.Sprintf("[[files]]\nroot = \"art\"\nextrude = %d", pixels)
}

func largeRefusals(t *testing.T) {
	const noRoom = "art/x.ase: it needs 16384x16384 pixels, but a page has room for 2048x2048 at most; raise max_size"
	dot := testart.Tree{"art/x.ase": aseprite(side, side, layer("a", image.Pt(5, 5), redPixels(1, 1))).Bytes()}
	// Flat sprites would wait for their page in next to no memory.
	speckled := redPixels(128, 128)
	for i := 0; i < len(speckled.Pix); i += 4 {
		speckled.Pix[i+1] = byte(100 + i%7)
	}
	pageful := aseprite(128, 128, layer("b", image.Point{}, slices.Repeat([]*image.NRGBA{speckled}, 64)...), layer("a", image.Point{}))
	for i := range 64 {
		pageful.Frames, pageful.Layers[1].Cels = i+1, append(pageful.Layers[1].Cels, redPixels(1+i, 1))
	}
	for name, c := range map[string]struct {
		toml  string
		files testart.Tree
		want  string
	}{
		"untrimmed":                {atlasOfArt + "trim = false", dot, noRoom},
		"a nine-slice":             {atlasOfArt + everyFile + "nine_slice = [1, 1, 1, 1]", dot, noRoom},
		"opposite corners":         {atlasOfArt, corners(2), noRoom},
		"opposite corners, halved": {atlasOfArt + "scales = [0.5]", corners(2), "art/x.ase: it needs 8192x8192 pixels at scale 0.5, but a page has room"},

		// These pixels are all needed.
		"a page that could hold it": {atlasOfArt + "trim = false\nmax_size = 16384", dot, "art/x.ase: its pixels need another 1024 MiB, which is over this process's limit on memory"},
		"a full page": {atlasOfArt + "trim = false\npadding = 0\nmax_size = 8192\nscales = [8]\nscale_filter = \"nearest\"", testart.Tree{"art/x.ase": pageful.Bytes()},
			"art: the sprites of one page of 8192x8192 are over this process's limit on memory"},
		"one colour":   {atlasOfArt, testart.Tree{"art/x.webp": webpFile(redWebP(side, side))}, "art/x.webp: its pixels need another 1536 MiB"},
		"padded tiles": {extruding(16), tileset(1, testart.PNG(redPixels(490, 490))), "art/x.png: its pixels need another 998 MiB"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, c.toml, c.files, c.want) })
	}
}

func largeUnpack(t *testing.T) {
	art, source, at := testart.Sprite(6, 4, 1), image.Pt(side, 4096), image.Pt(8190, 126)
	p := testproject.New(t, t.TempDir(), "", testart.Tree{"x.json": packedSheet(art, source, at), "page.png": testart.PNG(art)})
	if out, code := capped(p, "unpack", "x.json", "-o", "loose"); code != 0 {
		t.Fatalf("exit %d:\n%.600s", code, out)
	}
	data := p.Read("loose/x.png")
	got, err := testart.Decode(data)
	p.Must(err)
	if got.Rect.Max != source {
		t.Fatalf("the picture is %v, want %v", got.Rect.Max, source)
	}
	if !testart.Same(remade(got, 6, 4, func(x, y int) (int, int) { return at.X + x, at.Y + y }), art) {
		t.Error("the art is not in its place")
	}
	draw.Draw(got, art.Rect.Add(at), image.Transparent, image.Point{}, draw.Src)
	if bytes.Count(got.Pix, []byte{0}) != len(got.Pix) {
		t.Error("the margins are not blank")
	}
}
