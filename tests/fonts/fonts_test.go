// Package fonts_test builds atlases that have fonts, and reads them as a game would.
package fonts_test

import (
	"encoding/xml"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

type tree = testart.Tree

const (
	atlas = "[[atlas]]\nname = 'ui'\nroot = 'art'\n"
	body  = "\n[[atlas.font]]\nname = 'body'\nsource = 'go.ttf'\nsize = 20\n"
	texts = "chars_from = 'text/*'\n"
)

func project(t *testing.T, config string, files tree) *testproject.Project {
	all := tree{"go.ttf": goregular.TTF, "art/a.png": testart.PNG(testart.Sprite(9, 30, 1))}
	maps.Copy(all, files)
	return testproject.New(t, t.TempDir(), config, all)
}

// record is a line of BMFont text, or an element of its XML.
type record struct {
	name   string
	values map[string]string
}

func (r record) number(key string) int {
	n, err := strconv.Atoi(r.values[key])
	if err != nil {
		panic(fmt.Sprint(r, err))
	}
	return n
}

var attribute = regexp.MustCompile(`(\w+)=(?:"([^"]*)"|(\S+))`)

func readText(data []byte) (records []record) {
	for line := range strings.Lines(string(data)) {
		r := record{strings.Fields(line)[0], map[string]string{}}
		for _, found := range attribute.FindAllStringSubmatch(line, -1) {
			r.values[found[1]] = found[2] + found[3]
		}
		records = append(records, r)
	}
	return records
}

func readXML(data []byte) (records []record) {
	decoder := xml.NewDecoder(strings.NewReader(string(data)))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if element, is := token.(xml.StartElement); is && element.Name.Local != "font" && element.Name.Local != "pages" {
			r := record{element.Name.Local, map[string]string{}}
			for _, a := range element.Attr {
				r.values[a.Name.Local] = a.Value
			}
			records = append(records, r)
		}
	}
	return records
}

func only(records []record, name string) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.name != name })
}

