package desktop_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const (
	godotSprites    = "res://dist/hero/atlas.godot3.sprites/"
	godotAnimations = "res://dist/hero/atlas.godot3.animations"
)

// godotStage returns a stage that is also a Godot 3 project, and the command that imports and plays it.
func godotStage(t *testing.T) (*stage, []string) {
	s := newStage(t)
	s.noFiles = true
	s.save("c", testart.Pad(testart.Sprite(30, 6, 3), 1, 7, 3, 1)) // an AtlasTexture cannot be turned
	s.configureGodot("formats = ['godot3']")
	testart.ReadTree(t, "godot/game").Write(t, s.Dir)
	testart.ReadTree(t, "../../client/godot3").Write(t, s.Dir)
	s.Write("art/.gdignore", nil)
	play, err := filepath.Abs("godot/play")
	check(t, err)
	return s, slices.Concat([]string{"env", "ORDERS=" + s.Dir}, ownGodotSettings(t), []string{play})
}

// ownGodotSettings keeps the editor out of the user's folders, and gives it a language that it knows.
func ownGodotSettings(t *testing.T) []string {
	dir := t.TempDir()
	return []string{"LANG=en_US.UTF-8", "XDG_DATA_HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "XDG_CACHE_HOME=" + dir}
}

func (s *stage) configureGodot(settings string) {
	s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\nmax_size = [48, 64]\n" + settings + "\n")
}

// wantNoGodotErrors is needed because GDScript goes on after one.
func (s *stage) wantNoGodotErrors() {
	s.Helper()
	if strings.Contains(s.game.Output(), "ERROR") {
		s.Error("Godot has reported an error")
	}
}

// evaluate has the game work out an expression, and returns its value as JSON.
func (s *stage) evaluate(format string, args ...any) string {
	s.Helper()
	s.Write("order.new", fmt.Appendf(nil, format, args...))
	s.Must(os.Rename(s.Path("order.new"), s.Path("order")))
	s.game.Until(s.T, format, func() bool {
		_, err := os.Stat(s.Path("order"))
		return err != nil
	})
	return string(s.Read("value"))
}

func (s *stage) wantValue(expression, want string) {
	s.Helper()
	if got := s.evaluate("%s", expression); got != want {
		s.Errorf("%s is %s, want %s", expression, got, want)
	}
}

// saveAs saves a file that the game shows in the place of a key.
func (s *stage) saveAs(key, file string, m *image.NRGBA) {
	s.art[key] = m
	s.Write("art/"+file+".png", testart.PNG(m))
}

type godotAnimation struct {
	Steps [][2]any
	Speed float64
	Loop  bool
}

func (a godotAnimation) String() string {
	text := fmt.Sprintf("%.3f %t", a.Speed, a.Loop)
	for _, step := range a.Steps {
		text += fmt.Sprintf(" %s*%.3f", step[0], step[1])
	}
	return text
}

var (
	godotSubResource = regexp.MustCompile(`id="?(\d+)"?\]\nresource_name = "(.*)"`)
	godotExtResource = regexp.MustCompile(`\.sprites/(.*)\.tres" id=(\d+)`)
	godotTimingLine  = regexp.MustCompile(`"name": &?"(.*)", "speed": (.*), "loop": (\w+), "frames": (.*)`)
	godotStep        = regexp.MustCompile(`(?:"duration": ([\d.]+), "texture": )?...Resource\("?(\d+)`)
)

// animationsIn reads a SpriteFrames that packrat has written, for either version of Godot.
func animationsIn(text string) map[string]godotAnimation {
	keys := map[string]string{}
	for _, m := range godotSubResource.FindAllStringSubmatch(text, -1) {
		keys[m[1]] = m[2]
	}
	for _, m := range godotExtResource.FindAllStringSubmatch(text, -1) {
		keys[m[2]] = m[1]
	}
	animations := map[string]godotAnimation{}
	for _, m := range godotTimingLine.FindAllStringSubmatch(text, -1) {
		a := godotAnimation{Loop: m[3] == "true"}
		_, _ = fmt.Sscan(m[2], &a.Speed)
		for _, step := range godotStep.FindAllStringSubmatch(m[4], -1) {
			beats := 1.0
			_, _ = fmt.Sscan(step[1], &beats)
			a.Steps = append(a.Steps, [2]any{keys[step[2]], beats})
		}
		animations[m[1]] = a
	}
	return animations
}

// animatesAs waits until a resource's file holds a text, and an expression gives that file's animations.
func (s *stage) animatesAs(expression, resource, text string) {
	s.Helper()
	s.game.Until(s.T, expression+" to be as in "+resource+", with "+text, func() bool {
		file, _ := os.ReadFile(s.Path(strings.TrimPrefix(resource, "res://")))
		if !bytes.Contains(file, []byte(text)) {
			return false
		}
		var got map[string]godotAnimation
		s.Must(json.Unmarshal([]byte(s.evaluate("%s", expression)), &got))
		return fmt.Sprint(got) == fmt.Sprint(animationsIn(string(file)))
	})
}

func (s *stage) followsFile(resource, text string) {
	s.Helper()
	s.animatesAs(fmt.Sprintf("describe(%q)", resource), resource, text)
}

func gifWithDelays(t *testing.T, hundredths []int) []byte {
	animation := gif.GIF{Delay: hundredths}
	for i := range hundredths {
		animation.Image = append(animation.Image, image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{color.Gray{uint8(i)}}))
	}
	var file bytes.Buffer
	check(t, gif.EncodeAll(&file, &animation))
	return file.Bytes()
}

