package reference

import (
	"encoding/binary"
	"image"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/packrat-build/packrat/internal/foreign/recut"
	"github.com/packrat-build/packrat/internal/spec"
)

// sample is a document whose pictures are 32 pixels square. In its text, ‹a|b› is a that becomes b at half
// the size, with "h-" before the name of each file.
type sample struct {
	name string
	kind spec.Document
	text string
}

func (s sample) side(which int) string {
	var text strings.Builder
	for part := range strings.SplitSeq(s.text, "‹") {
		if pair, rest, isPair := strings.Cut(part, "›"); isPair {
			part = strings.Split(pair, "|")[which] + rest
		}
		text.WriteString(part)
	}
	return text.String()
}

var samples = []sample{
	{"a.fnt", spec.DocumentFont, `info face="A b" size=‹-12|-6› padding=‹2|1›,‹2|1›,0,0
common lineHeight=‹14|7› base=‹10|5› scaleW=‹32|16› scaleH=‹32|16› pages=1
page id=0 file="‹|h-›a b.png"
char id=34 letter=""" x=‹4|2› y=‹8|4› width=‹4|3› height=‹6|3› xoffset=-1 yoffset=‹2|1› xadvance=‹6|3› page=0
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=‹4|2› page=0
kerning first=34 second=32 amount=‹-2|-1›
char id=1 xadvance=‹5|2›
char id=2 xadvance=‹7|4›
kerning first=1 second=2 amount=‹-5|-2›`},
	{"a.xml", spec.DocumentXMLFont, `<?xml version="1.0"?>
<font><info size="‹12|6›"/><common lineHeight="‹14|7›"/><pages><page id="0" file="‹|h-›a&amp;b.png"/></pages>
<distanceField fieldType="msdf" distanceRange="‹4|2›"/>
<chars count="1"><char id="60" letter="<" x="‹4|2›" y="0" width="‹4|2›" height="‹6|3›"/></chars></font>`},
	{"a.json", spec.DocumentFont, `{"pages": ["‹|h-›a.png"], "chars": [{"id": 65, "x": ‹4|2›, "y": 0, "width": ‹4|2›, "height": ‹4|2›, "xadvance": ‹8|4›, "page": 0}],
"info": {"size": ‹42|21›, "padding": [‹2|1›, ‹2|1›, 0, 0]}, "common": {"lineHeight": ‹50|25›}}`},
	{"a.atlas", spec.DocumentAtlas, `‹|h-›a.png
	size: ‹32, 32|16, 16›
	scale: ‹0.5|0.25›
	pma: true
arm
	bounds: ‹4, 4, 8, 4|2, 2, 4, 2›
	offsets: ‹2, 4, 12, 10|1, 2, 6, 5›
	rotate: 90

‹|h-›b.png
	size: ‹32, 32|16, 16›
leg
	bounds: ‹0, 0, 6, 6|0, 0, 3, 3›`},
	{"a.pack", spec.DocumentAtlas, `
‹|h-›a.png
size: 0,0
format: RGBA8888
button
  rotate: false
  xy: ‹4, 8|2, 4›
  size: ‹10, 8|5, 4›
  split: ‹4, 5, 2, 2|2, 2, 1, 1›
  pad: -1, -1, ‹2, 2|1, 1›
  orig: ‹10, 8|5, 4›
  offset: 0, 0
  index: 12`},
	{"a.json", spec.DocumentSheet, `{"frames": {"a.png": {"frame": {"x":‹4|2›,"y":‹4|2›,"w":‹8|4›,"h":‹4|2›}, "rotated": true, "anchor": {"x":1,"y":1},
"spriteSourceSize": {"x":‹2|1›,"y":0,"w":‹8|4›,"h":‹4|2›}, "sourceSize": {"w":‹12|6›,"h":‹4|2›}, "borders": {"left":2,"top":2,"right":2,"bottom":0}, "duration": 100}},
"meta": {"image": "‹|h-›s\/a.png", "size": {"w":‹32|16›,"h":‹32|16›}, "scale": "‹1|0.5›", "related_multi_packs": ["‹|h-›b.json"],
"slices": [{"keys": [{"frame": 2, "bounds": {"x":‹2|1›,"y":0,"w":1,"h":‹4|2›}}]}]}}`},
	{"a.json", spec.DocumentMultiatlas, `{"textures": [{"image": "‹|h-›a.png", "normalMap": "‹|h-›n.png", "scale": ‹2|1›, "frames": [
{"filename": "a", "frame": {"x":0,"y":0,"w":‹8|4›,"h":‹8|4›}, "scale9Borders": {"x":‹2|1›,"y":‹2|1›,"w":‹4|2›,"h":‹4|2›}}]}]}`},
	{"a.json", spec.DocumentManifest, `{"format":"packrat","pages":[{"image":"‹|h-›a.png","width":‹32|16›,"height":‹32|16›,"maps":{"_n":"‹|h-›n.png"}}],
"frames":[{"page":0,"frame":{"x":‹4|2›,"y":0,"width":‹4|2›,"height":‹8|4›},"rotated":true,"source":{"width":‹10|5›,"height":‹4|2›},
"offset":{"x":‹2|1›,"y":0},"points":{"hand":{"x":‹3|1.5›,"y":0}}}]‹|, "scale":0.5›}`},
	{"a.xml", spec.DocumentSparrow, `<TextureAtlas imagePath='‹|h-›a.png'><!-- <SubTexture x="8"/> -->
<SubTexture name="a" x="‹4|2›" y="0" width="‹4|2›" height="‹8|4›" rotated="true" frameX="‹-2|-1›" frameY="0" frameWidth="‹12|6›" frameHeight="‹4|2›" pivotX="‹3|1.5›"/>
</TextureAtlas>`},
	{"a.plist", spec.DocumentPlist, `<?xml version="1.0"?><!DOCTYPE plist><plist><dict><key>frames</key><dict><key>a</key><dict>
<key>spriteOffset</key><string>{‹-1,1|-0.5,0.5›}</string><key>spriteSize</key><string>{‹8,4|4,2›}</string>
<key>spriteSourceSize</key><string>{‹10,6|5,3›}</string><key>textureRect</key><string>{{‹4,4},{8,4|2,2},{4,2›}}</string><key>textureRotated</key><true/>
</dict></dict><key>metadata</key><dict><key>realTextureFileName</key><string>‹|h-›a.png</string><key>size</key><string>{‹32,32|16,16›}</string>
<key>textureFileName</key><string>‹|h-›a.png</string></dict></dict></plist>`},
	{"a.tmx", spec.DocumentTiled, `<map width="2" tilewidth="‹8|4›" tileheight="‹8|4›">
<properties><property name="next" type="file" value="‹|h-›b.tmx"/><property name="x" value="8"/></properties>
<tileset firstgid="1" source="‹|h-›a.tsx"/>
<tileset firstgid="9" tilewidth="‹8|4›" tileheight="‹8|4›" spacing="‹4|2›"><tileoffset x="‹2|1›" y="0"/><image source="‹|h-›a.png" width="‹32|16›" height="‹32|16›"/>
<tile id="0"><objectgroup><object x="‹1|0.5›" y="0"><polygon points="0,0 ‹3,-4|1.5,-2›"/></object></objectgroup></tile></tileset>
<layer width="2" offsetx="‹4|2›"><data encoding="csv">2,4</data></layer>
<group><imagelayer><image source="‹|h-›sky.png"/></imagelayer>
<objectgroup><object template="‹|h-›a.tx" rotation="90" width="‹8|4›"><text wrap="1"‹| pixelsize="8"›>Hi</text></object></objectgroup></group></map>`},
	{"a.json", spec.DocumentJSONMap, `{"height":2, "layers":[{"data":[2,4,6,8,10,12], "width":2}, {"objects":[{"x":‹4|2›, "polyline":[{"x":‹2|1›,"y":0}]}]},
{"image":"‹|h-›sky.png"}], "tileheight":‹8|4›, "tilesets":[{"tiles":{"0":{"image":"‹|h-›C:\\art\\a.png"}}, "tilewidth":‹32|16›}], "tilewidth":‹8|4›}`},
	{"a.tsj", spec.DocumentTiled, `{"tiles":[{"id":0, "image":"‹|h-›a.png", "x":‹8|4›, "y":0, "width":‹8|4›, "height":‹8|4›}], "tilewidth":‹8|4›}`},
	{"a.tj", spec.DocumentTiled, `{"object":{"gid":2, "width":‹8|4›}, "tileset":{"firstgid":1, "source":"‹|h-›a.tsj"}, "type":"template"}`},
	{"a.lua", spec.DocumentTiled, `return {
  luaversion = "5.1", tilewidth = ‹8|4›, properties = { ["a b"] = 2 }, -- a comment
  tilesets = { { tilewidth = ‹8|4›, tileheight = ‹8|4›, image = "‹|h-›a.png" } }, layers = { { data = { 2, 4 } } } }`},
	{"a.tscn", spec.DocumentScene, "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"‹|h-›res://a.png\" id=\"1\"]\nregion = Rect2(0, 0, 8, 8)"},
	{"a.ldtk", spec.DocumentLevel, `{"jsonVersion": "1", "defs": {"tilesets": [{"relPath": "‹|h-›a.png", "tileGridSize": 8}]}, "levels": [{"bgRelPath": null}]}`},
	{"a.gltf", spec.DocumentModel, `{"images": [{"uri": "‹|h-›a.png"}, {"uri": "data:image/png;base64,AA"}], "buffers": [{"uri": "‹|h-›a.bin"}]}`},
	{"a.css", spec.DocumentStyles, `a { background: url( "‹|h-›a.png" ), url(‹|h-›b.png), url(https://example.com/c.png) }`},
	{"a.bytes", spec.DocumentFont, "BMF\x03" + block(2, words(14, 10, 32, 32, 1)+"\x00\x00\x00\x00\x00") +
		"\x03‹\x06|\x08›\x00\x00\x00‹|h-›a.png\x00" + block(4, "A\x00\x00\x00"+words(4, 8, 4, 6, -2, 2, 6)+"\x00\x0f")},
}

// words returns some numbers of a binary font, all but a 1 becoming half as large.
func words(numbers ...int16) (text string) {
	word := func(n int16) string { return string(binary.LittleEndian.AppendUint16(nil, uint16(n))) }
	for _, n := range numbers {
		text += "‹" + word(n) + "|" + word(n-n/2) + "›"
	}
	return text
}

func block(kind byte, body string) string {
	return string(binary.LittleEndian.AppendUint32([]byte{kind}, uint32(len(sample{text: body}.side(0))))) + body
}

// halve rewrites a document as the samples say.
func halve(d *Document) ([]byte, error) {
	scale := 0.5
	if !Scales(d.Kind) {
		scale = 1
	}
	changes := make([]Change, len(d.references))
	for i, r := range d.references {
		changes[i].Path = "h-" + r.Path
		if r.Use < spec.UseWhole || scale == 1 {
			continue
		}
		plan := recut.Plan{Size: image.Pt(32, 32), Scaled: image.Pt(16, 16), Scale: scale}
		if r.Grid != (spec.Grid{}) {
			plan.Grids = []spec.Grid{r.Grid}
		}
		err := d.AddFrames(i, &plan)
		if err == nil {
			changes[i].Layout, err = recut.Arrange(plan)
		}
		if err != nil {
			return nil, err
		}
	}
	return d.Rewrite(scale, changes)
}

func TestOnlyNamesAndFiguresChange(t *testing.T) {
	wide := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, s := range samples {
		before, after := s.side(0), s.side(1)
		saves := map[string]string{before: after}
		if !strings.HasPrefix(before, "BMF") {
			crlf := strings.NewReplacer("\n", "\r\n")
			saves[crlf.Replace(before)] = crlf.Replace(after)
			saves["\uFEFF"+before] = after
			if strings.HasPrefix(before, "{") {
				saves["// a\n"+before] = "// a\n" + after
			}
			utf16, _ := wide.String(before)
			saves[utf16] = after
		}
		for text, want := range saves {
			d, err := Read(s.name, []byte(text))
			if err != nil || d == nil || d.Kind != s.kind {
				t.Errorf("%q is read as %+v: %v", text, d, err)
				continue
			}
			if got, err := halve(d); err != nil || string(got) != want {
				t.Errorf("%v: got\n%q\nwant\n%q", err, got, want)
			}
		}
	}
}

func TestATilesetIsIdleOnlyIfNoLayerOrObjectUsesIt(t *testing.T) {
	const (
		inXML  = `<map><tileset firstgid="1" source="a"/><tileset firstgid="5" source="b"/><tileset firstgid="9" source="c"/><group><layer>%s</layer></group></map>`
		inJSON = `{"tilewidth":4, "tilesets":[{"firstgid":1,"source":"a"}, {"firstgid":5,"source":"b"}, {"firstgid":9,"source":"c"}], "layers":[{%s}]}`
		inLua  = `return {luaversion="5", tilewidth=4, tilesets={{firstgid=1,image="a"}, {firstgid=5,image="b"}, {firstgid=9,image="c"}}, layers={{%s}}}`
		// Each is 0, 4, and 9 flipped.
		plain, zlibbed, gzipped = "AAAAAAQAAAAJAACA", "eJxjYGBgYAFiTgaGBgAA0ACO", "H4sIAAAAAAACA2NgYGBgAWJOBoYGAD8EL28MAAAA"
	)
	for _, c := range []struct{ form, layer, want string }{
		{inXML, `<data encoding="csv">0,4,` + "\r\n2147483657</data>", "b"},
		{inXML, `<data><tile/><tile gid="4"/><tile gid="9"/></data>`, "b"},
		{inXML, `<data encoding="csv"><chunk x="5" width="6">4</chunk><chunk x="7">9</chunk></data>`, "b"},
		{inXML, `<data encoding="base64"> <chunk x="5"> ` + plain + ` </chunk> <chunk>` + plain + `</chunk></data>`, "b"},
		{inXML, `<data encoding="base64" compression="gzip">` + gzipped + `</data>`, "b"},
		{inXML, `<object gid="8"/>`, "ac"},
		{inXML, `<data encoding="base64" compression="other">` + plain + `</data>`, ""},
		{inJSON, `"data":[0,0,0,0,0,0,4,9]`, "b"},
		{inJSON, `"chunks":[{"data":"` + zlibbed + `"}], "encoding":"base64", "compression":"zlib"`, "b"},
		{inJSON, `"data":"` + plain + `"`, ""},
		{inLua, `encoding="lua", data={0,0,0,0,0,0,5}`, "ac"},
	} {
		d, err := Read("m", []byte(strings.Replace(c.form, "%s", c.layer, 1)))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for i, r := range d.references {
			if d.IsIdle(i) {
				got += r.Path
			}
		}
		if got != c.want {
			t.Errorf("%s leaves %q idle", c.layer, got)
		}
	}
}

func TestOtherFilesAreNoDocuments(t *testing.T) {
	for _, text := range []string{
		"", "{", "info about a page of the file=x", "Notes\nsize: 3", `{"frames": [1, 2], "meta": {"image": "a.png"}}`, `{"layers": [], "template": "a"}`,
		`export const A = () => <map name="a"><object/></map>`, "<map><entry/></map>", `{"format": 1, "kind": "atlas", "texture": "a.png"}`, "return {1}",
	} {
		if gist := GistOf("a.tsx", []byte(text)); gist != nil && (gist.Document != "" || gist.Damage != nil) {
			t.Errorf("%q gives %+v", text, gist)
		}
	}
}

func TestADamagedDocumentHasItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"<map>\n<tileset>\n</map>":                        "3: it is not a file of Tiled's that can be read (<tileset> is not closed)",
		"{\"tilewidth\": 8,\n\"tilesets\": [":             "2: it is not a file of Tiled's that can be read (it is cut off)",
		"a.png\nsize: 1,1\n<<<<<<< a\n=======\n>>>>>>> b": "3: it is not a sheet that can be read (it has a merge conflict)",
		"BMF\x03\x01\xff\x00\x00\x00":                     "it is not a bitmap font that can be read (it is cut off)",
		`{"tilewidth":` + strings.Repeat("[", 1e5):        "nested too deeply",
	} {
		damage := *GistOf("a", []byte(text)).Damage
		if damage.File = "a"; !strings.Contains(damage.Error(), want) {
			t.Errorf("%.40q: %v", text, damage)
		}
	}
}

