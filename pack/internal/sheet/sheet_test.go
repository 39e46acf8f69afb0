package sheet

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestCells(t *testing.T) {
	for _, c := range []struct {
		grid spec.Grid
		w, h int
		want string
	}{
		{spec.Grid{FrameWidth: 4, FrameHeight: 3}, 11, 7, "[(0,0)-(4,3) (4,0)-(8,3) (0,3)-(4,6) (4,3)-(8,6)]"},
		{spec.Grid{Columns: 3, Rows: 1}, 11, 7, "[(0,0)-(3,7) (3,0)-(6,7) (6,0)-(9,7)]"},
		{spec.Grid{Columns: 2, FrameHeight: 4, Margin: 1, Spacing: 2}, 12, 12, "[(1,1)-(5,5) (7,1)-(11,5) (1,7)-(5,11) (7,7)-(11,11)]"},
		{spec.Grid{FrameWidth: 2, FrameHeight: 2, Count: 3}, 4, 4, "[(0,0)-(2,2) (2,0)-(4,2) (0,2)-(2,4)]"},
		{spec.Grid{FrameWidth: 2, FrameHeight: 2, Columns: 1, Rows: 2}, 9, 9, "[(0,0)-(2,2) (0,2)-(2,4)]"},
		// The far margin counts when the number of cells is worked out, but need not be there.
		{spec.Grid{FrameWidth: 4, FrameHeight: 4, Margin: 2}, 10, 6, "[(2,2)-(6,6)]"},
		{spec.Grid{FrameWidth: 4, FrameHeight: 4, Columns: 2, Margin: 2}, 10, 6, "[(2,2)-(6,6) (6,2)-(10,6)]"},
		{spec.Grid{FrameWidth: 1, FrameHeight: 1, Count: 1}, 999, 999, "[(0,0)-(1,1)]"},
	} {
		if got, err := Cells(c.grid, c.w, c.h); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("%+v on %dx%d: %v, %v; want %s", c.grid, c.w, c.h, got, err, c.want)
		}
	}
}

// wantProblems checks that err is one problem for each "LINE: part of the message", in order.
func wantProblems(t *testing.T, err error, want ...string) {
	t.Helper()
	var got spec.Problems
	if !errors.As(err, &got) || len(got) != len(want) {
		t.Errorf("problems\n%v\nwant %q", err, want)
		return
	}
	for i, p := range got {
		line, part, _ := strings.Cut(want[i], ": ")
		if fmt.Sprint(p.Line) != line || !strings.Contains(p.Message, part) || p.File != "" {
			t.Errorf("problem %+v, want %q", p, want[i])
		}
	}
}

func TestBadGrids(t *testing.T) {
	for grid, want := range map[spec.Grid][]string{
		{FrameWidth: 201, Rows: 101}:              {"0: 201 pixels wide", "0: 101 pixels high"},
		{FrameWidth: 70, Columns: 3, Rows: 1}:     {"0: 210 pixels wide"},
		{Columns: 2, Rows: 2, Count: 5}:           {"0: holds only 4 cells"},
		{FrameWidth: 1, FrameHeight: 1}:           {"0: 20000 cells"},
		{Columns: 1, FrameHeight: 1, Margin: 300}: {"0: 301 pixels wide", "0: 301 pixels high"},
	} {
		_, err := Cells(grid, 200, 100)
		wantProblems(t, err, want...)
	}
}

const packedDocument = `{
  "format": 1, "kind": "atlas", "texture": "img/hero.png", "editor": {"zoom": [1, {}]},
  "packed": {
    "b": {"x": 4, "y": 0, "w": 2, "h": 3},
    "10": {"x": 0, "y": 0, "w": 4, "h": 4.0},
    "é": {"x": 0, "y": 4, "w": 1, "h": 1, "note": null}
  },
  "sequences": {
    "walk": {"frames": ["10", 0, "é", 0], "fps": 7.5, "loop": false, "next": "idle"},
    "idle": {"frames": [2], "next": "gone"}
  }
}`

const gridDocument = `{"format": 1, "kind": "atlas", "texture": "../coin.png",
  "grid": {"frameWidth": 2, "rows": 1},
  "sequences": {"spin": {"frames": [0,
    2]}}}`

func resolve(text string, w, h int) (*Sheet, error) {
	d, err := Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return d.Resolve(w, h)
}