func TestGodotAddOnsDifferInTwoFiles(t *testing.T) {
	three, four := testart.ReadTree(t, "../../client/godot3/addons/packrat"), testart.ReadTree(t, "../../client/godot/addons/packrat")
	names := slices.Sorted(maps.Keys(three))
	if others := slices.Sorted(maps.Keys(four)); !slices.Equal(names, others) {
		t.Fatalf("Godot 3 has %q, and Godot 4 has %q", names, others)
	}
	differing := slices.DeleteFunc(names, func(name string) bool { return bytes.Equal(three[name], four[name]) })
	if !slices.Equal(differing, []string{"godot.gd", "plugin.gd"}) {
		t.Errorf("these differ: %q", differing)
	}
	public := func(script []byte) (declarations []string) {
		for _, m := range regexp.MustCompile(`(?m)^const \w+|^static func [a-z]\w*\([^)]*`).FindAllString(string(script), -1) {
			name, _, _ := strings.Cut(m, "(")
			declarations = append(declarations, fmt.Sprint(name, "/", strings.Count(m, ":")))
		}
		return declarations
	}
	if a, b := public(three["godot.gd"]), public(four["godot.gd"]); len(a) == 0 || !slices.Equal(a, b) {
		t.Errorf("Godot 3 declares %q, and Godot 4 %q", a, b)
	}
}

