package desktop_test

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

var (
	timedSaves  = flag.Int("saves", 0, "time this many saves in each engine")
	otherFrames = flag.Int("frames", 900, "how many more frames the timed atlas has")
)

// engines gives a stage, and the command of its game, for each client.
var engines = map[string]func(*testing.T) (*stage, []string){
	"go":     func(t *testing.T) (*stage, []string) { return newStage(t), []string{ebitengineGame(t)} },
	"love":   func(t *testing.T) (*stage, []string) { return loveStage(t), []string{"love", "."} },
	"c":      cStage,
	"godot":  godotStage,
	"libgdx": libgdxStage,
	"pygame": pygameStage,
}

// TestSaveToScreen is the benchmark of docs/performance.md. It fails only if a save does not show.
func TestSaveToScreen(t *testing.T) {
	if *timedSaves == 0 {
		t.Skip("this is a benchmark; give -saves")
	}
	t.Setenv("BENCH", "1")
	for _, name := range slices.Sorted(maps.Keys(engines)) {
		t.Run(name, func(t *testing.T) {
			s, command := engines[name](t)
			s.Configure(regexp.MustCompile(`max_size = .*\n`).ReplaceAllString(string(s.Read("packrat.toml")), ""))
			for i := range *otherFrames {
				// Noise would make a page that no art does, and time the disk.
				m := painted(62, 62, uint8(i))
				draw.Draw(m, image.Rect(27, 27, 35, 35), testart.Sprite(8, 8, uint64(i)), image.Point{}, draw.Src)
				s.Write(fmt.Sprintf("art/z%dz.png", i), testart.PNG(m))
			}
			s.serve()
			s.play(s.url, command...)
			s.untilState("a connection", connected, 1)
			fmt.Printf("| %s | %s | %s |\n", name, s.timeSaves(func(int) int { return 12 }), s.timeSaves(func(i int) int { return 8 + i%2*2 }))
		})
	}
}

// timeSaves returns the median and the 95th percentile for saves of a sprite whose side is given.
func (s *stage) timeSaves(side func(save int) int) string {
	const warmUps = 5
	var times []float64
	red := s.screen.watchRed(32, 32)
	for i := range warmUps + *timedSaves {
		m := image.NewNRGBA(image.Rect(0, 0, side(i), side(i)))
		paint := color.NRGBA{uint8(20 + i*37%200), uint8(side(i) * 16), uint8(i), 255}
		draw.Draw(m, m.Rect, image.NewUniform(paint), image.Point{}, draw.Src)
		file := testart.PNG(m)
		// An uneven pause keeps saves from falling in step with the game's frames.
		time.Sleep(150*time.Millisecond + rand.N(20*time.Millisecond))
		began := time.Now()
		s.Write("art/a.png", file)
		for shown := red(); max(shown, paint.R)-min(shown, paint.R) > 2; shown = red() {
			if time.Sleep(200 * time.Microsecond); time.Since(began) > time.Minute {
				s.Fatal("a save did not show")
			}
		}
		times = append(times, time.Since(began).Seconds()*1000)
	}
	times = slices.Sorted(slices.Values(times[warmUps:]))
	return fmt.Sprintf("%.1f ms | %.1f ms", times[len(times)/2], times[len(times)*95/100])
}

// cStage has no sanitizers, which would be timed too.
func cStage(t *testing.T) (*stage, []string) {
	return newStage(t), []string{compile(t, "clang -std=c99", "game.c", "-O2 -fno-sanitize=all "+run(t, "pkg-config", "--cflags", "--libs", "sdl2", "SDL2_image"))}
}

func ebitengineGame(t *testing.T) string {
	game := t.TempDir() + "/game"
	run(t, "go", "build", "-o", game, "./ebitengine")
	return game
}
