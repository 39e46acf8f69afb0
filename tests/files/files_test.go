// Package files_test checks groups of files and the index, from files on disk to files on disk.
package files_test

import (
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"testing"

	building "github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

type tree = testart.Tree

func project(t *testing.T, config string, files tree) *testproject.Project {
	t.Parallel()
	return testproject.New(t, t.TempDir(), config, files)
}

// build returns the report of the first group, once the outputs are seen to be a cold build's.
func build(p *testproject.Project) spec.Report {
	p.T.Helper()
	outcome := p.Try(command.Request{})
	p.Must(testproject.Errors(outcome))
	p.WantCold()
	return outcome.Files[0]
}

func wantNames(t *testing.T, p *testproject.Project, want string) {
	t.Helper()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Outputs())), func(name string) bool { return strings.HasSuffix(name, ".packrat") })
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the outputs are %s\nwant %s", got, want)
	}
}

func png(w, h int, seed uint64) []byte { return testart.PNG(testart.Sprite(w, h, seed)) }

func TestCopies(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'data'\nexclude = '*.bak'\n[[files.rename]]\nfrom = '^old_'\nto = ''", tree{
		"data/old_a.json": []byte("a"), "data/deep/er/b": []byte("b"), "data/c.bak": nil, "data/.hidden": nil, "data/a.json~": nil,
	})
	build(p)
	wantNames(t, p, "data/a.json data/deep/er/b")
	if r := build(p); r.Status != spec.StatusFresh {
		t.Errorf("a second build is %+v", r)
	}

	t.Log("a folder gives way to a file, and the file to a folder")
	p.Remove("data/deep")
	p.Write("data/deep", nil)
	build(p)
	p.Remove("data/deep")
	p.Write("data/deep/b", nil)
	build(p)

	t.Log("the user's files stay")
	tree{"dist/data/deep/mine": []byte("mine"), "dist/data/new.txt": []byte("also mine"), "data/new.txt": nil}.Write(t, p.Dir)
	p.Build()
	p.Do(command.Command{Clean: &command.Selection{}})
	p.Must(p.Outputs().Equal(tree{"data/deep/mine": []byte("mine"), "data/new.txt": []byte("also mine")}))
}

func TestNamesThatCannotBeWritten(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'data'\n[[files.rename]]\nfrom = '^up$'\nto = '../x'\n[[files.rename]]\nfrom = '2'\nto = ''", tree{
		"data/up.txt": nil, "data/a.txt": nil, "data/a2.txt": nil,
	})
	p.Refusal("data/up.txt: ", "data/a2.txt: it would be written as a.txt, and so would data/a.txt")
	wantNames(t, p, "")
}

func TestALinkInTheOutputFolderIsNotWrittenThrough(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'data'", tree{"data/sub/a.txt": []byte("new"), "elsewhere/a.txt": []byte("mine"), "dist/data/x": nil})
	need.Symlink(t, p.Path("elsewhere"), p.Path("dist/data/sub"))
	p.Refusal("dist/data/sub/a.txt", "link")
	p.Must(p.Tree("elsewhere").Equal(tree{"a.txt": []byte("mine")}))
}

func TestLoosePictures(t *testing.T) {
	picture := testart.Pad(testart.Sprite(10, 6, 1), 2, 0, 0, 2)
	p := project(t, "[[files]]\nroot = 'art'\nimage = ['webp', 'png']\nscales = [1, 0.5]", tree{"art/sky.9.png": testart.PNG(picture), "art/a.txt": nil})
	build(p)
	wantNames(t, p, "art/a.txt art/sky.9.png art/sky.9.webp art/sky.9@0.5x.png art/sky.9@0.5x.webp")
	whole, err := testart.Decode(p.Outputs()["art/sky.9.webp"])
	p.Must(err)
	half, err := testart.Decode(p.Outputs()["art/sky.9@0.5x.png"])
	p.Must(err)
	if !testart.Same(whole, picture) || half.Rect.Size() != image.Pt(6, 4) {
		t.Errorf("the picture was changed, or halved to %v", half.Rect)
	}
	p.Write("art/broken.png", nil)
	p.Refusal("art/broken.png: ")
}

