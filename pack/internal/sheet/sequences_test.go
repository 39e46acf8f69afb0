package sheet

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

const fourCells = `"grid": {"columns": 4, "rows": 1}`

func cutDocument(properties string) (*Sheet, error) {
	d, err := Parse([]byte(`{"format": 1, "kind": "atlas", "texture": "a.png", ` + properties + `}`))
	if err != nil {
		return nil, err
	}
	return d.Resolve(16, 4)
}

func TestRepeatAndYoyoAreUnrolled(t *testing.T) {
	for sequence, want := range map[string]string{
		`"frames": [0, 1], "repeat": 2`:                      "[0 1 0 1 0 1] ends",
		`"frames": [0, 1], "repeat": 0, "loop": true`:        "[0 1] ends",
		`"frames": [0, 1], "repeat": -3, "loop": false`:      "[0 1] loops",
		`"frames": [0, 1, 2, 3], "yoyo": true`:               "[0 1 2 3 2 1] loops",
		`"frames": [0, 1, 2, 3], "yoyo": true, "repeat": 1`:  "[0 1 2 3 2 1 0] ends",
		`"frames": [3, 1, 2], "yoyo": true, "repeat": 2`:     "[3 1 2 1 3 1 2] ends",
		`"frames": [0, 1, 2], "yoyo": true, "loop": false`:   "[0 1 2] ends",
		`"frames": [0, 1], "yoyo": true`:                     "[0 1] loops",
		`"frames": [2], "yoyo": true, "repeat": 1000000000`:  "[2] ends",
		`"frames": [0, 1], "repeat": 1e300`:                  "more than 100000 steps",
		`"frames": [0, 1], "repeat": 1.5`:                    "must be a whole number",
		`"frames": [0, 1], "yoyo": "yes"`:                    "must be true or false",
		`"frames": [0, 9], "repeat": 500, "next": "missing"`: "uses frame 9",
	} {
		s, err := cutDocument(fourCells + `, "sequences": {"a": {` + sequence + `}}`)
		got := fmt.Sprint(err)
		if err == nil {
			q := s.Sequences[0]
			got = fmt.Sprint(q.Frames, " ends")
			if q.Loop == nil || *q.Loop {
				got = fmt.Sprint(q.Frames, " loops")
			}
		}
		if !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("%s: got %s, want %s", sequence, got, want)
		}
	}
}

func TestPackedFramesAreNumberedAsTheEngineDoes(t *testing.T) {
	var frames []string
	for _, name := range []string{"b", "10", "02", "9"} {
		frames = append(frames, `"`+name+`": {"x": 0, "y": 0, "w": 1, "h": 1}`)
	}
	s, err := cutDocument(`"packed": {` + strings.Join(frames, ",") + `}, "sequences": {"a": {"frames": [0, 1, 2, 3]}},
		"points": {"2": {"hand": {"x": 1.5, "y": -2}}, "b": {"foot": {"x": 0, "y": 1}}, "9": {"eye": {"x": 3, "y": 4}}, "gone": {}}`)
	if err != nil {
		t.Fatal(err)
	}
	var played []string
	for _, position := range s.Sequences[0].Frames {
		played = append(played, s.Frames[position].Name)
	}
	if got := strings.Join(played, " "); got != "9 10 b 02" {
		t.Errorf("the numbers 0 to 3 are %s", got)
	}
	want := []*spec.Points{{"hand": {X: 1.5, Y: -2}, "foot": {Y: 1}}, nil, nil, {"eye": {X: 3, Y: 4}}}
	for i, f := range s.Frames {
		if !reflect.DeepEqual(f.Points, want[i]) {
			t.Errorf("%s has the points %v, want %v", f.Name, f.Points, want[i])
		}
	}
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], `"gone"`) {
		t.Errorf("the warnings are %q", s.Warnings)
	}
}

func TestWrongPoints(t *testing.T) {
	for points, want := range map[string]string{
		`[]`:                                 "must be a JSON object",
		`{"0": {"a": 1}}`:                    "must be a JSON object",
		`{"0": {"a": {"x": 1}}}`:             `has no "y"`,
		`{"0": {"a": {"x": 1e300, "y": 0}}}`: "number of pixels",
	} {
		if _, err := cutDocument(fourCells + `, "points": ` + points); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", points, err, want)
		}
	}
}

func TestTextureIsPercentDecoded(t *testing.T) {
	for texture, want := range map[string]string{"my%20sheet%23.png": "my sheet#.png", "100% a+b.png": "100% a+b.png"} {
		d, err := Parse([]byte(`{"format": 1, "kind": "atlas", "texture": "` + texture + `", ` + fourCells + `}`))
		if err != nil || d.Texture != want {
			t.Errorf("%s: got %+v and %v", texture, d, err)
		}
	}
}

func TestASpeedThatWouldOverflowIsRefused(t *testing.T) {
	for fps, refused := range map[string]bool{"1e-320": true, "1e308": true, "0.0001": false, "5000": false} {
		_, err := cutDocument(fourCells + `, "sequences": {"a": {"frames": [0, 1], "fps": ` + fps + `}}`)
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), `"fps" of sequence "a"`) {
			t.Errorf("%s: got %v", fps, err)
		}
	}
}
