//go:build bevy

// These tests have Bevy draw a frame of an atlas, and below it the source file, and compare the two.

package desktop_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// item is an Item of bevy/src/scene.rs.
type item struct {
	File, Frame, Animation, Mode string
	At                           *int
	FlipX, FlipY, Linear, Nudged bool
	UI                           bool `json:"Ui"`
	Size, Anchor                 []float64
	Border                       [4]float64
}

// column is right when its two halves are the same. With no loose file, both must be empty.
type column struct {
	Packed item `json:"packed"`
	Loose  item `json:"loose"`
}

const heroManifest = "dist/hero/atlas.json"

type scene struct {
	*stage
	command []string
}

func newScene(t *testing.T, config string) scene {
	s, command := bevyStage(t)
	s.screen = newScreen(t, 1280, 144)
	for key := range s.art {
		s.remove(key)
	}
	s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n" + config)
	return scene{s, command}
}

// loose names a file for its content, since the game reads each name only once.
func (s scene) loose(m *image.NRGBA) string {
	data := testart.PNG(m)
	name := fmt.Sprintf("loose/%x.png", sha256.Sum256(data))
	s.Write(name, data)
	return name
}

// pair draws a frame and its source with the same settings.
func (s scene) pair(key string, settings item) column {
	c := column{settings, settings}
	c.Packed.File, c.Packed.Frame, c.Loose.File = heroManifest, key, s.loose(s.art[key])
	return c
}

// draws starts the game if need be, and waits until every column is right.
func (s scene) draws(what string, columns ...column) {
	s.Helper()
	text, err := json.Marshal(columns)
	s.Must(err)
	if s.game == nil {
		s.Write("scene.json", text)
		s.play(s.url, s.command...)
		s.untilPrinted("read a scene", 1)
	} else if !bytes.Equal(text, s.Read("scene.json")) {
		read := strings.Count(s.game.Output(), "read a scene")
		s.Write("next.json", text)
		s.Must(os.Rename(s.Path("next.json"), s.Path("scene.json")))
		s.untilPrinted("read a scene", read+1)
	}
	s.untilDrawn()
	var wrong []int
	defer func() { s.Logf("on screen, with the columns %v wrong: %s", wrong, what) }()
	s.game.Until(s.T, what, func() bool {
		screen := s.screen.read()
		wrong = nil
		for i, c := range columns {
			if same, empty := compareHalves(screen, i); !same || empty != (c.Loose.File == "") {
				wrong = append(wrong, i)
			}
		}
		return wrong == nil
	})
}

func compareHalves(screen *image.NRGBA, column int) (same, empty bool) {
	empty = true
	for y := range 64 {
		upper, lower := screen.Pix[screen.PixOffset(64*column, y):], screen.Pix[screen.PixOffset(64*column, 64+y):]
		for i := range 4 * 64 {
			if max(upper[i], lower[i])-min(upper[i], lower[i]) > 2 {
				return false, false
			}
			empty = empty && (i%4 == 3 || lower[i] == 0)
		}
	}
	return true, empty
}

func TestBevyDrawsAsWithTheSourceFile(t *testing.T) {
	t.Parallel()
	s := newScene(t, "max_size = [20, 128]\nrotate = true\n[[atlas.sprite]]\nmatch = 'trimmed.png'\nrotate = false")
	s.save("trimmed", testart.Pad(testart.Sprite(9, 11, 1), 1, 2, 6, 3))
	s.save("turned", testart.Pad(testart.Sprite(21, 6, 2), 2, 1, 1, 5))
	s.save("whole", testart.Sprite(10, 12, 3))
	s.serve()
	if !strings.Contains(string(s.Read(heroManifest)), `"rotated":true`) {
		t.Fatal("no frame is turned")
	}
	settings := []item{
		{},
		{FlipX: true},
		{FlipY: true, Anchor: []float64{-0.5, 0.5}},
		{Size: []float64{48, 48}, FlipX: true, Anchor: []float64{0, 0}},
		{Size: []float64{40, 48}, Mode: "tiled", Anchor: []float64{0.25, -0.125}},
		{Mode: "tiled", Anchor: []float64{0, 0}},
	}
	inUI := []item{{UI: true}, {UI: true, FlipX: true}, {UI: true, FlipY: true, Size: []float64{48, 48}, Mode: "stretched"}}
	keys := []string{"trimmed", "turned", "whole"}
	// Each column keeps its entity, so it goes through every frame and has its settings changed.
	columns := func(round int) (columns []column) {
		for i, key := range keys {
			for j := range 4 {
				step := min(j+round, len(settings)-1)
				columns = append(columns, s.pair(keys[(i+round)%3], settings[step]))
			}
			columns = append(columns, s.pair(key, inUI[(i+round)%3]))
		}
		return append(columns, s.pair(keys[round%3], item{Size: []float64{48, 60}, Mode: "fitted"}))
	}
	for round := range 3 {
		s.draws(fmt.Sprint("round ", round), columns(round)...)
	}
	s.save("trimmed", testart.Pad(testart.Sprite(5, 7, 4), 8, 0, 3, 9))
	s.save("turned", testart.Pad(testart.Sprite(21, 6, 5), 2, 1, 1, 5))
	s.save("whole", testart.Pad(testart.Sprite(6, 6, 6), 0, 4, 2, 2))
	s.draws("other trims and pixels", columns(2)...)
}

