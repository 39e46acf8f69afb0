package files_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func wantIndex(p *testproject.Project, file, want string) {
	p.T.Helper()
	var document struct{ Bundles any }
	p.Must(json.Unmarshal(p.Read(file), &document))
	if got, _ := json.Marshal(document.Bundles); string(got) != want {
		p.T.Fatalf("%s is %s\nwant %s", file, got, want)
	}
}

func TestAnIndexAmongTheCodeStartsFromItsBase(t *testing.T) {
	const config = "[[files]]\nroot = 'src/sounds'\nhashed_names = true\n[[index]]\nformat = 'pixi'\nfile = 'src/manifest.json'\n"
	p := project(t, config+"base = 'dist'", tree{"src/sounds/a.ogg": []byte("a"), "src/main.js": []byte("code")})
	build(p)
	wantIndex(p, "src/manifest.json", `[{"assets":[{"alias":["sounds/a.ogg","a.ogg"],"src":["sounds/a.ca978112ca1b.ogg"]}],"name":"default"}]`)

	t.Log("an output goes once the index no longer names it")
	p.Write("src/sounds/a.ogg", []byte("b"))
	build(p)
	wantNames(t, p, "sounds/a.3e23e8160039.ogg")

	p.Configure(config + "base = 'dist/sounds'")
	build(p)
	wantIndex(p, "src/manifest.json", `[{"assets":[{"alias":["a.ogg"],"src":["a.3e23e8160039.ogg"]}],"name":"default"}]`)

	p.Configure("[[files]]\nroot = 'src/sounds'")
	build(p)
	if code := p.Tree("src"); len(code) != 2 || string(code["main.js"]) != "code" {
		t.Errorf("without the index, src holds %q", code)
	}
}

const pixiIndex = "[[index]]\nformat = 'pixi'\nfile = 'dist/index.json'\n"

