package desktop_test

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/internal/testart"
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

func TestExamples(t *testing.T) {
	for _, engine := range []string{"ebitengine", "love", "sdl2"} {
		t.Run(engine, func(t *testing.T) {
			dir, screen := clone(t), newScreen(t, 960, 540)
			art := func(name string) *image.NRGBA {
				data, err := os.ReadFile(filepath.Join(dir, "examples/art", name))
				check(t, err)
				m, err := testart.Decode(data)
				check(t, err)
				return m
			}
			t.Cleanup(func() { _ = exec.Command(os.Getenv("PACKRAT"), "-C", dir, "stop").Run() })
			env := append([]string{"CC=clang", "CFLAGS=" + cWarnings + " " + cSanitizers}, screen.env...)
			game := start(t, dir, env, filepath.Join(dir, "examples", engine, "run"), "--addr", "127.0.0.1:0")
			hero, heart, grass := art("hero/idle_0.png"), art("ui/heart.png"), art("world/tiles/grass.png")
			heroAt := image.Pt(72, 116)
			game.until(t, "art from each atlas", func() bool {
				m := screen.read()
				return holds(m, hero, heroAt) && holds(m, heart, image.Pt(12, 13)) && holds(m, grass, image.Pt(0, 148))
			})
			screen.keep()

			draw.Draw(hero, image.Rect(8, 8, 24, 24), image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
			testart.Tree{"examples/art/hero/idle_0.png": testart.PNG(hero)}.Write(t, dir)
			game.until(t, "the edited hero", func() bool { return holds(screen.read(), hero, heroAt) })

			game.stop()
			if exec.Command(os.Getenv("PACKRAT"), "-C", dir, "status").Run() == nil {
				t.Error("the daemon outlived the game")
			}
		})
	}
}