func TestBevyLeavesAGameItsOwnAnchorAndSize(t *testing.T) {
	t.Parallel()
	const half = "dist/hero/atlas@0.5x.json"
	s := newScene(t, "scales = [1, 0.5]")
	s.save("a", testart.Pad(testart.Sprite(12, 10, 1), 16, 14, 0, 0))
	s.serve()
	whole := s.pair("a", item{})
	small := column{item{File: half, Frame: "a"}, item{File: s.loose(doubled(s.frameOf(half, "a")))}}
	s.draws("a trimmed frame", whole, small, whole, whole)
	replaced, released := column{whole.Loose, whole.Loose}, column{item{}, whole.Loose}
	whole.Packed.Nudged, small.Packed.Nudged = true, true
	s.draws("sprites that the game has nudged, given a plain picture, and let go", whole, small, replaced, released)
}

func TestBevyFollowsPivotsAndNineSlices(t *testing.T) {
	t.Parallel()
	s := newScene(t, "")
	s.save("feet", testart.Pad(testart.Sprite(9, 11, 1), 1, 2, 6, 3))
	s.save("panel", testart.Pad(testart.Sprite(11, 10, 2), 1, 0, 0, 2))
	configure := func(feet, panel string) {
		s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n[[atlas.sprite]]\nmatch = 'feet.png'\n" + feet +
			"\n[[atlas.sprite]]\nmatch = 'panel.png'\ntrim = true\n" + panel)
	}
	columns := func(x, y float64, border [4]float64) []column {
		columns := []column{
			s.pair("feet", item{}),
			s.pair("feet", item{FlipX: true, FlipY: true}),
			s.pair("feet", item{Size: []float64{32, 32}}),
			s.pair("feet", item{Anchor: []float64{0.5, 0.5}}),
		}
		columns[0].Loose.Anchor, columns[1].Loose.Anchor, columns[2].Loose.Anchor = []float64{x, y}, []float64{-x, -y}, []float64{x, y}
		size := []float64{48, 36}
		panels := []item{{}, {Size: size}, {Size: size, FlipX: true}, {UI: true, Size: size}, {UI: true}}
		for i, settings := range panels {
			c := s.pair("panel", settings)
			if border != [4]float64{} && i != len(panels)-1 {
				c.Loose.Mode, c.Loose.Border = "sliced", border
			}
			columns = append(columns, c)
		}
		tiled := s.pair("panel", item{Size: size, Mode: "sliced and tiled"})
		tiled.Loose.Border = border
		return append(columns, tiled)
	}
	configure("pivot = [0.25, 1]", "nine_slice = [2, 3, 4, 5]")
	s.serve()
	s.draws("the first rules", columns(-0.25, -0.5, [4]float64{2, 3, 4, 5})...)
	configure("pivot = [1, 0.25]", "nine_slice = [5, 4, 3, 2]")
	s.draws("other rules", columns(0.5, 0.25, [4]float64{5, 4, 3, 2})...)
	configure("trim = true", "")
	s.draws("no rules", columns(0, 0, [4]float64{})...)
}

func doubled(m *image.NRGBA) *image.NRGBA {
	large := image.NewNRGBA(image.Rectangle{Max: m.Rect.Size().Mul(2)})
	for y := range large.Rect.Dy() {
		for x := range large.Rect.Dx() {
			large.SetNRGBA(x, y, m.NRGBAAt(x/2, y/2))
		}
	}
	return large
}

// frameOf returns a frame as the atlas holds it, upright and untrimmed.
func (s scene) frameOf(manifest, key string) *image.NRGBA {
	atlas, err := testart.Load(s.Path(manifest))
	s.Must(err)
	return atlas.Cut[key]
}

