package survey

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSVGArtIsTakenAndResvgAskedFor(t *testing.T) {
	t.Setenv("PATH", "")
	const drawing = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2100 4"/>`
	texts := map[string]string{"icons/ok.svg": drawing, "icons/no.svg": drawing, "hero/sketch.svg": drawing, "public/vite.svg": drawing}
	s := take(t, texts, "hero/a.png", "hero/b.png")
	wantAtlases(t, s, "hero icons")
	wantLines(t, s, `also_read = ["svg"]`, "max_size = 4096")
	if !s.LacksResvg || s.Sprites != 4 {
		t.Errorf("it takes %d files, and asks for resvg: %t", s.Sprites, s.LacksResvg)
	}
}

func TestWhatCannotBeDrawnIsLeftOutWithoutDrawing(t *testing.T) {
	drawing := func(body string) string {
		return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4">` + body + `</svg>`
	}
	texts := map[string]string{
		"icons/ok.svg": drawing(`<g display="none"><text>Hi</text></g>`), "icons/text.svg": drawing(`<text>Hi</text>`), "icons/link.svg": drawing(`<image href="gone.png"/>`),
	}
	failing := t.TempDir()
	if err := os.WriteFile(filepath.Join(failing, "resvg"), []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, programs := range []string{"", failing} {
		t.Setenv("PATH", programs)
		s := take(t, texts)
		wantAtlases(t, s, "icons")
		wantLines(t, s, `exclude = ["link.svg", "text.svg"]`)
	}
}
