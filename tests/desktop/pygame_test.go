package desktop_test

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// python returns the interpreter that pygame/install made for "pygame" or "pygame-ce".
func python(t *testing.T, engine string) string {
	cache, err := os.UserCacheDir()
	check(t, err)
	program := filepath.Join(cache, "packrat-tests", engine, "bin/python")
	if _, err := os.Stat(program); err != nil {
		need.Missing(t, "%s, from tests/desktop/pygame/install", engine)
	}
	return program
}

// pygameCommand runs Python with the client that is in this checkout.
func pygameCommand(t *testing.T, engine string, arguments ...string) []string {
	client, err := filepath.Abs("../../client/pygame/src")
	check(t, err)
	return append([]string{"env", "PYTHONPATH=" + client, "PYTHONUTF8=1", python(t, engine), "-B", "-u"}, arguments...)
}

func pygameGame(t *testing.T, engine string) []string {
	game, err := filepath.Abs("pygame/game.py")
	check(t, err)
	return pygameCommand(t, engine, game)
}

func pygameStage(t *testing.T) (*stage, []string) { return newStage(t), pygameGame(t, "pygame-ce") }

// The two engines share the code that talks to a daemon, so only what touches pixels runs in both.
func TestPygame(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"pygame", "pygame-ce"} {
		t.Run(engine+"/reloads", func(t *testing.T) { newStage(t).reloads(pygameGame(t, engine)...) })
	}
	t.Run("files", func(t *testing.T) { newStage(t).hearsFiles(pygameGame(t, "pygame")...) })
	t.Run("garbled", func(t *testing.T) { newStage(t).survivesGarbledMessages(pygameGame(t, "pygame")...) })
	t.Run("recorded", func(t *testing.T) {
		s, game := pygameStage(t)
		s.followsRecordedSequences(game...)
	})
	t.Run("lossy", func(t *testing.T) {
		s, game := pygameStage(t)
		s.drawsAndReloads("image = ['astc', 'webp-lossy']\nquality = 100", game...)
	})
	t.Run("wrong token", func(t *testing.T) {
		s, game := pygameStage(t)
		s.serve()
		s.play("http://"+s.addr+"/?token=wrong", game...)
		s.refuses()
	})
}

func TestPygameCalls(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"pygame", "pygame-ce"} {
		t.Run(engine, func(t *testing.T) {
			command := pygameCommand(t, engine, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--basetemp", t.TempDir(), "pygame")
			t.Log(run(t, slices.Concat([]string{"env"}, newScreen(t, 64, 64).env, command)...))
		})
	}
}

func TestPygameKeepsToItsProject(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	t.Run("no settings", func(t *testing.T) { sharePorts(t, pygameGame(t, "pygame-ce")) })
	t.Run("a named address", func(t *testing.T) { shareAddress(t, pygameGame(t, "pygame")) })
}

// With no index to ask, the install fails if the package needs any other.
func TestPygameInstallsFromAGitURL(t *testing.T) {
	t.Parallel()
	repository, site := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(filepath.Join(repository, "client/pygame"), os.DirFS("../../client/pygame")))
	run(t, "sh", "-c", `cd "$0" && git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test`, repository)
	run(t, python(t, "pygame"), "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-cache-dir", "--target", site,
		"git+file://"+repository+"#subdirectory=client/pygame")
	run(t, "env", "PYTHONPATH="+site, python(t, "pygame-ce"), "-c", "from packrat_pygame import follow, load")
	_, err := os.Stat(filepath.Join(site, "packrat_pygame/py.typed"))
	check(t, err)
}

func TestPygameExample(t *testing.T) {
	t.Parallel()
	dir, screen := t.TempDir(), newScreen(t, 960, 540)
	run(t, "sh", "-c", `cd ../.. && cp -R --parents packrat.toml client/pygame examples/art examples/pygame "$0"`, dir)
	files := testart.ReadTree(t, filepath.Join(dir, "examples/art"))
	hero, err := testart.Decode(files["hero/idle_0.png"])
	check(t, err)
	plank, err := testart.Decode(files["world/tiles/plank.png"])
	check(t, err)
	t.Cleanup(func() { _ = exec.Command(os.Getenv("PACKRAT"), "-C", dir, "stop").Run() })
	env := append(screen.env, "PYTHON="+python(t, "pygame"))
	game := start(t, dir, env, filepath.Join(dir, "examples/pygame/run"), "--addr", "127.0.0.1:0")
	showsHero := func() bool { return holds(screen.read(), hero, image.Pt(56, 116)) }
	game.Until(t, "the hero", showsHero)

	draw.Draw(hero, image.Rect(8, 8, 24, 24), image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
	testart.Tree{
		"examples/art/hero/idle_0.png": testart.PNG(hero),
		"examples/art/data/level.txt":  withCell(files["data/level.txt"], 8, 2, '='),
	}.Write(t, dir)
	game.Until(t, "an added plank", func() bool { return holds(screen.read(), plank, image.Pt(128, 36)) })
	game.Until(t, "the edited hero", showsHero)
	screen.keep()
}
