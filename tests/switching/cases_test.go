package switching_test

import (
	"bytes"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

var plain = packer{format: "json-hash", data: "assets/s.json", page: "assets/s.png", padding: 2}

func text(files ...string) testart.Tree {
	tree := testart.Tree{}
	for pair := range slices.Chunk(files, 2) {
		tree[pair[0]] = []byte(pair[1])
	}
	return tree
}

func tps(data, input, more string) string {
	return `<data version="1.0"><struct type="Settings"><key>dataFormat</key><string>json</string><key>dataFileName</key><filename>` + data +
		`</filename><key>fileList</key><array><filename>` + input + `</filename></array>` + more + `</struct></data>`
}

func TestTheConfigIsShort(t *testing.T) {
	t.Parallel()
	sources, frames := art("raw/sprites", "a/one", "a/two", "b/three")
	g := switched(t, sources, plain.pack(frames), text("raw/logo.png", string(sources["raw/sprites/a/one.png"])))
	_, table, _ := strings.Cut(g.config, "[[atlas]]\n")
	table, _, _ = strings.Cut(table, "\n\n")
	want := `name = "s"
root = "raw/sprites"
out = "assets"
basename = "{atlas}"
formats = ["json-hash"]
filenames = { json-hash = "{atlas}.json" }
keys = "path"
multipack = false
trim = false`
	if table != want || len(g.said.LeftOut) != 1 || g.said.LeftOut[0].Path != "raw/logo.png" {
		t.Errorf("got\n%s\nand %v", table, g.said.LeftOut)
	}
}

func TestSheetsThatAreLeft(t *testing.T) {
	t.Parallel()
	for cause, spoil := range map[string]func(sources, sheet testart.Tree){
		`no source was found for 1 of its 3 frames: "two"`: func(sources, _ testart.Tree) { delete(sources, "art/two.png") },
		"do not look like the files of their names": func(sources, _ testart.Tree) {
			for file := range sources {
				sources[file] = testart.PNG(testart.Pad(testart.Sprite(2, 2, 1), 0, 0, 40, 9))
			}
		},
		"no art that its frames were made from": func(sources, _ testart.Tree) { clear(sources) },
		"its page s.png is missing":             func(_, sheet testart.Tree) { delete(sheet, plain.page) },
		"it cannot be read":                     func(_, sheet testart.Tree) { sheet[plain.data] = sheet[plain.data][:200] },
		`does not write: "hitbox"`: func(_, sheet testart.Tree) {
			sheet[plain.data] = bytes.Replace(sheet[plain.data], []byte(`"rotated"`), []byte(`"hitbox": 1, "rotated"`), 1)
		},
		`several frames named "one"`: func(_, sheet testart.Tree) {
			sheet[plain.data] = bytes.Replace(sheet[plain.data], []byte(`"two"`), []byte(`"one"`), 1)
		},
		"a format that packrat does not read": func(_, sheet testart.Tree) {
			sheet[plain.data] = []byte(`[{"name": "one", "x": 0, "y": 0, "width": 5, "height": 6}]`)
		},
		"it states the scale 20": func(_, sheet testart.Tree) {
			sheet[plain.data] = bytes.Replace(sheet[plain.data], []byte(`"scale": 1`), []byte(`"scale": 20`), 1)
		},
	} {
		t.Run(cause, func(t *testing.T) {
			sources, frames := art("art", "one", "two", "three")
			sheet := plain.pack(frames)
			spoil(sources, sheet)
			g := switched(t, sources, sheet)
			g.wantVerdicts(verdict{File: plain.data, Verdict: "left", Cause: cause})
			if page := sheet[plain.page]; page != nil && !bytes.Equal(g.Read(plain.page), page) {
				t.Error("the page has changed")
			}
		})
	}
}

func TestTheTableOfALeftSheetWorksWithReplace(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "one", "two", "three")
	delete(sources, "art/two.png")
	g := switched(t, sources, plain.pack(frames))
	_, table, _ := strings.Cut(g.config, "# [[atlas]]")
	table, _, _ = strings.Cut(table, "\n\n")
	g.Configure("[[atlas]]" + strings.ReplaceAll(table, "\n# ", "\n"))
	g.Packrat("build").WantExit(1).WantText(`"two"`)
	g.Packrat("build", "--replace").WantExit(0)
	if frames := g.parse(plain.data, g.Read(plain.data)).Pages[0].Frames; len(frames) != 2 {
		t.Error(frames)
	}
}

