package build_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func painted(w, h int, at func(x, y int) color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, w, h))
	for i := range w * h {
		m.SetNRGBA(i%w, i/w, at(i%w, i/w))
	}
	return m
}

// ragged returns pictures with holes, which reach every combination of their edges.
func ragged() pictures {
	art := pictures{}
	for sides := range 16 {
		random := rand.New(rand.NewPCG(uint64(sides), 1))
		m := painted(5+random.IntN(6), 5+random.IntN(22), func(x, y int) color.NRGBA {
			if x > 1 && y > 1 && (x+y)%7 < 4 {
				return color.NRGBA{9, 9, 9, 0}
			}
			return color.NRGBA{uint8(20 + random.IntN(200)), uint8(y), uint8(sides), uint8(1 + random.IntN(255))}
		})
		art[fmt.Sprintf("s%dx", sides)] = testart.Pad(m, sides&1, sides&2, sides>>2&1, sides>>2&2)
	}
	return art
}

// around returns what lies on the page at a frame and one pixel beyond it, by its place in the source.
func around(a *testart.Atlas, f spec.Frame) map[image.Point]color.NRGBA {
	page, pixels := a.Images[f.Page], map[image.Point]color.NRGBA{}
	for y := -1; y <= f.Frame.Height; y++ {
		for x := -1; x <= f.Frame.Width; x++ {
			from := image.Pt(x, y)
			if f.Rotated {
				from = image.Pt(y, f.Frame.Width-1-x)
			}
			pixels[from.Add(image.Pt(f.Offset.X, f.Offset.Y))] = page.NRGBAAt(f.Frame.X+x, f.Frame.Y+y)
		}
	}
	return pixels
}

// sampled returns what a GPU reads of a loose picture.
func sampled(m *image.NRGBA, p image.Point) color.NRGBA {
	return m.NRGBAAt(min(max(p.X, 0), m.Rect.Dx()-1), min(max(p.Y, 0), m.Rect.Dy()-1))
}

// wantLoose checks that a frame's surroundings are those of its loose picture, bled by one pixel.
func wantLoose(t *testing.T, label string, a *testart.Atlas, f spec.Frame, source *image.NRGBA) {
	t.Helper()
	size := image.Pt(f.Frame.Width, f.Frame.Height)
	if f.Rotated {
		size = image.Pt(size.Y, size.X)
	}
	kept := image.Rectangle{Max: size}.Add(image.Pt(f.Offset.X, f.Offset.Y))
	for p, got := range around(a, f) {
		allowed := map[color.NRGBA]bool{}
		centre := image.Pt(min(max(p.X, 0), source.Rect.Dx()-1), min(max(p.Y, 0), source.Rect.Dy()-1))
		if !centre.In(kept) {
			centre = p // Only the ring repeats a bled pixel. Elsewhere colour comes from the pixel's own neighbours.
		}
		for i := range 9 {
			if c := sampled(source, centre.Add(image.Pt(i%3-1, i/3-1))); c.A > 0 {
				allowed[color.NRGBA{c.R, c.G, c.B, 0}] = true
			}
		}
		if want := sampled(source, p); want.A > 0 {
			allowed = map[color.NRGBA]bool{want: true}
		}
		if !allowed[got] && (len(allowed) > 0 || got != color.NRGBA{}) {
			t.Fatalf("%q: %s has %v at %v; want one of %v", label, f.Key, got, p, allowed)
		}
	}
}

func TestAFrameIsSurroundedAsItsLoosePicture(t *testing.T) {
	art := ragged()
	for _, keys := range []string{"", "padding = 3", "trim = false", "trim_margin = 1", "rotate = true\nmax_size = [64, 16]", "padding = 1\nalign = 4"} {
		keys += "\nborder = 1"
		p, bare := project(t, keys, files(art)), project(t, keys+"\nextrude = 0\nalpha = 'clear'", files(art))
		p.Build()
		bare.Build()
		for _, file := range []string{"packrat.lock", "dist/a/atlas.json"} {
			if !bytes.Equal(p.Read(file), bare.Read(file)) {
				t.Errorf("%q: the defaults change %s", keys, file)
			}
		}
		a := p.Atlas("a")
		for _, f := range a.Frames {
			wantLoose(t, keys, a, f, art[f.Key])
		}
	}
}

// outsideFrames counts the pixels of an atlas's pages that lie on no frame, and are not zero.
func outsideFrames(a *testart.Atlas) (n int) {
	for i, page := range a.Images {
		rest := painted(page.Rect.Dx(), page.Rect.Dy(), page.NRGBAAt)
		for _, f := range a.Frames {
			for k := 0; f.Page == i && k < f.Frame.Width*f.Frame.Height; k++ {
				rest.SetNRGBA(f.Frame.X+k%f.Frame.Width, f.Frame.Y+k/f.Frame.Width, color.NRGBA{})
			}
		}
		n += len(rest.Pix)/4 - countZeros(rest)
	}
	return n
}

func countZeros(m *image.NRGBA) (n int) {
	for i := 0; i < len(m.Pix); i += 4 {
		if [4]byte(m.Pix[i:]) == [4]byte{} {
			n++
		}
	}
	return n
}

func TestNoRingWithoutRoomOrWhenTurnedOff(t *testing.T) {
	art := ragged()
	for _, keys := range []string{"padding = 0", "padding = 1", "extrude = 0\nalpha = 'clear'", "alpha = 'clear'\n[[atlas.sprite]]\nmatch = '*'\nextrude = 0"} {
		a := built(t, keys, files(art))
		must(t, a.Holds(art))
		if n := outsideFrames(a); n > 0 {
			t.Errorf("%q paints %d pixels between frames", keys, n)
		}
	}
}

