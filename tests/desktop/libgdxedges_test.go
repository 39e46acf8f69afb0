package desktop_test

import (
	"image/color"
	"testing"
)

// The game keeps its first layout, so the client has to bring each frame's ring along.
func TestLibGDXRedrawsTheRing(t *testing.T) {
	t.Parallel()
	s, command := libgdxStage(t)
	for _, key := range []string{"b", "c", "d & é"} {
		s.remove(key)
	}
	s.configure("filter = 'linear'\nborder = 3")
	s.save("a", filled(8, 8, color.NRGBA{255, 0, 0, 255}))
	s.serve()
	s.play(s.url, command...)
	s.untilState("a connection", connected, 1)
	s.order("grow")
	s.configure("filter = 'linear'")
	for _, c := range []color.NRGBA{{0, 255, 0, 255}, {0, 0, 255, 255}} {
		s.save("a", filled(8, 8, c))
		s.game.Until(s.T, "a save that is solid into its corners", func() bool {
			screen := s.screen.read()
			return screen.NRGBAAt(16, 16) == c && screen.NRGBAAt(47, 47) == c
		})
		s.configure("filter = 'linear'\nborder = 1")
	}
}
