package sources_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/text/encoding/unicode"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

var (
	red  = color.NRGBA{255, 0, 0, 255}
	blue = color.NRGBA{0, 0, 255, 255}
)

func drawing(attributes, body string) []byte {
	return []byte(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" ` + attributes + `>` + body + `</svg>`)
}

const eightByFour = `width="8" height="4"`

// halves is red up to x = 2.5, and then blue: enlarged pixels would mix the two.
const halves = `<rect width="2.5" height="4" fill="red"/><rect x="2.5" width="5.5" height="4" fill="#00f"/>`

func svgProject(t *testing.T, config string, files testart.Tree) project {
	need.Program(t, "resvg")
	return newProject(t, "also_read = ['svg']\nanimations = 'none'\n"+config, files)
}

// columns returns a picture that is red up to a column, and then blue.
func columns(width, height, reds int) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		m.SetNRGBA(i%width, i/width, map[bool]color.NRGBA{true: red, false: blue}[i%width < reds])
	}
	return m
}

func TestADrawingIsSharpHoweverItIsCut(t *testing.T) {
	art, sharp := drawing(eightByFour, halves), columns(16, 8, 5)
	framed := drawing(`width="12" height="8"`, `<g transform="translate(3 1)">`+halves+`</g>`)
	p := svgProject(t, `scales = [2]
maps = ['_n']
sprite = [
  { match = 'large.svg', scale = 2 }, { match = 'nine.svg', nine_slice = [3, 1, 1, 1] }, { match = 'crop*', trim = 'crop', turn = 180 },
  { match = 'left.svg', turn = 270 }, { match = 'grid.svg', grid = { columns = 2, rows = 1 }, turn = 90 }, { match = 'huge.svg', scale = 0.01 },
]`, testart.Tree{
		"art/plain.svg": art, "art/plain_n.svg": art, "art/large.svg": art, "art/nine.svg": art, "art/left.svg": art, "art/grid.svg": art,
		"art/crop.svg": framed, "art/trimmed.svg": framed, "art/plain.png": square(8),
		"art/dense@2x.svg": drawing(`width="16" height="8" viewBox="0 0 8 4"`, halves), "art/a.png": square(2), "art/huge.svg": drawing(`width="20000" height="10000" viewBox="0 0 8 4"`, halves),
	})
	report := p.build()
	if !strings.Contains(fmt.Sprint(report.Warnings), "plain.svg beside it is packed instead") {
		t.Errorf("the warnings are %q", report.Warnings)
	}
	a := p.atlas("atlas@2x.json")
	for key, want := range (pictures{
		"plain": sharp, "nine": sharp, "dense@2x": sharp, "large": columns(32, 16, 10), "huge": columns(400, 200, 125),
		"crop":      paint(sharp, 16, 8, func(x, y int) (int, int) { return 15 - x, y }),
		"left":      paint(sharp, 8, 16, func(x, y int) (int, int) { return 15 - y, x }),
		"grid_0000": paint(sharp, 8, 8, func(x, y int) (int, int) { return y, x }),
		"grid_0001": columns(8, 8, 0),
	}) {
		t.Run(key, func(t *testing.T) { wantNear(t, a.Cut[key], want, 0) })
	}
	wantJSON(t, frame(t, a, "nine").NineSlice, `{"left":6,"top":2,"right":2,"bottom":2}`)
	trimmed := frame(t, a, "trimmed")
	wantJSON(t, []any{trimmed.Offset, trimmed.Upright()}, `[{"x":6,"y":2},{"width":16,"height":8}]`)
	if at := frame(t, a, "plain").Frame; !frame(t, a, "plain").Rotated {
		wantNear(t, crop(decode(t, p.Read("out/atlas@2x_n.png")), at.X, at.Y, 16, 8), sharp, 0)
	}
}

func TestCellsBetweenPixelsTakeNothingFromTheirNeighbours(t *testing.T) {
	cells := drawing(`width="10" height="5"`, `<rect width="5" height="5" fill="red"/><rect x="5" width="5" height="5" fill="#00f"/>`)
	p := svgProject(t, "scales = [1.5]\nsprite = [{ match = '*', grid = { columns = 2, rows = 1 } }]", testart.Tree{"art/a.svg": cells})
	if ran := p.build().Ran; ran != 2 {
		t.Errorf("resvg ran %d times, want once for the grid and once for its cells", ran)
	}
	p.Must(p.atlas("atlas@1.5x.json").Holds(pictures{"a_0000": columns(8, 8, 8), "a_0001": columns(8, 8, 0)}))
}