func TestGodotFollowsOneResource(t *testing.T) {
	t.Parallel()
	s, command := godotStage(t)
	s.serve()
	s.daemon.Stop()
	s.play(s.url, command...)
	s.shows("the game's own files, with no daemon")
	if s.untilDrawn(); s.state(connected) != 0 || s.state(problems) != 0 {
		s.Error("with no daemon, the game is connected or has a problem")
	}
	s.evaluate(`[frames.set_animation_speed("a", 3), frames.add_animation("mine"), get_tree().set_pause(true)]`)
	s.serve()
	s.untilState("a connection", connected, 1)
	s.wantValue(`sprites.a.frames.get_frame("a", 0).flags`, "0")

	s.save("a", testart.Sprite(12, 12, 10))
	s.shows("a recolour")
	s.save("b", testart.Sprite(20, 18, 11))
	s.shows("a resize")
	s.save("e", testart.Pad(testart.Sprite(7, 9, 12), 3, 0, 0, 5))
	s.shows("an added frame")
	s.save("e", testart.Sprite(8, 8, 13))
	s.shows("a frame that is no longer trimmed")
	s.wantValue(`[frames.get_animation_speed("a"), frames.has_animation("mine")]`, "[3,true]")
	s.remove("a")
	s.shows("a removed frame")
	s.save("f", testart.Sprite(48, 64, 14))
	s.shows("an added page")
	s.untilState("two pages", pages, 2)
	s.remove("f")
	s.untilState("one page", pages, 1)
	s.save("a", testart.Sprite(12, 12, 15))
	s.shows("a removed page, and a frame that has returned")
	s.configureGodot("formats = ['godot3']\npadding = 4\nborder = 1\nalpha = 'premultiply'")
	s.game.Until(t, "a repack", func() bool { return s.evaluate(`manifest.has("premultiplied")`) == "true" })
	s.shows("a full repack, premultiplied")

	s.Write("art/b.png", []byte("not a picture"))
	s.untilState("an error", problems, 1)
	s.shows("the last good art, beside a broken file")
	s.save("b", testart.Sprite(20, 18, 16))
	s.shows("its repair")
	s.untilState("no error", problems, 0)
	s.untilPrinted("packrat: art/b.png: ", 1)

	s.Write("art/z.png", testart.PNG(testart.Sprite(56, 6, 3)))
	s.configureGodot("rotate = true")
	s.untilPrinted("packrat: Godot cannot show hero@1", 1)
	s.Remove("art/z.png")
	s.configureGodot("formats = ['godot3']")
	s.untilState("no turned frame", problems, 0)
	s.shows("the art, after an atlas that was not for Godot")

	s.daemon.Kill()
	s.untilState("the daemon to go", connected, 0)
	s.save("a", testart.Sprite(14, 10, 17))
	s.serve()
	s.shows("what was saved while the daemon was away")

	s.daemon.Signal(syscall.SIGSTOP)
	s.evaluate("get_tree().quit()")
	s.game.Until(t, "a clean exit while the daemon hangs", func() bool { return !s.game.Running() && s.game.ProcessState.Success() })
	s.wantNoGodotErrors()
}