func TestBevyDrawsAVariantAtTheSizeOfItsSources(t *testing.T) {
	t.Parallel()
	const half, copied = "dist/hero/atlas@0.5x.json", "copy/atlas@0.5x.json"
	s := newScene(t, "scales = [1, 0.5]\n[[atlas.sprite]]\nmatch = 'panel.png'\nnine_slice = 4")
	s.save("a", testart.Pad(testart.Sprite(12, 10, 1), 8, 6, 0, 0))
	s.save("panel", testart.Sprite(16, 16, 2))
	s.serve()
	s.Tree("dist/hero").Write(t, s.Path("copy"))
	columns := func() (columns []column) {
		for _, ui := range []bool{false, true} {
			for _, manifest := range []string{half, copied} {
				picture := s.loose(doubled(s.frameOf(half, "a")))
				columns = append(columns, column{item{File: manifest, Frame: "a", UI: ui}, item{File: picture, UI: ui}})
			}
			size, picture := []float64{48, 32}, s.loose(doubled(s.frameOf(half, "panel")))
			columns = append(columns, column{
				item{File: half, Frame: "panel", Size: size, UI: ui},
				item{File: picture, Size: size, UI: ui, Mode: "sliced", Border: [4]float64{4, 4, 4, 4}},
			})
		}
		return columns
	}
	s.draws("a variant, and a copy of it", columns()...)
	s.save("a", testart.Pad(testart.Sprite(16, 12, 3), 0, 8, 8, 0))
	s.daemon.Until(t, "a build", func() bool { return bytes.Contains(s.Read(half), []byte(`"source":{"width":12,"height":10}`)) })
	s.draws("a save", columns()...)
}

func TestBevyFollowsTheFilterAndAtlasesThatComeLater(t *testing.T) {
	t.Parallel()
	s := newScene(t, "")
	s.save("a", testart.Sprite(8, 8, 1))
	later := testart.Sprite(10, 10, 2)
	s.Write("later/é #1.png", testart.PNG(later))
	configure := func(filter string) {
		s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\nextrude = 1\n" + filter + "\n[[atlas]]\nname = 'later'\nroot = 'later'\nout = 'dist/é &+%'")
	}
	configure("filter = 'linear'")
	s.serve()
	smooth := s.pair("a", item{Size: []float64{32, 32}, Linear: true})
	smooth.Loose.File = "art/a.png" // Bevy keeps one sampler for each file
	s.draws("a linear filter", smooth)
	configure("")
	sharp := s.pair("a", item{Size: []float64{32, 32}})
	s.draws("the game's default filter", sharp)

	other := item{File: "dist/é &+%/atlas.json", Frame: "é #1"}
	s.draws("another atlas", sharp, column{other, item{File: s.loose(later)}})
	later = testart.Sprite(12, 8, 3)
	s.Write("later/é #1.png", testart.PNG(later))
	s.draws("a save to it", sharp, column{other, item{File: s.loose(later)}})
}

func TestBevyTimesAnimations(t *testing.T) {
	t.Parallel()
	rule := func(name, settings string) string {
		return "[[atlas.animation]]\nmatch = '" + name + "'\n" + settings + "\n"
	}
	rules := rule("jump", "fps = 10\nloop = false\nnext = 'fall'") + rule("fall", "fps = 5\nloop = false") +
		rule("tick", "fps = 10\nloop = false\nnext = 'tock'") + rule("tock", "fps = 5\nloop = false\nnext = 'tick'")
	s := newScene(t, rules)
	for i, name := range []string{"run", "jump", "fall", "tick", "tock"} {
		for frame := range 2 {
			s.save(fmt.Sprint(name, "_", frame), testart.Pad(testart.Sprite(8, 8, uint64(2*i+frame)), 2*frame, 0, 0, 2))
		}
	}
	blink := gif.GIF{Delay: []int{5, 30}}
	for i, paint := range []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}} {
		blink.Image = append(blink.Image, image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{paint}))
		flat := image.NewNRGBA(image.Rect(0, 0, 8, 8))
		draw.Draw(flat, flat.Rect, image.NewUniform(paint), image.Point{}, draw.Src)
		s.art[fmt.Sprint("blink_", i)] = flat
	}
	var file bytes.Buffer
	s.Must(gif.EncodeAll(&file, &blink))
	s.Write("art/blink.gif", file.Bytes())
	s.serve()

	playing := func(animation, source string) column {
		return column{item{File: heroManifest, Animation: animation}, item{File: s.loose(s.art[source])}}
	}
	at := func(animation string, milliseconds int, source string) column {
		c := playing(animation, source)
		c.Packed.At = &milliseconds
		return c
	}
	const years = 600 * 1e9
	columns := []column{
		playing("jump", "fall_1"),
		at("jump", 600, "fall_1"), at("jump", 599, "fall_1"), at("jump", 399, "fall_0"), at("jump", 200, "fall_0"), at("jump", 199, "jump_1"),
		at("run", 83, "run_0"), at("run", 84, "run_1"), at("run", 167, "run_0"),
		at("blink", 49, "blink_0"), at("blink", 50, "blink_1"), at("blink", 349, "blink_1"), at("blink", 350, "blink_0"),
		at("tick", 600, "tick_0"), at("tick", years+100, "tick_1"), at("tick", years+400, "tock_1"),
		{Packed: item{File: heroManifest, Animation: "walk"}},
	}
	s.draws("each moment", columns...)
	s.untilPrinted("finished [0, 1]\n", 1)
	if n := strings.Count(s.game.Output(), heroManifest+`: there is no animation "walk"`); n != 1 {
		t.Errorf("a missing animation was logged %d times", n)
	}

	s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n" + rules + rule("run", "fps = 20"))
	s.save("walk_0", testart.Sprite(6, 6, 20))
	s.save("walk_1", testart.Sprite(6, 6, 21))
	columns = slices.Replace(columns, 6, 9, at("run", 83, "run_1"), at("run", 84, "run_1"), at("run", 167, "run_1"))
	columns[16] = at("walk", 100, "walk_1")
	s.draws("another speed, and a new animation", columns...)
}

