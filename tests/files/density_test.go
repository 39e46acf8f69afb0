package files_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestASheetOfScaleOneTakesTheDensityOfItsPage(t *testing.T) {
	t.Parallel()
	sheet := func(image, scale string) []byte {
		return fmt.Appendf(nil, `{"frames":{"f":{"frame":{"x":0,"y":0,"w":8,"h":4}}},"meta":{"image":%q,"scale":%q}}`, image, scale)
	}
	p := testproject.New(t, t.TempDir(), "[[files]]\nroot = 'art'\nout = 'out'\nscales = [1, 0.5]", tree{
		"art/a@2x.json": sheet("a@2x.png", "1"), "art/a@2x.png": png(8, 4, 1),
		"art/b@2x.json": sheet("b@2x.png", "4"), "art/b@2x.png": png(8, 4, 2),
		"art/c.json": sheet("c.png", "1"), "art/c.png": png(8, 4, 3),
	})
	build(p)
	for name, scale := range map[string]string{"a@2x": "2", "a": "1", "b@2x": "4", "b": "2", "c": "1", "c@0.5x": "0.5"} {
		if text := string(p.Read("out/" + name + ".json")); !strings.Contains(text, `"scale":"`+scale+`"`) {
			t.Errorf("%s should have the scale %s: %s", name, scale, text)
		}
	}
}

func TestAPhaserIndexTellsOfMixedDensities(t *testing.T) {
	t.Parallel()
	const config = "[[files]]\nroot = 'art'\nout = 'out'\nscales = [1, 0.5]\n[[index]]\nformat = 'phaser'\nfile = 'i.json'"
	p := testproject.New(t, t.TempDir(), config, tree{"art/a@2x.png": png(8, 4, 1), "art/c.png": png(8, 4, 2), "art/d.txt": []byte("d")})
	notes := func() (text string) {
		o := p.Try(command.Request{})
		for _, report := range o.All() {
			for _, note := range report.Notes {
				text += note.Error()
			}
		}
		return text
	}
	if got := notes(); got != "" {
		t.Errorf("with one density, the notes are %q", got)
	}
	p.Write("art/b@3x.png", png(12, 6, 3))
	if got := notes(); !strings.Contains(got, "i.json: it names out/b@3x.png, of density 3, beside files of density 1") {
		t.Errorf("the notes are %q", got)
	}
}
