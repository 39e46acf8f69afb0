package export

import (
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

// tests/formats loads most formats in their engines. These tests cover the rest, against the
// formats' descriptions, and the details that a drawn picture does not show.

func TestLibGDX(t *testing.T) {
	a := sample()
	a.Options.Rotation, a.Manifest.Premultiplied = spec.CounterClockwise, true
	rotate(&a.Manifest.Frames[1])
	trim(&a.Manifest.Frames[1])
	wantEqual(t, string(write(t, "libgdx", a)[0].Data), `atlas_1.png
size: 64, 32
format: RGBA8888
filter: Nearest, Nearest
repeat: none
pma: true
run
  bounds: 0, 1, 10, 20
  index: 0
run
  bounds: 0, 1, 10, 20
  index: 2
run
  bounds: 12, 1, 10, 20
  offsets: 1, 4, 14, 26
  rotate: true
  index: 1

atlas_2.png
size: 64, 32
format: RGBA8888
filter: Nearest, Nearest
repeat: none
pma: true
ui/ok
  bounds: 3, 1, 10, 20
  split: 1, 3, 2, 4
  index: -1
`)
}

func TestLibGDXKeepsFramesOutsideAnimations(t *testing.T) {
	a := stills("a", "b")
	a.Manifest.Animations = a.Manifest.Animations[:1]
	wantEqual(t, readers["libgdx"](t, write(t, "libgdx", a)[0].Data), []string{"a", "b"})
}

func TestGodot4(t *testing.T) {
	a := sample()
	trim(&a.Manifest.Frames[1])
	a.Manifest.Animations[1].Name = "\"猫\"\n\\"
	wantEqual(t, string(write(t, "godot", a)[0].Data), `[gd_resource type="SpriteFrames" load_steps=6 format=3]

[ext_resource type="Texture2D" path="atlas_1.png" id="1"]

[ext_resource type="Texture2D" path="atlas_2.png" id="2"]

[sub_resource type="AtlasTexture" id="12577688657049143587"]
resource_name = "run_0000"
atlas = ExtResource("1")
region = Rect2(0, 1, 10, 20)

[sub_resource type="AtlasTexture" id="9494567301236602223"]
resource_name = "run_0001"
atlas = ExtResource("1")
region = Rect2(12, 1, 10, 20)
margin = Rect2(1, 2, 4, 6)

[sub_resource type="AtlasTexture" id="13594299171586994604"]
resource_name = "ui/ok"
atlas = ExtResource("2")
region = Rect2(3, 1, 10, 20)

[resource]
animations = [
{"name": &"run", "speed": 20.0, "loop": false, "frames": [{"duration": 2.0, "texture": SubResource("12577688657049143587")}, {"duration": 5.0, "texture": SubResource("9494567301236602223")}, {"duration": 1.0, "texture": SubResource("12577688657049143587")}]},
{"name": &"\"猫\"\u000a\\", "speed": 12.0, "loop": true, "frames": [{"duration": 1.0, "texture": SubResource("13594299171586994604")}]}
]
metadata/packrat = {"atlas": "hero", "scale": 1.0, "file": "atlas.tres"}
`)
}

func TestSparrowRotationAndPivot(t *testing.T) {
	a := sample()
	rotate(&a.Manifest.Frames[2])
	trim(&a.Manifest.Frames[2])
	wantEqual(t, string(write(t, "sparrow", a)[1].Data), `<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="atlas_2.png" width="64" height="32">
  <SubTexture name="ui/ok" x="3" y="1" width="20" height="10" frameX="-1" frameY="-2" frameWidth="14" frameHeight="26" rotated="true" pivotX="7" pivotY="26"/>
</TextureAtlas>
`)
}

func TestSheetsListOnlyAnimationsTheyHoldInFull(t *testing.T) {
	for _, format := range []string{"pixi", "json-hash", "json-array"} {
		a := sample()
		wantJSON(t, write(t, format, a)[0].Data, `{"run": ["run_0000", "run_0001", "run_0000"]}`, "animations")
		a.Manifest.Frames[1].Page = 1
		for _, file := range write(t, format, a) {
			wantJSON(t, file.Data, `{}`, "animations")
		}
	}
}

func TestPixiLinksAndSequences(t *testing.T) {
	files := write(t, "pixi", sample())
	wantJSON(t, files[0].Data, `{"run": {"frames": ["run_0000", "run_0001", "run_0000"], "durations": [100, 250, 50], "loop": false, "next": "run"}}`, "sequences")
	wantJSON(t, files[0].Data, `["atlas_2.pixi.json"]`, "meta", "related_multi_packs")
	wantEqual(t, files[1].Data, files[0].Data)
	wantJSON(t, files[2].Data, `[]`, "meta", "related_multi_packs")
}

func TestImagesAreURLsOnlyForBrowsers(t *testing.T) {
	a := stills("a")
	a.Manifest.Pages[0].Image = "a #1%?猫@2x.png"
	wantJSON(t, write(t, "pixi", a)[0].Data, `"a%20%231%25%3F猫@2x.png"`, "meta", "image")
	wantJSON(t, write(t, "phaser", a)[0].Data, `"a%20%231%25%3F猫@2x.png"`, "textures", 0, "image")
	wantJSON(t, write(t, "json-hash", a)[0].Data, `"a #1%?猫@2x.png"`, "meta", "image")
}

func TestPhaserTakesOnlyNormalsAsItsNormalMap(t *testing.T) {
	a := sample()
	wantJSON(t, write(t, "phaser", a)[0].Data, `"atlas_1_n.png"`, "textures", 0, "normalMap")
	delete(a.Manifest.Pages[0].Maps, "_n")
	wantJSON(t, write(t, "phaser", a)[0].Data, `null`, "textures", 0, "normalMap")
}

func TestMelonJSFindsItsReaderInApp(t *testing.T) {
	wantJSON(t, write(t, "json-array", stills("a"))[0].Data, `"packrat (texturepacker layout)"`, "meta", "app")
	wantJSON(t, write(t, "aseprite-hash", stills("a"))[0].Data, `"packrat (aseprite layout)"`, "meta", "app")
}
