package sources_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func (p project) wantOutputs(want ...string) {
	p.T.Helper()
	if got := slices.Sorted(maps.Keys(p.outputs())); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		p.T.Errorf("the outputs are %q, want %q", got, want)
	}
}

func solid(w, h int) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat([]byte{200, 100, 50, 255}, w*h), Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
}

func TestScaledSizesMatchTheirPixels(t *testing.T) {
	for _, filter := range []string{"smooth", "nearest"} {
		p := newProject(t, "scales = [1, 0.55, 0.5, 0.01]\nscale_filter = '"+filter+"'",
			testart.Tree{"art/strip.png": testart.PNG(solid(8, 1440)), "art/dot.png": testart.PNG(solid(1, 1))})
		p.build()
		for scale, strip := range map[float64]*image.NRGBA{0.55: solid(4, 792), 0.5: solid(4, 720), 0.01: solid(1, 14)} {
			a := p.atlas(fmt.Sprintf("atlas@%vx.json", scale))
			if err := a.Holds(pictures{"strip": strip, "dot": solid(1, 1)}); err != nil || a.Scale != scale {
				t.Errorf("%s at %v: the manifest says %v: %v", filter, scale, a.Scale, err)
			}
		}
	}
}

func TestScalingIgnoresHiddenColour(t *testing.T) {
	m := solid(2, 2)
	m.SetNRGBA(1, 0, color.NRGBA{B: 255})
	m.SetNRGBA(1, 1, color.NRGBA{B: 255})
	p := newProject(t, "scales = [0.5]\nalpha = 'keep'", testart.Tree{"art/a.png": testart.PNG(m)})
	p.build()
	want := solid(1, 1)
	want.Pix[3] = 128
	wantNear(t, p.atlas("atlas@0.5x.json").Cut["a"], want, 1)
}

func TestWebPPagesAreLossless(t *testing.T) {
	a, b := testart.Pad(testart.Sprite(20, 9, 1), 1, 2, 3, 4), gradient(30, 30)
	p := newProject(t, "image = 'webp'", testart.Tree{"art/a.png": testart.PNG(a), "art/b.png": testart.PNG(b)})
	p.holds(pictures{"a": a, "b": b})
	p.wantOutputs("atlas.json", "atlas.webp")
	if !bytes.HasPrefix(p.outputs()["atlas.webp"], []byte("RIFF")) {
		t.Error("the page is no WebP file")
	}
}

func TestJPEGPagesWarnOfTransparency(t *testing.T) {
	sky := gradient(32, 32)
	p := newProject(t, "image = 'jpeg'", testart.Tree{"art/sky.png": testart.PNG(sky)})
	wantProblems(t, p.build().Warnings)
	p.wantOutputs("atlas.json", "atlas.jpg")
	wantNear(t, p.atlas("atlas.json").Cut["sky"], sky, 10)

	p.Write("art/tree.png", testart.PNG(testart.Pad(solid(4, 4), 1, 1, 1, 1)))
	wantProblems(t, p.build().Warnings, "art/tree.png transparent")
}

