package build_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func wantKept(t *testing.T, p *testproject.Project, where, text string) {
	t.Helper()
	for name, data := range testart.ReadTree(t, p.Dir) {
		if string(data) == text && strings.HasPrefix(name, where) && strings.Contains(strings.Join(p.Notices, "\n"), "is kept as") {
			return
		}
	}
	t.Errorf("%q is not kept in %s, or nobody was told: %q", text, where, p.Notices)
}

func oneSprite(t *testing.T, dir, keys string) *testproject.Project {
	return testproject.New(t, dir, "[[atlas]]\nname = 'a'\nroot = 'art'\n"+keys, testart.Tree{"art/x.png": png(4, 4, 1)})
}

func TestOwnershipFollowsFromTheHash(t *testing.T) {
	p := oneSprite(t, t.TempDir(), "")
	p.Build()
	good := p.Outputs()

	p.Write("dist/a/atlas.json", []byte("edited by hand"))
	p.Build()
	must(t, p.Outputs().Equal(good))
	wantKept(t, p, ".packrat/edited/", "edited by hand")

	p.Remove("dist") // the graph still knows the name
	p.Write("dist/a/atlas.json", []byte("mine"))
	p.Build()
	wantKept(t, p, "dist/a/atlas.json.orig", "mine")

	p.Remove("dist/a/.atlas.packrat") // the graph still knows the hash
	p.Write("art/x.png", png(5, 5, 2))
	p.Build()
	if len(p.Notices) > 0 {
		t.Errorf("its own outputs were taken for a user's: %q", p.Notices)
	}
}

func TestProjectsKeepOutOfEachOthersOutputs(t *testing.T) {
	top := t.TempDir()
	first := oneSprite(t, top+"/first", "out = '../game'\nformats = ['packrat', 'css']")
	first.Build()
	theirs := testart.ReadTree(t, top+"/game")
	for _, keys := range []string{"", "basename = 'other'\nfilenames = { packrat = 'atlas.json' }"} {
		oneSprite(t, top+"/second", "out = '../game'\n"+keys).Refusal("another project", "../first/packrat.toml")
	}

	must(t, os.CopyFS(top+"/copy", os.DirFS(first.Dir)))
	oneSprite(t, top+"/copy", "out = '../game2'").Build()
	must(t, testart.ReadTree(t, top+"/game").Equal(theirs))

	must(t, os.Rename(first.Dir, top+"/moved"))
	first.Dir = top + "/moved"
	if r := first.Build()["a"]; r.Status != spec.StatusFresh {
		t.Errorf("a project that moved is %+v", r)
	}
	oneSprite(t, top+"/second", "out = '../game'").Refusal("../moved/packrat.toml")
}

func TestALedgerThatNamesNoProjectIsAdopted(t *testing.T) {
	p := oneSprite(t, t.TempDir(), "")
	p.Build()
	signed := p.Outputs()
	p.Write("dist/a/.atlas.packrat", bytes.Replace(signed["a/.atlas.packrat"], []byte("# project: ../../packrat.toml\n"), nil, 1))
	if r := p.Try(request{Check: true}).Atlases[0]; r.Status != spec.StatusFresh || p.Outputs().Equal(signed) == nil {
		t.Errorf("the check gave %+v, or the ledger was not altered", r)
	}
	p.Build()
	must(t, p.Outputs().Equal(signed))
}

func TestLineEndsThatGitChangedAreStillOurs(t *testing.T) {
	const template = "\n[[atlas.template]]\nsource = 'list.tmpl'\nfile = 'list.txt'"
	p := oneSprite(t, t.TempDir(), "formats = ['packrat', 'pixi']"+template)
	p.Write("list.tmpl", []byte("frames:\n{{len .Frames}}\n"))
	p.Build()
	p.Remove(".packrat")
	for name, data := range testart.ReadTree(t, p.Dir) {
		if !strings.HasSuffix(name, ".png") {
			p.Write(name, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")))
		}
	}
	if r := p.Try(request{Check: true}).Atlases[0]; r.Status != spec.StatusFresh {
		t.Errorf("a fresh clone is %+v", r)
	}
	p = oneSprite(t, p.Dir, template)
	p.Write("art/y.png", png(5, 5, 2))
	p.Build()
	p.WantCold()
	if len(p.Notices) > 0 {
		t.Errorf("told %q", p.Notices)
	}
}

func TestAnUnusedOutputThatWasEditedStaysWithAWarning(t *testing.T) {
	p := oneSprite(t, t.TempDir(), "formats = ['packrat', 'css']")
	p.Build()
	p.Write("dist/a/atlas.css", []byte("mine"))
	p = oneSprite(t, p.Dir, "")
	p.Build()
	if string(p.Outputs()["a/atlas.css"]) != "mine" || len(p.Notices) != 1 || !strings.Contains(p.Notices[0], "atlas.css stays") {
		t.Errorf("told %q", p.Notices)
	}
}

func TestNamesPassBetweenAtlasesInOneBuild(t *testing.T) {
	config := func(a, b string) []byte {
		const table = "[[atlas]]\nroot = '%s'\nout = 'dist'\nbasename = '{atlas}'\nfilenames = { packrat = '%s' }\n"
		return fmt.Appendf(nil, table+table, "a", a, "b", b)
	}
	p := testproject.New(t, t.TempDir(), "", testart.Tree{"a/x.png": png(4, 4, 1), "b/y.png": png(5, 5, 2)})
	for _, names := range [][2]string{{"1.json", "2.json"}, {"2.json", "3.json"}, {"3.json", "2.json"}, {"1.json", "3.json"}} {
		p.Write("packrat.toml", config(names[0], names[1]))
		p.Build()
		p.WantCold()
	}
}

func TestADiamondOfLinksIsRefused(t *testing.T) {
	p := oneSprite(t, t.TempDir(), "")
	const depth = 24
	for n := range depth {
		must(t, os.MkdirAll(p.Path(fmt.Sprint("level", n+1)), 0o777))
		dir := fmt.Sprint("level", n)
		if n == 0 {
			dir = "art"
		}
		for _, side := range []string{"left", "right"} {
			need.Symlink(t, p.Path(fmt.Sprint("level", n+1)), p.Path(dir+"/"+side))
		}
	}
	p.Refusal("art", "limit of 1000 paths")
}

func TestAPathThatIsTooLongIsCalledSo(t *testing.T) {
	p := oneSprite(t, t.TempDir(), "")
	root, err := os.OpenRoot(p.Path("art"))
	must(t, err)
	defer root.Close()
	must(t, root.MkdirAll(strings.Repeat(strings.Repeat("x", 200)+"/", 22), 0o777))
	if err := testproject.Errors(p.Refusal("shorten its path")); strings.Contains(err.Error(), "permission") {
		t.Error(err)
	}
}

func TestArtThatIsPassedOverGetsOneNote(t *testing.T) {
	p := oneSprite(t, t.TempDir(), "")
	testart.Tree{"art/a.psd": nil, "art/b.svg": nil, "art/readme.txt": nil}.Write(t, p.Dir)
	r := p.Try(request{Strict: true}).Atlases[0]
	if r.Status != spec.StatusBuilt || len(r.Notes) != 1 || r.Notes[0].File != "art/a.psd" || !strings.HasSuffix(r.Notes[0].Message, "2)") {
		t.Errorf("got %+v", r)
	}
}