func TestBevyNamesWhatItCannotLoad(t *testing.T) {
	t.Parallel()
	s := newScene(t, "")
	s.save("a", testart.Pad(testart.Sprite(24, 8, 1), 4, 4, 0, 0))
	const bc7 = "image = 'bc7'\ncontainer = 'ktx2'\n"
	config := "[[atlas]]\nname = 'hero'\nroot = 'art'\n"
	messages := map[string]string{}
	for name, c := range map[string]struct{ settings, message string }{
		"ktx":           {"image = 'bc7'", "set `container = \"ktx2\"`"},
		"jpeg":          {"image = 'jpeg'", "turn on Bevy's `jpeg` feature"},
		"premultiplied": {bc7 + "alpha = 'premultiply'", "set `alpha = "},
		"turned":        {bc7 + "rotate = true\nmax_size = [16, 64]", "set `rotate = false`"},
		"sliced":        {bc7 + "[[atlas.sprite]]\nmatch = 'a.png'\nnine_slice = 2\ntrim = true", "set `trim = false`"},
		"resized":       {bc7, "set `trim = false`"},
	} {
		config += "[[atlas]]\nname = '" + name + "'\nroot = 'art'\n" + c.settings + "\n"
		messages["dist/"+name+"/atlas.json"] = c.message
	}
	s.Configure(config)
	s.serve() // only to find a port
	s.daemon.Stop()
	s.Packrat("build").WantExit(0)
	for name, c := range map[string]struct{ old, new, message string }{
		"cut":     {"]\n}", "", "not valid JSON"},
		"foreign": {`"packrat"`, `"other"`, "add \"packrat\" to `formats`"},
		"page":    {`"page":0`, `"page":1`, `the frame "a" lies outside its page`},
		"far":     {`"frame":{"x":0`, `"frame":{"x":4294967295`, `the frame "a" lies outside its page`},
		"offset":  {`"offset":{"x":4`, `"offset":{"x":5`, `the frame "a" lies outside its source`},
		"still":   {`"frames":["a"]`, `"frames":["a"],"fps":0`, `the animation "a" needs frames`},
		"lost":    {"atlas.png", "gone.png", "gone.png"},
		"stale":   {`.png","width":`, `.png","width":1`, "the manifest says"},
	} {
		path := "dist/hero/" + name + ".json"
		s.Write(path, []byte(strings.Replace(string(s.Read(heroManifest)), c.old, c.new, 1)))
		messages[path] = c.message
	}
	columns := []column{s.pair("a", item{})}
	for path := range messages {
		columns = append(columns, column{Packed: item{File: path, Frame: "a", Size: []float64{32, 32}}})
	}
	s.draws("only the good atlas", columns...)
	for path, message := range messages {
		said := regexp.MustCompile(regexp.QuoteMeta(path) + ".*" + regexp.QuoteMeta(message))
		s.game.Until(t, said.String(), func() bool { return said.MatchString(s.game.Output()) })
	}
	s.draws("only the good atlas, after the others have failed", columns...)
}
