package packjson

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const relaxed = `// settings: for the UI
{
	paddingX: 5, "paddingY": 4 /* uneven */
	duplicatePadding: true
	filterMin: MipMapLinearLinear, filterMag: "Linear",
	wrapX: Repeat, pot: false, useIndexes: false
	scale: [ 2, 0.5 ], scaleSuffix: ["-full", "-half"],
	atlasExtension: .pack
	glow: 1,
}`

// find reads a project in which a file with no text is a picture. It returns the tables, and then the problems.
func find(t *testing.T, files map[string]string) (text string, found draft.Settings) {
	tree := testart.Tree{}
	for name, content := range files {
		tree[name] = []byte(content)
		if content == "" {
			tree[name] = testart.PNG(testart.Sprite(4, 4, 1))
		}
	}
	p := &draft.Project{Dir: t.TempDir(), Files: slices.Sorted(maps.Keys(files))}
	tree.Write(t, p.Dir)
	found = Find(p)
	for _, a := range found.Tables {
		text += fmt.Sprintf("# sheet: %s;\n%v", a.Sheet, a)
	}
	for _, problem := range found.NotCarried {
		text += draft.Comment(problem.File + ": " + problem.Message)
	}
	return text, found
}

func TestFoldersInheritSettings(t *testing.T) {
	const want = `# sheet: ;
# From raw/pack.json
# Not carried over: ignoreBlankImages; raw/fx/blank.png is blank and so is in ` + "`exclude`" + `, from which you must take it if you draw in it
# Not carried over: duplicatePadding of raw/fx; an atlas has one value for all its sprites, so make that folder an atlas of its own if it matters
# Not carried over: glow, which is no setting of libGDX's own packer
[[atlas]]
name = "raw"
root = "raw"
exclude = ["fx/old/*", "fx/old/drafts/**", "**/*.gif", "fx/blank.png"]
keys = "path"
animations = "none"
max_size = [4096, 1024]
padding = 1
extrude = 2
border = 1
trim_margin = 1
filter = "linear"
mipmaps = true
wrap = "x"
alpha = "bleed"
basename = "raw"
formats = ["libgdx-legacy"]
filenames = { libgdx-legacy = "raw.pack" }
page_suffix = ["", "{n1}"]
scales = [2, 0.5]
scale_suffixes = ["-full", "-half"]

[[atlas.sprite]]
match = ["*"]
trim = false

# These folders have flattenPaths.
[[atlas.rename]]
from = "^(?:fx(?:/.*)?)/([^/]*)$"
to = "${1}"

[[atlas.sprite]]
match = ["fx/**"]
filter = "nearest"
`
	got, _ := find(t, map[string]string{
		"raw/pack.json": strings.ReplaceAll(relaxed, "\n", "\r\n"), "raw/a.png": "", "raw/a.gif": "",
		"raw/fx/pack.json": `{stripWhitespaceX: true, stripWhitespaceY: true, flattenPaths: true, filterMag: Nearest, maxWidth: 4096, duplicatePadding: false}`,
		"raw/fx/b.png":     "", "raw/fx/blank.png": string(testart.PNG(image.NewNRGBA(image.Rect(0, 0, 2, 2)))),
		"raw/fx/old/pack.json": `{"ignore":true}`, "raw/fx/old/c.png": "", "raw/fx/old/drafts/d.png": "",
		"raw/fx/old/keep/pack.json": `{ignore: false}`, "raw/fx/old/keep/e.png": "",
	})
	if got != want {
		t.Errorf("got\n%v", got)
	}
}

const class = "com.badlogic.gdx.tools.texturepacker.TexturePacker"