func TestAFileThatStreamsByHasTheSameGist(t *testing.T) {
	text := `{"layers": [{"data": [` + strings.Repeat("1,", headBytes) + `1]}], "tilewidth": 8, "tilesets": [{"source": "a.tsx"}]}`
	got := Skim("a", func(w io.Writer) { _, _ = io.Copy(w, iotest.OneByteReader(strings.NewReader(text))) })
	Skim("b", func(w io.Writer) {
		if _, _ = io.WriteString(w, `{"scores": [`+strings.Repeat("1,", 1e5)); len(w.(*skimmer).data) > headBytes {
			t.Error("other data is kept in memory")
		}
	})
	if len(got.References) != 1 || !reflect.DeepEqual(got, GistOf("a", []byte(text))) {
		t.Errorf("%+v", got)
	}
}

func TestPathsAsPeopleWriteThem(t *testing.T) {
	paths := []string{"img/a b.png", "img/fore\u0302t.png", "img/tiles.png", "img/two.png", "maps/m.json", "old/tiles.png", "old/two.png"}
	size := spec.Size{Width: 8, Height: 8}
	folder := NewFolder(paths, func(at int) spec.Size {
		if strings.HasSuffix(paths[at], ".png") && paths[at] != "old/tiles.png" {
			return size
		}
		return spec.Size{}
	})
	for _, c := range []struct {
		written string
		loose   bool
		want    string // once "X" is put before the extension
	}{
		{"../img/tiles.png", false, "../img/tilesX.png"},
		{`..\img\tiles.png`, false, `..\img\tilesX.png`},
		{"./../IMG/Tiles.PNG", false, "../img/tilesX.png"},
		{"../img/for\u00eat.png", false, "../img/fore\u0302tX.png"},
		{"../img/a%20b.png?v=2", false, "../img/a%20bX.png?v=2"},
		{"res://art/img/tiles.png", false, "res://art/img/tilesX.png"},
		{`C:\Users\me\tiles.png`, false, "../img/tilesX.png"},
		{"../../Downloads/tiles.png", true, "../img/tilesX.png"},
		{"../../Downloads/tiles.png", false, ""},
		{"gone/old/two.png", true, "../old/twoX.png"},
		{"gone/two.png", true, "may mean img/two.png or old/two.png"},
		{"renamed.png", true, "../img/a bX.png"},
	} {
		l, err := folder.Follow("maps/m.json", &spec.Reference{Path: c.written, Use: spec.UseTiles, Loose: c.loose, Size: size, Key: "A b"})
		got := ""
		if l.Position != Nowhere {
			got = l.To("maps/m.json", strings.Replace(paths[l.Position], ".", "X.", 1))
		}
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s gives %q, %v", c.written, got, err)
		}
	}
}

func TestAnAtlasIsKnownEvenIfItIsDamaged(t *testing.T) {
	for text, want := range map[string]bool{
		"\ufeffhero.png\r\n\tsize:64,64\r\nhead\r\n\tbounds:0,0,4,4": true,
		"hero.png\rsize: 64, 64\r":                                   true,
		"<<<<<<< a\nh\xe9ro.png\nfilter: Linear,Linear\n":            true,
		"":                false,
		"{\nformat: 1,\n": false,
		"notes":           false,
		"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n": false,
	} {
		if got := IsAtlas("a.atlas", []byte(text)); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	for _, s := range samples {
		f.Add(s.name, []byte(s.side(0)))
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		d, _ := Read(name, data)
		if d == nil {
			return
		}
		same, err := d.Rewrite(1, make([]Change, len(d.references)))
		if err != nil || !slices.Equal(same, []byte(d.text)) {
			t.Errorf("with no change it becomes %q: %v", same, err)
		}
		_, _ = halve(d)
	})
}
