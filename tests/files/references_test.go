package files_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const (
	group    = "[[files]]\nroot = 'a'\n"
	fontText = "info face=\"f\" size=8\ncommon lineHeight=8 scaleW=8 scaleH=8 pages=1\npage id=0 file=\"font.png\"\n%s\nchar id=65 x=0 y=0 width=8 height=8\n"
	tileset  = `<tileset tilewidth="4" tileheight="4"><image source="../tiles.png" width="8" height="8"/></tileset>`
)

func sheetOf(page string, related ...string) []byte {
	list, _ := json.Marshal(related)
	return fmt.Appendf(nil, `{"frames": {"a": {"frame": {"x":0,"y":0,"w":4,"h":4}}}, "meta": {"image": %q, "related_multi_packs": %s}}`, page, list)
}

var pathInText = regexp.MustCompile(`(?m)(?:"|^)([\w./@]+\.(?:png|webp|tsx|json))(?:"|$)`)

// only returns the one output that matches a glob, and the outputs that it names, all of which must exist.
func only(t *testing.T, p *testproject.Project, glob string) (name string, named []string) {
	t.Helper()
	outputs := p.Tree("dist/a")
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(outputs)), func(name string) bool {
		matches, _ := path.Match(glob, name)
		return !matches
	})
	if len(names) != 1 {
		t.Fatalf("%s matches %v among %v", glob, names, slices.Sorted(maps.Keys(outputs)))
	}
	for _, match := range pathInText.FindAllSubmatch(outputs[names[0]], -1) {
		file := path.Join(path.Dir(names[0]), string(match[1]))
		if named = append(named, file); outputs[file] == nil {
			t.Fatalf("%s names %s, which is not there", names[0], file)
		}
	}
	return names[0], named
}

func picture(p *testproject.Project, name string) *image.NRGBA {
	m, err := testart.Decode(p.Read("dist/a/" + name))
	p.Must(err)
	return m
}

func filled(side int, c color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		m.SetNRGBA(i%side, i/side, c)
	}
	return m
}

func TestAHashFollowsThePictureUpAChain(t *testing.T) {
	p := project(t, group+"hashed_names = true\nextrude = 1\nrename = [{ from = '^maps/one', to = 'one' }]", tree{
		"a/tiles.png": png(8, 8, 1), "a/sets/t.tsx": []byte(tileset),
		"a/maps/one.tmx": []byte(`<map><tileset source="../sets/t.tsx"/></map>`),
	})
	build(p)
	before, named := only(t, p, "one.*.tmx")
	if _, named = only(t, p, named[0]); picture(p, named[0]).Rect.Dx() != 12 {
		t.Error("the tiles are not padded")
	}
	if hash := spec.Sum(p.Read("dist/a/" + before)).String(); before != "one."+hash[:12]+".tmx" {
		t.Errorf("%s has the hash %s", before, hash)
	}
	p.Write("a/tiles.png", png(8, 8, 2))
	build(p)
	if after, _ := only(t, p, "one.*.tmx"); after == before {
		t.Error("the map keeps its name")
	}
}

func TestSheetsThatNameEachOtherChangeTheirNamesTogether(t *testing.T) {
	p := project(t, group+"hashed_names = true", tree{
		"a/x.json": sheetOf("x.png", "y.json"), "a/y.json": sheetOf("y.png", "x.json"), "a/x.png": png(4, 4, 1), "a/y.png": png(4, 4, 2),
	})
	build(p)
	before, named := only(t, p, "x.*.json")
	if _, back := only(t, p, named[1]); back[1] != before {
		t.Errorf("%s names %v", named[1], back)
	}
	p.Write("a/y.png", png(4, 4, 3))
	build(p)
	if after, _ := only(t, p, "x.*.json"); after == before {
		t.Error("a sheet with new bytes keeps its name")
	}
}

func TestEachScaleAndEncodingHasItsFiles(t *testing.T) {
	p := project(t, group+"image = ['webp', 'png']\nscales = [1, 0.5]", tree{
		"a/font.fnt": fmt.Appendf(nil, fontText, ""), "a/font.png": png(8, 8, 1),
		"a/x@2x.json": sheetOf("x@2x.png", "y.json"), "a/x@2x.png": png(4, 4, 1), "a/y.json": sheetOf("y.png"), "a/y.png": png(4, 4, 2),
	})
	build(p)
	for file, want := range map[string]string{
		"font.fnt": "font.png", "font@0.5x.fnt": "font_0.5x.png",
		"x@2x.json": "x@2x.png y.json", "x@2x.webp.json": "x@2x.webp y.webp.json", "x.png.json": "x.png y@0.5x.png.json", "x.json": "x.png y@0.5x.json",
	} {
		if _, named := only(t, p, file); strings.Join(named, " ") != want {
			t.Errorf("%s names %v", file, named)
		}
	}
}

