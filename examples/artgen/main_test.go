package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestCommittedArtIsWhatTheGeneratorDraws(t *testing.T) {
	const advice = "run `go run ./examples/artgen`"
	art, want := os.DirFS("../art"), drawAll()
	err := fs.WalkDir(art, ".", func(path string, _ fs.DirEntry, err error) error {
		name, isPNG := strings.CutSuffix(path, ".png")
		if err != nil || !isPNG {
			return err
		}
		picture, ok := want[name]
		if !ok {
			t.Errorf("%s is not drawn by the generator; remove it", path)
			return nil
		}
		delete(want, name)
		data, err := fs.ReadFile(art, path)
		if err != nil {
			return err
		}
		decoded, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		got := image.NewNRGBA(decoded.Bounds())
		draw.Draw(got, got.Rect, decoded, image.Point{}, draw.Src)
		if drawn := picture.image(); got.Rect != drawn.Rect || !bytes.Equal(got.Pix, drawn.Pix) {
			t.Errorf("%s has other pixels than the generator draws; %s", path, advice)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name := range want {
		t.Errorf("%s.png is missing; %s", name, advice)
	}
}

func TestCommittedSoundAndFontAreWhatTheGeneratorMakes(t *testing.T) {
	for file, made := range map[string][]byte{soundFile: coinSound(), fontFile: trueType(drawLetters())} {
		committed, err := os.ReadFile("../art/" + file)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(committed, made) {
			t.Errorf("%s is not what the generator makes; run `go run ./examples/artgen`", file)
		}
	}
}
