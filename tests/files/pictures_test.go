package files_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const pictures = "[[files]]\nroot = 'art'\n"

func convertedPicture(p *testproject.Project, name string) *image.NRGBA {
	p.T.Helper()
	m, err := testart.Decode(p.Read("dist/art/" + name))
	p.Must(err)
	return m
}

func TestALoosePictureKeepsItsSize(t *testing.T) {
	p := project(t, "", tree{"art/a.png": png(10, 6, 1), "art/whole.png": png(8, 8, 2)})
	for _, mipmaps := range []bool{false, true} {
		p.Configure(pictures + fmt.Sprint("image = ['bc7', 'astc', 'png']\nscales = [1, 0.5]\nmipmaps = ", mipmaps))
		r := build(p)
		for stem, want := range map[string]image.Point{"a": {10, 6}, "a@0.5x": {5, 3}} {
			sizes := []image.Point{convertedPicture(p, stem+".png").Rect.Size()}
			for _, ending := range []string{".bc7.ktx", ".astc.ktx"} {
				const widthAt = 36
				header := p.Read("dist/art/" + stem + ending)[widthAt:]
				sizes = append(sizes, image.Pt(int(binary.LittleEndian.Uint32(header)), int(binary.LittleEndian.Uint32(header[4:]))))
			}
			if sizes[0] != want || sizes[1] != want || sizes[2] != want {
				t.Errorf("%s, with mipmaps = %t: %v", stem, mipmaps, sizes)
			}
		}
		if notes := r.Notes.Error(); !strings.Contains(notes, "art/a.png: its sides are not multiples of 4") || strings.Contains(notes, "art/whole.png: its sides") {
			t.Errorf("the notes are %s", notes)
		}
	}
}

func TestALoosePictureIsTreatedAsAFrameIs(t *testing.T) {
	const settings = "root = 'art'\nimage = ['png', 'jpeg']\nalpha = 'clear'\n"
	p := project(t, "[[files]]\n"+settings+"[[atlas]]\nname = 'sheet'\ntrim = false\n"+settings, tree{
		"art/a.png": testart.Turned(testart.InDisplayP3(png(9, 5, 1))), "art/b.png": testart.WithGamma(png(4, 4, 2)),
		"art/c.png": testart.WithGamma(testart.PNG(testart.Pad(testart.Sprite(4, 4, 3), 1, 1, 1, 1))),
	})
	check := func(when string) {
		t.Helper()
		outcome := p.Try(command.Request{})
		p.Must(testproject.Errors(outcome))
		group, atlas := outcome.Files[0], outcome.Atlases[0]
		if len(group.Notes) == 0 || group.Notes[0] != atlas.Notes[0] || !strings.HasSuffix(group.Notes[0].Message, "(files like this: 2)") {
			t.Errorf("%s, the notes are\n%v\nand not\n%v", when, group.Notes, atlas.Notes)
		}
		if len(group.Warnings) != 1 || !strings.HasPrefix(group.Warnings.Error(), atlas.Warnings.Error()) {
			t.Errorf("%s, the warnings are\n%v\nand not\n%v", when, group.Warnings, atlas.Warnings)
		}
	}
	check("at first")
	check("with nothing changed")
	p.Write("art/notes.txt", nil)
	check("from the record")
	p.Write("art/d.png", p.Read("art/b.png"))
	p.Remove("art/b.png")
	check("after a rename")
	kept := p.Tree("art")
	p.Remove("art/c.png")
	p.Remove("art/d.png")
	if r := build(p); strings.Contains(r.Notes.Error(), "gAMA") {
		t.Errorf("the notes outlive their files: %v", r.Notes)
	}
	kept.Write(t, p.Path("art"))
	check("from the cache")

	for _, color := range []string{spec.ColorStored, spec.ColorAuto} {
		shared := "root = 'art'\nalpha = 'clear'\ncolor = '" + color + "'\n"
		p.Configure("[[files]]\n" + shared + "[[atlas]]\nname = 'sheet'\ntrim = false\n" + shared)
		build(p)
		a := convertedPicture(p, "a.png")
		p.Must(p.Atlas("sheet").Holds(map[string]*image.NRGBA{"a": a, "c": convertedPicture(p, "c.png"), "d": convertedPicture(p, "d.png")}))
		stored := testart.Sprite(9, 5, 1)
		isStored := true
		for i := range 9 * 5 {
			was := stored.NRGBAAt(i%9, i/9)
			isStored = isStored && (was.A == 0 || was == a.NRGBAAt(4-i/9, i%9))
		}
		if a.Rect.Dx() != 5 || isStored != (color == spec.ColorStored) {
			t.Errorf("under %q, a is %v, and has its stored colours: %t", color, a.Rect, isStored)
		}
	}
}

func TestASettingWithNoEffectIsNotedOnce(t *testing.T) {
	p := project(t, pictures+"quality = 50", tree{"art/a.png": png(4, 4, 1), "art/b.png": png(4, 4, 2)})
	if r := build(p); len(r.Notes) != 1 || !strings.HasPrefix(r.Notes.Error(), "art: `quality` has no effect on the png pictures of this group") {
		t.Errorf("the notes are %v", r.Notes)
	}
}

