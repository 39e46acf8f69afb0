package encodings_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func draw(w, h int, at func(x, y int) color.NRGBA) []byte { return testart.PNG(paint(w, h, at)) }

func paint(w, h int, at func(x, y int) color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			m.SetNRGBA(x, y, at(x, y))
		}
	}
	return m
}

// balls returns shaded discs with soft edges, which hold far more than 256 colours between them.
func balls() testart.Tree {
	files := testart.Tree{}
	for n := range 6 {
		side := 29 + 5*n
		files[fmt.Sprintf("art/ball%c.png", 'a'+n)] = draw(side, side, func(x, y int) color.NRGBA {
			depth := float64(side)/2 - math.Hypot(float64(x-side/2), float64(y-side/2))
			return color.NRGBA{uint8(40*n + x), uint8(200 - 2*y - 10*n), uint8(60 + x + y), uint8(min(max(100*depth, 0), 255))}
		})
	}
	return files
}

// squares returns opaque sprites in pure red, green and blue, whose sides fit no block.
func squares() testart.Tree {
	files := testart.Tree{}
	for n := range 12 {
		pure := []color.NRGBA{{R: 255, A: 255}, {G: 255, A: 255}, {B: 255, A: 255}}[n%3]
		files[fmt.Sprintf("art/square%c.png", 'a'+n)] = draw(9+n, 23-n, func(_, _ int) color.NRGBA { return pure })
	}
	return files
}

type project struct {
	*testproject.Project
	report   spec.Report
	manifest spec.Manifest
}

func newProject(t *testing.T, keys string, files testart.Tree) *testproject.Project {
	t.Helper()
	return testproject.New(t, t.TempDir(), "[[atlas]]\nname = 'a'\nroot = 'art'\nanimations = 'none'\n"+keys, files)
}

func built(t *testing.T, keys string, files testart.Tree) project {
	t.Helper()
	p := project{Project: newProject(t, keys, files)}
	p.report = p.Build()["a"]
	p.Must(json.Unmarshal(must(os.ReadFile(p.output("atlas.json"))), &p.manifest))
	return p
}

func (p project) output(name string) string { return p.Path("dist/a/" + name) }

// compare returns the PSNR of premultiplied RGBA over the visible pixels of want, and how many
// pixels that were fully transparent or opaque no longer are. With asIs, nothing is multiplied.
func compare(want, got *image.NRGBA, asIs bool) (psnr float64, spoiled int) {
	var sum, visible float64
	for i := 0; i < len(want.Pix); i += 4 {
		a, b := want.Pix[i:i+4], got.Pix[i:i+4]
		if (a[3] == 0 || a[3] == 255) && a[3] != b[3] {
			spoiled++
		}
		if a[3] == 0 {
			continue
		}
		visible++
		for c := range 4 {
			x, y := float64(a[c]), float64(b[c])
			if c < 3 && !asIs {
				x, y = math.Round(x*float64(a[3])/255), math.Round(y*float64(b[3])/255)
			}
			sum += (x - y) * (x - y)
		}
	}
	return 10 * math.Log10(255*255*4*visible/sum), spoiled
}

func TestOtherDecodersSeeTheReportedFidelity(t *testing.T) {
	for _, keys := range []string{"", "alpha = 'premultiply'\ncontainer = 'ktx2'\ndither = true\ncompression = 'best'"} {
		lossy := built(t, "image = ['astc', 'bc7', 'webp-lossy', 'png8']\n"+keys, balls())
		exact := built(t, "align = 4\nmultiple_of = 4\n"+keys, balls())
		page, want := lossy.manifest.Pages[0], decodePage(t, exact.output("atlas.png"))
		container := map[bool]string{false: "ktx", true: "ktx2"}[keys != ""]
		names := map[string]string{"astc": "atlas.astc." + container, "bc7": "atlas.bc7." + container, "webp-lossy": "atlas.webp", "png8": "atlas.png"}
		if page.Image != "atlas.png" || !maps.Equal(page.Images, names) || len(lossy.report.Encodings) != 4 {
			t.Fatalf("the page is %+v, and the report %+v", page, lossy.report.Encodings)
		}
		for _, report := range lossy.report.Encodings {
			file := lossy.output(names[report.Encoding])
			psnr, spoiled := compare(want, decodePage(t, file), lossy.manifest.Premultiplied)
			if psnr < 32 || spoiled > 0 || math.Abs(psnr-*report.PSNR) > 0.5 || report.Bytes != must(os.Stat(file)).Size() {
				t.Errorf("%s with %q: %.2f dB and %d spoiled pixels; reported as %.2f dB in %d bytes", report.Encoding, keys, psnr, spoiled, *report.PSNR, report.Bytes)
			}
		}
	}
}

