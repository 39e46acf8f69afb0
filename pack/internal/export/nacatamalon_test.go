package export

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestNacatamalonPacked(t *testing.T) {
	files := write(t, "nacatamalon", sample())
	wantJSON(t, files[0].Data, `{"format": 1, "kind": "atlas", "texture": "atlas_1.png",
		"packed": {"run_0000": {"x": 0, "y": 1, "w": 10, "h": 20}, "run_0001": {"x": 12, "y": 1, "w": 10, "h": 20}},
		"sequences": {"run": {"fps": 20, "loop": false, "next": "run", "frames":
			["run_0000", "run_0000", "run_0001", "run_0001", "run_0001", "run_0001", "run_0001", "run_0000"]}}}`)
	wantJSON(t, files[1].Data, `{"ui/ok": {"frames": ["ui/ok"], "fps": 12, "loop": true}}`, "sequences")
}

func TestNacatamalonEmptyAtlasHasATexture(t *testing.T) {
	a := empty()
	a.Options.Basename = "100%"
	files := write(t, "nacatamalon", a)
	wantEqual(t, names(files), "100%.atlas, 100%.empty.png")
	wantJSON(t, files[0].Data, `{"format": 1, "kind": "atlas", "texture": "100%25.empty.png", "packed": {}, "sequences": {}}`)
	picture, err := png.Decode(bytes.NewReader(files[1].Data))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, picture, image.NewNRGBA(image.Rect(0, 0, 1, 1)))
}

func TestNacatamalonPassesAndPoints(t *testing.T) {
	a := stills("a", "b")
	a.Manifest.Frames[1].Points = &spec.Points{"hand": {X: 1.5, Y: 2}}
	a.Manifest.Animations = []spec.Animation{
		{Name: "nod", Frames: []string{"a", "b", "a", "b"}, Loop: new(false), Passes: &spec.Passes{Length: 2, Repeat: 2, Yoyo: true}},
		{Name: "ruled", Frames: []string{"a", "a"}, Loop: new(true), Passes: &spec.Passes{Length: 1, Repeat: 1}},
	}
	data := write(t, "nacatamalon", a)[0].Data
	wantJSON(t, data, `{"b": {"hand": {"x": 1.5, "y": 2}}}`, "points")
	wantJSON(t, data, `{"nod": {"frames": ["a", "b"], "fps": 12, "loop": false, "repeat": 2, "yoyo": true},
		"ruled": {"frames": ["a", "a"], "fps": 12, "loop": true}}`, "sequences")
	a.Grids = []spec.Grid{{FrameWidth: 1, FrameHeight: 1, Columns: 2}}
	wantJSON(t, write(t, "nacatamalon", a)[0].Data, `{"1": {"hand": {"x": 1.5, "y": 2}}}`, "points")
}

func TestNacatamalonGrid(t *testing.T) {
	grid := func() *Atlas {
		a := stills("a", "b", "c")
		a.Grids = []spec.Grid{{FrameWidth: 8, FrameHeight: 6, Columns: 2, Margin: 1, Spacing: 2, Count: 3}}
		for i, at := range []spec.Point{{X: 1, Y: 1}, {X: 11, Y: 1}, {X: 1, Y: 9}} {
			a.Manifest.Frames[i].Frame = spec.Rect{X: at.X, Y: at.Y, Width: 8, Height: 6}
		}
		a.Manifest.Animations = []spec.Animation{{Name: "back", Frames: []string{"c", "a"}, FPS: 5, Next: "nowhere"}}
		return a
	}
	wantJSON(t, write(t, "nacatamalon", grid())[0].Data, `{"format": 1, "kind": "atlas", "texture": "atlas.png",
		"grid": {"frameWidth": 8, "frameHeight": 6, "columns": 2, "rows": 2, "margin": 1, "spacing": 2, "count": 3},
		"sequences": {"back": {"frames": [2, 0], "fps": 5, "loop": true}}}`)

	smaller, moved := grid(), grid()
	smaller.Manifest.Frames[1].Frame.Width--
	moved.Manifest.Frames[2].Frame = moved.Manifest.Frames[0].Frame
	for _, a := range []*Atlas{smaller, moved} {
		data := write(t, "nacatamalon", a)[0].Data
		wantJSON(t, data, `null`, "grid")
		wantJSON(t, data, `["c", "a"]`, "sequences", "back", "frames")
	}
}

func TestNacatamalonRunsShareAPage(t *testing.T) {
	a := sample()
	a.Manifest.Frames[1].Page = 1
	wantRefusal(t, "nacatamalon", a, "run", "several pages")
	a = sample()
	a.Manifest.Animations[0].Next = "ui/ok"
	wantRefusal(t, "nacatamalon", a, "run", `"ui/ok"`)
}