// wantLooks draws each character by a .fnt in dist/ui alone, and compares it with another rasteriser's.
func wantLooks(t *testing.T, p *testproject.Project, file string, source []byte, size int) {
	t.Helper()
	parsed, err := opentype.Parse(source)
	p.Must(err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	p.Must(err)
	records := readText(p.Read("dist/ui/" + file))
	var pages []*image.NRGBA
	for _, page := range only(records, "page") {
		m, err := testart.Decode(p.Read("dist/ui/" + page.values["file"]))
		p.Must(err)
		pages = append(pages, m)
	}
	base := only(records, "common")[0].number("base")
	for _, c := range only(records, "char") {
		char, want := rune(c.number("id")), image.NewAlpha(image.Rect(-size, -size, 3*size, 3*size))
		pen := font.Drawer{Dst: want, Src: image.Opaque, Face: face, Dot: fixed.P(0, base)}
		pen.DrawString(string(char))
		if miss := pen.Dot.X - fixed.I(c.number("xadvance")); max(miss, -miss) > 33 {
			t.Errorf("%s: %q advances by %d, want %v", file, char, c.number("xadvance"), pen.Dot.X)
		}
		quad := image.Rect(0, 0, c.number("width"), c.number("height")).Add(image.Pt(c.number("xoffset"), c.number("yoffset")))
		toPage := image.Pt(c.number("x"), c.number("y")).Sub(quad.Min)
		for i, alpha := range want.Pix {
			got, at := 0, image.Pt(i%want.Stride, i/want.Stride).Add(want.Rect.Min)
			if at.In(quad) {
				got = int(pages[c.number("page")].NRGBAAt(at.X+toPage.X, at.Y+toPage.Y).A)
			}
			if miss := got - int(alpha); max(miss, -miss) > 64 {
				t.Fatalf("%s: %q has alpha %d at %v, want %d", file, char, got, at, alpha)
			}
		}
	}
}

func beyondASCII(p *testproject.Project) (chars string) {
	for _, c := range only(readText(p.Read("dist/ui/body.fnt")), "char") {
		if c.number("id") > '~' {
			chars += string(rune(c.number("id")))
		}
	}
	return chars
}

func TestGlyphsLookRightWhateverTheAtlasDoesToSprites(t *testing.T) {
	for _, settings := range []string{
		"", "rotate = true\nextrude = 2\npadding = 0", "max_size = 64", "alpha = 'premultiply'\ntrim = false", "maps = ['_n']\nalign = 4",
		"image = ['webp', 'png']\nhashed_names = true", "pages_out = 'dist/ui/img'", "layout = 'fixed'\ntrim_threshold = 200",
	} {
		t.Run(settings, func(t *testing.T) {
			p := project(t, atlas+"scales = [1, 0.5]\n"+settings+body+"chars = 'é€Ж'", nil)
			if r := p.Build()["ui"]; r.Frames != 1 {
				t.Errorf("%d frames, want the sprite alone", r.Frames)
			}
			if got := beyondASCII(p); got != "éЖ€" || len(only(readText(p.Read("dist/ui/body.fnt")), "char")) != 98 {
				t.Errorf("the font has %q, or lacks some ASCII", got)
			}
			wantLooks(t, p, "body.fnt", goregular.TTF, 20)
			wantLooks(t, p, "body@0.5x.fnt", goregular.TTF, 10)
		})
	}
}

func TestEveryFileOfAFontSaysTheSame(t *testing.T) {
	p := project(t, atlas+"formats = ['packrat', 'phaser']\nbasename = 'a&b'"+body, nil)
	p.Build()
	text := readText(p.Read("dist/ui/body.fnt"))
	if xml := readXML(p.Read("dist/ui/body.xml")); fmt.Sprint(xml) != fmt.Sprint(text) {
		t.Errorf("the XML has %v\nand the text %v", xml, text)
	}
	native, err := testart.Load(p.Path("dist/ui/a&b.json"))
	p.Must(err)
	for i, c := range only(text, "char") {
		want := spec.Glyph{
			ID: rune(c.number("id")), Advance: c.number("xadvance"), Offset: spec.Point{X: c.number("xoffset"), Y: c.number("yoffset")},
			Frame: spec.Rect{X: c.number("x"), Y: c.number("y"), Width: c.number("width"), Height: c.number("height")},
		}
		if got := native.Fonts[0].Glyphs[i]; got != want {
			t.Errorf("the manifest has %+v, and the text %+v", got, want)
		}
	}
}

func TestTheManifestNamesAHashedFont(t *testing.T) {
	p := project(t, atlas+"hashed_names = 'all'"+body, nil)
	p.Build()
	for name := range p.Tree("dist/ui") {
		if strings.HasSuffix(name, ".json") {
			native, err := testart.Load(p.Path("dist/ui/" + name))
			p.Must(err)
			if file := native.Fonts[0].File; !strings.Contains(file, spec.Sum(p.Read("dist/ui/" + file)).String()[:12]) {
				t.Errorf("%s does not hold its hash", file)
			}
			return
		}
	}
	t.Fatal("no manifest")
}

func TestATranslationAddsItsGlyphsAndMovesNothing(t *testing.T) {
	p := project(t, atlas+body+texts, tree{"text/en.json": []byte(`["hi"]`)})
	p.Build()
	before := string(p.Read("packrat.lock"))
	p.Write("text/de.json", []byte(`{"hello": "Gr\u00fcße"}`))
	if r := p.Build()["ui"]; r.Decoded != 2 || beyondASCII(p) != "ßü" {
		t.Errorf("%d drawings gave %q", r.Decoded, beyondASCII(p))
	}
	for line := range strings.Lines(before) {
		if strings.Contains(line, " sprite ") && !strings.Contains(string(p.Read("packrat.lock")), line) {
			t.Errorf("the lock has lost %q", line)
		}
	}
	wantLooks(t, p, "body.fnt", goregular.TTF, 20)
	p.WantCold()

	p.Write("go.ttf", gobold.TTF)
	p.Remove("text/de.json")
	p.Build()
	if got := beyondASCII(p); got != "" {
		t.Errorf("the font still has %q", got)
	}
	wantLooks(t, p, "body.fnt", gobold.TTF, 20)
	p.WantCold()
}

func TestEscapesGoByTheKindOfFile(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.json", `{"a": "\u00e9\u00E8 \\u00f1 \\\u00e5 &#230;", "half`, "åèé"},
		{"a.properties", `a=\u0416`, "Ж"},
		{"a.lua", `"\u{e9} \195\188 \xc3\xb1 \\195\\165 \255\10"`, "éñü"},
		{"a.js", `"\xFC"`, "ü"},
		{"a.po", "msgstr \"\"\n\"Content-Type: text/plain; charset=KOI8-R\\n\"\nmsgstr \"\xf6\"", "Ж"},
		{"a.YAML", `"\U000000e9"`, "é"},
		{"a.xml", `<a>&#233;&#xe8;&ntilde; \u00e5</a>`, "åèéñ"},
		{"a.txt", "\ufeffé \\u00e8 &#230;\t\r\n\u0085", "é"},
	} {
		p := project(t, atlas+body+texts, tree{"text/" + c.file: []byte(c.text)})
		if r := p.Build()["ui"]; beyondASCII(p) != c.want || len(r.Warnings) > 0 {
			t.Errorf("%s gives %q and %v, want %q", c.text, beyondASCII(p), r.Warnings, c.want)
		}
	}
}

