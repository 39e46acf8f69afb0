package desktop_test

import (
	"image"
	"image/color"
	"math"
	"os"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// painted is smooth enough for a lossy encoding, and differs from itself flipped or premultiplied.
func painted(width, height int, blue uint8) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			m.SetNRGBA(x, y, color.NRGBA{uint8(250 - 5*y), uint8(60 + 3*x), blue, uint8(255 - 5*x)})
		}
	}
	return m
}

// resembles waits until the art on screen is within 32 dB of the saved art.
func (s *stage) resembles(what string) {
	s.Helper()
	want := s.expected()
	var fidelity float64
	s.game.Until(s.T, what, func() bool {
		got := s.screen.read()
		var squares, samples float64
		for i, v := range want.Pix {
			if i%4 != 3 && max(v, got.Pix[i]) > 0 {
				squares += math.Pow(float64(v)-float64(got.Pix[i]), 2)
				samples++
			}
		}
		fidelity = 10 * math.Log10(255*255*samples/squares)
		return fidelity > 32
	})
	s.Logf("on screen, at %.1f dB: %s", fidelity, what)
}

// drawsAndReloads starts a game on built pages, and then beside a daemon.
func (s *stage) drawsAndReloads(settings string, command ...string) {
	s.remove("c")
	s.remove("d & é")
	s.save("a", painted(28, 22, 40))
	s.save("b", painted(14, 30, 200))
	s.configure(settings)
	s.serve() // only to find a port
	s.daemon.Stop()
	s.Packrat("build").WantExit(0)
	s.play(s.url, command...)
	s.resembles("the built pages")
	s.serve()
	s.untilState("a connection", connected, 1)
	s.save("a", painted(28, 22, 120))
	s.shows("a recolour, exactly")
	s.save("b", painted(14, 30, 0))
	s.shows("another")
}

func TestLoveDrawsEachEncoding(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, settings, page string }{
		{"astc", "image = ['astc', 'png']\nfilter = 'nearest'", "ASTC4x4 nearest clamp clamp flat"},
		{"bc7", "image = 'bc7'\nalpha = 'premultiply'\nmipmaps = true\npower_of_two = false\nwrap = 'x'", "BC7 linear repeat clamp mipmaps"},
		{"fallback", "image = ['bc7', 'webp', 'png8']\ncontainer = 'ktx2'\nquality = 100", "rgba8 linear clamp clamp flat"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := loveStage(t)
			s.drawsAndReloads(c.settings, "love", ".")
			s.untilPrinted("started\npage "+c.page, 1)
			s.untilPrinted("patched", 1)
		})
	}
}

func TestLoveFollowsAnEncodingThatItCannotLoad(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.serve()
	s.play(s.url, "love", ".")
	s.untilState("a connection", connected, 1)
	s.configure("image = 'webp'")
	s.untilPrinted("changed hero", 1)
	s.save("b", testart.Sprite(20, 18, 35))
	s.shows("a save in a WebP atlas")
	s.untilState("no problem", problems, 0)
}

func TestLoveFollowsMapsAndSampling(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.configure("maps = ['_shown']\ntrim = false")
	saveMap := func(key string, seed uint64) {
		size := s.art[key].Rect.Size()
		s.art[key] = testart.Sprite(size.X, size.Y, seed)
		s.Write("art/"+key+"_shown.png", testart.PNG(s.art[key]))
	}
	s.remove("c")
	for key := range s.art {
		saveMap(key, uint64(key[0]))
	}
	s.serve()
	s.play(s.url, "love", ".")
	s.shows("the loaded map")
	s.untilState("a connection", connected, 1)
	saveMap("b", 1000)
	s.shows("a saved map")
	s.untilPrinted("patched", 1)

	s.configure("maps = ['_shown']\ntrim = false\nfilter = 'nearest'\nwrap = 'y'\nmipmaps = true\npower_of_two = false")
	s.untilPrinted("page rgba8 nearest clamp repeat mipmaps", 1)
	saveMap("a", 1001)
	s.shows("a saved map, with mipmaps")

	for key, m := range s.art {
		s.Must(os.Remove(s.Path("art/" + key + "_shown.png")))
		s.save(key, testart.Sprite(m.Rect.Dx(), m.Rect.Dy(), 2000+uint64(key[0])))
	}
	s.configure("")
	s.shows("the art itself, once the map is gone")
}
