package model_test

import (
	"image"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// The atlas "fixed" keeps its files, which depend on each other or hold several sprites: a sprite
// with a map, a grid's sheet, another tool's sheet, and an Aseprite file.
var fixedPictures = []string{"lit", "lit_n", "coin", "old", "parts"}

// Each of those pictures is made of these two halves.
var left, right = image.Rect(0, 0, 8, 8), image.Rect(8, 0, 16, 8)

const (
	coinSheet = `{"format":1,"kind":"atlas","texture":"coin.png","grid":{"frameWidth":8,"frameHeight":8}}`
	oldSheet  = `<TextureAtlas imagePath="old.png">
<SubTexture name="door" x="0" y="0" width="8" height="8" frameX="-1" frameY="-2" frameWidth="9" frameHeight="10"/>
<SubTexture name="key" x="8" y="0" width="8" height="8"/>
</TextureAtlas>`
)

func (w *world) fixedFile(name string) (file string, data []byte) {
	m := w.fixed[name]
	if name != "parts" {
		return "art/fixed/" + name + ".png", w.encode(m)
	}
	return "art/fixed/parts.ase", testart.Aseprite{
		Width: 16, Height: 8, Frames: 1,
		Layers: []testart.Layer{
			{Name: "left", Cels: []*image.NRGBA{cut(m, left)}},
			{Name: "right", At: right.Min, Cels: []*image.NRGBA{cut(m, right)}},
		},
		Slices: []testart.Slice{{Name: "half", Bounds: right}},
	}.Bytes()
}

func (w *world) fixedFiles() testart.Tree {
	files := testart.Tree{"art/fixed/coin.atlas": []byte(coinSheet), "art/fixed/old.xml": []byte(oldSheet)}
	for _, name := range fixedPictures {
		file, data := w.fixedFile(name)
		files[file] = data
	}
	return files
}

func (w *world) furnishFixed() {
	for i, name := range fixedPictures {
		w.fixed[name] = testart.Sprite(16, 8, uint64(i))
	}
	w.fixedFiles().Write(w.T, w.Dir)
}

func (w *world) repaintFixed(t *rapid.T) {
	name := pick(t, w.fixed)
	w.fixed[name] = testart.Sprite(16, 8, rapid.Uint64Range(0, 9).Draw(t, "seed"))
	w.Write(w.fixedFile(name))
}

// fixedSources returns the sprites that those files give, by name.
func (w *world) fixedSources() pictures {
	coin, old, parts := w.fixed["coin"], w.fixed["old"], w.fixed["parts"]
	sources := pictures{"lit": w.fixed["lit"], "coin_0000": cut(coin, left), "coin_0001": cut(coin, right)}
	if w.settings["maps"] == "[]" {
		sources["lit_n"] = w.fixed["lit_n"]
	}
	if w.settings.has("also_read", "sheets") {
		sources["old/door"] = testart.Pad(cut(old, left), 1, 2, 0, 0)
		sources["old/key"] = cut(old, right)
	} else {
		sources["old"] = old
	}
	switch w.settings["split by"] {
	case "layers":
		sources["parts/left"] = testart.Pad(cut(parts, left), 0, 0, 8, 0)
		sources["parts/right"] = testart.Pad(cut(parts, right), 8, 0, 0, 0)
	case "slices":
		sources["parts/half"] = cut(parts, right)
	default:
		sources["parts"] = parts
	}
	return sources
}
