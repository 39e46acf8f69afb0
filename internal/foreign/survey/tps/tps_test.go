package tps

import (
	"os"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// sample returns the text of testdata/hero.tps, and a project in which it lies at art/hero.tps.
func sample(t testing.TB) (text, project string) {
	data, err := os.ReadFile("testdata/hero.tps")
	if err != nil {
		t.Fatal(err)
	}
	picture := testart.PNG(testart.Sprite(10, 8, 1))
	project = t.TempDir()
	testart.Tree{"art/hero/run_1.png": picture, "art/hero/run_2.png": picture, "art/ui [new]/panel.png": picture}.Write(t, project)
	return string(data), project
}

func TestConvert(t *testing.T) {
	text, project := sample(t)
	const want = `# From art/hero.tps
# Not carried over: the pixel format RGBA4444; pages have 8 bits a channel
[[atlas]]
name = "hero"
root = "art"
include = ["hero/**", 'ui \[new\]/panel.png']
out = "public/sheets"
basename = "hero"
formats = ["pixi"]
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

# TexturePacker's names start below these folders.
[[atlas.rename]]
from = '^(ui \[new\]|hero)/'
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
	a, err := Convert(project, "art/hero.tps", []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")))
	if err != nil || a.String() != want {
		t.Errorf("got %v\n%v", err, a)
	}
}

func TestOneSettingAtATime(t *testing.T) {
	text, project := sample(t)
	const keepFolder = "prependSmartFolderName</key>\n        <"
	for _, c := range []struct {
		want  string
		edits []string
	}{
		{`the data format "corona"`, []string{"pixijs4", "corona"}},
		{`trim = "crop"`, []string{">Trim<", ">Crop<"}},
		{"polygon outlines", []string{">Trim<", ">Polygon<"}},
		{`image = "png8"`, []string{">png<", ">png8<"}},
		{`layout = "grid"`, []string{"MaxRects", "Grid"}},
		{"scales = [0.5]", []string{"<double>1<", "<double>0.5<"}},
		{"the page numbers in", []string{"hero.json", "hero-{n}.json"}},
		{"the absolute path", []string{"../public", "C:/public"}},
		{"a folder of its own for art/p.png", []string{"<filename></filename>", "<filename>p.png</filename>"}},
		{"the input lost, which was not found", []string{">hero<", ">lost<"}},
		{"which does not fit", []string{"1,2,6,2", "1,2,60,2"}},
		{`from = '^(ui \[new\])/'`, []string{keepFolder + "false", keepFolder + "true"}},
		{`prefix = "hero/"`, []string{keepFolder + "false", keepFolder + "true", "<filename>ui [new]/panel.png</filename>", ""}},
	} {
		a, err := Convert(project, "art/hero.tps", []byte(strings.NewReplacer(c.edits...).Replace(text)))
		if err != nil || !strings.Contains(a.String(), c.want) {
			t.Errorf("want %s, got %v\n%v", c.want, err, a)
		}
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
		if _, err := Convert(t.TempDir(), "hero.tps", []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzConvert(f *testing.F) {
	text, project := sample(f)
	f.Add([]byte(text))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Convert(project, "art/hero.tps", data)
		if err != nil {
			return
		}
		if err := toml.Unmarshal([]byte(a.String()), new(any)); err != nil {
			t.Fatalf("%v in\n%v", err, a)
		}
	})
}
