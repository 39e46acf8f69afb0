package export

import (
	"fmt"
	"testing"
)

// The engines of these formats cannot be run in the tests, so the expected text follows from their
// readers' source. The frame is 10x20 at 3, 1, with margins of 1, 2, 3 and 4 clockwise from the left.

func TestCocos2d(t *testing.T) {
	a := sample()
	rotate(&a.Manifest.Frames[2])
	trim(&a.Manifest.Frames[2])
	files := write(t, "cocos2d", a)
	wantText(t, files[1].Data, `
    <key>ui/ok</key>
    <dict>
      <key>aliases</key><array/>
      <key>anchor</key><string>{0.5,0}</string>
      <key>spriteOffset</key><string>{-1,1}</string>
      <key>spriteSize</key><string>{10,20}</string>
      <key>spriteSourceSize</key><string>{14,26}</string>
      <key>textureRect</key><string>{{3,1},{10,20}}</string>
      <key>textureRotated</key><true/>
`, "<key>size</key><string>{64,32}</string>", "<key>textureFileName</key><string>atlas_2.png</string>")
	wantText(t, files[2].Data, "<key>run</key>", "<string>run_0001</string><key>delayUnits</key><real>250</real>")
}

func TestDefold(t *testing.T) {
	a := sample()
	a.Options.DefoldFolder = "/assets/{atlas}"
	rotate(&a.Manifest.Frames[2])
	trim(&a.Manifest.Frames[2])
	a.Manifest.Animations[0].Durations = []int{150, 300, 150}
	a.Manifest.Animations[1].FPS = 5
	files := write(t, "defold", a)
	wantText(t, files[0].Data, `pages {
  name: "atlas_2.png"
  size { width: 64 height: 32 }
  sprites {
    name: "ui/ok"
    trimmed: true
    rotated: true
    is_solid: false
    untrimmed_size { width: 14 height: 26 }
    corner_offset { x: 1 y: 2 }
    source_rect { x: 1 y: 2 width: 10 height: 20 }
    frame_rect { x: 3 y: 1 width: 20 height: 10 }
    vertices { x: 11 y: 22 }
    vertices { x: 1 y: 22 }
    vertices { x: 1 y: 2 }
    vertices { x: 11 y: 2 }
    indices: [1, 2, 3, 0, 1, 3]
    pivot { x: 7 y: 26 }
  }
}
`)
	want := "# " + generated + "\nfile: \"/assets/hero/atlas.tpinfo\"\nanimations {\n  id: \"run\"\n"
	for _, frame := range "000111111000" {
		want += fmt.Sprintf("  images: \"run_000%c\"\n", frame)
	}
	wantEqual(t, string(files[1].Data), want+"  playback: PLAYBACK_ONCE_FORWARD\n  fps: 20\n}\n")

	a.Manifest.Animations[0].Name = "run_0000"
	wantRefusal(t, "defold", a, "run_0000", "rename it")
	a = sample()
	a.Manifest.Pages[1].Width--
	wantRefusal(t, "defold", a, "atlas_2.png", "multiple_of")
}

func TestWholeRate(t *testing.T) {
	for fps, want := range map[float64]string{12: "1 12", 12.5: "2 25", 0.25: "4 1", 59.94: "1 60", 1e-300: "60 1", 1e300: "1 1000000"} {
		wantEqual(t, fmt.Sprint(wholeRate(fps)), want)
	}
}

func TestUnity(t *testing.T) {
	a := sample()
	trim(&a.Manifest.Frames[1])
	a.Manifest.Frames[0].Key = "#a;b:100%"
	files := write(t, "unity", a)
	wantEqual(t, string(files[0].Data), "# "+generated+`
:format=40300
:texture=atlas_1.png
:normalmap=atlas_1_n.png
:size=64x32
:pivotpoints=enabled
:borders=disabled

%23a%3Bb%3A100%25;0;11;10;20; 0.5;0.5; 0;0;0;0
run_0001;12;11;10;20; 0.6;0.45; 0;0;0;0
`)
	wantText(t, files[1].Data, ":borders=enabled\n", "\nui-ok;3;11;10;20; 0.5;0; 1;3;2;4\n")
	wantRefusal(t, "unity", stills("a-b", "a/b"), "a/b", `"a-b"`)
}

func TestGodot4Files(t *testing.T) {
	a := sample()
	trim(&a.Manifest.Frames[2])
	a.Manifest.Filter = "nearest"
	a.Manifest.Animations[0].Name = "cast/hero/run"
	files := write(t, "godot-files", a)
	wantEqual(t, files[3].Name, "atlas.animations/cast/hero.tres")
	wantEqual(t, string(files[2].Data), `[gd_resource type="AtlasTexture" load_steps=2 format=3]

[ext_resource type="Texture2D" path="../../atlas_2.png" id="1"]

[resource]
resource_name = "ui/ok"
atlas = ExtResource("1")
region = Rect2(3, 1, 10, 20)
margin = Rect2(1, 2, 4, 6)
metadata/packrat = {"atlas": "hero", "scale": 1.0, "file": "atlas.sprites/ui/ok.tres", "sprites": "atlas.sprites", "animations": "atlas.animations"}
`)
	wantEqual(t, string(files[3].Data), `[gd_resource type="SpriteFrames" load_steps=3 format=3]

[ext_resource type="Texture2D" path="../../atlas.sprites/run_0000.tres" id="12577688657049143587"]

[ext_resource type="Texture2D" path="../../atlas.sprites/run_0001.tres" id="9494567301236602223"]

[resource]
animations = [
{"name": &"run", "speed": 20.0, "loop": false, "frames": [{"duration": 2.0, "texture": ExtResource("12577688657049143587")}, {"duration": 5.0, "texture": ExtResource("9494567301236602223")}, {"duration": 1.0, "texture": ExtResource("12577688657049143587")}]}
]
metadata/packrat = {"atlas": "hero", "scale": 1.0, "file": "atlas.animations/cast/hero.tres", "sprites": "atlas.sprites", "animations": "atlas.animations"}
`)
	a.Manifest.Animations[0].Name = "../run"
	wantRefusal(t, "godot-files", a, "../run", "rename it")
}
