package files_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// wantWarnings builds, and wants one warning with each text.
func wantWarnings(t *testing.T, p *testproject.Project, want ...string) {
	t.Helper()
	got := build(p).Warnings
	for i := range max(len(got), len(want)) {
		if len(got) != len(want) || !strings.Contains(got[i].File+": "+got[i].Message, want[i]) {
			t.Fatalf("the warnings are %v, and not %q", got, want)
		}
	}
}

func wantText(t *testing.T, p *testproject.Project, name, want string) {
	t.Helper()
	if got := string(p.Read("dist/a/" + name)); got != want {
		t.Errorf("%s is\n%s, and not\n%s", name, got, want)
	}
}

func TestALoadersListFollowsWhatItNames(t *testing.T) {
	const (
		pack = `{"main": {"files": [{"type": "image", "key": "a", "url": "./assets/%s"}, {"type": "image", "key": "b", "url": "assets/other/a.png"},
			{"type": "audio", "key": "s", "url": [{"type": "ogg", "url": "assets/%s?v=1"}]},
			{"type": "spritesheet", "key": "t", "url": "assets/%s", "frameConfig": {"frameWidth": 4%s}}]},
			"more": {"path": "assets/img/", "files": [{"type": "image", "key": "c"%s}]}}`
		sprite = `{"resources": [%q], "spritemap": {"hit": {"start": 0, "end": 1}}}`
		bones  = `{"SubTexture": [{"name": "arm.png", "x": 0}], "imagePath": %q}`
	)
	p := project(t, group+`extrude = 1`+"\n"+`rename = [{ from = '/(a|c|fx|tiles)$', to = '/new/${1}2' }]`, tree{
		"a/game/pack.json": fmt.Appendf(nil, pack, "a.png", "fx.ogg", "tiles.png", "", ""),
		"a/game/a.png":     png(2, 2, 1), "a/game/img/c.png": png(2, 2, 2), "a/game/fx.ogg": []byte("OggS"),
		"a/game/tiles.png": png(8, 8, 3), "a/game/sets/t.tsx": []byte(tileset), "a/game/bones.json": fmt.Appendf(nil, bones, "a.png"),
		"a/game/near.json": fmt.Appendf(nil, sprite, "fx.ogg"), "a/game/far.json": fmt.Appendf(nil, sprite, "/static/fx.ogg"),
	})
	wantWarnings(t, p)
	wantText(t, p, "game/pack.json", fmt.Sprintf(strings.Replace(pack, "./", "", 1),
		"new/a2.png", "new/fx2.ogg", "new/tiles2.png", `, "spacing":2, "margin":1`, `, "url":"new/c2.png"`))
	wantText(t, p, "game/near.json", fmt.Sprintf(sprite, "new/fx2.ogg"))
	wantText(t, p, "game/far.json", fmt.Sprintf(sprite, "/static/new/fx2.ogg"))
	wantText(t, p, "game/bones.json", fmt.Sprintf(bones, "new/a2.png"))
}

func TestAPackIsGivenTheURLsThatItLeftToKeys(t *testing.T) {
	const pack = `{"s": {"baseURL": "game", "path": "assets", "defaultType": "image", "files": [{"key": "a"%s}, {"key": "a", "normalMap": %q%[1]s},
		{"type": "atlas", "key": "a"%[3]s%[4]s}, {"type": "bitmapFont", "key": "a", "fontDataExtension": "fnt"%[5]s%[4]s},
		{"type": "aseprite", "key": "a", "textureURL": %[2]q%[3]s}, {"type": "multiatlas", "key": "a"%[3]s}]}}`
	p := project(t, group+`rename = [{ from = '^a$', to = 'b' }]`, tree{
		"a/pack.json": fmt.Appendf(nil, pack, "", "a.png", "", "", ""), "a/a.png": png(4, 4, 1), "a/a.json": sheetOf("a.png"), "a/a.fnt": nil,
		"a/bare.json": []byte(`{"s": {"defaultType": "image", "files": [{"key": "a"}]}}`),
	})
	wantWarnings(t, p)
	wantText(t, p, "pack.json", fmt.Sprintf(pack, `, "url":"b.png"`, "b.png", `, "atlasURL":"b.json"`, `, "textureURL":"b.png"`, `, "fontDataURL":"b.fnt"`))
	wantText(t, p, "bare.json", `{"s": {"defaultType": "image", "files": [{"key": "a", "url":"b.png"}]}}`)
}

func TestNamesThatNoGameFollowsGetNoWarning(t *testing.T) {
	wantWarnings(t, project(t, group+"hashed_names = true", tree{
		"a/m.tmx":  []byte(`<map tilewidth="4"><editorsettings><export target="m.json" format="json"/></editorsettings></map>`),
		"a/m.json": []byte("{}"), "a/README.md": []byte("m.tmx"), "a/a.tiled-session": []byte("m.tmx"), "a/levels.txt": []byte("m.tmx"),
	}), "a/levels.txt")
}

