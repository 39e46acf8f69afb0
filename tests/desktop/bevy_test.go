//go:build bevy

package desktop_test

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// bevyStage needs the game that scripts/test-bevy builds.
func bevyStage(t *testing.T) (*stage, []string) {
	game := os.Getenv("BEVY_GAME")
	if game == "" {
		t.Fatal("run scripts/test-bevy")
	}
	s := newStage(t)
	s.noFiles = true
	return s, []string{"env", "WGPU_BACKEND=vulkan", "NO_COLOR=1", game}
}

func TestBevy(t *testing.T) {
	t.Parallel()
	for name, story := range map[string]func(*stage, ...string){
		"reloads":        (*stage).reloads,
		"recorded":       (*stage).followsRecordedSequences,
		"garbled":        (*stage).survivesGarbledMessages,
		"one connection": (*stage).keepsOneConnection,
		"relayed":        (*stage).outlastsABadRelay,
	} {
		t.Run(name, func(t *testing.T) {
			s, game := bevyStage(t)
			story(s, game...)
		})
	}
}

func TestBevyDrawsEachEncoding(t *testing.T) {
	t.Parallel()
	const compressed = "container = 'ktx2'\n"
	const unturned = "\n[[atlas.sprite]]\nmatch = '*.png'\nrotate = false\n"
	for _, c := range []struct{ name, settings, page string }{
		{"bc7", compressed + "image = ['bc7', 'png']\nmipmaps = true\npower_of_two = false" + unturned, "Bc7RgbaUnormSrgb with [2-9]"},
		{"zstd", "container = 'ktx2-zstd'\nimage = ['bc7', 'png']\nmipmaps = true\npower_of_two = false" + unturned, "Bc7RgbaUnormSrgb with [2-9]"},
		{"premultiplied", compressed + "image = ['bc7', 'png']\nalpha = 'premultiply'" + unturned, "Rgba8UnormSrgb"},
		{"fallback", "image = ['bc7', 'jpeg', 'webp']", "Rgba8UnormSrgb"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, game := bevyStage(t)
			s.drawsAndReloads(c.settings, game...)
			_, first, _ := strings.Cut(s.game.Output(), "\npage ")
			if !regexp.MustCompile("^" + c.page).MatchString(first) {
				t.Errorf("the first page was not %s", c.page)
			}
		})
	}
}

func TestBevyLifeCycle(t *testing.T) {
	t.Parallel()
	s, game := bevyStage(t)
	s.serve()
	s.daemon.Stop()
	built := s.Outputs()
	s.Remove("dist")
	s.play(s.url, append([]string{"env", "http_proxy=http://" + s.addr, "ALL_PROXY=http://" + s.addr}, game...)...)
	s.untilPrinted("dist/hero/atlas.json", 1)
	s.serve()
	s.shows("an atlas that was missing when the game started")

	s.Write("art/b.png", []byte("not a picture"))
	s.untilState("an error", problems, 1)
	s.daemon.Stop()
	s.untilState("the daemon to go", connected, 0)
	if n := strings.Count(s.game.Output(), "art/b.png"); n != 1 {
		t.Errorf("one error was logged %d times", n)
	}
	s.save("b", testart.Sprite(14, 14, 30))
	s.serve()
	s.shows("its repair")

	// Bevy's own watcher does this, and may read files that are behind the daemon.
	s.daemon.Signal(syscall.SIGSTOP)
	saved := s.art["b"]
	s.art["b"] = testart.Sprite(12, 12, 2)
	built.Write(t, s.Path("dist"))
	s.order("reload")
	s.shows("older files, which Bevy has read again")
	s.daemon.Signal(syscall.SIGCONT)
	s.art["b"] = saved
	s.shows("the daemon's art once more")

	s.daemon.Signal(syscall.SIGSTOP)
	s.untilDrawn()
	s.order("quit")
	s.game.Until(t, "a clean exit, while the daemon hangs", func() bool { return !s.game.Running() && s.game.ProcessState.Success() })
	s.daemon.Signal(syscall.SIGCONT)
}

func TestBevyReportsABadURL(t *testing.T) {
	t.Parallel()
	for url, message := range map[string]string{"http://ADDR/?token=wrong": "token", "ADDR/?token=wrong": "must look like"} {
		t.Run(message, func(t *testing.T) {
			s, game := bevyStage(t)
			s.serve()
			s.play(strings.Replace(url, "ADDR", s.addr, 1), game...)
			s.untilState("a problem", problems, 1)
			s.untilPrinted(message, 1)
			s.shows("the game's own files")
		})
	}
}

func TestBevyFindsItsOwnDaemon(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	_, game := bevyStage(t)
	ours, theirs := twins(t)
	theirs.edit("theirs", 50)
	theirs.serveWith("")
	ours.play("", game...)
	ours.refuses()
	ours.serveWith("")
	ours.edit("ours", 51)
	ours.shows("its own project's save")
	ours.untilState("no problem", problems, 0)
}

func TestBevyExample(t *testing.T) {
	t.Parallel()
	dir, screen := t.TempDir(), newScreen(t, 960, 540)
	run(t, "bash", "-c", `cd ../.. && cp -R --parents packrat.toml examples/art {client,examples}/bevy/{Cargo.toml,src} examples/bevy/run "$0" &&
		cp tests/desktop/bevy/Cargo.lock "$0/examples/bevy"`, dir)
	files := testart.ReadTree(t, filepath.Join(dir, "examples/art"))
	art := func(name string) *image.NRGBA {
		m, err := testart.Decode(files[name])
		check(t, err)
		return m
	}
	hero, heart, grass := art("hero/idle_0.png"), art("ui/heart.png"), art("world/tiles/grass.png")
	isShown := func() bool {
		m := screen.read()
		return holds(m, hero, image.Pt(56, 116)) && holds(m, heart, image.Pt(12, 12)) && holds(m, grass, image.Pt(0, 148))
	}
	env := append(screen.env, "WGPU_BACKEND=vulkan")
	manifest := "--manifest-path=" + filepath.Join(dir, "examples/bevy/Cargo.toml")
	// What is compiled for this copy is of no use to the next run.
	t.Cleanup(func() { run(t, "cargo", "clean", manifest, "-p", "packrat_example", "-p", "bevy_packrat") })

	t.Cleanup(func() { _ = exec.Command(os.Getenv("PACKRAT"), "-C", dir, "stop").Run() })
	run(t, "cargo", "build", manifest)
	game := start(t, dir, env, "examples/bevy/run", "--addr", "127.0.0.1:0")
	game.Until(t, "art from each atlas", isShown)
	draw.Draw(hero, image.Rect(8, 8, 24, 24), image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
	testart.Tree{"examples/art/hero/idle_0.png": testart.PNG(hero)}.Write(t, dir)
	game.Until(t, "the edited hero", isShown)
	screen.keep()
	game.Stop()

	if !strings.Contains(run(t, "cargo", "tree", manifest), "ureq") || strings.Contains(run(t, "cargo", "tree", manifest, "--no-default-features"), "ureq") {
		t.Error("the HTTP client does not come and go with the feature `follow`")
	}
	run(t, "cargo", "build", manifest, "--no-default-features")
	screen = newScreen(t, 960, 540)
	shipped := start(t, dir, append(screen.env, "WGPU_BACKEND=vulkan"), "cargo", "run", manifest, "--no-default-features")
	shipped.Until(t, "the built art, with no daemon and no network code", isShown)
}