func TestAPageThatIsCutByPositionIsFixed(t *testing.T) {
	t.Parallel()
	for file, content := range map[string]string{
		"maps/set.tsx":   `<tileset tilewidth="8"><image source="../assets/s.png"/></tileset>`,
		"maps/one.json":  `{"tilewidth": 8, "tilesets": [{"image": "..\/assets\/s.png"}]}`,
		"scenes/a.tscn":  "[ext_resource path=\"res://assets/s.png\"]\nregion_rect = Rect2(0, 0, 8, 8)",
		"assets/big.fnt": "page id=0 file=\"s.png\"\nchar id=65 x=0 y=0 xadvance=3",
	} {
		sources, frames := art("art", "one", "two", "three")
		sheet := plain.pack(frames)
		g := switched(t, sources, sheet, text(file, content))
		g.wantConfig(`layout = "fixed" # ` + file)
		g.Write("art/a.png", testart.PNG(testart.Sprite(9, 9, 1)))
		g.Packrat("build", "--repack").WantExit(0)
		g.wantSheet(plain.data, plain.page, sheet[plain.page])
	}

	// A tile that was painted on the page alone would be lost, and a map of another picture says nothing.
	sources, frames := art("art", "one", "two", "three")
	sheet := plain.pack(frames)
	page, _ := testart.Decode(sheet[plain.page])
	page.Pix[page.PixOffset(frames[0].area().Max.X, 0)+3] = 255
	sheet[plain.page] = testart.PNG(page)
	tileset := text("assets/set.tsx", `<tileset tilewidth="8"><image source="s.png"/></tileset>`)
	switched(t, sources, sheet, tileset).wantVerdicts(verdict{File: plain.data, Verdict: "left", Cause: "would draw the pixel"})
	other := testart.Tree{"maps/set.tsx": tileset["assets/set.tsx"], "maps/s.png": testart.PNG(testart.Sprite(3, 3, 1))}
	switched(t, sources, sheet, other).wantConfig("!layout")
}

func TestAWastefulLayoutAndItsOrderAreKept(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "c", "b", "a")
	sheet := plain.pack(frames)
	page, _ := testart.Decode(sheet[plain.page])
	sheet[plain.page] = testart.PNG(testart.Pad(page, 0, 0, 900, 900))
	sheet[plain.data] = []byte(plain.describe(frames, page.Rect.Size().Add(image.Pt(900, 900))))
	g := switched(t, sources, sheet)
	g.wantSheet(plain.data, plain.page, sheet[plain.page])
	if size := g.parse(plain.data, g.Read(plain.data)).Pages[0].Size; size.Y < 900 {
		t.Errorf("the page is %v", size)
	}
	g.Write("art/0.png", testart.PNG(testart.Sprite(3, 3, 1)))
	for _, args := range [][]string{{"build"}, {"build", "--repack"}} {
		g.Packrat(args...).WantExit(0)
		order := ""
		for _, f := range g.parse(plain.data, g.Read(plain.data)).Pages[0].Frames {
			order += f.Name
		}
		if order != "cba0" {
			t.Errorf("after %v the order is %s", args, order)
		}
	}
	g.Write("packrat.lock", bytes.ReplaceAll(g.Read("packrat.lock"), []byte("s order"), []byte("# order")))
	g.Packrat("build").WantExit(0)
	if first := g.parse(plain.data, g.Read(plain.data)).Pages[0].Frames[0].Name; first != "0" {
		t.Errorf("without its lines, %s is first", first)
	}
}

func TestASecondPictureInTheSameLayout(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "one", "two")
	normals, normalFrames := art("normals", "one_n", "two_n")
	twin := plain
	twin.page = "assets/s_n.png"
	files := twin.pack(normalFrames)
	maps.Copy(files, plain.pack(frames))
	switched(t, sources, files).wantConfig(`layout = "fixed" # assets/s_n.png`)

	sources["art/one_n.png"], sources["art/two_n.png"] = normals["normals/one_n.png"], testart.PNG(frames[1].picture)
	g := switched(t, sources, files)
	g.wantVerdicts(verdict{File: plain.data, Verdict: "newer", Keys: []string{"two"}})
	g.wantConfig(`maps = ["_n"]`, "!layout")
}

