package desktop_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// clone copies what the examples use, so that nothing is built or edited in the checkout.
func clone(t *testing.T) string {
	dir := t.TempDir()
	copying := exec.Command("sh", "-c", `cp -R --parents go.mod go.sum packrat.toml client/*.go client/c client/love internal \
		examples/art examples/ebitengine examples/love examples/sdl2 "$0"`, dir)
	copying.Dir = "../.."
	if out, err := copying.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

// holds reports whether the screen has a picture's opaque pixels at a corner, three times their size.
func holds(screen, m *image.NRGBA, corner image.Point) bool {
	for y := range m.Rect.Dy() {
		for x := range m.Rect.Dx() {
			if c := m.NRGBAAt(x, y); c.A == 255 && screen.NRGBAAt(3*(corner.X+x)+1, 3*(corner.Y+y)+1) != c {
				return false
			}
		}
	}
	return true
}

// letter returns a picture of white pixels on the example's panel.
func letter(rows string) *image.NRGBA {
	m := filled(strings.Index(rows, " "), len(strings.Fields(rows)), color.NRGBA{0x31, 0x2f, 0x62, 255})
	for i, ink := range strings.ReplaceAll(rows, " ", "") {
		if ink == '#' {
			m.Set(i%m.Rect.Dx(), i/m.Rect.Dx(), color.White)
		}
	}
	return m
}

// withCell returns a level with one letter replaced.
func withCell(level []byte, column, row int, letter byte) []byte {
	rows := bytes.Split(bytes.Clone(level), []byte("\n"))
	rows[row][column] = letter
	return bytes.Join(rows, []byte("\n"))
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"ebitengine", "love", "sdl2"} {
		t.Run(engine, func(t *testing.T) { playExample(t, engine) })
	}
}

func playExample(t *testing.T, engine string) {
	dir, screen, speaker := clone(t), newScreen(t, 960, 540), newSpeaker(t)
	files := testart.ReadTree(t, filepath.Join(dir, "examples/art"))
	art := func(name string) *image.NRGBA {
		m, err := testart.Decode(files[name])
		check(t, err)
		return m
	}
	save := func(name string, data []byte) { testart.Tree{"examples/art/" + name: data}.Write(t, dir) }
	t.Cleanup(func() { _ = exec.Command(os.Getenv("PACKRAT"), "-C", dir, "stop").Run() })
	env := slices.Concat([]string{"CC=clang", "CFLAGS=" + cWarnings + " " + cSanitizers}, screen.env, speaker.env)
	game := start(t, dir, env, filepath.Join(dir, "examples", engine, "run"), "--addr", "127.0.0.1:0")
	hero, heart, grass, plank := art("hero/idle_0.png"), art("ui/heart.png"), art("world/tiles/grass.png"), art("world/tiles/plank.png")
	heroAt := image.Pt(56, 116)
	game.Until(t, "art from each atlas", func() bool {
		m := screen.read()
		return holds(m, hero, heroAt) && holds(m, heart, image.Pt(12, 13)) && holds(m, grass, image.Pt(0, 148))
	})

	draw.Draw(hero, image.Rect(8, 8, 24, 24), image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
	save("hero/idle_0.png", testart.PNG(hero))
	game.Until(t, "the edited hero", func() bool { return holds(screen.read(), hero, heroAt) })

	if engine != "sdl2" { // which shows no score
		scoreAt := image.Pt(12, 26)
		game.Until(t, "the score", func() bool { return holds(screen.read(), letter(".#### ##... ##... .###. ...## ...## ####."), scoreAt) })
		save("data/score.txt", []byte("★ ОЧКИ"))
		star := letter("...#... ..###.. ####### .#####. ..###.. .##.##. .#...#.")
		game.Until(t, "a glyph that the font did not have", func() bool { return holds(screen.read(), star, scoreAt) })
	}

	level := files["data/level.txt"]
	coinOnHero := withCell(level, 4, 7, 'o')
	if speaker.heardTone.Load() {
		t.Error("the sound played before a coin was taken")
	}
	save("data/level.txt", coinOnHero)
	game.Until(t, "the sound of a coin", speaker.heardTone.Load)

	save("data/coin.wav", hum(files["data/coin.wav"]))
	save("data/level.txt", withCell(level, 8, 2, '='))
	game.Until(t, "an added plank", func() bool { return holds(screen.read(), plank, image.Pt(128, 36)) })
	screen.keep()
	if speaker.heardHum.Load() {
		t.Error("the first sound passes for the saved one")
	}
	save("data/level.txt", coinOnHero)
	game.Until(t, "the saved sound", speaker.heardHum.Load)

	rows := bytes.Fields(level)
	save("data/level.txt", slices.Concat(level, rows[len(rows)-1]))
	game.Until(t, "the hero on higher ground", func() bool { return holds(screen.read(), hero, heroAt.Sub(image.Pt(0, 16))) })
	if engine != "sdl2" { // whose hero only stops at the edge
		save("data/level.txt", []byte(".@.\n###\n###\n###\n"))
		game.Until(t, "the hero within a narrow level", func() bool { return holds(screen.read(), hero, heroAt.Sub(image.Pt(48, 16))) })
	}

	game.Stop()
	if exec.Command(os.Getenv("PACKRAT"), "-C", dir, "status").Run() == nil {
		t.Error("the daemon outlived the game")
	}
}
