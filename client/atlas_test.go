package client_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const manifest = `{"format": "packrat", "version": 1, "pages": [{"image": "atlas.png", "width": 8, "height": 4}],
"frames": [
  {"key": "a", "name": "run", "index": 1, "page": 0, "frame": {"x": 1, "y": 2, "width": 3, "height": 2}, "rotated": true,
   "source": {"width": 9, "height": 7}, "offset": {"x": 4, "y": 3}, "pivot": {"x": 0.5, "y": 1},
   "nineSlice": {"left": 1, "top": 2, "right": 3, "bottom": 4}},
  {"key": "b", "frame": {"width": 1, "height": 1}}, {"key": "c", "frame": {"width": 1, "height": 1}}],
"animations": [
  {"name": "plain", "frames": ["a", "b", "c"]},
  {"name": "once", "frames": ["a", "b"], "fps": 10, "loop": false},
  {"name": "intro", "frames": ["c", "b"], "durations": [30, 70], "loop": false, "next": "plain"},
  {"name": "ping", "frames": ["a"], "fps": 10, "loop": false, "next": "pong"},
  {"name": "pong", "frames": ["b"], "fps": 5, "loop": false, "next": "ping"},
  {"name": "instant", "frames": ["a", "b"], "durations": [0, 0], "loop": false, "next": "instant"},
  {"name": "lost", "frames": ["a", "c"], "loop": false, "next": "nowhere"}]}`

func load(text string, page []byte) (*client.Atlas, error) {
	return client.Load(fstest.MapFS{"x/atlas.json": {Data: []byte(text)}, "x/atlas.png": {Data: page}}, "x/atlas.json")
}

func mustLoad(t *testing.T, page image.Image) *client.Atlas {
	t.Helper()
	atlas, err := load(manifest, testart.PNG(page))
	if err != nil {
		t.Fatal(err)
	}
	return atlas
}

func TestLookUp(t *testing.T) {
	atlas := mustLoad(t, testart.Sprite(8, 4, 1))
	frame := client.Frame{
		Key: "a", Name: "run", Index: 1, Rect: image.Rect(1, 2, 4, 4), Rotated: true, Source: image.Pt(9, 7), Offset: image.Pt(4, 3),
		PivotX: 0.5, PivotY: 1, NineSlice: client.Edges{Left: 1, Top: 2, Right: 3, Bottom: 4},
	}
	if got, _ := atlas.Frame("a"); got != frame {
		t.Errorf("frame is %+v, want %+v", got, frame)
	}
	intro := client.Animation{Name: "intro", Frames: []string{"c", "b"}, Durations: []time.Duration{30e6, 70e6}, Next: "plain"}
	if got, _ := atlas.Animation("intro"); !reflect.DeepEqual(got, intro) {
		t.Errorf("animation is %+v, want %+v", got, intro)
	}
	_, hasFrame := atlas.Frame("z")
	_, hasAnimation := atlas.Animation("z")
	if _, plays := atlas.FrameAt("z", 0); hasFrame || hasAnimation || plays {
		t.Error("an unknown name was found")
	}
}

func TestFrameAt(t *testing.T) {
	atlas := mustLoad(t, testart.Sprite(8, 4, 1))
	for animation, keys := range map[string]map[int64]string{
		"plain":   {-5: "a", 83: "a", 84: "b", 249: "c", 250: "a", 500: "a"},
		"once":    {99: "a", 100: "b", 200: "b", 1e9: "b"},
		"intro":   {29: "c", 30: "b", 99: "b", 100: "a", 184: "b", 350: "a"},
		"ping":    {99: "a", 100: "b", 299: "b", 300: "a", 3e11 + 99: "a", 3e11 + 100: "b"},
		"instant": {0: "b", 5: "b"},
		"lost":    {0: "a", math.MaxInt64 / 1_000_000: "c"},
	} {
		for ms, want := range keys {
			if got, _ := atlas.FrameAt(animation, time.Duration(ms)*time.Millisecond); got.Key != want {
				t.Errorf("%s at %d ms shows %q, want %q", animation, ms, got.Key, want)
			}
		}
	}
	if n := testing.AllocsPerRun(10, func() { atlas.FrameAt("intro", time.Second) }); n > 0 {
		t.Errorf("a look-up allocates %v times", n)
	}
}

