package ftpp

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const sample = `{"images": [{"name": "logo.png", "path": "D:/me/game/art/misc/logo.png"}], "folders": ["D:/me/game/art/hero"],
"packOptions": {"textureName": "hero", "exporter": "JSON (hash)", "savePath": "D:\\me\\game\\public", "padding": 1, "alphaThreshold": "3", "scale": 1}}`

func find(t *testing.T, text string) (got string) {
	tree := testart.Tree{"art/a.ftpp": []byte(text), "art/hero/a.png": nil, "art/hero/b.webp": nil, "art/misc/logo.png": nil}
	p := &draft.Project{Dir: t.TempDir(), Files: slices.Sorted(maps.Keys(tree))}
	tree.Write(t, p.Dir)
	found := Find(p)
	for _, a := range found.Tables {
		got += fmt.Sprintf("# sheet: %s;\n%v", a.Sheet, a)
	}
	for _, problem := range found.NotCarried {
		got += problem.Message
	}
	return got
}

func TestFind(t *testing.T) {
	const want = `# sheet: public/hero.json;
# From art/a.ftpp
[[atlas]]
name = "hero"
root = "art"
include = ["hero/**", "misc/logo.png"]
exclude = ["**/*.webp"]
out = "public"
basename = "hero"
formats = ["json-hash"]
filenames = { json-hash = "hero.json" }
keys = "filename"
animations = "none"
anchors = false
max_size = 2048
padding = 2
border = 1
rotate = true
trim_threshold = 3

# The old names start below these folders.
[[atlas.rename]]
from = "^(misc/)"
to = ""

[[atlas.sprite]]
match = ["**"]
pivot = [0.5, 0.5]
`
	if got := find(t, "\ufeff"+sample); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestOneSettingAtATime(t *testing.T) {
	const option = `"scale": 1`
	for want, edit := range map[string][2]string{
		"sheet: ;":                     {`D:\\me\\game\\public`, ""},
		"the absolute path E:/x/":      {`D:\\me\\game\\public`, "E:/x"},
		"sheet: public/hero.plist;":    {"JSON (hash)", "cocos2d"},
		`its data format, "UIKit"`:     {"JSON (hash)", "UIKit"},
		"extrude = 0":                  {option, `"extrude": 0`},
		"flatten = true":               {option, `"prependFolderName": false`},
		`keys = "path"`:                {option, `"removeFileExtension": true`},
		`trim = "crop"`:                {option, `"trimMode": "crop"`},
		"trim = false":                 {option, `"trimMode": "crop", "allowTrim": false`},
		`scale_suffixes = [""]`:        {option, `"scale": 0.5`},
		"the input D:/me/game/art/foe": {"art/hero", "art/foe"},
		"not a valid project":          {option, `"scale": "big"`},
	} {
		if got := find(t, strings.Replace(sample, edit[0], edit[1], 1)); !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}