func TestACopyInAnotherEncodingIsWrittenToo(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "one", "two")
	sheet := plain.pack(frames)
	copied, err := packrat.Pack(t.Context(), fstest.MapFS{"a.png": {Data: sheet[plain.page]}}, "image=webp", "trim=false")
	if err != nil {
		t.Fatal(err)
	}
	switched(t, sources, sheet, testart.Tree{"assets/s.webp": copied.Files["atlas.webp"]}).wantConfig(`image = ["webp", "png"]`)
}

func TestAnOldSkinKeepsItsTwinsFiltersAndLayout(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "button", "icon")
	patch := enlarged(testart.Sprite(4, 4, 9), 2)
	guided := testart.Pad(patch, 1, 1, 1, 1)
	guided.Pix[guided.PixOffset(3, 0)+3], guided.Pix[guided.PixOffset(0, 3)+3] = 255, 255
	sources["art/button.9.png"] = testart.PNG(guided)
	p := packer{format: "libgdx", data: "assets/pack", page: "assets/skin.png"}
	sheet := p.pack(append([]*frame{{key: "button", picture: patch}}, frames...))
	atlas := regexp.MustCompile(`(?m)^size.*\n`).ReplaceAllString(string(sheet[p.data]), "")
	atlas = strings.Replace(atlas, "  orig", "  split: 2, 5, 2, 5\n  orig", 1)
	sheet[p.data] = []byte(strings.Replace(atlas, "Linear,Linear", "MipMapLinearNearest,Nearest", 1))
	g := switched(t, sources, sheet)
	g.wantVerdicts(verdict{File: p.data, Verdict: "same"})
	if now := g.Read(p.data); !bytes.Equal(now, sheet[p.data]) {
		t.Errorf("got\n%s\nwant\n%s", now, sheet[p.data])
	}
}

func TestAKeyMayEndLikeAFile(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "one", "two", "table.png")
	sheet := plain.pack(frames)
	sources["art/table.png.png"] = testart.PNG(testart.Pad(testart.Sprite(2, 2, 1), 0, 0, frames[2].picture.Rect.Dx()-2, frames[2].picture.Rect.Dy()-2))
	switched(t, sources, sheet).wantVerdicts(verdict{File: plain.data, Verdict: "newer", Keys: []string{"table.png"}})
}

func TestStaleSettingsSpoilNothing(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "one", "two", "three")
	sources["art/new/four.png"] = testart.PNG(testart.Sprite(4, 4, 4))
	settings := text("a.tps", tps("old/s.json", "art", ""), "b.tps", tps("gone.json", "gone", ""), "c.tps", "<data", "s.tps", tps(plain.data, "art", ""))
	g := switched(t, sources, plain.pack(frames), settings)
	g.wantVerdicts(verdict{File: plain.data, Verdict: "same", Added: []string{"new/four"}})
	var named []string
	for _, p := range g.said.NotCarried {
		named = append(named, p.File)
	}
	if slices.Sort(named); !slices.Equal(named, []string{"a.tps", "b.tps", "c.tps"}) || strings.Count(g.config, "\n[[atlas]]") != 1 {
		t.Error(g.said.NotCarried)
	}
}

func TestScales(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "one", "two", "three", "four")
	for _, f := range frames {
		sources["art/"+f.key+".png"], f.picture = testart.PNG(enlarged(f.picture, 8)), enlarged(f.picture, 4)
	}
	half := plain.pack(frames)
	half[plain.data] = bytes.Replace(half[plain.data], []byte(`"scale": 1`), []byte(`"scale": 0.5`), 1)
	g := switched(t, sources, half)
	g.wantVerdicts(verdict{File: plain.data, Verdict: "same"})
	g.wantConfig("scales = [0.5]")

	// One frame of another size has a scale of its own only if the settings say so.
	for _, f := range frames[1:] {
		f.picture, _ = testart.Decode(sources["art/"+f.key+".png"])
	}
	own := `<key>individualSpriteSettings</key><map><key>art/one.png</key><struct><key>spriteScale</key><double>0.5</double></struct></map>`
	g = switched(t, sources, plain.pack(frames), text("s.tps", tps(plain.data, "art", own)))
	g.wantVerdicts(verdict{File: plain.data, Verdict: "same"})
	if size := g.parse(plain.data, g.Read(plain.data)).Pages[0].Frames[0].Size; size != frames[0].picture.Rect.Size() {
		t.Errorf("it is %v", size)
	}
	switched(t, sources, plain.pack(frames)).wantVerdicts(verdict{File: plain.data, Verdict: "newer", Keys: []string{"one"}, Moved: 1})
}