func TestLosslessPagesAreExact(t *testing.T) {
	p := built(t, "image = ['webp', 'png']", balls())
	if !slices.Equal(decodePage(t, p.output("atlas.webp")).Pix, decodePage(t, p.output("atlas.png")).Pix) {
		t.Error("the WebP page differs from the PNG")
	}
	for _, colours := range []int{1, 3, 15, 255} { // the gaps add one
		files := testart.Tree{"art/dot.png": draw(1, 1, func(_, _ int) color.NRGBA { return color.NRGBA{A: 255} })}
		files["art/a.png"] = draw(19, 17, func(x, y int) color.NRGBA {
			n := uint8((x + 19*y) % colours)
			return color.NRGBA{n, 7 * n, n / 2, 255 - n/2}
		})
		p := built(t, "image = 'png8'\nquality = 1\ndither = true", files)
		if !testart.Same(p.Atlas("a").Images[0], built(t, "", files).Atlas("a").Images[0]) || p.report.Encodings[0].PSNR != nil {
			t.Errorf("%d colours are not exact in png8", colours)
		}
	}
}

func TestMipLevelsKeepSpritesApart(t *testing.T) {
	const (
		bare     = "extrude = 0\nalpha = 'clear'\n"
		rounding = 4 // what a block's coarse endpoints add to a pure colour
		crowding = 8 // the same for a block in a gap, which holds the rings of up to four sprites
	)
	for _, c := range []struct {
		keys        string
		safe, slack int
	}{
		{bare + "image = 'astc'", 1, rounding},
		{bare + "image = 'bc7'\nalign = 16", 3, rounding},
		{bare + "image = 'astc'\npadding = 20\npower_of_two = false", 2, rounding},
		{"image = 'astc'", 0, rounding},
		{"image = 'bc7'\nalign = 16", 2, crowding},
	} {
		p := built(t, "mipmaps = true\ndedupe = false\n"+c.keys, squares())
		wantNotes(t, p.report, fmt.Sprint("mip level ", c.safe))
		x := readTexture(t, p.output(p.manifest.Pages[0].Image))
		if max(x.width, x.height)>>(len(x.levels)-1) != 1 || !p.manifest.Mipmaps {
			t.Fatalf("%q: a %dx%d page has %d levels", c.keys, x.width, x.height, len(x.levels))
		}
		for _, level := range []int{0, c.safe} {
			m := x.decode(t, level)
			for n, f := range p.manifest.Frames {
				// These are the texels that bilinear samples within the frame touch.
				r := f.Frame
				texel := func(at, size, full int) int { return int(math.Floor(float64(at*size)/float64(full) - 0.5)) }
				area := image.Rect(texel(r.X, m.Rect.Dx(), x.width), texel(r.Y, m.Rect.Dy(), x.height),
					texel(r.X+r.Width, m.Rect.Dx(), x.width)+2, texel(r.Y+r.Height, m.Rect.Dy(), x.height)+2)
				own, foreign := light(m, area.Intersect(m.Rect), n%3)
				if own < 100 || foreign > c.slack {
					t.Errorf("%q, level %d: %s shows %d of its own colour and %d of another", c.keys, level, f.Key, own, foreign)
				}
			}
		}
	}
}