func TestChains(t *testing.T) {
	const config = "[[atlas]]\nroot = 'dist/second'\nname = 'a'\n[[files]]\nname = 'second'\nroot = 'dist/raw'\nscales = [2]\n[[files]]\nroot = 'raw'\n"
	p := project(t, config, tree{"raw/x.png": png(4, 4, 1)})
	for shard, want := range []int{3, 0} {
		if o := p.Try(command.Request{Shard: shard + 1, Shards: 2}); len(o.All()) != want || testproject.Errors(o) != nil {
			t.Errorf("shard %d built %+v", shard+1, o)
		}
	}
	p.Write("raw/x.png", png(5, 3, 2))
	p.Must(testproject.Errors(p.Try(command.Request{Atlases: []string{"a"}})))
	if size := p.Atlas("a").Frames[0].Source; size != (spec.Size{Width: 10, Height: 6}) {
		t.Errorf("the frame is %v", size)
	}
	edges := p.Do(command.Command{Graph: &command.Selection{}}).Graph.Edges
	for _, e := range []building.Edge{{From: "file:raw/x.png", To: "file:dist/raw/x.png"}, {From: "file:dist/raw/x.png", To: "file:dist/second/x@2x.png"}} {
		if !slices.Contains(edges, e) {
			t.Errorf("%v is not among %v", e, edges)
		}
	}

	p.Configure(strings.Replace(config, "root = 'raw'", "name = 'raw'\nroot = 'dist/second'", 1))
	p.Refusal("packrat.toml:", "made from its own outputs", "raw from second from raw")
}

func TestTheIndex(t *testing.T) {
	config := "[[atlas]]\neach = 'art/*'\nbundle = '{folder}'\nformats = ['pixi', 'phaser']\nimage = ['webp', 'png']\nscales = [1, 0.5]\n" +
		"[[files]]\nroot = 'sounds'\nhashed_names = true\n"
	for _, format := range []string{"pixi", "phaser", "packrat"} {
		config += fmt.Sprintf("[[index]]\nformat = '%s'\nfile = 'dist/%[1]s.json'\n", format)
	}
	p := project(t, config, tree{"art/hero/x.png": png(4, 4, 1), "sounds/jump.ogg": []byte("a")})
	build(p)
	for format, want := range map[string]string{
		"pixi": `{"bundles":[{"assets":[{"alias":["sounds/jump.ogg","jump.ogg"],"src":["sounds/jump.ca978112ca1b.ogg"]}],"name":"default"},` +
			`{"assets":[{"alias":["hero/atlas","hero"],"src":["hero/atlas.pixi.webp.json","hero/atlas.pixi.png.json",` +
			`"hero/atlas@0.5x.pixi.webp.json","hero/atlas@0.5x.pixi.png.json"]}],"name":"hero"}]}`,
		"phaser": `{"default":{"files":[{"key":"sounds/jump.ogg","type":"audio","url":"sounds/jump.ca978112ca1b.ogg"}]},` +
			`"hero":{"files":[{"key":"hero","path":"hero/","type":"multiatlas","url":"hero/atlas.phaser.json"},{"key":"hero-anims","type":"json","url":"hero/atlas.anims.json"}]}}`,
	} {
		var document any
		p.Must(json.Unmarshal(p.Outputs()[format+".json"], &document))
		if got, _ := json.Marshal(document); string(got) != want {
			t.Errorf("%s is %s", format, got)
		}
	}
	for name := range p.Outputs() {
		if strings.Contains(name, "/") && !strings.HasSuffix(name, ".packrat") && !strings.Contains(string(p.Outputs()["packrat.json"]), `"`+name+`"`) {
			t.Errorf("the native index lacks %s", name)
		}
	}

	t.Log("a check sees what the index would become")
	p.Write("sounds/jump.ogg", []byte("b"))
	if r := p.Try(command.Request{Check: true}).Indexes[0]; r.Status != spec.StatusStale {
		t.Errorf("the check gave %+v", r)
	}
	t.Log("it names nothing that is not in place")
	before := p.Outputs()["pixi.json"]
	p.Write("art/new/broken.png", nil)
	p.Refusal("art/new/broken.png", `the atlas "new" has not been built`)
	if string(p.Outputs()["pixi.json"]) != string(before) {
		t.Error("the index changed")
	}
}

func TestMistakesInTheConfig(t *testing.T) {
	p := project(t, "", nil)
	for keys, words := range map[string]string{
		"run = 'cp {in} {out}'":                       "no shell splits it",
		"run = ['cp', '{in}']":                        "has no {out}",
		"run = ['{in}', '{out}']":                     "program's own name",
		"extension = 'ogg'":                           "for a group with run",
		"run = ['cp', '{in}', '{out}']\nscales = [2]": "cannot both be set",
		"extrude = 1\nrun = ['cp', '{in}', '{out}']":  "cannot both be set",
		"out = 'data'":                                "could replace sources",
		"padding = 2":                                 `unknown key "padding" in [[files]]`,
		"[[index]]\nformat = 'pixi'":                  "needs file",
		"[[atlas]]\nroot = 'art'\n[[index]]\nformat = 'pixi'\nfile = 'i.json'": "add that to this atlas's formats",
	} {
		p.Configure("[[files]]\nroot = 'data'\n" + keys)
		p.Refusal("packrat.toml:", words)
	}
}