func TestADecomposedLetterIsDrawnWholeToo(t *testing.T) {
	p := project(t, atlas+body+texts, tree{"text/a.txt": []byte("e\u0301")})
	p.Build()
	if got := beyondASCII(p); !strings.HasPrefix(got, "é") {
		t.Errorf("the font has %q", got)
	}
}

func TestALackingCharacterIsNamedWithItsFile(t *testing.T) {
	p := project(t, atlas+body+"chars = '☃'\nchars_from = ['text/*', 'txet/*']", tree{"text/ja.json": []byte(`["日é\ud83d\ude00\ufe0f\u200d"]`)})
	for range 2 { // the second build does nothing, and says as much
		got := fmt.Sprint(p.Build()["ui"].Warnings)
		for _, want := range []string{`go.ttf: it lacks U+2603 '☃', which`, `text/ja.json: the font "body" cannot show U+65E5 '日', U+1F600 '😀', which go.ttf`, `chars_from "txet/*" matches no file`} {
			if !strings.Contains(got, want) {
				t.Errorf("no %s in %s", want, got)
			}
		}
	}
}

func TestCharsThatMeanMoreGetANote(t *testing.T) {
	for chars, want := range map[string]string{"éА-Я": `"А-Я" is no range`, "text/de.json": "`chars_from`", "a-z.é": ""} {
		if got := fmt.Sprint(project(t, atlas+body+"chars = '"+chars+"'", nil).Build()["ui"].Notes); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s gives %s", chars, got)
		}
	}
}

func TestAnAtlasMayHaveOnlyFonts(t *testing.T) {
	files := tree{"text/a.txt": []byte("é"), "stray.png": []byte("no picture")}
	p := project(t, "[[atlas]]\nname = 'ui'"+body+texts+"[[files]]\nroot = 'text'", files)
	if r := p.Build()["ui"]; len(r.Warnings)+len(r.Notes)+r.Frames > 0 {
		t.Errorf("got %+v", r)
	}
	wantLooks(t, p, "body.fnt", goregular.TTF, 20)
}

func TestAFontMayComeFromAGroup(t *testing.T) {
	config := atlas + "[[atlas.font]]\nname = 'body'\nsource = 'dist/raw/b.ttf'\nchars_from = 'dist/raw/*.txt'\n[[files]]\nroot = 'raw'"
	p := project(t, config, tree{"raw/b.ttf": gobold.TTF, "raw/a.txt": []byte("é"), "raw/b.txt": []byte("ñ")})
	p.Build()
	p.Remove("raw/b.txt")
	p.Build()
	if got := beyondASCII(p); got != "é" {
		t.Errorf("the font has %q", got)
	}
	wantLooks(t, p, "body.fnt", gobold.TTF, 32)
}

