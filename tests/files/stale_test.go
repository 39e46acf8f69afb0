package files_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const (
	nativeIndex = "[[index]]\nfile = 'dist/index.json'\n"
	hashedArt   = "[[atlas]]\nroot = 'art'\nhashed_names = 'all'\n"
)

func wantCold(p *testproject.Project) {
	p.T.Helper()
	p.Build()
	p.WantCold()
}

func wantWholeIndex(t *testing.T, p *testproject.Project) {
	t.Helper()
	outputs := p.Outputs()
	for _, named := range regexp.MustCompile(`"path": ?"([^"]*)"`).FindAllSubmatch(outputs["index.json"], -1) {
		if _, exists := outputs[string(named[1])]; !exists {
			t.Errorf("the index names %s, which is missing", named[1])
		}
	}
}

func TestOldOutputsStayUntilTheIndexHasChanged(t *testing.T) {
	const config = nativeIndex + hashedArt + "[[files]]\nroot = 'data'\n"
	const broken = "[[atlas]]\nroot = 'new'\n"
	for name, change := range map[string]func(p *testproject.Project){
		"a sprite is redrawn": func(p *testproject.Project) { p.Write("art/a.png", png(4, 4, 2)) },
		"a file is deleted":   func(p *testproject.Project) { p.Remove("data/1.txt") },
		"an out is changed":   func(p *testproject.Project) { p.Configure(config + "out = 'dist/else'\n" + broken) },
		"a group is gone": func(p *testproject.Project) {
			p.Remove("data")
			p.Configure(nativeIndex + hashedArt + broken)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t, config, tree{"art/a.png": png(4, 4, 1), "data/1.txt": []byte("1"), "data/2.txt": []byte("2"), "new/b.png": []byte("junk")})
			p.Build()
			p.Configure(config + broken)
			change(p)
			for range 2 {
				p.Refusal("it is left as it was")
				wantWholeIndex(t, p)
			}
			p.Write("new/b.png", png(3, 3, 3))
			wantCold(p)
		})
	}
}

func TestAPartOfABuildLeavesTheIndexWhole(t *testing.T) {
	p := project(t, nativeIndex+hashedArt+"[[files]]\nroot = 'data'\n", tree{"art/a.png": png(4, 4, 1), "data/1.txt": []byte("1")})
	p.Build()
	p.Write("art/a.png", png(4, 4, 2))
	p.Must(testproject.Errors(p.Try(command.Request{Shard: 1, Shards: 1})))
	wantWholeIndex(t, p)
	wantCold(p)

	clean(p, "data")
	wantWholeIndex(t, p)
	p.Must(testproject.Errors(p.Try(command.Request{Atlases: []string{"art"}})))
	wantWholeIndex(t, p)
	wantCold(p)

	p.Remove("dist")
	p.Write("art/a.png", []byte("junk"))
	p.Refusal("it would name dist/art/")
	wantWholeIndex(t, p)
}

func TestAnOutputThatWaitsForTheIndexIsNoSource(t *testing.T) {
	for _, root := range []string{"dist/raw", "dist/raw/sub"} {
		t.Run(root, func(t *testing.T) {
			config := nativeIndex + "[[files]]\nroot = 'raw'\n[[atlas]]\nname = 'a'\nroot = '" + root + "'"
			p := project(t, config, tree{"raw/sub/a.png": png(4, 4, 1), "raw/sub/b.png": png(5, 5, 2)})
			p.Build()
			p.Remove("raw/sub/b.png")
			wantCold(p)
		})
	}
}

func commit(p *testproject.Project) {
	p.Build()
	p.Commit()
}

func repository(t *testing.T, config string, files tree) *testproject.Project {
	p := project(t, config, files)
	p.Must(os.MkdirAll(p.Path(".packrat"), 0o777))
	p.Write(".gitignore", []byte(".packrat/"))
	p.Git("init -q -b main")
	commit(p)
	return p
}

func TestGitPutsBackAnOlderLedger(t *testing.T) {
	config := "[[files]]\nroot = 'raw'\nout = 'dist/gen'\n[[atlas]]\nname = 'a'\nroot = 'dist/gen'\nhashed_names = true\n"
	p := repository(t, config, tree{"raw/a.png": png(4, 4, 1)})
	p.Write("raw/ghost.png", png(5, 5, 2))
	p.Build()
	p.Remove("raw/ghost.png")
	p.Git("reset -q --hard")
	if r := p.Try(command.Request{Check: true}).Files[0]; r.Status != spec.StatusStale {
		t.Errorf("the check gave %+v", r)
	}
	wantCold(p)
}

func TestAMergeLeavesNoOutputOfEitherBranch(t *testing.T) {
	files := tree{}
	for i, name := range strings.Fields("a b c d e f g h i j k l m n o p") {
		files["art/"+name+".png"] = png(20+i, 20+i, uint64(i))
	}
	p := repository(t, nativeIndex+hashedArt, files)
	p.Git("checkout -qb other")
	p.Write("art/y.png", png(3, 3, 1))
	commit(p)
	p.Git("checkout -q main")
	p.Write("art/z.png", png(4, 4, 2))
	commit(p)
	p.Git("merge other")
	if ledger := p.Outputs()["art/.atlas.packrat"]; !strings.Contains(string(ledger), "<<<<<<<") {
		t.Fatalf("the merge left the ledger\n%s", ledger)
	}
	wantCold(p)
	if len(p.Notices) > 0 {
		t.Errorf("told %q", p.Notices)
	}
}