func TestGodotFollowsFilesAndAnimations(t *testing.T) {
	t.Parallel()
	s, command := godotStage(t)
	const formats = "formats = ['godot', 'godot3', 'godot3-files']\nkeys = 'path'\nfilenames = { godot3 = 'whole.tres' }\n"
	const secondAtlas = "\n[[atlas]]\nname = 'ui'\nroot = 'ui'\nformats = ['godot3']\nhashed_names = 'all'"
	const whole, cast = "res://dist/hero/whole.tres", godotAnimations + "/cast.tres"
	s.configureGodot(formats + secondAtlas)
	s.Write("ui/ok.png", testart.PNG(testart.Sprite(5, 5, 19)))
	s.saveAs("f", "cast/run_1", testart.Sprite(6, 6, 20))
	s.saveAs("f", "cast/run_2", testart.Sprite(8, 6, 21))
	s.serve()
	s.Write("copy.tres", bytes.ReplaceAll(s.Read("dist/hero/whole.tres"), []byte("atlas.png"), []byte("res://dist/hero/atlas.png")))
	s.play(s.url, command...)
	s.untilState("a connection", connected, 1)
	copied := s.evaluate(`describe("res://copy.tres")`)

	hashed, err := filepath.Glob(s.Path("dist/ui/*.tres"))
	s.Must(err)
	s.Write("ui/cancel.png", testart.PNG(testart.Sprite(5, 5, 18)))
	s.game.Until(t, "a frame in an atlas with a hashed name", func() bool {
		return s.evaluate(`resource("res://dist/ui/%s").has_animation("cancel")`, filepath.Base(hashed[0])) == "true"
	})

	s.save("b", testart.Sprite(16, 10, 22))
	s.save("e", testart.Sprite(48, 64, 23))
	s.untilState("a page that Godot has not imported", pages, 2)
	s.followsFile(whole, `"name": "e"`)
	s.evaluate(`put("a", "Sprite", %q)`, godotSprites+"a.tres")
	s.evaluate(`put("d & é", "Sprite", %q)`, godotSprites+"d & é.tres")
	s.evaluate(`put("e", "Sprite", %q)`, godotSprites+"e.tres")
	s.evaluate(`animate("f", resource(%q), "run", 1)`, cast)
	ways := map[string]string{"b": "TextureButton", "c": "Painter", "g": "TileMap", "h": "SpriteFrames"}
	for key, way := range ways {
		s.art[key] = s.art["b"]
		s.evaluate(`put(%q, %q, %q)`, key, way, godotSprites+"b.tres")
	}
	s.shows("resources that were loaded after the saves")
	s.save("b", testart.Pad(testart.Sprite(19, 21, 24), 1, 2, 4, 3))
	for key := range ways {
		s.art[key] = s.art["b"]
	}
	s.shows("a moved frame, in nodes that do not listen to their textures")
	s.remove("a")
	s.shows("nothing for a removed frame")
	s.save("a", testart.Sprite(10, 10, 25))
	s.shows("its return")

	s.Write("art/cast/run_3.png", testart.PNG(testart.Sprite(4, 4, 26)))
	s.followsFile(cast, "run_3")
	s.shows("the same step of an animation that has gained one")
	s.evaluate("sprites.f.set_frame(2)")
	s.Remove("art/cast/run_3.png")
	s.saveAs("f", "cast/run_2", testart.Sprite(6, 8, 27))
	s.shows("the last step of an animation that has lost the one on show")

	s.Write("art/foes/é/bat_1.png", testart.PNG(testart.Sprite(3, 3, 29)))
	s.Write("art/foes/é/bat_2.png", testart.PNG(testart.Sprite(3, 3, 30)))
	s.configureGodot(formats + "[[atlas.animation]]\nmatch = ['b', 'cast/run', 'foes/é/bat']\nfps = 7.5\nloop = false" + secondAtlas)
	for _, resource := range []string{whole, cast, godotAnimations + "/foes/é.tres", godotAnimations + ".tres"} {
		s.followsFile(resource, `"speed": 7.5, "loop": false`)
	}
	for _, c := range []struct {
		hundredths     []int
		speed3, speed4 string
	}{
		{[]int{10, 25}, "20.0", "10.0"},
		{[]int{4, 4, 4}, "25.0", "25.0"},
		{[]int{3, 1700}, "62.5", "33.333333"}, // too many repeats to be exact in Godot 3
	} {
		s.Write("art/cast/spin.gif", gifWithDelays(t, c.hundredths))
		s.followsFile(whole, `"speed": `+c.speed3)
		s.followsFile(cast, `"speed": `+c.speed3)
		s.animatesAs("describe_for_godot_4()", "dist/hero/atlas.tres", `"speed": `+c.speed4)
	}

	s.Remove("art/cast")
	delete(s.art, "f")
	s.shows("nothing for a removed animation")
	s.wantValue(`describe("res://copy.tres")`, copied)
	s.wantNoGodotErrors()
}

func TestGodotFollowsRecordedSequences(t *testing.T) {
	t.Parallel()
	s, command := godotStage(t)
	s.followsRecordedSequences(command...)
	s.wantNoGodotErrors()
}

func TestGodotSurvivesGarbledInput(t *testing.T) {
	t.Parallel()
	s, command := godotStage(t)
	s.survivesGarbledMessages(command...)
	s.wantNoGodotErrors()
}