func TestAScaledFrameIsItsPictureScaled(t *testing.T) {
	art := tree{}
	for i := range 12 {
		art[fmt.Sprintf("art/%c.png", 'a'+i)] = testart.PNG(testart.Pad(testart.Sprite(5+2*i, 27-2*i, uint64(i)), i%4, 1, 3-i%4, 2))
	}
	const atlas = "[[atlas]]\nname = '%s'\nroot = 'art'\nalpha = 'clear'\nextrude = 0\npadding = 0\nformats = ['%s']\n"
	p := project(t, "[[files]]\nname = 'loose'\nroot = 'art'\nalpha = 'clear'\nscales = [0.5]\n", art)
	p.Build()
	loose := p.Tree("dist/loose")
	for _, format := range []string{"packrat", "libgdx", "libgdx-legacy", "json-hash", "phaser", "sparrow", "cocos2d"} {
		p.Configure(fmt.Sprintf(atlas, format, format))
		p.Build()
		p.Remove("a")
		p.Tree("dist/"+format).Write(t, p.Path("a"))
		p.Configure(group + "scales = [0.5]\nexclude = '*anims*'")
		p.Build()
		name, _ := only(t, p, "*@0.5x.[ajxp][tsml]*")
		sheet, err := sheetfile.Parse(name, p.Read("dist/a/"+name))
		p.Must(err)
		page := picture(p, sheet.Pages[0].Image)
		for _, f := range sheet.Pages[0].Frames {
			want, err := testart.Decode(loose[f.Stem()+"@0.5x.png"])
			p.Must(err)
			if !testart.Same(untrimmed(page, f), want) || len(sheet.Pages[0].Frames) != len(art) {
				t.Errorf("%s: %+v differs", format, f)
			}
		}
	}
}

func untrimmed(page *image.NRGBA, f sheetfile.Frame) *image.NRGBA {
	m := image.NewNRGBA(image.Rectangle{Max: f.Size})
	w, h := f.Area.Dx(), f.Area.Dy()
	for i := range w * h {
		x, y := i%w, i/w
		at := map[sheetfile.Turn]image.Point{sheetfile.Upright: {x, y}, sheetfile.Clockwise: {y, w - 1 - x}, sheetfile.CounterClockwise: {h - 1 - y, x}}[f.Turn]
		if c := page.NRGBAAt(f.Area.Min.X+x, f.Area.Min.Y+y); c.A > 0 {
			m.SetNRGBA(f.Offset.X+at.X, f.Offset.Y+at.Y, c)
		}
	}
	return m
}

func TestScaledNeighboursStayApart(t *testing.T) {
	red, blue := color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	page := filled(12, red) // each region has a ring of its own colour
	draw.Draw(page, image.Rect(6, 0, 12, 12), image.NewUniform(blue), image.Point{}, draw.Src)
	p := project(t, group+"scales = [0.25]", tree{
		"a/s.png": testart.PNG(page), "a/s.atlas": []byte("s.png\nsize: 12, 12\nred\nbounds: 1, 1, 4, 8\nblue\nbounds: 7, 1, 4, 8\n"),
	})
	build(p)
	sheet, err := sheetfile.Parse("s", p.Read("dist/a/s@0.25x.atlas"))
	p.Must(err)
	scaled := picture(p, "s@0.25x.png")
	for i, want := range []color.NRGBA{red, blue} {
		sampled := sheet.Pages[0].Frames[i].Area.Inset(-1)
		for n := range sampled.Dx() * sampled.Dy() {
			if got := scaled.NRGBAAt(sampled.Min.X+n%sampled.Dx(), sampled.Min.Y+n/sampled.Dx()); got != want {
				t.Fatalf("%v has %v in reach", sampled, got)
			}
		}
	}
}

