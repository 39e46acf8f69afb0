package tps

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// sample returns the text of testdata/hero.tps, and a project in which it lies at art/hero.tps.
func sample(t testing.TB) (string, *draft.Project) {
	data, err := os.ReadFile("testdata/hero.tps")
	if err != nil {
		t.Fatal(err)
	}
	picture := testart.PNG(testart.Sprite(10, 8, 1))
	tree := testart.Tree{
		"art/hero/run_1.png": picture, "art/hero/run_2.png": picture, "art/ui [new]/panel.png": picture,
		"art/painted/a.psd": nil, "art/painted/b.svg": nil, "art/painted/c.tif": nil,
	}
	project := &draft.Project{Dir: t.TempDir(), Files: slices.Sorted(maps.Keys(tree))}
	tree.Write(t, project.Dir)
	return string(data), project
}

// converted returns the tables for a text, each after the path of its sheet.
func converted(project *draft.Project, text string) (got string, err error) {
	tables, err := convert(project, "art/hero.tps", []byte(text))
	for _, a := range tables {
		got += fmt.Sprintf("# sheet: %s;\n%v", a.Sheet, a)
	}
	return got, err
}

func TestConvert(t *testing.T) {
	text, project := sample(t)
	const want = `# sheet: public/sheets/hero.json;
# From art/hero.tps
# Not carried over: the pixel format RGBA4444; pages have 8 bits a channel
[[atlas]]
name = "hero"
root = "art"
include = ["hero/**", 'ui \[new\]/panel.png']
out = "public/sheets"
formats = ["pixi"]
basename = "hero"
filenames = { pixi = "hero.json" }
keys = "filename"
max_size = [512, 256]
multipack = false
padding = 1
border = 3
extrude = 1
power_of_two = true
rotate = true
trim_threshold = 4
alpha = "bleed"

# The old names start below these folders.
[[atlas.rename]]
from = '^(ui \[new\]/|hero/)'
to = ""

[[atlas.sprite]]
match = ["**"]
pivot = [0, 0]

[[atlas.sprite]]
match = ["hero/run_1.png", "hero/run_2.png"]
pivot = [0.5, 1]

[[atlas.sprite]]
match = ['ui \[new\]/panel.png']
nine_slice = [1, 2, 3, 4]
`
	a, err := converted(project, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil || a != want {
		t.Errorf("got %v\n%v", err, a)
	}
}

func TestOneSettingAtATime(t *testing.T) {
	text, project := sample(t)
	const keepFolder = "prependSmartFolderName</key>\n        <"
	// with returns the edit that gives a setting a value: the first one counts.
	with := func(key, value string) []string {
		const first = "<key>fileFormatVersion"
		return []string{first, "<key>" + key + "</key>" + value + first}
	}
	const variant = "<struct><key>scale</key><double>%g</double><key>extension</key><string>%s</string></struct>"
	variants := with("autoSDSettings", fmt.Sprintf("<array>"+variant+variant+"</array>", 1.0, "-hd", 0.5, "-sd"))
	for _, c := range []struct {
		want  string
		edits []string
	}{
		{`formats = ["defold"]`, []string{"pixijs4", "defold"}},
		{"keys = \"path\"\nanimations = \"none\"", []string{"pixijs4", "spine"}},
		{"anchors = false", []string{"pixijs4", "json"}},
		{`also_read = ["psd", "svg"]`, []string{">hero<", ">painted<"}},
		{"the sprite art/painted/c.tif", []string{">hero<", ">painted<"}},
		{`exclude = ["hero/run_2.png"]`, with("ignoreFileList", "<array><string>*/run?2.*</string></array>")},
		{`pages_path = "img/"`, with("textureSubPath", "<string>img</string>")},
		{"trim_margin = 2", []string{"<key>trimMode", "<key>trimMargin</key><uint>2</uint><key>trimMode"}},
		{`trim = "crop"`, []string{">Trim<", ">Crop<"}},
		{"polygon outlines", []string{">Trim<", ">Polygon<"}},
		{`image = "png8"`, []string{">png<", ">png8<"}},
		{`layout = "grid"`, []string{"MaxRects", "Grid"}},
		{"scales = [0.5]", []string{"<double>1<", "<double>0.5<"}},
		{`page_suffix = "-{n0}"`, []string{"hero.json", "hero-{n}.json"}},
		{"sheet: public/sheets/hero_1.json;", []string{"hero.json", "hero_{n1}.json"}},
		{"the place of the page number", []string{"hero.json", "{n}hero.json"}},
		{`scale_suffixes = ["-hd", "-sd"]`, append(variants, "hero.json", "hero{v}.json")},
		{"sheet: public/sheets/hero-hd-0.json;", append(variants, "hero.json", "hero{v}-{n}.json")},
		{"sheet: public/sheets/x-sd/hero.json;", append(variants, "hero.json", "x{v}/hero.json")},
		{"the absolute path", []string{"../public", "C:/public"}},
		{"sheet: art/sheets/hero.json;", []string{"../public", `C:\me\art`, ">hero<", `>C:\me\art\hero<`}},
		{"pages_out = \"art\"\npages_path = \"\"", []string{"<filename></filename>", "<filename>p.png</filename>"}},
		{"the input lost, which was not found", []string{">hero<", ">lost<"}},
		{"which does not fit", []string{"1,2,6,2", "1,2,60,2"}},
		{`from = '^(ui \[new\]/)'`, []string{keepFolder + "false", keepFolder + "true"}},
		{`prefix = "hero/"`, []string{keepFolder + "false", keepFolder + "true", "<filename>ui [new]/panel.png</filename>", ""}},
	} {
		a, err := converted(project, strings.NewReplacer(c.edits...).Replace(text))
		if err != nil || !strings.Contains(a, c.want) {
			t.Errorf("want %s, got %v\n%v", c.want, err, a)
		}
	}
}

func TestAnUnknownFormatIsAnObstacle(t *testing.T) {
	text, project := sample(t)
	a, err := convert(project, "art/hero.tps", []byte(strings.Replace(text, "pixijs4", "corona", 1)))
	if err != nil || !strings.Contains(a[0].Obstacle, `its data format, "corona"`) {
		t.Errorf("got %v, %v", a, err)
	}
}

func TestRefusals(t *testing.T) {
	text, _ := sample(t)
	for want, data := range map[string]string{
		"not valid XML":       text[:len(text)/2],
		"not a TexturePacker": "<data/>",
		"none of the files":   text,
		"XML elements":        strings.Repeat("<", 2*maxElements+1),
	} {
		if _, err := converted(&draft.Project{Dir: t.TempDir()}, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzConvert(f *testing.F) {
	text, project := sample(f)
	f.Add([]byte(text))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := converted(project, string(data))
		if err != nil {
			return
		}
		if err := toml.Unmarshal([]byte(a), new(any)); err != nil {
			t.Fatalf("%v in\n%v", err, a)
		}
	})
}