// light returns the most that an area shows of one channel, and of the two others.
func light(m *image.NRGBA, area image.Rectangle, channel int) (own, foreign int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := m.Pix[m.PixOffset(x, y):]
			for c := range 3 {
				shown := int(pixel[c]) * int(pixel[3]) / 255
				if c == channel {
					own = max(own, shown)
				} else {
					foreign = max(foreign, shown)
				}
			}
		}
	}
	return own, foreign
}

func TestMapsAreData(t *testing.T) {
	// Were this colour, so faint an alpha would let an encoder do as it liked with the rest.
	normals := draw(32, 32, func(x, y int) color.NRGBA { return color.NRGBA{uint8(64 + 4*x), uint8(64 + 4*y), 230, 3} })
	files := testart.Tree{"art/wall.png": testart.PNG(testart.Sprite(32, 32, 1)), "art/wall_n.png": normals}
	p := built(t, "image = ['astc', 'bc7', 'webp-lossy', 'png8']\ncontainer = 'ktx2'\nalpha = 'premultiply'\nmaps = '_n'", files)
	names := p.manifest.Pages[0].MapImages["_n"]
	if len(names) != 4 || p.manifest.Pages[0].Maps["_n"] != "atlas_n.png" {
		t.Fatalf("the page is %+v", p.manifest.Pages[0])
	}
	for _, name := range names {
		if psnr, _ := compare(must(testart.Decode(normals)), decodePage(t, p.output(name)), true); psnr < 35 {
			t.Errorf("%s keeps only %.1f dB", name, psnr)
		}
	}
	const linearBC7, srgbBC7 = 145, 146
	colour, data := readTexture(t, p.output("atlas.bc7.ktx2")), readTexture(t, p.output("atlas_n.bc7.ktx2"))
	if colour.format != srgbBC7 || data.format != linearBC7 {
		t.Errorf("the sprites have format %d and the map %d", colour.format, data.format)
	}
}

func TestARecolourEqualsAColdBuild(t *testing.T) {
	p := built(t, "image = ['astc', 'bc7', 'webp-lossy', 'png8']\nmipmaps = true\nhashed_names = true\nscales = [1, 0.5]", balls())
	ball := must(testart.Decode(balls()["art/ballc.png"]))
	ball.SetNRGBA(20, 20, color.NRGBA{R: 255, A: 255})
	p.Write("art/ballc.png", testart.PNG(ball))
	p.Build()
	p.WantCold()
}

func wantNotes(t *testing.T, report spec.Report, parts ...string) {
	t.Helper()
	matches := func(note spec.Problem, part string) bool { return strings.Contains(note.Message, part) }
	if !slices.EqualFunc(report.Notes, parts, matches) {
		t.Errorf("the notes are %q, want %q", report.Notes, parts)
	}
}

func TestNotes(t *testing.T) {
	wantNotes(t, built(t, "quality = 90\ndither = true\ncontainer = 'ktx2'", squares()).report, "`quality` has no", "`dither` has no", "`container` has no")
	wantNotes(t, built(t, "image = ['bc7', 'png8']\nquality = 50\ndither = true\ncontainer = 'ktx'", balls()).report)

	noise := testart.Sprite(24, 24, 1)
	pixelArt := testart.Tree{"art/tile.png": draw(24, 24, func(x, y int) color.NRGBA {
		n := noise.NRGBAAt(x, y).R
		return color.NRGBA{n & 0xc0, n << 2 & 0xc0, n << 4 & 0xc0, 255}
	})}
	wantNotes(t, built(t, "image = ['bc7', 'png8']", pixelArt).report, "pixel art, whose colours bc7 changes")
}