func TestTwoTargetsWithOnePathAreRefusedHoweverTheirFoldersNest(t *testing.T) {
	const static = "[[files]]\nroot = 'static'\nout = 'dist'\n"
	for name, c := range map[string]struct{ table, file string }{
		"an atlas": {"[[atlas]]\nroot = 'art'\nout = 'dist/a/b'\n", "a/b/atlas.json"},
		"a group":  {"[[files]]\nroot = 'art'\nout = 'dist/a'\n", "a/x.png"},
		"an index": {"[[index]]\nfile = 'dist/a/index.json'\n", "a/index.json"},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t, static+c.table, tree{"art/x.png": png(4, 4, 1), "static/" + c.file: []byte("static"), "static/a/other.txt": nil})
			p.Refusal("dist/"+c.file, "would both write it")
			p.Refusal("dist/"+c.file, "would both write it")
			p.Remove("static/" + c.file)
			wantCold(p)

			p.Write("static/"+c.file, []byte("static"))
			if err := testproject.Errors(p.Try(command.Request{Atlases: []string{"static"}})); err == nil || string(p.Outputs()[c.file]) == "static" {
				t.Errorf("a build of one target gave %v", err)
			}
		})
	}
}

// forgeStamp gives the only output of a target the stamp of the file that is there now. That is
// what a power failure leaves where it keeps a file's times and loses its bytes.
func forgeStamp(p *testproject.Project, id, file string) {
	g, err := graph.Open(p.Path(".packrat"))
	p.Must(err)
	record := g.Get(id)
	record.Outputs[0].Stamp, err = disk.Stat(p.Path(file))
	p.Must(err)
	g.Put(record)
	p.Must(g.Save())
}

func TestNoStampIsTrustedFromBeforeTheMachineStarted(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'raw'", tree{"raw/a.txt": []byte("abc")})
	p.Build()
	p.Write("dist/raw/a.txt", make([]byte, 3))
	forgeStamp(p, "files:raw", "dist/raw/a.txt")
	if r := p.Try(command.Request{Check: true}).Files[0]; r.Status != spec.StatusFresh {
		t.Fatalf("the forged stamp is not believed even now: %+v", r)
	}

	var journal map[string]any
	p.Must(json.Unmarshal(testart.ReadTree(t, p.Dir)[".packrat/journal.json"], &journal))
	journal["boot"] = "an earlier one"
	text, _ := json.Marshal(journal)
	p.Write(".packrat/journal.json", text)
	p.Do(command.Command{Why: &command.Question{Name: "raw"}}) // which saves the state, and mends nothing
	wantCold(p)
}

func TestTheFirstStageOfAChainIsRenamed(t *testing.T) {
	for _, root := range []string{"dist/gen", "dist/gen/sub"} {
		t.Run(root, func(t *testing.T) {
			config := "[[files]]\nroot = 'raw'\nout = 'dist/gen'\nname = 'NAME'\n[[atlas]]\nname = 'a'\nroot = '" + root + "'"
			p := project(t, "", tree{"raw/sub/a.png": png(4, 4, 1)})
			for i, name := range []string{"m", "z", "b"} {
				p.Remove("raw/sub/more")
				p.Write("raw/sub/more/"+name+".png", png(5, 5, uint64(i)))
				p.Configure(strings.Replace(config, "NAME", name, 1))
				wantCold(p)
			}
		})
	}
}

func TestAnEachFindsTheFoldersThatAGroupMakesInTheSameBuild(t *testing.T) {
	for name, index := range map[string]string{"alone": "", "with an index": nativeIndex} {
		t.Run(name, func(t *testing.T) {
			p := project(t, index+"[[files]]\nroot = 'raw'\nout = 'dist/gen'\n[[atlas]]\neach = 'dist/gen/*'\nout = 'dist/pages/{atlas}'", tree{"raw/a/x.png": png(4, 4, 1)})
			wantAtlases := func(want int) {
				if reports := p.Build(); len(reports) != want {
					t.Errorf("it built %+v", reports)
				}
				p.WantCold()
			}
			wantAtlases(1)
			p.Write("raw/b/x.png", png(5, 5, 2))
			wantAtlases(2)
			p.Remove("raw/a")
			wantAtlases(1)
		})
	}
}

func TestCleanRemovesTheIndexWhileTheConfigHasErrors(t *testing.T) {
	p := project(t, nativeIndex+hashedArt, tree{"art/a.png": png(4, 4, 1)})
	p.Build()
	p.Configure(nativeIndex + hashedArt + "[[atlas]]\neach = 'nowhere/*'")
	clean(p)
	wantNames(t, p, "")
}

func TestGitBringsBackTheOutputsOfAnAtlasThatIsGone(t *testing.T) {
	p := repository(t, "[[atlas]]\neach = 'art/*'", tree{"art/a/x.png": png(4, 4, 1), "art/b/x.png": png(5, 5, 2)})
	p.Remove("art/b")
	p.Build()
	p.Git("checkout -- dist")
	if removed := p.Try(command.Request{Check: true}).Removed; len(removed) != 1 {
		t.Errorf("the check would remove %q", removed)
	}
	wantCold(p)
}
