package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

var formats = []spec.Format{
	{Name: "packrat", Files: map[string]string{"packrat": ".json"}, Trim: true, Rotation: spec.Clockwise},
	{Name: "pixi", Files: map[string]string{"pixi": ".pixi.json"}, Trim: true, Rotation: spec.Clockwise},
	{Name: "libgdx", Files: map[string]string{"libgdx": ".gdx.atlas"}, Trim: true, Rotation: spec.CounterClockwise},
	{Name: "nacatamalon", Files: map[string]string{"nacatamalon": ".atlas"}, WholeRuns: true},
	{Name: "go", Files: map[string]string{"go": ".go"}, NamesOnly: true},
}

const hero = "[[atlas]]\nroot = 'art/hero'\n"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func mentions(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%q is missing from: %v", want, got)
		}
	}
}

func loadText(t testing.TB, text string) (*Project, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), FileName)
	must(t, os.WriteFile(file, []byte(text), 0o666))
	return Load(file, formats)
}

func project(t testing.TB, text string, folders ...string) *Project {
	t.Helper()
	p, err := loadText(t, text)
	must(t, err)
	for _, folder := range folders {
		must(t, os.MkdirAll(filepath.Join(p.Dir, folder), 0o777))
	}
	return p
}

func first(t testing.TB, p *Project) *Atlas {
	t.Helper()
	atlases, _, _, errs := p.Targets()
	must(t, errs.Err())
	return atlases[0]
}

func TestDefaults(t *testing.T) {
	p := project(t, hero)
	a := first(t, p)
	equal(t, a.Options, spec.DefaultOptions("hero"))
	equal(t, []string{a.Root, a.Out}, []string{filepath.Join(p.Dir, "art", "hero"), filepath.Join(p.Dir, "dist", "hero")})
	equal(t, a.Sprite("a.png"), spec.SpriteOptions{Trim: spec.TrimEdges, Ring: true})
	equal(t, p.Serve, Serve{Addr: "127.0.0.1:7225", Memory: 256 << 20})
	equal(t, p.Cache, Cache{MaxSize: 1 << 30, RemoteMode: "read"})
}

const everything = `[serve]
addr = 8000
origins = "HTTPS://Game.example:443/"
poll = true
memory = "1.5 GiB"
[cache]
dir = "tmp/cache"
max_size = "2MB"
remote = "s3://bucket/packrat"
remote_mode = "read-write"
[[atlas]]
name = "hero"
max_size = [1_024, 0x200]
basename = "{atlas}-sheet"
formats = ["pixi", "go"]
filenames.pixi = "{atlas}.json"
multipack = false
border = 1
extrude = 2
trim_threshold = 3
rotate = true
dedupe = false
power_of_two = true
square = true
multiple_of = 4
alpha = "bleed"
image = "jpg"
compression = "best"
quality = 70
hashed_names = true
scales = [0.5, 1, 2]
scale_filter = "nearest"
maps = "_n"
animations = "folders"
keys = "path"
max_pages = 2
max_bytes = "8 MiB"
[[atlas.sprite]]
match = ["ui/*", "hud"]
trim = true
pivot = [0.5, 1]
nine_slice = [1, 2, 3, 4]
grid = { frame_width = 8, rows = 2, margin = 1, spacing = 2, count = 3 }
layers = "body/*"
[[atlas.animation]]
match = ["punch", "kick"]
loop = false
next = "idle"
[[atlas.animation]]
name = "blink"
frames = ["a", 7]
[[atlas.template]]
source = './tools\list.tmpl'
file = "{atlas}.txt"
per_page = true
rotate = "clockwise"
[defaults]
root = "art/{atlas}"
padding = 4
filenames = { libgdx = "unused.atlas" }
sprite = { match = "**", trim = false, extrude = 1 }
animation = { match = "**", fps = 18 }
`