func TestColumnsFixTheWidthOfAGrid(t *testing.T) {
	tiles := testart.Tree{}
	for n := range 48 {
		tiles[fmt.Sprintf("art/t%02d.png", n)] = testart.PNG(testart.Sprite(8, 8, uint64(n)))
	}
	const grid = "layout = 'grid'\npadding = 0\n"
	for keys, want := range map[string][3]int{
		"columns = 8":                 {1, 64, 48},
		"columns = 50":                {1, 400, 8},
		"columns = 5\nmax_size = 48":  {2, 40, 48},
		"columns = 8\nimage = 'astc'": {1, 64, 48},
	} {
		m := built(t, grid+keys, tiles).manifest
		if got := [3]int{len(m.Pages), m.Pages[0].Width, m.Pages[0].Height}; got != want {
			t.Errorf("%q gives pages, width and height %v, want %v", keys, got, want)
		}
		columns := want[1] / 8
		if r := m.Frames[27].Frame; r.X != 27%columns*8 || r.Y != 27/columns*8 {
			t.Errorf("%q puts tile 27 at %v", keys, r)
		}
	}
	newProject(t, grid+"columns = 9\nmax_size = 64", tiles).Refusal("9 columns need a page 72 pixels wide", "raise max_size")
}

func TestAlignedSpritesAreWhole(t *testing.T) {
	p := built(t, "align = 8\nborder = 1\nextrude = 1\nrotate = true\ntrim = false\nmax_size = 128", balls())
	want := map[string]*image.NRGBA{}
	for _, f := range p.manifest.Frames {
		want[f.Key] = must(testart.Decode(balls()["art/"+f.Name+".png"]))
		if f.Frame.X%8 != 0 || f.Frame.Y%8 != 0 {
			t.Errorf("%s lies at %v", f.Key, f.Frame)
		}
	}
	p.Must(p.Atlas("a").Holds(want))
}

func TestHashedManifestsStillFindEachOther(t *testing.T) {
	p := newProject(t, "hashed_names = 'all'\nmax_size = 64\nimage = ['webp', 'png']\nformats = ['packrat', 'pixi', 'typescript']", balls())
	p.Build()
	outputs, links := p.Tree("dist/a"), 0
	delete(outputs, ".atlas.packrat")
	for name, data := range outputs {
		if hashed := strings.Contains(name, "."+spec.Sum(data).String()[:12]+"."); hashed == (name == "atlas.ts") {
			t.Errorf("%s has hash %v", name, spec.Sum(data))
		}
		for _, link := range regexp.MustCompile(`"(atlas_[^"]*\.json)"`).FindAllSubmatch(data, -1) {
			links++
			if outputs[string(link[1])] == nil {
				t.Errorf("%s names %s, which is missing", name, link[1])
			}
		}
	}
	if links == 0 {
		t.Error("no manifest names another")
	}
}

func TestPremultipliedJPEGIsMultipliedOnce(t *testing.T) {
	grey := draw(16, 16, func(_, _ int) color.NRGBA { return color.NRGBA{200, 200, 200, 128} })
	p := built(t, "image = 'jpeg'\nalpha = 'premultiply'", testart.Tree{"art/grey.png": grey})
	if got := decodePage(t, p.output("atlas.jpg")).NRGBAAt(8, 8).R; got < 99 || got > 101 {
		t.Errorf("grey 200 at alpha 128 gives %d, want 100", got)
	}
}

func TestJPEGLiesOverBlackButItsMapsDoNot(t *testing.T) {
	for alpha, want := range map[uint8]uint8{0: 0, 128: 100, 255: 200} {
		grey := draw(16, 16, func(_, _ int) color.NRGBA { return color.NRGBA{200, 200, 200, alpha} })
		p := built(t, "image = 'jpeg'\nmaps = '_n'\nalpha = 'keep'\ntrim = false", testart.Tree{"art/grey.png": grey, "art/grey_n.png": grey})
		colour, data := decodePage(t, p.output("atlas.jpg")).NRGBAAt(8, 8).R, decodePage(t, p.output("atlas_n.jpg")).NRGBAAt(8, 8).R
		if square(colour, want) > 1 || square(data, 200) > 1 {
			t.Errorf("grey 200 at alpha %d gives %d, and %d in a map; want %d and 200", alpha, colour, data, want)
		}
		if p.report.Encodings[0].PSNR == nil {
			t.Errorf("at alpha %d the JPEG is reported as exact", alpha)
		}
	}
}