func TestAMapIsScaledWithoutATilesetThatItDoesNotUse(t *testing.T) {
	const level = `<map tilewidth="4"><tileset firstgid="1" source="t.tsx"/><tileset firstgid="5" source="lost.tsx"/>
		<tileset firstgid="9" tilewidth="4" tileheight="4"><image source="gone.png"/></tileset><layer><data encoding="csv">%d</data></layer></map>`
	p := project(t, group+"scales = [0.5]", tree{
		"a/tiles.png": png(8, 8, 1), "a/s/t.tsx": []byte(tileset), "a/s/lost.tsx": []byte(strings.Replace(tileset, "tiles.png", "lost.png", 1)),
		"a/s/m.tmx": fmt.Appendf(nil, level, 4),
	})
	wantWarnings(t, p, "lost.tsx: this reference is left", "m.tmx: a tileset that none of its tiles uses is not scaled")
	wantText(t, p, "s/m@0.5x.tmx", strings.NewReplacer(`<map tilewidth="4"`, `<map tilewidth="2"`, `"t.tsx`, `"t@0.5x.tsx`).Replace(fmt.Sprintf(level, 4)))
	p.Write("a/s/m.tmx", fmt.Appendf(nil, level, 5))
	p.Refusal("lost.tsx cannot be, as it names ../lost.png, which is not in the group;")
}

func TestAConflictNamesTheFileThatCannotFollow(t *testing.T) {
	project(t, group+"extrude = 1", tree{
		"a/tiles.png": png(8, 8, 1), "a/s/t.tsx": []byte(tileset), "a/m.ldtk": []byte(`{"jsonVersion": "1",` + "\n" + `"defs": {"relPath": "tiles.png"}}`),
	}).Refusal("s/t.tsx:1: it cuts tiles.png into tiles of 4x4", "m.ldtk:2 cuts it by figures that packrat does not rewrite")
}

func TestJPEGsThatBecomePNGsUnaskedGetOneNote(t *testing.T) {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, filled(8, color.NRGBA{200, 40, 40, 255}), nil)
	p := project(t, group, tree{"a/x.jpg": file.Bytes(), "a/y.JPEG": file.Bytes()})
	for keys, want := range map[string]int{"": 1, "image = 'png'": 0, "image = 'jpeg'": 0} {
		p.Configure(group + "scales = [0.5]\n" + keys)
		if notes := fmt.Sprint(build(p).Notes); strings.Count(notes, `image = "jpeg"`) != want {
			t.Errorf("%q: %s", keys, notes)
		}
	}
	p.Write("a/x.png", png(8, 8, 1))
	p.Configure(group + "scales = [0.5]")
	p.Refusal("x@0.5x.png", `image = "jpeg"`)
}

func TestAnyOtherTextThatLosesAFileIsWarnedOf(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeffhit=Hit 1.ogg")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	files := tree{"a/sky.png": png(2, 2, 1), "a/Hit 1.ogg": []byte("OggS"), "a/none.txt": []byte("blue_sky.png sky.pngs"), "a/wide.ini": wide}
	var want []string
	for cut := range 8 { // a long text is read in parts
		name := fmt.Sprintf("a/long%d.yaml", cut)
		files[name] = []byte(strings.Repeat(" ", 64<<10-cut) + "sky.png")
		files[name+".txt"] = []byte(strings.Repeat(" ", 64<<10-cut) + "x_sky.png")
		want = append(want, name+": it names sky.png")
	}
	p := project(t, group+"hashed_names = true", files)
	wantWarnings(t, p, append(want, "a/wide.ini: it names Hit 1.ogg")...)
	p.Configure(group + "image = 'webp'")
	wantWarnings(t, p, want...)
	p.Configure(group + "scales = [1, 0.5]\nrename = [{ from = '^', to = 'all/' }]")
	wantWarnings(t, p)
}

func TestASecondSkinIsWarnedOfUnlessItStaysInStep(t *testing.T) {
	p := project(t, group+"scales = [0.5]", tree{
		"a/tiles.png": png(8, 8, 1), "a/night/skin.png": png(8, 8, 2), "a/logo.png": png(8, 6, 3), "a/sets/t.tsx": []byte(tileset),
	})
	wantWarnings(t, p)
	p.Configure(group + "extrude = 1")
	tree{"a/two.png": png(8, 8, 4), "a/sets/two.tsx": []byte(strings.Replace(tileset, "tiles.png", "two.png", 1))}.Write(t, p.Dir)
	wantWarnings(t, p, "a/tiles.png: its tiles or frames move, and those of night/skin.png, of")
	p.Write("a/sets/night.tsx", []byte(strings.Replace(tileset, "tiles.png", "night/skin.png", 1)))
	if wantWarnings(t, p); picture(p, "night/skin.png").Rect != picture(p, "tiles.png").Rect {
		t.Error("the skin is not padded")
	}
}

