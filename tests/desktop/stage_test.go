package desktop_test

import (
	"image"
	"image/draw"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// The pixels of the row below the sprites, by which a test game tells its state.
const (
	framesDrawn = iota
	connected
	problems
	pages
)

// levels is the group that test games follow.
const levels = "[[files]]\nname = 'levels'\nroot = 'levels'\n"

// stage is a project with one atlas, its daemon, and a game that draws each frame in the slot of
// its key's first letter.
type stage struct {
	*testing.T
	*testproject.Project
	art          map[string]*image.NRGBA
	addr, url    string
	token        string
	settings     string // lines that every configure adds to the atlas
	noFiles      bool   // the game's client follows no group
	daemon, game *testproject.Process
	screen       *screen
}

func newStage(t *testing.T) *stage {
	p := &testproject.Project{T: t, Dir: t.TempDir(), Binary: os.Getenv("PACKRAT")}
	s := &stage{T: t, Project: p, art: map[string]*image.NRGBA{}, addr: "127.0.0.1:0", token: "s3cret &+", screen: newScreen(t, 256, 144)}
	s.configure("")
	s.Write("levels/one.txt", []byte("first"))
	s.save("a", testart.Sprite(12, 12, 1))
	s.save("b", testart.Sprite(12, 12, 2))
	s.save("c", testart.Pad(testart.Sprite(56, 6, 3), 1, 7, 3, 1)) // fits its page only when turned
	s.save("d & é", testart.Sprite(10, 14, 4))
	return s
}

func (s *stage) configure(settings string) {
	s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\nmax_size = [48, 64]\nrotate = true\n" + s.settings + settings +
		"\n[[atlas.sprite]]\nmatch = '*.png'\npivot = [0.5, 0.5]\n" + levels)
}

// configureForEveryEngine has no turned frames, since engines turn them in different ways.
func (s *stage) configureForEveryEngine() {
	s.remove("c")
	s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\nmax_size = [48, 64]\nformats = ['packrat', 'pixi', 'phaser', 'libgdx', 'godot3']\n" +
		"[[atlas.sprite]]\nmatch = '*.png'\npivot = [0.5, 0.5]\n" + levels)
}

func (s *stage) save(key string, m *image.NRGBA) {
	s.art[key] = m
	s.Write("art/"+key+".png", testart.PNG(m))
}

func (s *stage) remove(key string) {
	delete(s.art, key)
	s.Must(os.Remove(s.Path("art/" + key + ".png")))
}

// serve starts the daemon, on the port it had before if it has run.
func (s *stage) serve() {
	daemon, u := s.Serve(s.T, s.addr, "PACKRAT_TOKEN="+s.token)
	s.daemon, s.addr, s.url = daemon, u.Host, u.String()
}

func (s *stage) play(url string, command ...string) {
	s.game = start(s.T, s.Dir, append(s.screen.env, "PACKRAT_URL="+url), command...)
	s.Cleanup(s.screen.keep)
}

func (s *stage) state(which int) uint8 { return s.screen.read().NRGBAAt(which, 128).R }

func (s *stage) untilState(what string, which int, want uint8) {
	s.Helper()
	s.game.Until(s.T, what, func() bool { return s.state(which) == want })
}

func (s *stage) untilPrinted(text string, times int) {
	s.Helper()
	s.game.Until(s.T, text, func() bool { return strings.Count(s.game.Output(), text) >= times })
}

// untilDrawn waits for three more frames, so that the screen holds none that began earlier.
func (s *stage) untilDrawn() {
	s.Helper()
	for range 3 {
		before := s.state(framesDrawn)
		s.game.Until(s.T, "another frame", func() bool { return s.state(framesDrawn) != before })
	}
}

// expected returns the saved art on black.
func (s *stage) expected() *image.RGBA {
	want := image.NewRGBA(image.Rect(0, 0, 256, 128))
	draw.Draw(want, want.Rect, image.Black, image.Point{}, draw.Src)
	for key, m := range s.art {
		slot := int(key[0] - 'a')
		corner := image.Pt(slot%4*64+32, slot/4*64+32).Sub(m.Rect.Size().Div(2))
		draw.Draw(want, m.Rect.Add(corner), m, image.Point{}, draw.Over)
	}
	return want
}

// shows waits until every pixel is as expected, give or take the rounding of blending.
func (s *stage) shows(what string) {
	s.Helper()
	want := s.expected()
	s.game.Until(s.T, what, func() bool { return isNear(s.screen.read().Pix, want.Pix, 2) })
	s.Log("on screen:", what)
}

// isNear reports whether got begins with what is wanted, give or take a tolerance.
func isNear(got, want []uint8, tolerance uint8) bool {
	for i, v := range want {
		if max(v, got[i])-min(v, got[i]) > tolerance {
			return false
		}
	}
	return true
}