func TestAliasesAndAssetRules(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'f'\n"+pixiIndex+`bundles = ["empty"]
aliases = ["path-stem", "stem"]
asset = [
  { match = "**", data = '{"scaleMode": "nearest"}' },
  { match = "f/a.txt", data = '{}', alias = "x/b.md" },
  { match = "f/hero.atlas", listed = false },
  { match = "f/hero.json", bundle = "cast" },
]`, tree{"f/a.txt": nil, "f/b.png": nil, "f/hero.atlas": nil, "f/hero.json": nil})
	build(p)
	wantIndex(p, "dist/index.json", `[{"assets":[],"name":"empty"},{"assets":[`+
		`{"alias":["x/b.md","x/b"],"data":{},"src":["f/a.txt"]},`+
		`{"alias":["f/b.png","f/b"],"data":{"scaleMode":"nearest"},"src":["f/b.png"]}],"name":"default"},`+
		`{"assets":[{"alias":["f/hero.json","f/hero","hero"],"data":{"scaleMode":"nearest"},"src":["f/hero.json"]}],"name":"cast"}]`)

	for keys, words := range map[string]string{
		pixiIndex + "asset = [{ match = '**', alias = 'one' }]":    `would both have the alias "one"`,
		pixiIndex + "asset = [{ match = '**', data = '[1]' }]":     "must be a JSON object",
		pixiIndex + "asset = [{ match = '**', data = { a = 1 } }]": "must be a JSON object",
		pixiIndex + "asset = [{ listed = false }]":                 "needs match",
		"[[index]]\nfile = 'i.json'\naliases = ['stem']":           `is for an index with format = "pixi"`,
	} {
		p.Configure("[[files]]\nroot = 'f'\n" + keys)
		p.Refusal(words)
	}
}

func TestTheFramesInAnIndexFollowTheAtlas(t *testing.T) {
	p := project(t, "[[atlas]]\nroot = 'ui'\nformats = ['pixi']\nmax_size = 8\ntrim = false\n"+pixiIndex+
		`asset = [{ match = "**", data = '{"keys": "{frames}"}' }]`, tree{"ui/a.png": png(8, 8, 1), "ui/b.png": png(8, 8, 2)})
	want := func(keys string) {
		p.Build()
		wantIndex(p, "dist/index.json", `[{"assets":[{"alias":["ui/atlas","ui"],"data":{"keys":[`+keys+`]},"src":["ui/atlas_1.pixi.json"]}],"name":"default"}]`)
	}
	want(`"a","b"`)
	p.Remove(".packrat")
	want(`"a","b"`)

	p.Write("ui/c.png", p.Read("ui/b.png"))
	if r := p.Try(command.Request{Check: true}).Indexes[0]; r.Status != spec.StatusStale {
		t.Errorf("the check gave %+v", r)
	}
	want(`"a","b","c"`)
}

const everyIndex = pixiIndex + "[[index]]\nformat = 'phaser'\nfile = 'dist/pack.json'\n[[index]]\nfile = 'dist/native.json'\n"

// wantPack checks the section "default" of the Phaser index, given with a line for each file.
func wantPack(p *testproject.Project, want ...string) {
	p.T.Helper()
	var pack map[string]struct{ Files []map[string]any }
	p.Must(json.Unmarshal(p.Read("dist/pack.json"), &pack))
	var got []string
	for _, file := range pack["default"].Files {
		line := fmt.Sprint(file["type"], " ", file["key"])
		for _, key := range []string{"url", "path", "textureURL", "atlasURL", "fontDataURL"} {
			if file[key] != nil {
				line += fmt.Sprint(" ", file[key])
			}
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		p.T.Errorf("Phaser loads\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// wantAssets checks the bundle "default" of the PixiJS index, given with the first alias and the sources of each asset.
func wantAssets(p *testproject.Project, want ...string) {
	p.T.Helper()
	var document struct {
		Bundles []struct {
			Assets []struct{ Alias, Src []any }
		}
	}
	p.Must(json.Unmarshal(p.Read("dist/index.json"), &document))
	var got []string
	for _, a := range document.Bundles[0].Assets {
		got = append(got, strings.ReplaceAll(fmt.Sprint(a.Alias[0], " ", a.Src), "map", ""))
	}
	if !slices.Equal(got, want) {
		p.T.Errorf("PixiJS loads\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEnginesGetURLsAndPlainNames(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'f'\n"+everyIndex, tree{"f/a #1/{e\u0301,+}%@2x.txt": nil, "f/big_title.ttf": nil, "f/press start 2p.ttf": nil})
	build(p)
	const name = "f/a #1/{\u00e9,+}%@2x.txt"
	var written string
	for file := range p.Tree("dist/f/a #1") {
		written = file
	}
	url := "f/a%20%231/%7B" + url.PathEscape(written[1:strings.Index(written, ",")]) + ",+%7D%25@2x.txt"
	wantPack(p, "text "+name+" "+url, "binary f/big_title.ttf f/big_title.ttf", "binary f/press start 2p.ttf f/press%20start%202p.ttf")
	wantAssets(p, name+" ["+url+"]", "f/big_title.ttf [f/big_title.ttf]", "f/press start 2p.ttf [f/press%20start%202p.ttf]")
	if text := string(p.Read("dist/native.json")); !strings.Contains(text, `"path": "f/a #1/`+written+`"`) {
		t.Errorf("the native index is %s", text)
	}
	// PixiJS would read the family from the URL.
	if text := string(p.Read("dist/index.json")); strings.Count(text, "family") != 1 || !strings.Contains(text, `"family": "Press Start 2p"`) {
		t.Errorf("the index is %s", text)
	}
}

func TestSoundsThatDifferInTheirExtensionAreOneAsset(t *testing.T) {
	const groups = "[[files]]\nroot = 'a'\nout = 'dist'\n[[files]]\nroot = 'b'\nout = 'dist'\n[[files]]\nroot = 'c'\nout = 'dist'\nbundle = 'later'\n"
	p := project(t, groups+everyIndex, tree{"a/hit.WAV": nil, "a/hit.m4a": nil, "b/hit.ogg": nil, "c/hit.mp3": nil, "a/hit.webm": nil, "a/x/hit.wav": nil})
	build(p)
	wantPack(p, "audio hit.ogg [hit.ogg hit.m4a hit.WAV]", "video hit.webm hit.webm", "audio x/hit.wav x/hit.wav")
	wantIndex(p, "dist/index.json", `[{"assets":[{"alias":["hit.ogg","hit.m4a","hit.WAV"],"src":["hit.ogg","hit.m4a","hit.WAV"]},`+
		`{"alias":["hit.webm"],"src":["hit.webm"]},{"alias":["x/hit.wav","hit.wav"],"src":["x/hit.wav"]}],"name":"default"},`+
		`{"assets":[{"alias":["hit.mp3"],"src":["hit.mp3"]}],"name":"later"}]`)

	p.Configure("[[files]]\nroot = 'a'\ninclude = ['*.m4a', '*.WAV']\n" + everyIndex)
	build(p)
	wantIndex(p, "dist/native.json", `[{"atlases":[],"files":[{"aliases":["a/hit.WAV"],"group":"a","name":"a/hit.m4a",`+
		`"outputs":[{"path":"a/hit.m4a"},{"path":"a/hit.WAV"}]}],"name":"default"}]`)

	for keys, want := range map[string][]string{
		"asset = [{ match = 'hit.*', alias = 'hit' }]":  {"hit [hit.m4a hit.WAV]"},
		"asset = [{ match = '*.WAV', alias = 'hit' }]":  {"hit [hit.m4a hit.WAV]"},
		"asset = [{ match = '*.m4a', listed = false }]": {"hit.WAV [hit.WAV]"},
		"alternatives = false":                          {"hit.WAV [hit.WAV]", "hit.m4a [hit.m4a]"},
	} {
		p.Configure("[[files]]\nroot = 'a'\nout = 'dist'\ninclude = ['*.m4a', '*.WAV']\n" + pixiIndex + keys)
		build(p)
		wantAssets(p, want...)
	}
}

func TestAnIndexLeavesOutWhatOnlyFeedsAnotherTarget(t *testing.T) {
	for _, c := range []struct {
		first, last, index string
		isListed           bool
	}{
		{"generated", "dist/last", "file = 'dist/i.json'", false},
		{"raw-made/deep", "public/assets", "file = 'src/i.json'\nbase = 'public/assets'", false},
		{"generated", "dist/last", "file = 'dist/i.json'\nasset = [{ match = '../generated/*', listed = true }]", true},
		{"dist/first", "dist/last", "file = 'dist/i.json'", true},
		{"public/first", "public/last", "file = 'public/last/i.json'", true},
		{"public/first", "public/last", "file = 'src/i.json'", true},
		{"generated", "dist/last", "file = 'i.json'", true},
	} {
		t.Run(c.first+" "+c.index, func(t *testing.T) {
			first := "[[files]]\nname = 'first'\nroot = 'raw'\nout = '" + c.first + "'\n"
			last := "[[files]]\nname = 'last'\nroot = '" + c.first + "'\nout = '" + c.last + "'\n"
			p := project(t, first+last+"[[index]]\n"+c.index, tree{"raw/a.txt": nil})
			wantListed := func(want bool) {
				p.Build()
				if text := string(p.Read(strings.Split(c.index, "'")[1])); strings.Contains(text, `"group": "first"`) != want {
					t.Errorf("want it listed: %t, in %s", want, text)
				}
			}
			wantListed(c.isListed)
			p.Configure(first + "[[index]]\n" + c.index) // Now only the game can want it.
			wantListed(true)
		})
	}
}

func TestTheFontsOfAtlasesAreListed(t *testing.T) {
	atlas := func(name, keys, font string) string {
		return fmt.Sprintf("[[atlas]]\nname = '%s'\nformats = ['pixi', 'phaser']\n%s\nfont = [{ name = '%s', source = 'go.ttf', size = 8 }]\n", name, keys, font)
	}
	p := project(t, atlas("ui", "root = 'art'\nimage = ['webp', 'png']\nscales = [1, 2]", "body")+everyIndex, tree{"go.ttf": gomono.TTF, "art/a.png": png(8, 8, 1)})
	p.Build()
	wantAssets(p, "ui/atlas [ui/atlas.pixi.webp.json ui/atlas.pixi.png.json ui/atlas@2x.pixi.webp.json ui/atlas@2x.pixi.png.json]",
		"ui/body.fnt [[format:webp resolution:1 src:ui/body.webp.xml] [format:png resolution:1 src:ui/body.png.xml] "+
			"[format:webp resolution:2 src:ui/body@2x.webp.xml] [format:png resolution:2 src:ui/body@2x.png.xml]]")
	wantPack(p, "multiatlas ui ui/atlas.phaser.json ui/", "json ui-anims ui/atlas.anims.json", "bitmapFont body ui/atlas.png ui/body.xml", "xml body.xml ui/body.xml")
	if !strings.Contains(string(p.Read("dist/ui/body@2x.webp.xml")), `file="atlas%402x.webp?font"`) || !strings.Contains(string(p.Read("dist/native.json")), `"font": "body"`) {
		t.Error("the font does not name the WebP page, or the native index does not name the font")
	}

	t.Log("in Phaser, a font never takes the key of an atlas's sprites")
	p.Configure(atlas("ui", "root = 'art'", "ui") + atlas("text", "", "text") + everyIndex)
	p.Build()
	wantPack(p, "bitmapFont text text/atlas.png text/text.xml", "xml text.xml text/text.xml",
		"multiatlas ui ui/atlas.phaser.json ui/", "json ui-anims ui/atlas.anims.json", "bitmapFont ui/ui.fnt ui/atlas.png ui/ui.xml", "xml ui/ui.fnt.xml ui/ui.xml")
}

func TestPixiJSIsToldTheScalesThatNamesDoNotState(t *testing.T) {
	p := project(t, "[[atlas]]\nroot = 'ui'\nformats = ['pixi']\nscales = [1, 0.5]\nscale_suffixes = ['', '-sd']\n"+pixiIndex, tree{"ui/a.png": png(8, 8, 1)})
	p.Build()
	wantAssets(p, "ui/atlas [ui/atlas.pixi.json [resolution:0.5 src:ui/atlas-sd.pixi.json]]")
}

func TestOnlyAPictureThatAFileNamesIsItsPage(t *testing.T) {
	const (
		spine = "%s\nsize: 8,8\npma: true\nhead\nbounds: 0,0,4,4\n"
		sheet = `{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}, "meta": {"image": "%s"}}`
	)
	p := project(t, "[[files]]\nroot = 'f'\nout = 'dist'\n[[files]]\nroot = 'g'\nout = 'dist'\n"+everyIndex, tree{
		"f/boss.atlas": fmt.Appendf(nil, spine, "boss.png"), "f/boss.png": png(8, 8, 1), "f/boss_1.png": png(8, 8, 2),
		"f/elf.atlas": fmt.Appendf(nil, spine, "pages/skin.png"), "g/pages/skin.png": png(8, 8, 3),
		"f/ui.json": fmt.Appendf(nil, sheet, "icons.png"), "f/icons.png": png(8, 8, 4),
	})
	build(p)
	wantAssets(p, "boss.atlas [boss.atlas]", "boss_1.png [boss_1.png]", "elf.atlas [elf.atlas]", "icons.png [icons.png]", "ui.json [ui.json]")
	wantPack(p, "text boss.atlas boss.atlas", "image boss.png boss.png", "image boss_1.png boss_1.png", "text elf.atlas elf.atlas",
		"image icons.png icons.png", "image pages/skin.png pages/skin.png", "json ui.json ui.json", "atlas ui icons.png ui.json")

	t.Log("the index follows a save that changes only what a file names")
	p.Write("f/boss.atlas", fmt.Appendf(nil, spine, "boss_1.png"))
	build(p)
	wantAssets(p, "boss.atlas [boss.atlas]", "boss.png [boss.png]", "elf.atlas [elf.atlas]", "icons.png [icons.png]", "ui.json [ui.json]")

	t.Log("PixiJS chooses among a sheet's variants, and each fetches its own page")
	p.Configure("[[files]]\nroot = 'f'\nout = 'dist'\ninclude = ['ui.json', 'icons.png']\nscales = [1, 0.5]\n" + pixiIndex)
	build(p)
	wantAssets(p, "ui.json [ui.json ui@0.5x.json]")
}