func TestEveryKey(t *testing.T) {
	p := project(t, everything)
	equal(t, p.Serve, Serve{"127.0.0.1:8000", []string{"https://game.example"}, true, 3 << 29})
	equal(t, p.Cache, Cache{filepath.Join(p.Dir, "tmp", "cache"), 2_000_000, "s3://bucket/packrat", "read-write"})
	a := first(t, p)
	equal(t, a.Options, spec.Options{
		Name: "hero", Basename: "hero-sheet", Formats: []string{"pixi", "go"}, Filenames: map[string]string{"pixi": "hero.json"},
		Templates: []spec.Template{{Source: "tools/list.tmpl", File: "hero.txt", PerPage: true}},
		MaxWidth:  1024, MaxHeight: 512, Padding: 4, Border: 1, PowerOfTwo: true, Square: true, MultipleOf: 4, Layout: "packed",
		Rotation: spec.Clockwise, TrimThreshold: 3, Alpha: "bleed", Encodings: []string{"jpeg"}, Compression: "best", Quality: 70, QualitySet: true, HashedNames: spec.HashPages,
		Scales: []float64{1, 0.5, 2}, ScaleFilter: "nearest", Maps: []string{"_n"}, Animations: "folders", Keys: "path",
		AnimationRules: []spec.AnimationRule{
			{Match: "**", FPS: 18, Line: 62},
			{Match: "punch", Loop: new(false), Next: "idle", Line: 45},
			{Match: "kick", Loop: new(false), Next: "idle", Line: 45},
			{Name: "blink", Frames: []string{"a", "7"}, Line: 49},
		},
	})
	equal(t, []any{a.Root, a.Line, a.MaxPages, a.MaxBytes}, []any{filepath.Join(p.Dir, "art", "hero"), 11, 2, int64(8 << 20)})
	equal(t, a.Sprite("a.png"), spec.SpriteOptions{TrimByRule: true, Rotate: true, Extrude: 1})
	equal(t, a.Sprite("hud/a.png"), spec.SpriteOptions{
		Trim: spec.TrimEdges, TrimByRule: true, Rotate: true, Extrude: 1, Pivot: &spec.Pivot{X: 0.5, Y: 1},
		NineSlice: &spec.NineSlice{Left: 1, Top: 2, Right: 3, Bottom: 4},
		Grid:      &spec.Grid{FrameWidth: 8, Rows: 2, Margin: 1, Spacing: 2, Count: 3}, Layers: []string{"body/*"},
	})
}

func TestInputAsPeopleSaveIt(t *testing.T) {
	const clean = "[[atlas]]\nroot = 'art/hero'\nout = 'web/hero'\nformats = ['pixi']\nalpha = 'keep'\n"
	marked, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	want := first(t, project(t, clean))
	for _, text := range []string{
		"\uFEFF" + clean, marked, marked[2:], strings.ReplaceAll(clean, "\n", "\r\n"),
		"[Atlas]\nRoot = '.\\art\\hero\\'\nOUT = './web//{Atlas}/'\nformats = 'Pixi'\nalpha = 'KEEP'",
	} {
		p := project(t, text)
		a := first(t, p)
		equal(t, a.Fingerprint(), want.Fingerprint())
		equal(t, []string{disk.Relative(p.Dir, a.Root), disk.Relative(p.Dir, a.Out)}, []string{"art/hero", "web/hero"})
	}
}