// The game is given no address, and has a copy of a second scale, imported as Godot does by default.
func TestGodotFindsItsDaemon(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	s, command := godotStage(t)
	red := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	draw.Draw(red, red.Rect, image.NewUniform(color.NRGBA{255, 0, 0, 255}), image.Point{}, draw.Src)
	s.configureGodot("formats = ['godot3']\nscales = [1, 0.5]\nscale_suffixes = ['_full', '']\ntrim = false\nalpha = 'clear'")
	s.Packrat("build").WantExit(0)
	game := filepath.Join(t.TempDir(), "a &in=é")
	s.Must(os.CopyFS(game, os.DirFS(s.Dir)))
	for _, name := range []string{"packrat.toml", ".packrat"} {
		s.Must(os.RemoveAll(filepath.Join(game, name)))
	}
	testart.Tree{"project.godot": bytes.Replace(s.Read("project.godot"), []byte(`"process/fix_alpha_border": false`), []byte(`"process/fix_alpha_border": true`), 1)}.Write(t, game)

	other := newStage(t)
	other.save("a", testart.Sprite(12, 12, 40))
	other.serveWith("")
	s.play("", slices.Concat([]string{"env", "-C", game}, command)...)
	s.untilState("a refusal", problems, 1)
	s.serveWith("")
	s.untilState("a connection", connected, 1)
	s.untilState("no problem", problems, 0)
	if n := strings.Count(s.game.Output(), "packrat: "); n != 1 {
		t.Errorf("the refusal was logged %d times", n)
	}
	s.save("a", testart.Pad(red, 2, 2, 2, 2))
	s.game.Until(t, "half the size, with colour spread under the transparent edge", func() bool {
		return s.evaluate(`[page_colour("a", 0, 3).right(2), page_colour("a", 3, 3), frames.get_frame("a", 0).get_width()]`) == `["ff0000","ffff0000",6]`
	})
	s.wantNoGodotErrors()
}

func TestGodotAddOnDoesNothingInAnExport(t *testing.T) {
	t.Parallel()
	s, command := godotStage(t)
	s.serve()
	s.play("http://"+s.addr+"/?token=wrong", command...)
	s.untilState("a wrong token, in the game that is not exported", problems, 1)
	s.game.Stop()

	runner := []string{"godot3-runner", "--audio-driver", "Dummy", "--position", "0,0", "--main-pack", ".exported.pck"}
	s.play(s.url, slices.Concat(command[:len(command)-1], runner)...)
	s.wantValue(`[get_node("/root/Packrat")._follower, get_node("/root/Packrat")._thread]`, "[null,null]")
	s.shows("the exported art")
	if s.untilDrawn(); s.state(connected) != 0 || s.state(problems) != 0 {
		t.Error("the exported game is connected or has a problem")
	}
	s.wantNoGodotErrors()
}

func TestGodotExample(t *testing.T) {
	t.Parallel()
	dir, screen := t.TempDir(), newScreen(t, 480, 270)
	for _, folder := range []string{"client/godot3", "examples/art/hero", "examples/godot"} {
		testart.ReadTree(t, "../../"+folder).Write(t, filepath.Join(dir, folder))
	}
	example := filepath.Join(dir, "examples/godot")
	t.Cleanup(func() { _ = exec.Command(os.Getenv("PACKRAT"), "-C", example, "stop").Run() })
	game := start(t, dir, append(screen.env, ownGodotSettings(t)...), "sh", filepath.Join(example, "run"), "--addr", "127.0.0.1:0")
	hero, err := testart.Decode(testart.ReadTree(t, "../../examples/art/hero")["idle_0.png"])
	check(t, err)
	heroAt := image.Pt(32, 29)
	game.Until(t, "the hero", func() bool { return holds(screen.read(), hero, heroAt) })

	draw.Draw(hero, image.Rect(8, 2, 24, 24), image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
	testart.Tree{"examples/art/hero/idle_0.png": testart.PNG(hero)}.Write(t, dir)
	game.Until(t, "the edited hero", func() bool { return holds(screen.read(), hero, heroAt) })
	screen.keep()
}