func TestDocumentAsPeopleSaveIt(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(packedDocument)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := &Sheet{
		Frames:    []Frame{{Name: "b", Rect: image.Rect(4, 0, 6, 3)}, {Name: "10", Rect: image.Rect(0, 0, 4, 4)}, {Name: "é", Rect: image.Rect(0, 4, 1, 5)}},
		Sequences: []Sequence{{Name: "walk", Frames: []int{1, 1, 2, 1}, FPS: 7.5, Loop: new(false), Next: "idle"}, {Name: "idle", Frames: []int{2}}},
		Warnings:  []string{`"next" of sequence "idle" is "gone", which is no sequence of this file, so it is left out; correct the name`},
	}
	for name, text := range map[string]string{
		"clean":      packedDocument,
		"BOM":        "\ufeff" + packedDocument,
		"CRLF":       strings.ReplaceAll(packedDocument, "\n", "\r\n"),
		"UTF-16":     string(wide),
		"backslash":  strings.Replace(packedDocument, "img/hero", `.\\img\\hero`, 1),
		"slashes":    strings.Replace(packedDocument, "img/hero.png", "./img//hero.png/", 1),
		"lone value": strings.Replace(packedDocument, "[2]", `"é"`, 1),
		"case":       strings.Replace(packedDocument, `"atlas"`, `"Atlas"`, 1),
		"decomposed": strings.Replace(packedDocument, "é", "e\u0301", 1),
	} {
		d, err := Parse([]byte(text))
		if err != nil || d.Texture != "img/hero.png" || reference.IsAtlas("a.atlas", []byte(text)) {
			t.Errorf("%s: %+v, %v", name, d, err)
			continue
		}
		if got, err := d.Resolve(6, 5); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestResolve(t *testing.T) {
	s, err := resolve(gridDocument, 7, 3)
	if err != nil || len(s.Frames) != 3 || s.Frames[2] != (Frame{Rect: image.Rect(4, 0, 6, 3)}) || !slices.Equal(s.Sequences[0].Frames, []int{0, 2}) {
		t.Errorf("%+v, %v", s, err)
	}
	_, err = resolve(gridDocument, 4, 3)
	wantProblems(t, err, "4: uses frame 2, but the sheet has 2")
	_, err = resolve(gridDocument, 1, 3)
	wantProblems(t, err, "2: 2 pixels wide")
	_, err = resolve(packedDocument, 5, 4)
	wantProblems(t, err, `4: "b" (2x3 at 4, 0) reaches outside img/hero.png, which is 5x4`, `6: "é"`)
}

const wrongThroughout = `{
  "kind": "map",
  "texture": "C:\\art\\a.png",
  "packed": {
    "a": {"x": -1, "y": 0.5, "w": 1},
    "a": 3
  },
  "sequences": {
    "s": {"frames": [], "fps": 0},
    "t": {"frames": ["z", true,
      2], "loop": "yes", "next": 1},
    "": []
  }
}`

func TestEveryMistakeAtOnce(t *testing.T) {
	const head = `{"format": 1, "kind": "atlas", "texture": "a.png"`
	var many strings.Builder
	for i := range spec.MaxFileFrames + 1 {
		fmt.Fprintf(&many, `"%d": 0,`, i)
	}
	full := `{"x": 0, "y": 0, "w": 16384, "h": 16384}`
	for _, c := range [][]string{
		{wrongThroughout, `1: "format" is missing`, `2: "kind" is "map"`, "3: absolute path",
			`5: "x" of frame "a" is -1`, `5: "y" of frame "a" is 0.5`, `5: has no "h"`, `6: more than one frame named "a"`, "6: must be a JSON object",
			`9: has no "frames"`, "9: above 0", `10: "z", which is not in`, "10: lists true",
			"11: true or false", "11: name of a sequence", "11: uses frame 2", "12: empty name", "12: is a list"},
		{" \n", "0: is empty"},
		{packedDocument[:120], "4: cut off"},
		{"{\n\"a\": 1,\n}", "3: not valid JSON"},
		{"[]", "1: must be a JSON object"},
		{"version https://git-lfs.github.com/spec/v1\n", "0: git lfs pull"},
		{`{"format": 2, "cells": []}`, "1: upgrade packrat"},
		{head + "}", `1: neither "grid" nor "packed"`},
		{head + `, "grid": {}, "packed": {}}`, `1: both "grid" and "packed"`},
		{head + `, "grid": {"columns": 0, "count": "3"}}`, `1: "columns" is 0`, `1: "count" is "3"`, `1: neither "frameHeight" nor "rows"`},
		{head + `, "grid": {"columns": 2, "rows": 1}, "sequences": {"s": {"frames": ["0", 2]}}}`, "1: have no names", "1: uses frame 2"},
		{strings.Replace(gridDocument, "../coin", `art\new`, 1), "1: use forward slashes"},
		{head + `, "packed": {` + many.String() + `"z": 0}}`, "1: 10002 frames"},
		{head + `, "packed": {"a": ` + full + `, "b": ` + full + `}}`, "1: 512 million"},
		{"[" + strings.Repeat("0,", maxValues) + "0]", "0: JSON values"},
		{`{"` + strings.Repeat("n", maxName+1) + `": 0}`, "1: limit of 4096 bytes"},
		{strings.Repeat("[", 1<<20), "1: not valid JSON"},
	} {
		_, err := Parse([]byte(c[0]))
		wantProblems(t, err, c[1:]...)
	}
}

func FuzzDocument(f *testing.F) {
	for _, seed := range []string{packedDocument, gridDocument, wrongThroughout, "a.png\nsize: 1, 1\n"} {
		f.Add(seed, uint8(7), uint8(5))
	}
	f.Add(`{"format": 1, "kind": "atlas", "texture": "a%20.png", `+fourCells+`, "points": {"1": {"a": {"x": 1, "y": 2}}},
		"sequences": {"a": {"frames": [0, 1, 2], "repeat": 2, "yoyo": true}}}`, uint8(8), uint8(2))
	f.Fuzz(func(t *testing.T, text string, w, h uint8) {
		s, err := resolve(text, int(w), int(h))
		if foreign := reference.IsAtlas("a.atlas", []byte(text)); err != nil {
			if !errors.As(err, new(spec.Problems)) {
				t.Fatalf("%T is not spec.Problems", err)
			}
			return
		} else if foreign {
			t.Fatal("a sound document would be skipped")
		}
		for _, frame := range s.Frames {
			if frame.Rect.Empty() || !frame.Rect.In(image.Rect(0, 0, int(w), int(h))) {
				t.Fatalf("frame %+v in %dx%d", frame, w, h)
			}
		}
		for _, q := range s.Sequences {
			if slices.Min(q.Frames) < 0 || slices.Max(q.Frames) >= len(s.Frames) {
				t.Fatalf("sequence %+v of %d frames", q, len(s.Frames))
			}
		}
	})
}