func TestEachMistakeGetsOneMessage(t *testing.T) {
	const sprite, animation = hero + "[[atlas.sprite]]\nmatch = 'a'\n", hero + "[[atlas.animation]]\n"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"", 0, "has no atlas"},
		{"# caf\xE9", 0, "not UTF-8"},
		{strings.Repeat("#", spec.MaxConfigBytes+1), 0, "limit of 1 MiB"},
		{hero + "padding =\u00a02", 3, "no-break"},
		{"[[atlas]]\rroot = 'a'\r", 1, "LF or CRLF"},
		{hero + "out = " + strings.Repeat("[", 500_000), 3, "not valid TOML"},
		{"[[atlas]]\nroot = art", 2, "between quotes"},
		{"[[atlas]]\nroot = “art”", 2, "curly"},
		{"[[atlas]]\nroot = \"art\\ui\"\n", 2, "backslash"},
		{"[[atlas]]\nroot = \"art\\new\"", 2, "backslash"},
		{"[[atlas]]\nrot = 'art'", 2, `did you mean "root"`},
		{"[[atlas]]\nname = 'a'", 1, "needs root"},
		{"[[atlas]]\nroot = 'art/*'", 2, "use each"},
		{"[[atlas]]\neach = 'art/*'\nname = 'a'", 3, "a-{folder}"},
		{"[[files]]\neach = 'art/*'\nout = 'art/{atlas}'", 3, "is the root"},
		{"[[atlass]]\nroot = 'a'", 1, `did you mean "atlas"`},
		{"[atlas]\nroot = 'a'\n[atlas]", 3, "double brackets"},
		{"padding = 2\n" + hero, 1, "[defaults]"},
		{"[defaults]\npading = 1\n" + hero + "[[atlas]]\nroot = 'b'", 2, `did you mean "padding"`},
		{hero + "each = 'art/*'", 3, "cannot both"},
		{hero + "ROOT = 'b'", 3, "already set on line 2"},
		{hero + "output = 'b'", 3, `did you mean "out"`},
		{hero + "fps = 3", 3, "[[atlas.animation]]"},
		{hero + "formats = [\n'pixi',\n'libgxd']", 5, `did you mean "libgdx"`},
		{hero + "formats = []", 3, "is empty"},
		{hero + "padding = -1", 3, "from 0 to 1024"},
		{hero + "padding = 1.5", 3, "whole number"},
		{hero + "padding = nan", 3, "not nan"},
		{hero + "max_size = 16385", 3, "16384"},
		{hero + "scales = [nan]", 3, "not nan"},
		{hero + "scales = [1, 1.0]", 3, "twice"},
		{hero + "max_bytes = '8 megs'", 3, "8 MiB"},
		{hero + "rotate = 'yes'", 3, "true or false"},
		{hero + "name = '../a'", 3, "no folder"},
		{hero + "name = 'a#b'", 3, "URLs"},
		{hero + "basename = 'NUL'", 3, "Windows"},
		{hero + "out = 'dist/{name}'", 3, "did you mean {atlas}"},
		{"[[files]]\nroot = 'art/hero'\nout = 'art'", 3, "contains the root"},
		{hero + "include = '../*.png'", 3, "leaves the root"},
		{hero + "include = 'a[.png'", 3, "not a valid glob"},
		{hero + "include = '" + strings.Repeat("{a,b}", 60) + "'", 3, "alternatives"},
		{hero + "power_of_two = true\nmultiple_of = 3", 4, "no power of two"},
		{hero + "max_size = 10\nmultiple_of = 16", 4, "no page"},
		{hero + "max_size = 100\npower_of_two = true\nborder = 32", 5, "no room"},
		{hero + "filenames.packrat = '.hidden'", 3, "dot"},
		{hero + "filenames.packrat = 'atlas.png'", 3, "cannot end in .png"},
		{hero + "filenames.pixy = 'a.json'", 3, `did you mean "pixi"`},
		{hero + "filenames.pixi = 'a.json'", 3, `does not list "pixi"`},
		{hero + "formats = ['packrat', 'pixi']\nfilenames.pixi = 'Atlas.json'", 4, "both write"},
		{hero + "template = {source = 'dist/hero/a.txt', file = 'a.txt'}", 1, "write over"},
		{hero + "trim = true\nformats = 'nacatamalon'", 3, `trim = true, but format "nacatamalon" (line 4)`},
		{hero + "rotate = true\nformats = ['pixi', 'libgdx']", 3, `clockwise and format "libgdx"`},
		{hero + "rotate = true\ntemplate = {source = 't', file = 'f'}", 3, `template "t"`},
		{"[defaults]\nrotate = true\n" + hero + "layout = 'grid'", 2, `layout = "grid" (line 5)`},
		{"[defaults]\nlayout = 'grid'\n" + sprite + "trim = true", 7, `layout = "grid"`},
		{hero + "[[atlas]]\nroot = 'more/HERO'", 3, "same name"},
		{"[defaults]\nout = 'dist'\n" + hero + "[[atlas]]\nroot = 'b'", 2, "both write dist/atlas.*"},
		{sprite, 3, "sets nothing"},
		{sprite + "pivot = [16, 1]", 5, "fractions"},
		{sprite + "nine_slice = [1, 2]", 5, "left, top"},
		{sprite + "grid = {frameWidth = 8, rows = 1}", 5, `did you mean "frame_width"`},
		{sprite + "grid = {rows = 1}", 5, "frame_width or columns"},
		{sprite + "grid = {rows = 2, columns = 2, count = 5}", 5, "only 4 cells"},
		{animation + "fps = 3", 3, "needs match"},
		{animation + "name = 'a'", 3, "needs frames"},
		{animation + "match = 'a'\nfps = 0", 5, "fps must be"},
		{hero + "[serve]\naddr = 'localhost:99999'", 4, "host and port"},
		{hero + "[serve]\norigins = 'game.example'", 4, "scheme"},
		{hero + "[serve]\nmemory = 256", 4, "add a unit"},
		{hero + "[cache]\nremote = 'https://me:hunter2@cache.example'", 4, "environment"},
	} {
		_, err := loadText(t, c.text)
		ps, _ := errors.AsType[spec.Problems](err)
		if len(ps) != 1 || ps[0].File != FileName || ps[0].Line != c.line ||
			!strings.Contains(ps[0].Message, c.want) || strings.Contains(ps[0].Message, "hunter2") {
			t.Errorf("%q:\ngot  %v\nwant %q on line %d", brief(c.text), err, c.want, c.line)
		}
	}
}

