package desktop_test

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// gdxVersion is one that libgdx/install fetches, with the format that it reads.
type gdxVersion struct{ number, format, manifest string }

var (
	oldestGDX = gdxVersion{"1.9.6", "libgdx-legacy", "dist/hero/atlas.legacy.atlas"}
	newestGDX = gdxVersion{"1.14.2", "libgdx", "dist/hero/atlas.gdx.atlas"}
)

func (v gdxVersion) jars(t *testing.T) string {
	cache, err := os.UserCacheDir()
	check(t, err)
	dir := filepath.Join(cache, "packrat-tests", "libgdx-desktop-"+v.number)
	if _, err := os.Stat(dir); err != nil {
		need.Missing(t, "libGDX %s, from tests/desktop/libgdx/install", v.number)
	}
	return dir
}

// gdxGames is the folder of the compiled client and test games.
type gdxGames string

// compileGDX builds against the oldest version, as the client's jar is built.
func compileGDX(t *testing.T) gdxGames {
	classes := t.TempDir()
	run(t, "javac", "-J-XX:TieredStopAtLevel=1", "--release", "8", "-cp", oldestGDX.jars(t)+"/*", "-d", classes,
		"-sourcepath", "libgdx:../../client/libgdx/src/main/java", "libgdx/Slots.java", "libgdx/Galleries.java", "libgdx/Texts.java")
	return gdxGames(classes)
}

func (classes gdxGames) command(t *testing.T, v gdxVersion, args ...string) []string {
	// Each game unpacks its native libraries, which must not be in use by another.
	return append([]string{"java", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-Djava.io.tmpdir=" + t.TempDir(),
		"-cp", string(classes) + ":" + v.jars(t) + "/*"}, args...)
}

// stage returns a stage and the command of the game Slots, with some Java properties.
func (classes gdxGames) stage(t *testing.T, v gdxVersion, properties ...string) (*stage, []string) {
	s := newStage(t)
	s.noFiles, s.settings = true, "formats = ['"+v.format+"']\n"
	s.configure("")
	return s, classes.command(t, v, slices.Concat([]string{"-Datlas=" + v.manifest}, properties, []string{"Slots"})...)
}

func libgdxStage(t *testing.T) (*stage, []string) { return compileGDX(t).stage(t, newestGDX) }

func TestLibGDX(t *testing.T) {
	t.Parallel()
	games := compileGDX(t)
	subtest := func(name string, test func(t *testing.T)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
	for name, story := range map[string]func(*stage, ...string){
		"reloads":   (*stage).reloads,
		"recorded":  (*stage).followsRecordedSequences,
		"garbled":   (*stage).survivesGarbledMessages,
		"relay":     (*stage).outlastsABadRelay,
		"lifecycle": (*stage).gdxLetsGo,
		"mipmaps":   (*stage).gdxFollowsMipmaps,
		"refused":   (*stage).gdxReportsRefusals,
	} {
		subtest(name, func(t *testing.T) {
			s, command := games.stage(t, newestGDX)
			story(s, command...)
		})
	}
	subtest("named copy", games.followsANamedCopy)
	subtest("classpath copy", games.followsAClasspathCopy)
	subtest("deleted", games.findsADeletedFrame)
	for _, v := range []gdxVersion{oldestGDX, newestGDX} {
		subtest(v.number+"/format", func(t *testing.T) { games.drawsTheFormat(t, v) })
		subtest(v.number+"/fonts", func(t *testing.T) { games.followsFonts(t, v) })
		subtest(v.number+"/manager", func(t *testing.T) { games.keepsCopiesRight(t, v, "manager") })
	}
	subtest("json", func(t *testing.T) { games.keepsCopiesRight(t, newestGDX, "json") })
	subtest("flipped", func(t *testing.T) { games.keepsCopiesRight(t, newestGDX, "flipped") })
	subtest("palette", games.drawsPalettes)
	subtest("astc", func(t *testing.T) { games.drawsKTX(t, oldestGDX, "image = 'astc'") })
	subtest("bc7", func(t *testing.T) {
		games.drawsKTX(t, newestGDX, "image = 'bc7'\nmipmaps = true\npower_of_two = false\nalpha = 'premultiply'")
	})
}

func filled(width, height int, c color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(m, m.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return m
}

// withGuides returns a nine-patch's file. Each rectangle is the part of m that a pair of guides marks.
func withGuides(m *image.NRGBA, stretch, content image.Rectangle) []byte {
	file := testart.Pad(m, 1, 1, 1, 1)
	last := file.Rect.Max.Sub(image.Pt(1, 1))
	for _, guide := range []image.Rectangle{
		image.Rect(stretch.Min.X+1, 0, stretch.Max.X+1, 1), image.Rect(0, stretch.Min.Y+1, 1, stretch.Max.Y+1),
		image.Rect(content.Min.X+1, last.Y, content.Max.X+1, last.Y+1), image.Rect(last.X, content.Min.Y+1, last.X+1, content.Max.Y+1),
	} {
		draw.Draw(file, guide, image.Black, image.Point{}, draw.Src)
	}
	return testart.PNG(file)
}

// stretched repeats one column and one row of m until it has the size.
func stretched(m *image.NRGBA, middle, size image.Point) *image.NRGBA {
	from := func(at, middle, extra int) int { return min(at, max(middle, at-extra)) }
	extra, out := size.Sub(m.Rect.Size()), image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			out.SetNRGBA(x, y, m.NRGBAAt(from(x, middle.X, extra.X), from(y, middle.Y, extra.Y)))
		}
	}
	return out
}