func TestAnIndexFindsThePagesOfAStaleCopy(t *testing.T) {
	const page = `{"image": %q, "frames": [{"filename": "a", "frame": {"x":0,"y":0,"w":4,"h":4}}]}`
	multi := fmt.Sprintf(`{"textures": [`+page+`]}`, "x.png")
	p := project(t, group+everyIndex, tree{
		"a/img/x.png": png(4, 4, 1), "a/img/y.png": png(4, 4, 2), "a/one.json": []byte(multi), "a/sheet.json": sheetOf("y.png"),
		"a/two.json":  fmt.Appendf(nil, `{"textures": [`+page+","+page+`]}`, "x.png", "y.png"),
		"a/mute.json": sheetOf(""), "a/mute.png": png(4, 4, 3),
		"a/lost.json": sheetOf("gone.png"), "a/lost.xml": []byte(`<font><common/><pages><page id="0" file="x.png"/></pages></font>`),
	})
	build(p)
	wantText(t, p, "one.json", multi)
	var pack, manifest bytes.Buffer
	p.Must(json.Compact(&pack, p.Read("dist/pack.json")))
	p.Must(json.Compact(&manifest, p.Read("dist/index.json")))
	for _, want := range []string{
		`"type":"atlas","key":"a/one","textureURL":"a/img/x.png"`, `"url":"a/two.json","path":"a/img/"`, `"src":["a/sheet.json"],"data":{"imageFilename":"img/y.png"}`,
	} {
		if both := pack.String() + manifest.String(); !strings.Contains(both, want) {
			t.Errorf("%s is not in %s", want, both)
		}
	}
	if strings.Contains(manifest.String(), "lost") || strings.Contains(manifest.String(), "mute.json") {
		t.Errorf("PixiJS would fail to load %s", &manifest)
	}
	p.Configure(group + "scales = [1, 0.5]")
	build(p)
	wantText(t, p, "one.json", strings.Replace(multi, "x.png", "img/x.png", 1))
}

func TestAPathFromAProgramsFolderIsTheSameOnEveryMachine(t *testing.T) {
	const script = `from() { realpath -m --relative-to="$1" "$2"; }; here=$(dirname "$0"); mkdir "$1/sub"
		echo "\"$(from "$1" "$here/../art/x.png" | sed 's,/,\\/,g')\" $(from "$1" "$here/y.png") $1/sub/z ../kept.png" > "$1/m.txt"
		from "$1/sub" "$here/y.png" > "$1/sub/z"`
	p := project(t, group+fmt.Sprintf("run = ['sh', '-c', %q, '{in}', '{outdir}']", script), tree{"a/maps/m.tmx": nil})
	build(p)
	wantText(t, p, "maps/m.txt", `"..\/art\/x.png" y.png sub/z ../kept.png`+"\n")
	wantText(t, p, "maps/sub/z", "../y.png\n")
}

func TestAMapIsScaledWithoutTheIconsOfItsEditor(t *testing.T) {
	const icons = `<tileset name="icons"><tile id="0"><image source="../../design/enemy.png"/></tile></tileset>`
	p := project(t, group+"scales = [0.5]", tree{"a/tiles.png": png(8, 8, 1), "a/s/m.tmx": []byte(`<map tilewidth="4">` + tileset + icons + "</map>")})
	wantWarnings(t, p, "not scaled with the rest, because ../../design/enemy.png")
	if text := string(p.Read("dist/a/s/m@0.5x.tmx")); !strings.HasPrefix(text, `<map tilewidth="2">`) || !strings.Contains(text, icons) {
		t.Error(text)
	}
}

func TestAnExtrudedJPEGStaysOne(t *testing.T) {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, filled(8, color.NRGBA{200, 40, 40, 255}), nil)
	p := project(t, group+"extrude = 1", tree{"a/tiles.jpg": file.Bytes(), "a/s/t.tsx": []byte(strings.Replace(tileset, ".png", ".jpg", 1))})
	build(p)
	m, err := jpeg.Decode(bytes.NewReader(p.Read("dist/a/tiles.jpg")))
	p.Must(err)
	if red, _, _, _ := m.At(0, 0).RGBA(); m.Bounds().Size() != image.Pt(12, 12) || red>>8 < 195 || red>>8 > 205 {
		t.Errorf("it is %v, and its corner is %v", m.Bounds(), m.At(0, 0))
	}
	p.Write("a/tiles.jpg", []byte("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"))
	p.Refusal("a/tiles.jpg", "Git LFS pointer")
}