func TestAllMistakesComeAtOnceInLineOrder(t *testing.T) {
	_, err := loadText(t, hero+"alpha = 'blead'\npages_out = '.hidden'\n[defaults]\ntrimm = true\npadding = []")
	var lines []int
	for _, p := range spec.ProblemsOf("", err) {
		lines = append(lines, p.Line)
	}
	equal(t, lines, []int{3, 4, 6, 7})
}

func TestDefaultsCannotMultiplyWithoutBound(t *testing.T) {
	_, err := loadText(t, strings.Repeat("[[defaults.animation]]\nmatch='a'\nfps=1\n", 2000)+strings.Repeat(hero, 2000))
	mentions(t, err, "use fewer rules")
}

func TestFormatsDecideTrimAndRotation(t *testing.T) {
	for keys, want := range map[string][]any{
		"formats = ['libgdx', 'go']":                          {spec.TrimEdges, spec.NoRotation, false},
		"formats = ['libgdx', 'go']\nrotate = true":           {spec.TrimEdges, spec.CounterClockwise, false},
		"formats = ['libgdx', 'pixi']":                        {spec.TrimEdges, spec.NoRotation, false},
		"formats = ['nacatamalon', 'pixi']":                   {spec.TrimNone, spec.NoRotation, true},
		"formats = 'go'":                                      {spec.TrimEdges, spec.Clockwise, false},
		"layout = 'grid'":                                     {spec.TrimNone, spec.Clockwise, false},
		"template = {source = 't', file = 'f', trim = false}": {spec.TrimNone, spec.NoRotation, false},
	} {
		a := first(t, project(t, hero+keys))
		equal(t, []any{a.Sprite("a.png").Trim, a.Rotation, a.WholeRuns}, want)
	}
}

func TestFind(t *testing.T) {
	p := project(t, hero, "art/hero")
	file, err := Find(filepath.Join(p.Dir, "art", "hero"))
	must(t, err)
	equal(t, file, p.File)
	_, err = Find(t.TempDir())
	mentions(t, err, "packrat init")
}

func TestSingleAgreesWithTheFile(t *testing.T) {
	dir := t.TempDir()
	p, err := Single(dir, "art/hero/", "out", []string{
		"max-size=1024x512", "formats=pixi", "formats=go,packrat", "include=*.{png,jpg}, ui", "rotate", "scales=0.5,1",
		"filenames=pixi=a.json", "padding=9", "padding=1",
	}, formats)
	must(t, err)
	a := first(t, p)
	equal(t, a.Fingerprint(), first(t, project(t, hero+`max_size = [1024, 512]
		formats = ["pixi", "go", "packrat"]
		include = ["*.{png,jpg}", "ui"]
		rotate = true
		scales = [1, 0.5]
		filenames.pixi = "a.json"
		padding = 1`)).Fingerprint())
	equal(t, []string{p.File, a.Out}, []string{"", filepath.Join(dir, "out")})

	_, err = Single(dir, "art", "", []string{"max_size=big", "pading=1", "trim=true", "layout=grid"}, formats)
	mentions(t, err, "--max-size must be", "did you mean --padding?", "--trim=true, but --layout=grid")
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{everything, hero, hero + `include = ['a\[b\]/{c,d}/**']`, "[[atlas]]\neach = '{a,b}/**/c'", "atlas = [{root = 'a'}, 1]"} {
		f.Add([]byte(seed))
	}
	file := filepath.Join(f.TempDir(), FileName)
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := decode(file, data, formats)
		if err != nil {
			return
		}
		for _, b := range p.blocks {
			a := p.atlas(b, filepath.Join(p.Dir, "art"))
			a.Fingerprint()
			a.Explain("a/b.png")
			_ = a.Unmatched([]string{"a/b.png"})
			if strings.ContainsAny(a.Name+a.Basename, `/\`) || len(a.Scales) == 0 || a.MaxWidth > spec.MaxSide {
				t.Errorf("accepted %+v", a.Options)
			}
		}
	})
}

func FuzzSingle(f *testing.F) {
	for _, seed := range []string{"max_size=8x8", "filenames=packrat=a.json", "include={a,b},c", "scales=1,2", "max_bytes=1kb"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, setting string) {
		if p, err := Single(dir, "art", "out", []string{setting}, formats); err == nil {
			first(t, p).Fingerprint()
		}
	})
}
