package packjson

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

const relaxed = `// settings: for the UI
{
	paddingX: 5, "paddingY": 4 /* uneven */
	duplicatePadding: true
	filterMin: MipMapLinearLinear, filterMag: "Linear",
	wrapX: Repeat, pot: false, useIndexes: false
	scale: [ 2, 0.5 ], scaleSuffix: ["@2x", "-half"],
	atlasExtension: .pack
	glow: 1,
}`

func TestConvert(t *testing.T) {
	const want = `# From raw/pack.json
# Not carried over: the file names at scale 0.5; the atlas is NAME@0.5x.pack, directly in ` + "`out`" + `
# Not carried over: glow, which is no setting of libGDX's own packer
# Not carried over: filterMag of fx/pack.json; an atlas has one value for all its sprites, so make that folder an atlas of its own if it matters
[[atlas]]
name = ""
root = "raw"
exclude = ["fx/old/**"]
formats = ["libgdx"]
filenames = { libgdx = "{atlas}.pack" }
basename = "{atlas}"
keys = "path"
animations = "none"
max_size = [4096, 1024]
padding = 1
extrude = 2
border = 1
trim = false
filter = "linear"
mipmaps = true
wrap = "x"
alpha = "bleed"
scales = [2, 0.5]

[[atlas.sprite]]
match = ["fx/**"]
trim = true

# flattenPaths in fx
[[atlas.rename]]
from = "^fx/(.*/)?"
to = ""
`
	got := Convert("raw", map[string]Settings{
		".":      mustParse(strings.ReplaceAll(relaxed, "\n", "\r\n")),
		"fx":     mustParse(`{stripWhitespaceX: true, stripWhitespaceY: true, flattenPaths: true, filterMag: Nearest, maxWidth: 4096, pot: false}`),
		"fx/old": mustParse(`{"ignore":true}`),
	})
	if got.String() != want {
		t.Errorf("got\n%v", got)
	}
}

func TestRecognise(t *testing.T) {
	for text, want := range map[string]bool{
		relaxed: true, `{"pot": tr`: true, `{glow: 1, pot: true}`: true, "{ }": true,
		`{"level": {"files": [{"type": "image", "scale": 2}]}}`: false, "": false,
	} {
		if Recognise([]byte(text)) != want {
			t.Errorf("Recognise(%q) is not %v", text, want)
		}
	}
}

func TestACommentEndsAtAnyLineEnd(t *testing.T) {
	s, err := Parse([]byte("{ // wide\r paddingX: 5\r}"))
	if err != nil || s.integer("paddingX") != 5 {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\npot: true":        "line 2 lacks a setting or }",
		"{filterMag: linear}": `filterMag cannot be "linear"`,
		"{scale: [1, NaN]}":   `scale cannot be "NaN"`,
		"{pot true}":          "a colon",
		"{scale: [1\n\n}":     "line 3 lacks a value or ]",
		"{format: \"RGB\n":    "lacks a value",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzConvert(f *testing.F) {
	f.Add([]byte(relaxed))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse(data)
		if err != nil {
			return
		}
		text := Convert("raw", map[string]Settings{".": s, "a": defaults()}).String()
		if err := toml.Unmarshal([]byte(text), new(any)); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
	})
}
