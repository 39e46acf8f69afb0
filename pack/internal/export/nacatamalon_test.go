package export

import (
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
	wantJSON(t, write(t, "nacatamalon", empty())[0].Data, `{"format": 1, "kind": "atlas", "texture": "", "packed": {}, "sequences": {}}`)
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