func TestAFontNeverReplacesItsOwnText(t *testing.T) {
	const words = "<a>é</a>"
	p := project(t, atlas+"out = 'text'\nformats = ['phaser']"+body+texts, tree{"text/body.xml": []byte(words)})
	p.Refusal("text/body.xml", "chars_from")
	if left := p.Tree("text"); len(left) != 1 || string(left["body.xml"]) != words {
		t.Errorf("the folder holds %q", slices.Sorted(maps.Keys(left)))
	}

	t.Log("its outputs may lie among its texts, and are not taken for some")
	p.Remove("text/body.xml")
	p.Write("text/de.xml", []byte(words))
	p.Build()
	p.Write("text/de.xml", []byte("<a>ñ</a>"))
	p.Build()
	if font := string(p.Read("text/body.fnt")); !strings.Contains(font, "char id=241 ") || strings.Contains(font, "char id=233 ") {
		t.Error("the font does not have just the new letter")
	}
}

func TestPhasersFontStaysOnOnePage(t *testing.T) {
	files := tree{"text/a.txt": []byte("a")}
	for i := range 12 {
		files[fmt.Sprintf("art/s%c.png", 'a'+i)] = testart.PNG(testart.Sprite(50, 50, uint64(i)))
	}
	p := project(t, atlas+"formats = ['phaser']\nmax_size = 200"+body+texts, files)
	p.Build()
	p.Write("text/a.txt", []byte("АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмнопрстуфхцчшщъыьэюя"))
	p.Build()
	if pages := only(readText(p.Read("dist/ui/body.fnt")), "page"); len(pages) != 1 {
		t.Errorf("the font lies on %v", pages)
	}
	p.Configure(atlas + "formats = ['phaser']\nmax_size = 64" + body)
	p.Refusal("go.ttf", `"body"`, "one page", "Phaser")
}

func TestMistakesNameTheirCauseAndAWayOut(t *testing.T) {
	const msdf, ownAtlas = body + "field = 'msdf'", "an [[atlas]] of its own"
	p := project(t, atlas, tree{"bad.ttf": goregular.TTF[:300], "text/a.txt": []byte("caf\xe9")})
	for config, words := range map[string][]string{
		"image = ['png8', 'webp']" + msdf:                       {`"png8"`, "lossy", ownAtlas},
		"image = 'astc'" + msdf:                                 {`"astc"`, "lossy", ownAtlas},
		"alpha = 'premultiply'" + msdf:                          {`"premultiply"`, ownAtlas},
		"filter = 'nearest'" + msdf:                             {`"nearest"`, ownAtlas},
		"image = 'jpeg'" + body:                                 {`"jpeg"`, "transparency"},
		"layout = 'grid'" + body:                                {`"grid"`, ownAtlas},
		"max_size = 32\nscales = [2]" + body:                    {"40 pixels to the em", "max_size"},
		body + "weight = 700":                                   {"go.ttf", "only one weight"},
		body + "range = 8":                                      {"range", `field = "msdf"`},
		body + body:                                             {"line 5", "line 10", "both write body.fnt"},
		"formats = ['pixi']\n[[atlas.font]]\nsource = '8b.ttf'": {`"8b"`, "begins with a letter"},
		"[[atlas.font]]\nname = 'a'":                            {"needs source"},
		"[[atlas.font]]\nsource = 'gone.ttf'":                   {"gone.ttf", "missing"},
		"[[atlas.font]]\nsource = 'bad.ttf'":                    {"bad.ttf"},
		body + texts:                                            {"text/a.txt", "not UTF-8", "chars_from"},
	} {
		p.Configure(atlas + config)
		p.Packrat("build").WantText(words...)
		if len(p.Outputs()) > 0 {
			t.Fatalf("%s was built", config)
		}
	}
}

func TestMain(m *testing.M) { testproject.Main(m) }
