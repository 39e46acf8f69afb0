package export

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

// withWebP is the sample with WebP pages before its PNG ones, and settings for sampling them.
func withWebP() *Atlas {
	a := sample()
	a.Options.Encodings = []string{"webp", "png"}
	both := func(png string) map[string]string {
		return map[string]string{"png": png, "webp": strings.TrimSuffix(png, "png") + "webp"}
	}
	for i := range a.Manifest.Pages {
		a.Manifest.Pages[i].Images = both(a.Manifest.Pages[i].Image)
	}
	a.Manifest.Pages[0].MapImages = map[string]map[string]string{"_n": both("atlas_1_n.png")}
	a.Manifest.Filter, a.Manifest.Wrap, a.Manifest.Mipmaps = "nearest", "x", true
	a.Manifest.Frames[2].Slices = &spec.Slices{"hit": {X: 1, Y: 2, Width: 3, Height: 4}}
	return a
}

func TestPixiHasSheetsForEachEncoding(t *testing.T) {
	files := write(t, "pixi", withWebP())
	wantEqual(t, names(files[3:]), "atlas_1.pixi.webp.json, atlas.pixi.webp.json, atlas_2.pixi.webp.json, "+
		"atlas_1.pixi.png.json, atlas.pixi.png.json, atlas_2.pixi.png.json")
	wantText(t, files[0].Data, `"image": "atlas_1.png"`, `"images": {"webp": "atlas_1.webp", "png": "atlas_1.png"}`,
		`"filter": "nearest"`, `"wrap": "x"`, `"mipmaps": true`)
	wantJSON(t, files[2].Data, `{"hit": {"x": 1, "y": 2, "width": 3, "height": 4}}`, "frames", "ui/ok", "slices")
	wantJSON(t, files[4].Data, `"atlas_1.webp"`, "meta", "image")
	wantJSON(t, files[4].Data, `null`, "meta", "images")
	wantJSON(t, files[4].Data, `["atlas_2.pixi.webp.json"]`, "meta", "related_multi_packs")
}

func TestPhaserHasAMultiatlasForEachEncoding(t *testing.T) {
	files := write(t, "phaser", withWebP())
	wantEqual(t, names(files), "atlas.phaser.json, atlas.anims.json, atlas.phaser.webp.json, atlas.phaser.png.json")
	wantJSON(t, files[0].Data, `{"webp": "atlas_2.webp", "png": "atlas_2.png"}`, "textures", 1, "images")
	wantJSON(t, files[2].Data, `"atlas_1_n.webp"`, "textures", 0, "normalMap")
	wantJSON(t, files[2].Data, `"atlas_2.webp"`, "textures", 1, "image")
}

func TestOtherFormatsOfferEncodingsAndSampling(t *testing.T) {
	wantText(t, write(t, "love", withWebP())[0].Data, `filter = "nearest"`, `wrap = "x"`, `mipmaps = true`,
		`images = { "atlas_1.webp", "atlas_1.png" }, mapImages = { ["_n"] = { "atlas_1_n.webp", "atlas_1_n.png" } }`,
		`slices = { ["hit"] = { x = 1, y = 2, width = 3, height = 4 } }`)
	wantText(t, write(t, "css", withWebP())[0].Data, "image-rendering: pixelated;", `background: url("atlas_2.png")`,
		`image-set(url("atlas_2.webp") type("image/webp"), url("atlas_2.png") type("image/png"))`)
	wantText(t, write(t, "godot3", withWebP())[0].Data, `path="atlas_1.png"`, "flags = 3\n")
}

func TestLinksFollowHashedNames(t *testing.T) {
	a := withWebP()
	a.HashMarks = map[string]string{"atlas_2.pixi.webp.json": ".0123"}
	files := write(t, "pixi", a)
	wantJSON(t, files[4].Data, `["atlas_2.pixi.0123.webp.json"]`, "meta", "related_multi_packs")
	files[4].Data, files[5].Data = nil, nil
	wantEqual(t, files[4:6], []File{{Name: "atlas.pixi.webp.json", Encoding: "webp"}, {Name: "atlas_2.pixi.0123.webp.json", Page: 2, Encoding: "webp"}})
}