func TestDensities(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		names       []string
		scale, want string
	}{
		{[]string{"one", "two@2x", "three@3x"}, "1", "density = 1"}, // The old packer read no marks.
		{[]string{"one@2x", "two@2x", "three@2x"}, "1", "density = 1"},
		{[]string{"one", "two", "three@3x"}, "2", "density = 2"},
	} {
		sources, frames := art("art", c.names...)
		sheet := plain.pack(frames)
		sheet[plain.data] = bytes.Replace(sheet[plain.data], []byte(`"scale": 1`), []byte(`"scale": `+c.scale), 1)
		g := switched(t, sources, sheet)
		g.wantVerdicts(verdict{File: plain.data, Verdict: "same"})
		g.wantConfig(c.want)
	}
}

func TestSeveralPagesAndSheets(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "a", "b", "c", "d")
	page := func(format, data, image string, frames []*frame) testart.Tree {
		return packer{format: format, data: data, page: image, padding: 2}.pack(frames)
	}
	first, second := page("libgdx", "g.atlas", "g.png", frames[2:]), page("libgdx", "g.atlas", "g2.png", frames[:2])
	second["g.atlas"] = slices.Concat(first["g.atlas"], second["g.atlas"])
	g := switched(t, sources, first, second)
	g.wantVerdicts(verdict{File: "g.atlas", Verdict: "same"})
	g.wantSheet("g.atlas", "g.png", first["g.png"])

	// Each page keeps its filter, and new art joins the page of its folder.
	sharp, sharpFrames := art("art/sharp", "e", "f")
	third := page("libgdx", "g.atlas", "g3.png", sharpFrames)
	third["g.atlas"] = slices.Concat(second["g.atlas"], bytes.ReplaceAll(third["g.atlas"], []byte("Linear"), []byte("Nearest")))
	g = switched(t, sources, sharp, first, second, third)
	g.wantVerdicts(verdict{File: "g.atlas", Verdict: "same"})
	g.Write("art/sharp/copy.png", sources["art/a.png"])
	for _, args := range [][]string{{"build"}, {"build", "--repack"}} {
		g.Packrat(args...).WantExit(0)
		pages := g.parse("g.atlas", g.Read("g.atlas")).Pages
		if last := pages[len(pages)-1]; pages[0].Filter != "linear" || last.Filter != "nearest" || len(last.Frames) != 3 {
			t.Errorf("after %v: %+v", args, pages)
		}
	}

	// A game loads these under two names, so each keeps its frames, unless they are linked.
	first, second = page("json-hash", "p-0.json", "p-0.png", frames[2:]), page("json-hash", "p-1.json", "p-1.png", frames[:2])
	for _, atlases := range []int{2, 1} {
		g = switched(t, sources, first, second)
		g.wantVerdicts(verdict{File: "p-0.json", Verdict: "same"}, verdict{File: "p-1.json", Verdict: "same"})
		g.wantSheet("p-1.json", "p-1.png", second["p-1.png"])
		if strings.Count(g.config, "\n[[atlas]]") != atlases {
			t.Errorf("want %d atlases", atlases)
		}
		first["p-0.json"] = bytes.Replace(first["p-0.json"], []byte(`"scale"`), []byte(`"related_multi_packs": ["p-1.json"], "scale"`), 1)
	}

	sheet := plain.pack(frames)
	g = switched(t, sources, sheet, testart.Tree{"dist/s.json": sheet[plain.data], "dist/s.png": sheet[plain.page]})
	g.wantVerdicts(verdict{File: plain.data, Verdict: "same"}, verdict{File: "dist/s.json", Verdict: "left", Cause: "a built copy"})
}

func TestAnimationsAndPivotsStayAsTheyWere(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "open", "shut", "run_1", "run_2")
	p := plain
	p.pivot = true
	sheet := p.pack(frames)
	sheet[p.data] = bytes.Replace(sheet[p.data], []byte(`"meta"`), []byte(`"animations": {"blink": ["open", "shut", "open"], "run": ["run_1", "run_2"], "rest": ["shut"]}, "meta"`), 1)
	g := switched(t, sources, sheet)
	g.wantSheet(p.data, p.page, sheet[p.page])
	for _, want := range []string{`"blink": ["open", "shut", "open"]`, `"run": ["run_1", "run_2"]`, `"rest": ["shut"]`} {
		if now := string(g.Read(p.data)); !strings.Contains(now, want) || strings.Contains(now, "anchor") {
			t.Errorf("want %s and no anchor in %s", want, now)
		}
	}
	g.wantConfig(`!name = "run"`)
}

