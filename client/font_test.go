package client_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const manifestWithFont = `{"format": "packrat", "version": 1, "pages": [{"image": "atlas.png", "width": 8, "height": 4}],
"fonts": [{"name": "body", "field": "bitmap", "size": 4, "lineHeight": 6, "base": 5, "kerning": [[65, 1046, -2]], "glyphs": [
  {"id": 32, "advance": 2},
  {"id": 65, "frame": {"x": 0, "y": 0, "width": 3, "height": 4}, "offset": {"x": 0, "y": 1}, "advance": 4},
  {"id": 1046, "frame": {"x": 4, "y": 0, "width": 4, "height": 3}, "offset": {"x": 1, "y": 2}, "advance": 5}]}]}`

func TestTextIsLaidOut(t *testing.T) {
	page := testart.PNG(testart.Sprite(8, 4, 1))
	atlas, err := load(manifestWithFont, page)
	if err != nil {
		t.Fatal(err)
	}
	font, ok := atlas.Font("body")
	if !ok {
		t.Fatal("the font is missing")
	}
	var placed []string
	for glyph, corner := range font.Layout("AЖ ?A\nЖ") {
		placed = append(placed, fmt.Sprint(glyph.Rect.Min, "at", corner))
	}
	if got, want := strings.Join(placed, ", "), "(0,0)at(0,1), (4,0)at(3,2), (0,0)at(9,1), (4,0)at(1,8)"; got != want {
		t.Errorf("glyphs are %s, want %s", got, want)
	}

	_, err = load(strings.Replace(manifestWithFont, `"x": 4`, `"x": 5`, 1), page)
	if want := `'Ж' of the font "body" does not lie on a page`; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("error is %v, want %q", err, want)
	}
}