func TestCompanionMaps(t *testing.T) {
	// The knight is trimmed, and fits only when turned. The twins differ only in their maps.
	knight, twin := testart.Pad(testart.Sprite(6, 40, 1), 1, 2, 3, 4), testart.Sprite(5, 5, 2)
	knightMap, left, right := testart.Sprite(10, 46, 3), testart.Sprite(5, 5, 4), testart.Sprite(5, 5, 5)
	p := newProject(t, "maps = ['_n']\nrotate = true\nmax_size = [64, 32]", testart.Tree{
		"art/knight.png": testart.PNG(knight), "art/knight_n.png": testart.PNG(knightMap),
		"art/left.png": testart.PNG(twin), "art/left_n.png": testart.PNG(left),
		"art/right.png": testart.PNG(twin), "art/right_n.png": testart.PNG(right),
		"art/bare.png": testart.PNG(twin),
	})
	wantProblems(t, p.build().Warnings, `art/bare.png "_n"`)
	check := func() {
		t.Helper()
		pages := p.holds(pictures{"knight": knight, "left": twin, "right": twin, "bare": twin}).Pages
		out := p.outputs()
		a, err := testart.Read(out["atlas.json"], func(i int, _ string) ([]byte, error) { return out[pages[i].Maps["_n"]], nil })
		if err == nil {
			err = a.Holds(pictures{
				"knight": testart.Pad(crop(knightMap, 1, 2, 6, 40), 1, 2, 3, 4), "left": left, "right": right, "bare": image.NewNRGBA(twin.Rect),
			})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	check()
	p.wantOutputs("atlas.json", "atlas.png", "atlas_n.png")

	knightMap = testart.Sprite(10, 46, 6)
	p.Write("art/knight_n.png", testart.PNG(knightMap))
	check()

	p.Write("art/knight_n.png", testart.PNG(twin))
	wantProblems(t, p.attempt().Errors, "art/knight_n.png 10x46")
}

// twoPages needs two pages when max_size is 16.
func twoPages() testart.Tree {
	return testart.Tree{"art/a.png": testart.PNG(testart.Sprite(16, 16, 1)), "art/ui/ok.png": testart.PNG(testart.Sprite(16, 12, 2))}
}

func TestTemplates(t *testing.T) {
	p := newProject(t, "formats = []\nmax_size = 16\n[[atlas.template]]\nsource = 'list.tmpl'\nfile = '{atlas}.txt'\nper_page = true", twoPages())
	p.Write("list.tmpl", []byte("{{range .Frames}}{{ident .Key}} {{.Height}}{{end}}"))
	written := func() []string {
		p.build()
		out := p.outputs()
		return slices.Sorted(slices.Values([]string{string(out["hero_1.txt"]), string(out["hero_2.txt"])}))
	}
	wantJSON(t, written(), `["A 16","UiOk 12"]`)
	p.wantOutputs("atlas_1.png", "atlas_2.png", "hero_1.txt", "hero_2.txt")

	p.Write("list.tmpl", []byte("{{.Page.Image}}"))
	if r := p.build(); r.Status != "built" || r.Decoded > 0 || r.PagesEncoded > 0 {
		t.Errorf("editing the template gave %+v", r)
	}
	wantJSON(t, written(), `["atlas_1.png","atlas_2.png"]`)

	p.Write("list.tmpl", []byte("\n{{.Colour}}"))
	wantProblems(t, p.attempt().Errors, "list.tmpl:2 Colour")
}

func TestTheDocumentedTemplate(t *testing.T) {
	_, rest, _ := strings.Cut(string(read(t, filepath.Join("..", "..", "docs", "reference", "templates.md"))), "enum Sprite")
	rest, _, _ = strings.Cut(rest, "```")
	p := newProject(t, "[[atlas.template]]\nsource = 'h.tmpl'\nfile = 'a.h'",
		testart.Tree{"h.tmpl": []byte(rest), "art/ui/ok.png": testart.PNG(solid(3, 2))})
	p.build()
	if got := string(p.outputs()["a.h"]); !strings.Contains(got, "SpriteUiOk,") || !strings.Contains(got, `{ "ui/ok", 0, 0, 0, 3, 2 },`) {
		t.Errorf("it wrote:\n%s", got)
	}
}

func TestEveryFormatsFileName(t *testing.T) {
	p := newProject(t, `formats = ["packrat", "nacatamalon", "pixi", "phaser", "json-hash", "json-array", "libgdx", "sparrow",
		"godot", "godot3", "css", "love", "go", "typescript"]`, twoPages())
	p.build()
	p.wantOutputs("atlas.png", "atlas.json", "atlas.atlas", "atlas.pixi.json", "atlas.phaser.json", "atlas.anims.json", "atlas.hash.json",
		"atlas.array.json", "atlas.gdx.atlas", "atlas.xml", "atlas.tres", "atlas.godot3.tres", "atlas.css", "atlas.lua", "atlas.go", "atlas.ts")
}

func TestRenamedFiles(t *testing.T) {
	p := newProject(t, `formats = ["pixi", "phaser", "typescript"]
filenames = { pixi = "sheet.json", phaser-anims = "{atlas}-moves.json", typescript = "keys.ts" }
scales = [1, 0.9]
max_size = 16`, twoPages())
	p.build()
	p.wantOutputs("keys.ts",
		"atlas_1.png", "atlas_2.png", "sheet.json", "sheet_1.json", "sheet_2.json", "atlas.phaser.json", "hero-moves.json",
		"atlas@0.9x_1.png", "atlas@0.9x_2.png", "sheet@0.9x.json", "sheet@0.9x_1.json", "sheet@0.9x_2.json", "atlas@0.9x.phaser.json", "hero-moves@0.9x.json")
	if !bytes.Contains(p.outputs()["sheet@0.9x_1.json"], []byte(`["sheet@0.9x_2.json"]`)) {
		t.Error("the first sheet does not link to the second by its new name")
	}
}

func TestHashedPageNamesFollowTheirContent(t *testing.T) {
	p := newProject(t, "hashed_names = true\nformats = ['packrat', 'css']", nil)
	for seed := range uint64(2) {
		m := testart.Sprite(9, 9, seed)
		p.Write("art/a.png", testart.PNG(m))
		page := p.holds(pictures{"a": m}).Pages[0].Image
		out := p.outputs()
		sum := sha256.Sum256(out[page])
		p.wantOutputs("atlas.json", "atlas.css", fmt.Sprintf("atlas.%x.png", sum[:6]))
		if !bytes.Contains(out["atlas.css"], []byte(page)) {
			t.Errorf("the style sheet does not name %s", page)
		}
	}
}

func TestRefusedName(t *testing.T) {
	const document = `{"format": 1, "kind": "atlas", "texture": "a.png", "packed": {"x:y": {"x": 0, "y": 0, "w": 1, "h": 1}}}`
	p := newProject(t, "formats = ['libgdx']", testart.Tree{"art/a.atlas": []byte(document), "art/a.png": testart.PNG(solid(1, 1))})
	wantProblems(t, p.attempt().Errors, `art "a/x:y"`)
}