func TestDrawingsAsProgramsSaveThem(t *testing.T) {
	const shapes = `<rect width="5" height="8" fill="red"/><rect x="5" width="11" height="8" fill="#00f"/>`
	const box = ` viewBox="0 0 16 8"`
	plain := drawing(`width="16" height="8"`, shapes)
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(plain)
	_ = writer.Close()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(append([]byte(`<?xml version="1.0" encoding="UTF-16"?>`), plain...))
	picture := testart.PNG(columns(16, 8, 5))
	shows := func(href string) []byte { return drawing(box, `<image width="16" height="8" xlink:href="`+href+`"/>`) }
	files := testart.Tree{
		"mm.svg": drawing(`width="4.2333mm" height="2.1167mm"`+box, shapes), "pt.svg": drawing(`width="12pt" height="6pt"`, shapes),
		"em.svg": drawing(`width="1em"`+box, shapes), "percent.svg": drawing(`width="100%" height="100%"`+box, shapes),
		"box.svg": drawing(`viewBox="0,0,16,8"`, shapes), "fraction.svg": drawing(`width="15.6" height="7.8"`+box, shapes),
		"packed.SVGZ": packed.Bytes(), "wide.svg": wide, "bom.svg": append([]byte("\uFEFF<?xml version='1.1'?>\r\n"), plain...),
		"-a {out} & b.svg": plain,
		"latin.svg":        append([]byte("<?xml version='1.0' encoding='iso-8859-1'?>"), drawing(box, "<title>\xe9</title>"+shapes)...),
		"illustrator.svg": append([]byte(`<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns "urn:ai">]>`),
			drawing(`xmlns:i="&ns;"`+box, `<switch><foreignObject requiredExtensions="&ns;"><i:pgf/></foreignObject><g>`+shapes+`</g></switch>`)...),
		"figma.svg":    drawing(box, strings.Replace(shapes, `fill="red"`, `style="fill:red;fill:color(display-p3 0.9175 0.2003 0.1386);fill-opacity:1;"`, 1)),
		"sketch.svg":   drawing(`style="background: #00f;"`+box, `<rect width="5" height="8" fill="red"/>`),
		"inkscape.svg": drawing(box, `<g style="display:none"><image xlink:href="file:///C:/sketch.jpg"/></g>`+shapes),
		"linked.svg":   shows(`..\refs\a%20b.png`), "nested.svg": shows("box.svg"),
		"embedded.svg": shows("data:image/png;base64,&#10;" + base64.StdEncoding.EncodeToString(picture)),
	}
	tree, want := testart.Tree{"refs/a b.png": picture}, pictures{}
	for name, data := range files {
		tree["art/"+name], want[strings.TrimSuffix(name, filepath.Ext(name))] = data, columns(16, 8, 5)
	}
	p := svgProject(t, "", tree)
	wantProblems(t, p.build().Warnings)
	p.holds(want)
}