func TestTwinsShareARectangleWithBothTheirRings(t *testing.T) {
	tile := testart.Sprite(6, 6, 1)
	p := project(t, "border = 1", files(pictures{"left": testart.Pad(tile, 0, 1, 1, 1), "other": testart.Sprite(9, 9, 2)}))
	for _, c := range []struct {
		twin      *image.NRGBA
		rightRing uint8
	}{{testart.Pad(tile, 1, 1, 0, 1), 255}, {testart.Pad(tile, 1, 1, 1, 1), 0}} {
		p.Write("art/twin.png", testart.PNG(c.twin))
		p.Build()
		must(t, p.Outputs().Equal(p.Cold()))
		a := p.Atlas("a")
		if a.Frames[0].Frame != a.Frames[2].Frame || onPage(a, 0, -1, 0).A != 255 || onPage(a, 0, 6, 0).A != c.rightRing || onPage(a, 0, 0, -1).A != 0 {
			t.Errorf("%+v has %v on the left and %v on the right", a.Frames, onPage(a, 0, -1, 0), onPage(a, 0, 6, 0))
		}
	}
}

func TestTheRingStaysOutOfAGridsCells(t *testing.T) {
	a := built(t, "layout = 'grid'\nborder = 1", files(pictures{"full": testart.Sprite(8, 8, 1), "narrow": testart.Sprite(4, 8, 2)}))
	if onPage(a, 0, 8, 0).A != 255 || onPage(a, 1, -1, 0).A != 255 || onPage(a, 1, 0, 8).A != 255 || onPage(a, 1, 4, 0).A != 0 {
		t.Error("the ring must lie around the cells, and not beside a narrow frame in its own")
	}
}

func TestTheBleedIsOnWhereItCouldBeSampled(t *testing.T) {
	const template = "\n[[atlas.template]]\nsource = 'art/t.tmpl'\nfile = 't.txt'\ntrim = true"
	art := files(pictures{"p": painted(9, 1, func(x, _ int) color.NRGBA { return color.NRGBA{255, 255, 255, uint8(255 * (x % 8 / 7))} })})
	art["t.tmpl"] = []byte("x")
	for keys, reach := range map[string]int{
		"": 1, "formats = ['love']": 1, "formats = ['pixi', 'json-hash']": 1, "formats = ['pixi']" + template: 1, "formats = ['go']": 1,
		"formats = ['pixi', 'phaser', 'css', 'defold', 'typescript']": 0, "filter = 'nearest'": 0,
		"formats = ['pixi']\nimage = ['astc', 'png']": 1, "formats = ['phaser']\nimage = ['astc', 'png']": 0,
		"formats = ['pixi']\nalpha = 'bleed'": 1, "mipmaps = true": 7,
		"formats = ['libgdx']\nfilter = 'nearest'\n[[atlas.sprite]]\nmatch = '*'\nfilter = 'linear'": 1,
		"formats = ['libgdx']\nfilter = 'nearest'\nlibgdx_filter = 'MipMap,Nearest'":                 7,
	} {
		p := project(t, "trim = false\n"+keys, art)
		p.Build()
		page, err := testart.Decode(p.Read("dist/a/atlas.png"))
		must(t, err)
		if got := bytes.Count(page.Pix[:4*7], []byte{255, 255, 255, 0}); got != reach {
			t.Errorf("%q bleeds %d pixels, want %d", keys, got, reach)
		}
	}
}

func TestBleedingCostsAPaletteNoVisibleColour(t *testing.T) {
	art := pictures{"p": painted(50, 20, func(x, y int) color.NRGBA {
		n := uint8(x/2 + 25*(y/2))
		return color.NRGBA{n, 7 * n, n / 2, uint8(255 * (x & y & 1))}
	})}
	a := built(t, "image = 'png8'\nquality = 1", files(art))
	must(t, a.Holds(art))
	if c := onPage(a, 0, 1, 0); c.A != 0 {
		t.Errorf("a gap is %v", c)
	}
}

func TestNoSettingForColourChangesAMap(t *testing.T) {
	values := painted(12, 8, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(100 * (x % 2)), 128, 255, uint8(200 * (x % 2))} })
	art := files(pictures{"p": testart.Sprite(12, 8, 1), "p_n": values})
	var first testart.Tree
	for _, keys := range []string{"", "alpha = 'clear'", "alpha = 'keep'", "alpha = 'premultiply'", "filter = 'nearest'", "color = 'srgb'"} {
		p := project(t, "maps = ['_n']\nscales = [1, 0.5]\nimage = ['bc7', 'png']\nmipmaps = true\n"+keys, art)
		p.Build()
		maps := testart.Tree{}
		for _, name := range []string{"atlas_n.png", "atlas_n.bc7.ktx", "atlas@0.5x_n.png", "atlas@0.5x_n.bc7.ktx"} {
			maps[name] = p.Read("dist/a/" + name)
		}
		if first == nil {
			first = maps
		}
		if err := maps.Equal(first); err != nil {
			t.Errorf("%q: %v", keys, err)
		}
	}
	for name, want := range map[string]color.NRGBA{"atlas_n.png": {0, 128, 255, 0}, "atlas@0.5x_n.png": {50, 128, 255, 100}} {
		page, err := testart.Decode(first[name])
		must(t, err)
		if got := page.NRGBAAt(0, 0); got != want {
			t.Errorf("%s starts with %v, want %v", name, got, want)
		}
	}
}
