package model_test

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// The atlas "lettered" has a sprite, and a font whose characters come from the files in words/.
const (
	typefaceFile = "lettered.ttf"
	badgeFile    = "lettered/badge.png"
	letters      = "éßñЖΩ€" // beyond ASCII
)

func (s settings) letteredConfig() string {
	return fmt.Sprintf(`[[atlas]]
name = "lettered"
root = "lettered"
formats = ["packrat", "pixi"]
%s
[[atlas.font]]
source = %q
chars_from = "words/**/*.json"
%s
`, s["font atlas"], typefaceFile, s["font style"])
}

func (w *world) furnishLettered() {
	w.badge = testart.Sprite(5, 5, 0)
	w.lettered = testart.Tree{typefaceFile: goregular.TTF, "words/en.json": []byte(`["plain"]`), badgeFile: w.encode(w.badge)}
	w.lettered.Write(w.T, w.Dir)
}

// changeLettered saves or deletes a translation, or saves the font or the sprite beside it.
func (w *world) changeLettered(t *rapid.T) {
	file := rapid.SampledFrom([]string{"words/de.json", "words/more/ru.json", typefaceFile, badgeFile}).Draw(t, "file")
	switch file {
	case typefaceFile:
		w.lettered[file] = rapid.SampledFrom([][]byte{goregular.TTF, gobold.TTF}).Draw(t, "font")
	case badgeFile:
		w.badge = picture(t)
		w.lettered[file] = w.encode(w.badge)
	default:
		word := rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 0, 3, -1).Draw(t, "word")
		if word == "" {
			delete(w.lettered, file)
			w.Remove(file)
			return
		}
		w.lettered[file] = fmt.Appendf(nil, "[%q]", word)
	}
	w.Write(file, w.lettered[file])
}

// wantedLetters returns, in order, those that the translations hold.
func (w *world) wantedLetters() []rune {
	words := string(w.lettered["words/de.json"]) + string(w.lettered["words/more/ru.json"])
	return slices.DeleteFunc(slices.Sorted(slices.Values([]rune(letters))), func(r rune) bool { return !strings.ContainsRune(words, r) })
}

// hasLetters returns an error unless the glyphs of an atlas that lie beyond ASCII are the wanted ones.
func hasLetters(fonts []spec.Font, want []rune) error {
	var got []rune
	for _, font := range fonts {
		for _, glyph := range font.Glyphs {
			if glyph.ID > '~' {
				got = append(got, glyph.ID)
			}
		}
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("its font has %q, want %q", string(got), string(want))
	}
	return nil
}