func TestNamesStateDensities(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		settings string
		sources  map[string]int // by their widths
		want     map[string]int
	}{
		{"scales = [1, 0.5]", map[string]int{"a@2x": 16}, map[string]int{"a@2x": 16, "a": 8}},
		{"scales = [1, 0.5]", map[string]int{"a@1.5x": 12}, map[string]int{"a@1.5x": 12, "a@0.75x": 6}},
		{"scales = [1, 0.5]", map[string]int{"a@2x_1": 16, "me@home": 8}, map[string]int{"a@2x_1": 16, "a_1": 8, "me@home": 8, "me@home@0.5x": 4}},
		{"scales = [0.1]", map[string]int{"a@3x": 20}, map[string]int{"a@0.3x": 2}},
		{"density = 2", map[string]int{"a": 16, "b@1x": 8, "c@4x": 32}, map[string]int{"a@2x": 16, "b": 8, "c@4x": 32}},
		// The twins' widths tell which of them an output was made from.
		{"scales = [1, 0.5]", map[string]int{"a": 10, "a@2x": 16}, map[string]int{"a@2x": 16, "a": 10, "a@0.5x": 5}},
		{"scales = [2, 0.5, 0.25]", map[string]int{"a": 8, "a@4x": 40}, map[string]int{"a@8x": 80, "a@2x": 20, "a": 10, "a@0.5x": 4, "a@0.25x": 2}},
		{"scales = [1, 0.5]\n[[files.rename]]\nfrom = '-hd$'\nto = '@2x'", map[string]int{"a-hd": 16}, map[string]int{"a@2x": 16, "a": 8}},
	} {
		sources := tree{}
		for stem, width := range c.sources {
			sources["art/"+stem+".png"] = png(width, 4, 1)
		}
		p := testproject.New(t, t.TempDir(), pictures+c.settings, sources)
		if r := build(p); r.Files != len(c.want) {
			t.Errorf("%s: %v give %d files", c.settings, c.sources, r.Files)
		}
		for stem, want := range c.want {
			if got := convertedPicture(p, stem+".png").Rect.Dx(); got != want {
				t.Errorf("%s: %s is %d wide, want %d", c.settings, stem, got, want)
			}
		}
	}
}

func TestTwinsComeAndGo(t *testing.T) {
	p := project(t, pictures+"scales = [1, 0.5]\nhashed_names = true\n[[index]]\nfile = 'dist/index.json'", tree{
		"art/a@2x.png": png(16, 4, 1), "art/a2.txt": nil,
	})
	wantScales := func(want string) {
		t.Helper()
		build(p)
		var index struct {
			Bundles []struct {
				Files []struct {
					Name    string
					Outputs []struct{ Scale float64 }
				}
			}
		}
		p.Must(json.Unmarshal(p.Read("dist/index.json"), &index))
		if got := fmt.Sprint(index.Bundles[0].Files); !strings.Contains(got, want) || len(index.Bundles[0].Files) != 2 {
			t.Errorf("the index has %s, want %s", got, want)
		}
	}
	wantScales("{art/a.png [{2} {1}]}")
	p.Write("art/a.png", png(8, 4, 2))
	wantScales("{art/a.png [{1} {0.5} {2}]}")
	p.Remove("art/a.png")
	wantScales("{art/a.png [{2} {1}]}")
	p.Write("art/a@2.0x.png", png(16, 4, 3))
	p.Refusal("art/a@2x.png", "art/a@2.0x.png", "rename or exclude")
}

func TestPixiIsOfferedNoTextureThatBrowsersRefuse(t *testing.T) {
	spine := func(page string, side int) []byte {
		return fmt.Appendf(nil, "%s\nsize: %d,%d\nfilter: Linear,Linear\nhead\nbounds: 0,0,%[2]d,%[2]d\n", page, side, side)
	}
	p := project(t, pictures+"image = ['bc7', 'png']\n[[index]]\nformat = 'pixi'\nfile = 'dist/index.json'", tree{
		"art/whole.png": png(8, 8, 1), "art/ragged.png": png(8, 6, 2),
		"art/fit.png": png(8, 8, 3), "art/fit.atlas": spine("fit.png", 8), "art/unfit.png": png(6, 6, 4), "art/unfit.atlas": spine("unfit.png", 6),
	})
	for _, when := range []string{"at first", "from the record"} {
		build(p)
		index := string(p.Read("dist/index.json"))
		for file, want := range map[string]bool{
			"whole.bc7.ktx": true, "ragged.bc7.ktx": false, "ragged.png": true, "fit.bc7.atlas": true, "unfit.bc7.atlas": false, "unfit.png.atlas": true,
		} {
			if strings.Contains(index, "/"+file) != want {
				t.Errorf("%s, %s should be listed: %t\n%s", when, file, want, index)
			}
		}
		p.Write("art/notes.txt", nil)
	}
}