// drawsTheFormat has libGDX alone draw built files.
func (classes gdxGames) drawsTheFormat(t *testing.T, v gdxVersion) {
	s, command := classes.stage(t, v, "-Dplain=true")
	s.save("b", testart.Pad(testart.Sprite(7, 9, 2), 3, 1, 0, 5))
	s.save("e", testart.Sprite(52, 5, 5)) // turned, and not trimmed
	// Each of these fills a page. libGDX would take a page that is stored as grey for alpha.
	s.save("f", filled(48, 64, color.NRGBA{90, 90, 90, 255}))
	s.save("g", filled(48, 64, color.NRGBA{200, 200, 200, 100}))
	panel := testart.Sprite(10, 8, 6)
	s.Write("art/h.9.png", withGuides(panel, image.Rect(3, 2, 4, 3), image.Rect(1, 3, 8, 4)))
	s.art["h"] = stretched(panel, image.Pt(3, 2), image.Pt(40, 30))
	s.serve()
	s.play(s.url, command...)
	s.shows("trimmed, turned and stretched frames")
	s.untilPrinted("loaded 3 FileTextureData", 1)
	s.untilPrinted("padding 1 3 2 4", 1)
	if turned := strings.Count(string(s.Read(v.manifest)), "rotate: true"); turned < 2 {
		t.Errorf("%d frames are turned", turned)
	}
	if s.untilDrawn(); s.state(connected) != 0 {
		t.Error("a client that is switched off has connected")
	}
}

// drawsPalettes has pages of one colour, whose palettes old decoders could take for grey or opaque.
func (classes gdxGames) drawsPalettes(t *testing.T) {
	s, command := classes.stage(t, oldestGDX, "-Dplain=true")
	s.configure("image = 'png8'")
	s.remove("c")
	s.remove("d & é")
	s.save("a", filled(48, 64, color.NRGBA{90, 90, 90, 255}))
	s.save("b", filled(48, 64, color.NRGBA{250, 20, 90, 100}))
	s.serve()
	s.play(s.url, command...)
	s.shows("pages with palettes")
}

func (classes gdxGames) drawsKTX(t *testing.T, v gdxVersion, settings string) {
	s, command := classes.stage(t, v)
	s.drawsAndReloads(settings, command...)
	s.untilPrinted("loaded 1 KTXTextureData", 1)
	s.untilPrinted("patched", 1)
}

func (classes gdxGames) followsANamedCopy(t *testing.T) {
	s, command := classes.stage(t, newestGDX, "-Datlas=assets/atlas.gdx.atlas", "-Dname=hero")
	s.serve()
	s.Tree("dist/hero").Write(t, s.Path("assets"))
	s.remove("b")
	s.save("a", testart.Sprite(16, 10, 40))
	s.Packrat("build").WantExit(0)
	s.play(s.url, command...)
	s.shows("what was saved since the copy was made")
	s.gdxChanged(1)
}

func (classes gdxGames) followsAClasspathCopy(t *testing.T) {
	s, command := classes.stage(t, newestGDX, "-Datlas=hero/atlas.gdx.atlas")
	command[slices.Index(command, "-cp")+1] += ":" + s.Path("resources")
	s.serve()
	s.Tree("dist").Write(t, s.Path("resources"))
	s.save("a", testart.Sprite(12, 12, 42))
	s.Packrat("build").WantExit(0)
	s.play(s.url, command...)
	s.shows("a repaint since the copy was made")
	s.gdxChanged(1)
}

// findsADeletedFrame has a game that looks a region up in every frame, whether the atlas lists it or not.
func (classes gdxGames) findsADeletedFrame(t *testing.T) {
	s, command := classes.stage(t, newestGDX, "-Dalways=b")
	s.serve()
	s.play(s.url, command...)
	s.untilState("a connection", connected, 1)
	s.remove("b")
	s.shows("nothing for the deleted frame")
	s.save("b", testart.Sprite(18, 6, 41))
	s.shows("its return, at another size")
}

