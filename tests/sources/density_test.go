package sources_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func square(side int) []byte { return testart.PNG(testart.Sprite(side, side, 1)) }

func sheetAt(scale string) []byte {
	return []byte(`{"frames":{"door":{"frame":{"x":0,"y":0,"w":24,"h":24}}},"meta":{"image":"old.png","scale":"` + scale + `"}}`)
}

// sizes describes each native manifest: its scale, and each frame's width in pixels and in the game.
func (p project) sizes() string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(p.outputs())) {
		if !strings.HasSuffix(name, ".json") {
			continue
		}
		a := p.atlas(name)
		scale := cmp.Or(a.Scale, 1)
		text := fmt.Sprint(name, " ", scale)
		for _, f := range a.Frames {
			text += fmt.Sprintf(" %s=%d/%g", f.Key, f.Source.Width, float64(f.Source.Width)/scale)
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func TestASpriteHasTheSizeInTheGameThatItsSourceStates(t *testing.T) {
	const sheets = "also_read = ['sheets']\n"
	plain, marked := testart.Tree{"art/a.png": square(24)}, testart.Tree{"art/a@2x.png": square(24)}
	twins := testart.Tree{"art/a.png": square(12), "art/a@2x.png": square(24)}
	for _, c := range []struct {
		config     string
		files      testart.Tree
		want, note string
	}{
		{"density = 2", plain, "atlas.json 2 a=24/12", ""},
		{"density = 2\nscales = [1, 0.5, 0.25]", plain, "atlas.json 1 a=12/12; atlas@0.5x.json 0.5 a=6/12; atlas@2x.json 2 a=24/12", ""},
		{"density = 3\nscales = [0.1]", testart.Tree{"art/a.png": square(30)}, "atlas@0.3x.json 0.3 a=3/10", ""},
		{"", marked, "atlas.json 2 a@2x=24/12", ""},
		{"scales = [1, 0.5]", marked, "atlas.json 1 a@2x=12/12; atlas@2x.json 2 a@2x=24/12", ""},
		{"density = 1", marked, "atlas.json 1 a@2x=12/12", ""},
		{"sprite = [{ match = '**', density = 1 }]", marked, "atlas.json 1 a@2x=24/24", ""},
		{"sprite = [{ match = '**', scale = 2 }]", marked, "atlas.json 2 a@2x=48/24", ""},
		{"", twins, "atlas.json 1 a=12/12 a@2x=12/12", "add 2 to `scales`"},
		{"scales = [1, 2]", twins, "atlas.json 1 a=12/12 a@2x=12/12; atlas@2x.json 2 a=24/12 a@2x=24/12", ""},
		{"", testart.Tree{"art/a@2x.png": square(24), "art/b@3x.png": square(24)}, "atlas.json 2 a@2x=24/12 b@3x=16/8", "add 1.5 to"},
		{"density = 2", testart.Tree{"art/a.png": square(24), "art/b@1x.png": square(12)}, "atlas.json 2 a=24/12 b@1x=24/12", ""},
		{"", testart.Tree{"art/@2x/map@2x2.png": square(24)}, "atlas.json 1 @2x/map@2x2=24/24", ""},
		{sheets, testart.Tree{"art/old.json": sheetAt("2"), "art/old.png": square(24)}, "atlas.json 2 old/door=24/12", ""},
		{sheets, testart.Tree{"art/old@2x.json": sheetAt("1"), "art/old.png": square(24)}, "atlas.json 2 old@2x/door=24/12", ""},
		{sheets, testart.Tree{"art/old.json": sheetAt("0.5"), "art/old.png": square(24), "art/a.png": square(8)}, "atlas.json 1 a=8/8 old/door=48/48", ""},
	} {
		p := newProject(t, c.config, c.files)
		notes := p.build().Notes
		if got := p.sizes(); got != c.want {
			t.Errorf("with %q:\n got %s\nwant %s", c.config, got, c.want)
		}
		if c.note == "" && len(notes) > 0 || c.note != "" && !strings.Contains(fmt.Sprint(notes), c.note) {
			t.Errorf("for %s, the notes are %q", c.want, notes)
		}
	}
}

func TestUnpackingSaysHowToKeepTheDensity(t *testing.T) {
	p := newProject(t, "", testart.Tree{"old.json": sheetAt("2"), "old.png": square(24)})
	p.Packrat("unpack", "old.json", "--out", "art").WantExit(0).WantText("density = 2")
}

func TestEveryFormatThatHasAScaleStatesTheDensity(t *testing.T) {
	config := "density = 2\nformats = ['pixi', 'phaser', 'json-hash', 'love', 'css', 'godot', 'typescript']"
	p := newProject(t, config, testart.Tree{"art/a.png": square(24)})
	p.build()
	outputs := p.outputs()
	for name, want := range map[string]string{
		"atlas.pixi.json": `"scale": "2"`, "atlas.phaser.json": `"scale": 2`, "atlas.hash.json": `"scale": "2"`,
		"atlas.lua": "scale = 2,", "atlas.css": "width: 12px", "atlas.tres": `"scale": 2.0`, "atlas.ts": `"a"`,
	} {
		if !strings.Contains(string(outputs[name]), want) {
			t.Errorf("%s lacks %s:\n%s", name, want, outputs[name])
		}
	}
}

func TestWhoeverNamesNoScaleGetsTheGamesOwnSize(t *testing.T) {
	config := "density = 2\nscales = [1, 0.5]\nformats = ['packrat', 'phaser']\n[[index]]\nformat = 'phaser'\nfile = 'index.json'"
	p := newProject(t, config, testart.Tree{"art/a.png": square(24)})
	_, address := p.Serve(t, "127.0.0.1:0")
	if index := string(p.Read("index.json")); !strings.Contains(index, "atlas.phaser.json") || strings.Contains(index, "2x") {
		t.Errorf("Phaser's index is %s", index)
	}
	for want, manifest := range map[string]string{"hero": "atlas.json", "hero@1": "atlas.json", "hero@2": "atlas@2x.json", "out/atlas@2x.json": "atlas@2x.json"} {
		response, err := http.Get(address.String() + "/follow?want=" + want)
		p.Must(err)
		answer, err := io.ReadAll(response.Body)
		p.Must(cmp.Or(err, response.Body.Close()))
		if hash := spec.Sum(p.Read("out/" + manifest)).String(); !strings.Contains(string(answer), hash) {
			t.Errorf("%s is answered with %s, and not with %s", want, answer, manifest)
		}
	}
}

// saveToDaemon starts one, saves a source, and stops it once it has changed an output.
func (p project) saveToDaemon(t *testing.T, source string, data []byte, output string) {
	daemon, _ := p.Serve(t, "127.0.0.1:0")
	defer daemon.Stop()
	before := p.Read(output)
	p.Write(source, data)
	daemon.Until(t, "another "+output, func() bool {
		now, err := os.ReadFile(p.Path(output))
		return err == nil && !bytes.Equal(now, before)
	})
}

func TestADaemonFollowsASheetThatChangesItsScale(t *testing.T) {
	files := testart.Tree{"art/old.json": sheetAt("2"), "art/old.png": square(24), "art/z@3x.png": square(24)}
	p := newProject(t, "also_read = ['sheets']", files)
	for _, step := range [][2]string{{"3", "atlas.json 3 old/door=24/8 z@3x=24/8"}, {"1.5", "atlas.json 1.5 old/door=24/16 z@3x=12/8"}} {
		p.saveToDaemon(t, "art/old.json", sheetAt(step[0]), "out/atlas.json")
		if got := p.sizes(); got != step[1] {
			t.Errorf("got %s, want %s", got, step[1])
		}
	}
}
