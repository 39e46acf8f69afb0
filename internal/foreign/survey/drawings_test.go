package survey

import "testing"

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