// exported returns an Aseprite file of three frames, and its export with some keys.
func exported(name string, hidden bool, key func(frame int) string) testart.Tree {
	var frames []*frame
	var cels []*image.NRGBA
	for i := range 3 {
		cels = append(cels, enlarged(testart.Sprite(3, 3, uint64(10*len(name)+i)), 2))
		frames = append(frames, &frame{key: key(i), picture: cels[i]})
	}
	p := packer{format: "json-array", data: "art/" + name + ".json", page: "art/" + name + ".png"}
	files := p.pack(frames)
	data := string(files[p.data])
	for i := range frames {
		data = strings.Replace(data, `{"filename"`, fmt.Sprintf(`{"duration": %d, "filename"`, 10*(i+1)), 1)
	}
	files[p.data] = []byte(strings.Replace(data, `"meta": {`,
		`"meta": {"frameTags": [{"name": "walk", "from": 1, "to": 2, "direction": "forward"}], "layers": [{"name": "body"}], `, 1))
	files["art/"+name+".aseprite"] = testart.Aseprite{
		Width: 6, Height: 6, Frames: 3, Layers: []testart.Layer{{Name: "body", Cels: cels, Hidden: hidden}}, Tags: []testart.Tag{{Name: "walk", From: 1, To: 2}},
	}.Bytes()
	return files
}

func TestAsepriteExports(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"NAME %d.aseprite", "%d", "NAME_%03d.png"} {
		files := testart.Tree{}
		for _, name := range []string{"hero", "slime"} {
			maps.Copy(files, exported(name, format == "%d", func(i int) string { return fmt.Sprintf(strings.Replace(format, "NAME", name, 1), i) }))
		}
		g := switched(t, files)
		g.wantVerdicts(verdict{File: "art/hero.json", Verdict: "same"}, verdict{File: "art/slime.json", Verdict: "same"})
		g.wantSheet("art/slime.json", "art/slime.png", files["art/slime.png"])
		g.wantConfig(`each = "art/*.aseprite"`)
		g.Packrat("build", "--check").WantExit(0)
	}

	files := exported("hero", false, func(i int) string { return fmt.Sprint("hero ", i) })
	renamed := maps.Clone(files)
	renamed["art/hero.json"] = bytes.Replace(files["art/hero.json"], []byte("walk"), []byte("stroll"), 1)
	switched(t, renamed).wantVerdicts(verdict{File: "art/hero.json", Verdict: "left", Cause: `lack its tag "stroll"`})
	files["art/hero.png"] = testart.PNG(testart.Sprite(18, 6, 1))
	switched(t, files).wantVerdicts(verdict{File: "art/hero.json", Verdict: "left", Cause: "none of its frames"})
}

func TestAsepriteFramesInAnotherToolsSheet(t *testing.T) {
	t.Parallel()
	sources, frames := art("art", "gem")
	file := exported("hero", false, func(int) string { return "x" })
	strip, _ := testart.Decode(file["art/hero.png"])
	for i := range 3 {
		frames = append(frames, &frame{key: fmt.Sprint("hero_", i+1), picture: part(strip, image.Rect(6*i, 0, 6*i+6, 6))})
	}
	sources["art/hero.aseprite"] = file["art/hero.aseprite"]
	p := packer{format: "libgdx", data: "assets/g.atlas", page: "assets/g.png"}
	sheet := p.pack(frames)
	g := switched(t, sources, sheet)
	g.wantVerdicts(verdict{File: p.data, Verdict: "same", Added: []string{"hero/walk_0", "hero/walk_1"}})
	g.wantConfig(`frame_names = "{name}_{frame1}"`)
}

func TestFilesThatWouldNotBuildAreLeftOut(t *testing.T) {
	t.Parallel()
	sources, _ := art("art", "a/dot", "a/goal", "b/dot")
	sources["art/a/dot.jpg"], sources["art/b/cut.png"] = sources["art/a/goal.png"], sources["art/a/goal.png"][:60]
	g := switched(t, sources)
	if out := g.said.LeftOut; len(out) != 2 || out[0].Path != "art/a/dot.jpg" || out[1].Path != "art/b/cut.png" || len(g.Atlas("a").Frames) != 2 {
		t.Fatal(out)
	}
	if reason := g.said.LeftOut[0].Reason; !strings.HasPrefix(reason, "it and art/a/dot.png both give") {
		t.Error(reason)
	}
}