func TestAGlyphTakesNoPartOfItsNeighbourAlong(t *testing.T) {
	page := filled(8, color.NRGBA{R: 255, A: 255})
	draw.Draw(page, image.Rect(3, 0, 8, 8), image.NewUniform(color.NRGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	const glyphs = "page id=0 file=\"f.png\"\nchar id=65 x=0 y=0 width=3 height=8\nchar id=66 x=3 y=0 width=4 height=8\n"
	p := project(t, group+"scales = [0.5]\nalpha = 'clear'", tree{"a/f.png": testart.PNG(page), "a/f.fnt": []byte(glyphs)})
	build(p)
	want := []byte{255, 0, 0, 255, 255, 0, 0, 128, 0, 0, 0, 0, 0, 0, 255, 255, 0, 0, 255, 255}
	if got := picture(p, "f_0.5x.png").Pix[:len(want)]; !slices.Equal(got, want) || !strings.Contains(string(p.Read("dist/a/f@0.5x.fnt")), "id=66 x=3 y=0 width=2") {
		t.Error(got)
	}
}

func TestThePagesOfAFontKeepOneSize(t *testing.T) {
	const font = "common scaleW=8 scaleH=8\npage id=0 file=\"0.png\"\npage id=1 file=\"1.png\"\nchar x=0 y=0 width=3 height=8\nchar x=5 y=0 width=3 height=8\n"
	p := project(t, group+"scales = [0.5]", tree{"a/0.png": png(8, 8, 1), "a/1.png": png(8, 8, 2), "a/f.fnt": []byte(font)})
	build(p)
	if text := string(p.Read("dist/a/f@0.5x.fnt")); !strings.Contains(text, "scaleW=6 scaleH=4") || picture(p, "1_0.5x.png").Rect.Dx() != 6 {
		t.Error(text)
	}
}

func TestPagesOfValuesKeepThem(t *testing.T) {
	soft := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	for i := range 64 {
		soft.SetNRGBA(i%8, i/8, color.NRGBA{uint8(4 * i), uint8(2 * i), 0, uint8(4 * i)})
	}
	hidden := filled(8, color.NRGBA{200, 100, 50, 0})
	for i := 0; i < 64; i += 2 {
		hidden.SetNRGBA(i%8, i/8, color.NRGBA{100, 50, 0, 200})
	}
	atlas := func(page, fields string) []byte { return []byte(page + "\nsize: 8, 8\n" + fields) }
	p := project(t, group+"alpha = 'premultiply'\nscales = [1, 0.5]", tree{
		"a/font.fnt": fmt.Appendf(nil, fontText, "distanceField fieldType=msdf distanceRange=4"), "a/font.png": testart.InDisplayP3(testart.PNG(hidden)),
		"a/pma.atlas": atlas("pma.png", "pma: true\na\nbounds: 0, 0, 8, 8"), "a/pma.png": testart.PNG(hidden),
		"a/old.atlas": atlas("old.png", "a\nxy: 0, 0\nsize: 8, 8"), "a/old.png": testart.PNG(soft),
		"a/straight.atlas": atlas("straight.png", "a\nbounds: 0, 0, 8, 8"), "a/straight.png": testart.PNG(hidden),
	})
	build(p)
	for name, want := range map[string]*image.NRGBA{
		"font.png": hidden, "pma.png": hidden, "old.png": soft,
		"font_0.5x.png": filled(4, color.NRGBA{150, 75, 25, 100}), "pma@0.5x.png": filled(4, color.NRGBA{150, 75, 25, 100}),
	} {
		if got := picture(p, name); !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("%s has %v", name, got.Pix[:8])
		}
	}
	if text := string(p.Read("dist/a/straight.atlas")); !strings.Contains(text, "8\npma:true\na") || picture(p, "straight.png").Pix[0] != 78 {
		t.Error(text)
	}
	p.Configure(group + "image = 'png8'\nquality = 1\ninclude = 'font.*'")
	if build(p); !slices.Equal(picture(p, "font.png").Pix, hidden.Pix) {
		t.Error("the distances went through a palette")
	}
}

func TestAMapWithAStalePathFollowsItsPicture(t *testing.T) {
	const stale = `{"layers":[], "tilewidth":4, "tilesets":[{"image":"%s", "imageheight":8, "imagewidth":8, "name":"t", "tileheight":4, "tilewidth":4}]}`
	p := project(t, group+"extrude = 1", tree{"a/img/tiles.png": png(8, 8, 1), "a/copy/tiles.png": png(8, 8, 1), "a/m.json": fmt.Appendf(nil, stale, `..\/..\/img\/tiles.png`)})
	build(p)
	want := strings.NewReplacer(":8", ":12", "4}]", `4, "spacing":2, "margin":1}]`).Replace(fmt.Sprintf(stale, `img\/tiles.png`))
	if got := string(p.Read("dist/a/m.json")); got != want || picture(p, "copy/tiles.png").Rect.Dx() != 12 {
		t.Error(got)
	}
	p.Write("a/other.json", fmt.Appendf(nil, stale, "renamed.png"))
	p.Refusal("a/other.json:1", "no renamed.png", "has its size")
}

func TestWhatCannotBeMadeRightIsRefused(t *testing.T) {
	p := project(t, group, tree{"a/tiles.png": png(8, 8, 1), "a/a.svg": []byte("<svg/>")})
	for _, c := range []struct{ keys, file, text, want string }{
		{"scales = [0.3]", "s/t.tsx", tileset, "t.tsx:1: tiles.png: its tiles of 4x4 would not be whole pixels"},
		{"extrude = 1", "s/t.tsx", strings.Replace(tileset, `"4"`, `"16"`, 1), "t.tsx:1: tiles.png: it is 8x8, which holds no whole tile"},
		{"extrude = 1", "s/t.tsx", strings.Replace(tileset, `"4"`, `"4.5"`, 1), "must be whole numbers"},
		{"scales = [0.5]", "s/m.tmx", "<map>" + tileset + `<tileset source="gone.tsx"/></map>`, "gone.tsx cannot be, as it is not in the group;"},
		{"scales = [0.5]", "s/m.tmx", "<map>" + tileset + `<tileset source="../a.svg"/></map>`, "a.svg cannot be, as packrat does not scale that kind"},
		{"extrude = 1", "s/m.tmx", "<map>" + tileset + "\n" + `<imagelayer><image source="../tiles.png"/></imagelayer></map>`, "s/m.tmx:2 uses it whole"},
		{"scales = [0.5]", "s/a.tscn", "[gd_scene]\n[ext_resource path=\"res://a/tiles.png\"]", "add 1 to `scales`"},
		{"scales = [0.5]", "s/a.atlas", "../tiles.png\nsize: 16, 16\na\nbounds: 0, 0, 16, 16", "Spine and libGDX would cut it differently"},
		{"scales = [0.5]", "s/a.json", strings.Replace(string(sheetOf("../tiles.png")), `{"frame":`, `{"triangles": [], "frame":`, 1), "polygons"},
		{"hashed_names = true", "s/a.json", string(sheetOf("../tiles.png"))[:60], "cut off"},
	} {
		p.Remove("a/s")
		p.Write("a/"+c.file, []byte(c.text))
		p.Configure(group + c.keys)
		p.Refusal(c.want)
		p.Configure(group)
		p.Build()
	}

	p.Remove("a/s")
	tree{"a/font.fnt": fmt.Appendf(nil, fontText, ""), "a/skin.atlas": []byte("tiles.png\nsize: 8, 8\nfont\nbounds: 0, 0, 8, 8")}.Write(t, p.Dir)
	p.Configure(group + "scales = [0.5]")
	p.Refusal("a/font.fnt:3", `the region "font"`)
}

func TestAPictureOutsideTheGroupIsWarnedOf(t *testing.T) {
	p := project(t, group+"include = '*.fnt'\n[[files]]\nname = 'b'\nroot = 'a'\ninclude = '*.png'\nimage = 'webp'", tree{
		"a/font.fnt": fmt.Appendf(nil, fontText, ""), "a/font.png": png(8, 8, 1),
	})
	if r := build(p); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Message, `the group "b" changes`) {
		t.Error(r.Warnings)
	}
	p.Configure(group + "include = '*.fnt'\nscales = [0.5]\nrename = [{ from = '^', to = 'deep/' }]")
	if r := build(p); len(r.Warnings) != 1 || !strings.Contains(string(p.Read("dist/a/deep/font.fnt")), `"../font.png"`) {
		t.Error(r.Warnings)
	}
}