func (s *stage) gdxFollowsMipmaps(command ...string) {
	s.configure("align = 8")
	stripes := filled(32, 32, color.NRGBA{0, 0, 0, 255})
	for x := 0; x < 32; x += 4 {
		draw.Draw(stripes, image.Rect(x, 0, x+1, 32), image.NewUniform(color.NRGBA{240, 0, 0, 255}), image.Point{}, draw.Src)
	}
	s.save("a", stripes)
	s.serve()
	s.play(s.url, command...)
	s.untilState("a connection", connected, 1)
	s.order("shrink")
	s.configure("align = 8\nmipmaps = true")
	s.game.Until(s.T, "the mean of the stripes", func() bool { return s.screen.read().NRGBAAt(32, 32).R == 60 })
	for _, m := range []*image.NRGBA{filled(32, 32, color.NRGBA{0, 255, 0, 255}), filled(40, 40, color.NRGBA{0, 0, 255, 255})} {
		s.save("a", m)
		s.game.Until(s.T, "a save at a quarter of its size", func() bool { return s.screen.read().NRGBAAt(32, 32) == m.NRGBAAt(0, 0) })
	}
}

func (s *stage) gdxReportsRefusals(command ...string) {
	s.serve()
	s.play("http://"+s.addr+"/?token=wrong", command...)
	s.untilState("a problem", problems, 1)
	s.shows("the game's own files")
	s.untilDrawn()
	if n := strings.Count(s.game.Output(), "[packrat]"); n != 1 || !strings.Contains(s.game.Output(), "token") {
		s.Errorf("the wrong token was logged %d times", n)
	}
}

// gdxChanged checks how often onChange has run.
func (s *stage) gdxChanged(want int) {
	s.Helper()
	s.order("mark") // what the game printed before has arrived once this has
	if n := strings.Count(s.game.Output(), "changed"); n != want {
		s.Errorf("onChange ran %d times, want %d", n, want)
	}
}

func (s *stage) gdxLetsGo(command ...string) {
	s.serve()
	s.play(s.url, command...)
	s.untilState("a connection", connected, 1)
	s.gdxChanged(0)
	s.save("a", testart.Sprite(12, 12, 30))
	s.shows("a patch")
	s.gdxChanged(1)
	s.order("dispose")
	s.untilState("the connection to end", connected, 0)
	s.game.Until(s.T, "the daemon to lose its client", func() bool {
		status, _ := s.Command("packrat", "status", "--json").Output()
		return strings.Contains(string(status), `"clients":0`)
	})
	s.game.Stop()

	s.daemon.Signal(syscall.SIGSTOP)
	defer s.daemon.Signal(syscall.SIGCONT)
	s.play(s.url, command...)
	s.untilPrinted("loaded", 1)
	s.untilDrawn()
	s.order("quit")
	s.game.Until(s.T, "a clean exit, while the daemon hangs", func() bool { return !s.game.Running() && s.game.ProcessState.Success() })
}

func TestLibGDXFindsItsDaemon(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	games := compileGDX(t)
	ours, command := games.stage(t, newestGDX)
	theirs, _ := games.stage(t, newestGDX)
	ours.Packrat("build").WantExit(0)
	theirs.save("a", testart.Sprite(12, 12, 50))
	theirs.serveWith("")
	ours.play("", command...)
	ours.refuses()
	ours.serveWith("")
	ours.save("a", testart.Sprite(12, 12, 51))
	ours.shows("its own project's save, from the second port")
	ours.untilState("no problem", problems, 0)
}

func TestLibGDXExample(t *testing.T) {
	t.Parallel()
	dir, screen := t.TempDir(), newScreen(t, 480, 270)
	for _, folder := range []string{"client/libgdx/src", "examples/art"} {
		testart.ReadTree(t, "../../"+folder).Write(t, filepath.Join(dir, folder))
	}
	example := filepath.Join(dir, "examples/libgdx")
	check(t, os.MkdirAll(example+"/target", 0o777))
	run(t, "sh", "-c", `cd ../../examples/libgdx && cp run Example.java packrat.* "$0"`, example)
	// These are the jars that Maven fetched for the example's pom.xml.
	check(t, os.Symlink(newestGDX.jars(t), example+"/target/jars"))
	t.Cleanup(func() { _ = exec.Command(os.Getenv("PACKRAT"), "-C", example, "stop").Run() })
	game := start(t, dir, screen.env, example+"/run", "--addr", "127.0.0.1:0")

	art := testart.ReadTree(t, "../../examples/art")
	heart, err := testart.Decode(art["ui/heart.png"])
	check(t, err)
	shown := func() bool { return holds(screen.read(), heart, image.Pt(16, 28-heart.Rect.Dy())) }
	game.Until(t, "the heart", shown)
	heart = filled(14, 12, color.NRGBA{255, 0, 255, 255})
	testart.Tree{"examples/art/ui/heart.png": testart.PNG(heart)}.Write(t, dir)
	game.Until(t, "a larger heart", shown)
	screen.keep()
}