func TestNothingInADrawingIsLeftOutInSilence(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "private.png")
	testart.Tree{"private.png": square(4)}.Write(t, filepath.Dir(outside))
	shows := func(href string) []byte { return drawing(eightByFour, `<image width="8" height="4" href="`+href+`"/>`) }
	climb := "../../" + filepath.Base(filepath.Dir(outside)) + "/private.png"
	for _, c := range []struct {
		data []byte
		want string
	}{
		{shows("gone.png"), "gone.png, which cannot be used: it is missing"},
		{shows(climb), "outside the project"},
		{shows(filepath.ToSlash(outside)), "only a relative path"},
		{shows("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(shows(climb))), "a drawing within a drawing"},
		{append([]byte(`<!DOCTYPE svg [<!ENTITY e "<image href='`+climb+`'/>">]>`), drawing(eightByFour, "&e;")...), "entity &e;"},
		{shows("data:image/png;base64,AAAA"), "an embedded picture"},
		{drawing(eightByFour, `<use href="other.svg#a"/>`), "other.svg#a, but only pictures"},
		{drawing(eightByFour, `<rect width="8" height="4" fill="url(other.svg#a)"/>`), "other.svg#a, but only pictures"},
		{drawing(eightByFour, `<style>@import "a.css";</style>`), "style sheet"},
		{drawing(eightByFour, `<foreignObject width="8" height="4"><p>hi</p></foreignObject>`), "<foreignObject>"},
		{drawing(eightByFour, `<foreignObject width="8" height="4"><div style="background:conic-gradient(red,blue)"/></foreignObject>`), "<foreignObject>"},
		{drawing(eightByFour, `<text y="4" font-family="DejaVu Sans">hi</text>`), `font DejaVu Sans`},
		{drawing("", halves), "states no size"},
		{drawing(`width="1e9" height="4"`, halves), "past the limit"},
		{drawing(`width="16000" height="16000"`, halves), "past the limit"},
		{drawing(eightByFour, halves)[:120], "save it again"},
		{nil, "no <svg> element"},
	} {
		wantProblems(t, svgProject(t, "", testart.Tree{"art/a.svg": c.data}).attempt().Errors, "art/a.svg "+c.want)
	}
	odd := drawing(eightByFour, `<rect width="8" height="4" fill="var(--a)"><animate attributeName="x" to="4"/></rect>`)
	wantProblems(t, svgProject(t, "", testart.Tree{"art/a.svg": odd}).build().Warnings, "art/a.svg animated", "art/a.svg var(--a)")
}

func TestTextIsSetInTheProjectsFonts(t *testing.T) {
	text := func(family, letter string) []byte {
		return drawing(`width="60" height="60"`, `<text y="50" font-size="50" `+family+`>`+letter+`</text>`)
	}
	p := svgProject(t, "svg_fonts = 'go.ttf'", testart.Tree{
		"go.ttf": goregular.TTF, "art/a.svg": text(`font-family="Go"`, "H"), "art/b.svg": text(`font-family="sans-serif"`, "H"), "art/c.svg": text("", "H"),
	})
	p.build()
	a := p.atlas("atlas.json")
	if f := frame(t, a, "a"); f.Upright().Height != 37 { // capitals are 0.723 em
		t.Errorf("the letter is %v", f.Upright())
	}
	want := pictures{"a": a.Cut["a"], "b": a.Cut["a"], "c": a.Cut["a"]}
	for key, data := range map[string][]byte{
		"case": text(`font-family="Arial, 'gO'"`, "H"), "sans": text(`style="font-family:Sans"`, "H"), "mono": text(`font-family="Monospace"`, "H"),
		"serif": text(`font-family="Serif"`, "H"), "short": text(`style="font: 50px/2 Sans-Serif"`, "H"),
		"span": text(`font-family="Cantarell"`, `<tspan font-family="GO">H</tspan>`),
	} {
		p.Write("art/"+key+".svg", data)
		want[key] = a.Cut["a"]
	}
	wantProblems(t, p.build().Warnings)
	p.holds(want)
	p.Write("art/c.svg", text("", "漢"))
	wantProblems(t, p.attempt().Errors, "art/c.svg U+6F22")
	p.Remove("art/c.svg")
	p.Write("go.ttf", []byte("wOF2"))
	wantProblems(t, p.attempt().Errors, "go.ttf no TrueType")
}

func TestTextLosesNoStyleInSilence(t *testing.T) {
	text := func(around, own string) []byte {
		return drawing(`width="60" height="24"`, `<g `+around+`><text y="18" `+own+`>a   b</text></g>`)
	}
	// The table that makes a font variable takes the place of one that only hints it, and sorts alike.
	variable := bytes.Replace(gomono.TTF, []byte("fpgm"), []byte("fvar"), 1)
	p := svgProject(t, "svg_fonts = ['go.ttf', 'bold.ttf', 'variable.ttf']", testart.Tree{
		"go.ttf": goregular.TTF, "bold.ttf": gobold.TTF, "variable.ttf": variable,
		"art/plain.svg": text("", ""), "art/reset.svg": text(`style="text-shadow:1px 1px red;font-style:italic"`, `style="text-shadow:none;font-style:normal"`),
		"art/bold.svg": text("", `font-weight="bold"`), "art/650.svg": text(`font-weight="650"`, ""), "art/bolder.svg": text(`font-weight="500"`, `font-weight="bolder"`),
		"art/spaced.svg": text("", `xml:space="preserve"`), "art/pre.svg": text("", `style="white-space:pre"`),
		"art/lined.svg": text("", `text-decoration="underline"`), "art/line.svg": text("", `style="text-decoration-line:underline"`),
		"art/default.svg": text("", `font-family="Go Mono"`),
	})
	wantProblems(t, p.build().Warnings)
	cut := p.atlas("atlas.json").Cut
	for key, like := range map[string]string{"650": "bold", "bolder": "bold", "pre": "spaced", "line": "lined"} {
		wantNear(t, cut[key], cut[like], 0)
		if bytes.Equal(cut[key].Pix, cut["plain"].Pix) {
			t.Errorf("%s is set as plain text is", key)
		}
	}
	for want, around := range map[string]string{
		"Go at weight 400 in italic":                     `font-style="italic"`,
		"Go Mono at weight 500, but resvg does not vary": `font-family="Go Mono" font-weight="500"`,
		"text-transform":                                 `style="text-transform:uppercase"`,
		"text-shadow":                                    `style="text-shadow:1px 1px red"`,
	} {
		p.Write("art/a.svg", text(around, ""))
		wantProblems(t, p.build().Warnings, "art/a.svg "+want)
	}
	p.Write("art/a.svg", text("", `font-family="Arial"`))
	wantProblems(t, p.attempt().Errors, `art/a.svg ["Go" "Go Mono"]`)
	p = svgProject(t, "svg_fonts = 'go.ttf'", testart.Tree{"go.ttf": goregular.TTF, "art/a.svg": text("", `style="font:bold 9px Go"`)})
	wantProblems(t, p.build().Warnings, "art/a.svg Go at weight 700")
}

func TestOnlyWhatChangedIsDrawn(t *testing.T) {
	linking := drawing(`width="16" height="8"`, `<image width="16" height="8" href="dot.png"/>`)
	p := svgProject(t, "scales = [1, 2]", testart.Tree{
		"art/a.svg": drawing(eightByFour, halves), "art/b.svg": linking, "art/dot.png": testart.PNG(columns(16, 8, 5)),
	})
	if o := p.Try(command.Request{NoRun: true}); !strings.Contains(o.Atlases[0].Errors.Error(), "--no-run") {
		t.Errorf("--no-run gave %+v", o.Atlases[0])
	}
	wantRuns := func(want int) {
		t.Helper()
		if got := p.build().Ran; got != want {
			t.Errorf("resvg ran %d times, want %d", got, want)
		}
	}
	wantRuns(4)
	p.Write("art/a.svg", drawing(`width="9" height="4"`, halves))
	wantRuns(2)

	p.saveToDaemon(t, "art/dot.png", testart.PNG(columns(16, 8, 9)), "out/atlas.png")
	wantNear(t, p.atlas("atlas.json").Cut["b"], columns(16, 8, 9), 0)
	p.build() // To a cache, the compiled daemon is another version than this test.

	t.Setenv("PATH", "")
	p.configure("also_read = ['svg']\nscales = [1, 2]\ntrim = false")
	wantRuns(0)
	p.Write("art/c.svg", drawing(`width="10" height="4"`, halves))
	p.Write("art/d.svg", drawing(`width="11" height="4"`, halves))
	wantProblems(t, p.attempt().Errors, "packrat.toml install it with")
}

func TestAPictureThatTheCacheHasLostIsDrawnAgain(t *testing.T) {
	p := svgProject(t, "scales = [2]", testart.Tree{"art/a.svg": drawing(eightByFour, halves)})
	p.build()
	lost := 0
	for name, data := range p.Tree(".packrat") {
		if bytes.HasPrefix(data, []byte("\x89PNG")) {
			p.Remove(".packrat/" + name)
			lost++
		}
	}
	p.configure("also_read = ['svg']\nscales = [2]\ntrim = false")
	if ran := p.build().Ran; lost == 0 || ran != 1 {
		t.Errorf("%d pictures were lost, and %d drawn", lost, ran)
	}
}

func TestPackDrawsToo(t *testing.T) {
	need.Program(t, "resvg")
	files := fstest.MapFS{"a.svg": {Data: drawing(eightByFour, halves)}}
	atlas, err := packrat.Pack(t.Context(), files, "also_read=svg", "scales=2", "rotate=false")
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, decode(t, atlas.Files["atlas@2x.png"]), columns(16, 8, 5), 0)
}