var calls = []struct {
	file, text string
	want       []string
}{
	{"desktop/src/Pack.java", `class Pack {
		static final String IN = "../" + "raw"; // TexturePacker.process("a", "b", "c");
		static final int SIDE = 512;
		void main() {
			Settings s = new TexturePacker.Settings();
			s.maxWidth = s.maxHeight = SIDE; s.filterMin = s.filterMag = Texture.TextureFilter.Linear;
			s.paddingX = wide ? 4 : 2;
			s.scale = new float[] {1f, 0.5f}; s.scaleSuffix = new String[] {"_hi", "_lo"};
			TexturePacker.processIfModified(s, IN,
				"../assets", "game.atlas");
			s = new Settings();
			TexturePacker2.process(s, IN, "../assets", "old.pack");
		}}`, []string{"sheet: assets/game_hi.atlas;", "max_size = 512", `filter = "linear"`, "paddingX, which the program computes",
		`scale_suffixes = ["_hi", "_lo"]`, "sheet: assets/old.pack;", "max_size = 1024", `basename = "old"`}},
	{"Pack.kt", `const val DIR: String = "assets"
		val s = TexturePacker.Settings().apply {
			legacyOutput = false
			scale = floatArrayOf(1f, 0.5f)
		}
		TexturePacker.process(s, "raw", "$DIR/ui", "ui2")`,
		[]string{"sheet: assets/ui/1/ui2.atlas;", "sheet: assets/ui/0.5/ui2.atlas;", `formats = ["libgdx"]`, `page_suffix = ["", "-{n1}"]`}},
	{"desktop/src/A.java", `TexturePacker.process("../raw", "maps", "a");`, []string{"sheet: assets/maps/a.atlas;"}},
	{"desktop/src/A.java", `TexturePacker.process("../raw", ".", "a");`, []string{"sheet: ;", `root = "raw"`}},
	{"A.java", `TexturePacker.process("C:\\me\\game\\raw", "C:\\me\\game\\assets\\new", "a");`, []string{"sheet: assets/new/a.atlas;"}},
	{"A.java", `TexturePacker.process("/me/game/raw", "/mnt/stick", "a");`, []string{"sheet: ;", "the absolute path /mnt/stick"}},
	{"A.java", `TexturePacker.process(load(), "raw", "assets", "a");`, []string{"load(), which the program computes"}},
	{"A.java", `TexturePacker.process("raw", args[0], "a");`, []string{"A.java: a call of libGDX's packer: its folders or its name are computed"}},
	{"A.java", `String a = b, b = a + a; TexturePacker.process(b, "x", "a");`, []string{"are computed"}},
	{"A.java", `TexturePacker.process("gone", "assets", "a");`, []string{"its input gone was not found"}},
	{"build.gradle", "task a(type: JavaExec) {\n args 'raw',\n 'assets'\n doFirst { x }\n main = '" + class + "'\n args 'a'\n}\ntask b { args 'x' }",
		[]string{"sheet: assets/a.atlas;"}},
	{"build.gradle", "javaexec { mainClass = '" + class + "'; args = ['raw', 'assets'] }", []string{"sheet: assets/pack.atlas;"}},
	{"build.gradle", "project.ext.to = ['raw', 'assets', 'w']\nTexturePacker.process(to[0], to[1], to[2])", []string{"sheet: assets/w.atlas;"}},
	{"build.gradle.kts", `tasks.register<JavaExec>("a") { mainClass.set("` + class + `")` + "\n" + `args = listOf("raw", "assets", "k") }`,
		[]string{"sheet: assets/k.atlas;"}},
	{"tools/pack.sh", "# java -jar runnable-texturepacker.jar a b\nJAR=lib/runnable-texturepacker.jar\njava -jar $JAR \\\n ../raw '../my out' a ../raw/s.json 2>&1",
		[]string{"sheet: my out/a.atlas;", "padding = 7"}},
	{"pack.bat", "set OUT=assets\\b\r\njava -cp gdx.jar;gdx-tools.jar " + class + " raw %OUT% a\r\n", []string{"sheet: assets/b/a.atlas;"}},
	{"package.json", `{"scripts": {"a": "java -jar runnable-texturepacker.jar raw", "b": "x"}}`, []string{"sheet: raw-packed/pack.atlas;"}},
	{"gulp/a.js", "const from = JSON.stringify('../raw');\nrun(`java -jar runnable-texturepacker.jar ${from} ../built/x a`);",
		[]string{"sheet: built/x/a.atlas;"}},
	{"pack.sh", "java -jar runnable-texturepacker.jar raw assets a gone.json", []string{"gone.json: it was not found"}},
}

func TestOnlyAWrittenFalseTurnsTheEdgesOff(t *testing.T) {
	for settings, isOff := range map[string]bool{"{duplicatePadding: false, bleed: false}": true, "{pot: true}": false} {
		got, _ := find(t, map[string]string{"art/pack.json": settings, "art/a.png": ""})
		if strings.Contains(got, "extrude = 0") != isOff || strings.Contains(got, `alpha = "clear"`) != isOff {
			t.Errorf("%s gives\n%s", settings, got)
		}
	}
}