func TestWhatAProgramWritesIsRewrittenToo(t *testing.T) {
	const script = `case "$0" in *.png) cp "$0" "$1/font.webp";; *) cp "$0" "$1";; esac`
	p := project(t, group+"hashed_names = true\nrun = ['sh', '-c', '"+script+"', '{in}', '{outdir}']", tree{
		"a/font.fnt": fmt.Appendf(nil, fontText, ""), "a/font.png": png(8, 8, 1),
	})
	for seed := range uint64(3) {
		p.Write("a/font.png", png(8, 8, seed))
		r := build(p)
		if _, named := only(t, p, "font.*.fnt"); path.Ext(named[0]) != ".webp" || seed > 0 && r.Ran != 1 {
			t.Errorf("it names %v, after %d runs", named, r.Ran)
		}
		p.Remove(".packrat/cache")
		p.Must(testproject.Errors(p.Try(command.Request{})))
		p.Write("a/font.fnt", fmt.Appendf(nil, fontText, fmt.Sprint("chars count=", seed)))
		build(p)
	}
}

func TestACopyKeepsTheSpellingOfItsName(t *testing.T) {
	p := project(t, group, tree{"a/fore\u0302t.txt": []byte("a")})
	build(p)
	wantNames(t, p, "a/fore\u0302t.txt")
}