func TestFaintPaletteColoursStayExact(t *testing.T) {
	faint := color.NRGBA{201, 77, 13, 1}
	atlas := mustLoad(t, image.NewPaletted(image.Rect(0, 0, 8, 4), color.Palette{faint}))
	if got := atlas.Pages()[0].At(7, 3); got != faint {
		t.Errorf("pixel is %v, want %v", got, faint)
	}
}

func TestLoadNamesTheFileAndTheFault(t *testing.T) {
	page := testart.PNG(testart.Sprite(8, 4, 1))
	for _, c := range []struct {
		old, new string
		page     []byte
		want     string
	}{
		{`"packrat"`, `1`, page, "x/atlas.json: not a packrat manifest"},
		{`"version": 1`, `"version": 2`, page, "x/atlas.json: manifest version 2"},
		{`"page": 0`, `"page": 1`, page, `x/atlas.json: frame "a" does not lie on a page`},
		{`"x": 1,`, `"x": 6,`, page, `x/atlas.json: frame "a" does not lie on a page`},
		{`"width": 8`, `"width": 9`, page, "x/atlas.png: the page is 8x4 and its manifest says 9x4"},
		{`atlas.png`, `gone.png`, page, "x/gone.png"},
		{"", "", page[:len(page)/2], "x/atlas.png: "},
		{"", "", testart.PNG(image.NewGray(image.Rect(0, 0, 16385, 1))), "past the limit"},
	} {
		if _, err := load(strings.Replace(manifest, c.old, c.new, 1), c.page); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("error is %v, want %q", err, c.want)
		}
	}
}

func TestMarksAndSampling(t *testing.T) {
	text := strings.NewReplacer(
		`"version": 1,`, `"version": 1, "filter": "linear", "wrap": "y", "mipmaps": true,`,
		`"key": "b",`, `"key": "b", "padding": {"top": 2}, "slices": {"hit": {"x": 1, "y": 2, "width": 3, "height": 4}},
			"points": {"hand": {"x": -0.5, "y": 6}},`,
	).Replace(manifest)
	atlas, err := load(text, testart.PNG(testart.Sprite(8, 4, 1)))
	if err != nil {
		t.Fatal(err)
	}
	if got := atlas.Sampling(); got != (client.Sampling{Filter: "linear", WrapY: true, Mipmaps: true}) {
		t.Errorf("sampling is %+v", got)
	}
	if f, _ := atlas.Frame("b"); !f.HasPadding || f.Padding != (client.Edges{Top: 2}) {
		t.Errorf("frame is %+v", f)
	}
	if atlas.Slices("b")["hit"] != image.Rect(1, 2, 4, 6) || atlas.Points("b")["hand"] != (client.Point{X: -0.5, Y: 6}) || atlas.Slices("a") != nil {
		t.Errorf("slices are %v, and points %v", atlas.Slices("b"), atlas.Points("b"))
	}
}

func TestLoadTakesTheBestEncodingThatItCanRead(t *testing.T) {
	text := strings.Replace(manifest, `"image": "atlas.png",`, `"image": "atlas.png", "maps": {"_n": "unshipped.png"},
		"images": {"astc": "a.ktx", "jpeg": "best", "png": "atlas.png"},`, 1)
	best, fallback := testart.Sprite(8, 4, 1), testart.Sprite(8, 4, 2)
	for name, c := range map[string]struct {
		file []byte
		want *image.NRGBA
	}{"readable": {testart.PNG(best), best}, "no decoder": {[]byte("unknown"), fallback}, "not shipped": {nil, fallback}} {
		files := fstest.MapFS{"atlas.json": {Data: []byte(text)}, "atlas.png": {Data: testart.PNG(fallback)}}
		if c.file != nil {
			files["best"] = &fstest.MapFile{Data: c.file}
		}
		atlas, err := client.Load(files, "atlas.json")
		if err != nil || !testart.Same(atlas.Pages()[0].(*image.NRGBA), c.want) || len(atlas.Maps()) > 0 {
			t.Errorf("%s: another page, or %v", name, err)
		}
	}
}