func withCall(file, text string) map[string]string {
	return map[string]string{file: text, "raw/a.png": "", "raw/s.json": "{paddingX: 7}", "assets/maps/m.tmx": "<map/>"}
}

func TestCalls(t *testing.T) {
	for _, c := range calls {
		got, _ := find(t, withCall(c.file, c.text))
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s\nwant %s in\n%s", c.text, want, got)
			}
		}
	}
}

func TestACallAndItsPackJSONAreOneAtlas(t *testing.T) {
	files := withCall("A.java", `Settings s = new Settings(); s.paddingX = 9; s.pot = false; TexturePacker.process(s, "raw", "assets", "a");`)
	files["raw/pack.json"] = "{paddingX: 3}"
	files["pack.sh"] = "java -jar runnable-texturepacker.jar raw assets a"
	got, found := find(t, files)
	if len(found.Tables) != 1 || !strings.Contains(got, "padding = 3") || strings.Contains(got, "power_of_two") {
		t.Errorf("got\n%s", got)
	}
}

const editorProject = `name=ui
filename=skin.pack
output=../assets

mof=true
pot=false
scaleFactors=[{suffix:"",factor:1,resampling:bicubic}]
inputFiles=[{path:my ui,type:Input,dirFilePrefix:ui/,recursive:false},{path:my ui/no.png,type:Ignore},` +
	`{path:C:/me/art/box.png,type:Input,regionName:panel,ninepatch:{splits:[1,2,0,1],pads:[1,2,0,1]}}]

---

name=stale
inputFiles=[{path:gone,type:Input}]

-PROJ-

fileTypeType=jpeg
fileTypeData={encoding:RGB888,quality:0.8}
`

func TestEditorProject(t *testing.T) {
	const want = `# sheet: assets/skin.pack;
# From art/a.tpproj
[[atlas]]
name = "skin"
root = "art"
include = ["my ui/*", "box.png"]
exclude = ["my ui/no.png"]
out = "assets"
keys = "path"
max_size = 1024
multiple_of = 4
padding = 2
border = 2
trim = false
image = "jpeg"
quality = 80
basename = "skin"
formats = ["libgdx-legacy"]
filenames = { libgdx-legacy = "skin.pack" }
page_suffix = ["", "{n1}"]

[[atlas.rename]]
from = "^my ui/([^:]*)$"
to = "ui/${1}:"

[[atlas.rename]]
from = "^box$([^:]*)$"
to = "panel${1}:"

# The colon kept each name from being changed twice.
[[atlas.rename]]
from = ":$"
to = ""

[[atlas.sprite]]
match = ["box.png"]
nine_slice = [1, 0, 2, 1]
# art/a.tpproj: the pack "stale": none of the files and folders that it lists was found; put the sprites back where it expects them
`
	got, _ := find(t, map[string]string{"art/a.tpproj": strings.ReplaceAll(editorProject, "\n", "\r"), "art/my ui/ok.png": "", "art/my ui/no.png": "", "art/box.png": ""})
	if got != want {
		t.Errorf("got\n%v", got)
	}
}

func TestRecognise(t *testing.T) {
	for text, want := range map[string]bool{
		relaxed: true, `{"pot": tr`: true, `{glow: 1, pot: true}`: true, "{ }": true,
		`{"level": {"files": [{"type": "image", "scale": 2}]}}`: false, "": false,
	} {
		if recognise([]byte(text)) != want {
			t.Errorf("recognise(%q) is not %v", text, want)
		}
	}
}

func TestACommentEndsAtAnyLineEnd(t *testing.T) {
	s, err := parse([]byte("{ // wide\r paddingX: 5\r}"))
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
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(relaxed)
	f.Add(editorProject)
	for _, c := range calls {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := find(t, map[string]string{"raw/pack.json": text, "raw/a.png": "", "a.gradle": text, "a.sh": text, "a.tpproj": text})
		if err := toml.Unmarshal([]byte(got), new(any)); err != nil {
			t.Fatalf("%v in\n%s", err, got)
		}
	})
}
