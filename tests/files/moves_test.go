package files_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const (
	otherGroup = "[[files]]\nroot = 'other'\n"
	levels     = otherGroup + "[[files]]\nroot = 'raw'\nout = 'game/levels'\n"
)

func levelProject(t *testing.T) *testproject.Project {
	p := project(t, levels, tree{"raw/1.txt": []byte("precious"), "other/x.txt": []byte("x")})
	p.Build()
	return p
}

// holders returns the files of the project that hold a text, but for the cache's.
func holders(p *testproject.Project, text string) (names []string) {
	for name, data := range testart.ReadTree(p.T, p.Dir) {
		if string(data) == text && !strings.HasPrefix(name, ".packrat/cache/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func wantHolders(t *testing.T, p *testproject.Project, text, want string) {
	t.Helper()
	if got := strings.Join(holders(p, text), " "); got != want {
		t.Errorf("%q is in [%s], want [%s]; told %q", text, got, want, p.Notices)
	}
}

func clean(p *testproject.Project, names ...string) {
	p.Do(command.Command{Clean: &command.Selection{Atlases: names}})
}

func TestASourceThatIsPutOverItsCopySurvives(t *testing.T) {
	ways := map[string]func(p *testproject.Project){
		"moved": func(p *testproject.Project) { p.Must(os.Rename(p.Path("raw/1.txt"), p.Path("game/levels/1.txt"))) },
		"copied and deleted": func(p *testproject.Project) {
			p.Write("game/levels/1.txt", []byte("precious"))
			p.Remove("raw/1.txt")
		},
	}
	afterwards := map[string]func(p *testproject.Project){
		"a build":             func(*testproject.Project) {},
		"a clean":             func(p *testproject.Project) { clean(p) },
		"the group is gone":   func(p *testproject.Project) { p.Remove("raw"); p.Configure(otherGroup) },
		"the out is changed":  func(p *testproject.Project) { p.Configure(strings.Replace(levels, "game/", "public/", 1)) },
		"the state is lost":   func(p *testproject.Project) { p.Remove(".packrat") },
		"the name is reused":  func(p *testproject.Project) { p.Write("raw/1.txt", []byte("new")) },
		"an index is written": func(p *testproject.Project) { p.Configure(levels + "[[index]]\nfile = 'game/index.json'") },
	}
	for way, put := range ways {
		for then, change := range afterwards {
			t.Run(way+", then "+then, func(t *testing.T) {
				p := levelProject(t)
				put(p)
				change(p)
				p.Build()
				p.Build()
				if left := holders(p, "precious"); len(left) != 1 {
					t.Errorf("it is in %q", left)
				}
			})
		}
	}
}

func TestAMovedSourceStaysWhereItWasPut(t *testing.T) {
	p := levelProject(t)
	p.Must(os.Rename(p.Path("raw/1.txt"), p.Path("game/levels/1.txt")))
	p.Build()
	wantHolders(t, p, "precious", "game/levels/1.txt")
	if len(p.Notices) != 1 || !strings.Contains(p.Notices[0], "game/levels/1.txt stays") {
		t.Errorf("told %q", p.Notices)
	}
}

func TestAFormerOutputFolderCanBecomeARoot(t *testing.T) {
	for root, copied := range map[string]string{"game/levels": "public/1.txt", "game": "public/levels/1.txt"} {
		t.Run(root, func(t *testing.T) {
			p := levelProject(t)
			p.Must(os.Rename(p.Path("raw/1.txt"), p.Path("game/levels/1.txt")))
			p.Configure("[[files]]\nname = 'raw'\nout = 'public'\nroot = '" + root + "'")
			p.Build()
			wantHolders(t, p, "precious", "game/levels/1.txt "+copied)
		})
	}
}

func TestCopiesThatCanBeMadeAgainLeaveNothingBehind(t *testing.T) {
	for name, c := range map[string]struct {
		change func(p *testproject.Project)
		want   string
	}{
		"the source is deleted": {func(p *testproject.Project) { p.Remove("raw/1.txt") }, ""},
		"the source is edited":  {func(p *testproject.Project) { p.Write("raw/1.txt", []byte("new")) }, ""},
		"the group is gone":     {func(p *testproject.Project) { p.Configure(otherGroup) }, "raw/1.txt"},
		"a clone renames the source": {func(p *testproject.Project) {
			p.Write("game/levels/1.txt", []byte("precious"))
			p.Remove(".packrat")
			p.Must(os.Rename(p.Path("raw/1.txt"), p.Path("raw/2.txt")))
		}, "game/levels/2.txt raw/2.txt"},
		"the out moves up to the same files": {func(p *testproject.Project) {
			p.Write("all/levels/1.txt", []byte("precious"))
			p.Remove("raw")
			p.Configure(otherGroup + "[[files]]\nroot = 'all'\nout = 'game'\n")
		}, "all/levels/1.txt game/levels/1.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			p := levelProject(t)
			c.change(p)
			p.Build()
			wantHolders(t, p, "precious", c.want)
			if len(p.Notices) > 0 {
				t.Errorf("told %q", p.Notices)
			}
		})
	}
}

func TestACopiedLedgerHidesNoSource(t *testing.T) {
	for _, folder := range []string{"raw/hard", "raw/very/hard"} {
		t.Run(folder, func(t *testing.T) {
			p := project(t, "[[files]]\nroot = 'raw'", tree{"raw/a.txt": []byte("a"), "raw/b.txt": []byte("b")})
			p.Build()
			p.Must(os.CopyFS(p.Path(folder), os.DirFS(p.Path("dist/raw"))))
			p.Write(folder+"/a.txt", []byte("mine"))
			p.Build()
			wantNames(t, p, "raw/a.txt raw/b.txt "+folder+"/a.txt "+folder+"/b.txt")
		})
	}
}

func TestACopiedPageIsASpriteOnlyOnceItIsEdited(t *testing.T) {
	p := project(t, "[[atlas]]\nroot = 'art'", tree{"art/a.png": png(4, 4, 1)})
	p.Build()
	p.Must(os.CopyFS(p.Path("art/old"), os.DirFS(p.Path("dist/art"))))
	if r := p.Build()["art"]; r.Frames != 1 || len(r.Notes) != 1 || r.Notes[0].File != "art/old/.atlas.packrat" {
		t.Errorf("with the copy: %+v", r)
	}
	p.Write("art/old/atlas.png", png(5, 5, 2))
	if r := p.Build()["art"]; r.Frames != 2 || len(r.Notes) > 0 {
		t.Errorf("with the edit: %+v", r)
	}
}

func TestCleanKeepsTheLastCopyOfARootThatWasDeleted(t *testing.T) {
	p := levelProject(t)
	p.Remove("raw")
	clean(p)
	if left := holders(p, "precious"); len(left) != 1 || !strings.HasPrefix(left[0], ".packrat/edited/") || len(holders(p, "x")) != 1 {
		t.Errorf("it is in %q", left)
	}
}

func TestASourceThatBecomesALinkToItsCopySurvives(t *testing.T) {
	p := levelProject(t)
	p.Remove("raw/1.txt")
	need.Symlink(t, p.Path("game/levels/1.txt"), p.Path("raw/1.txt"))
	for build := range 3 {
		var warnings string
		for _, report := range p.Try(command.Request{}).Files {
			warnings += report.Warnings.Error()
		}
		if build > 0 && !strings.Contains(warnings, "the place of its own copy") {
			t.Errorf("build %d warns %q", build, warnings)
		}
		if data, err := os.ReadFile(p.Path("raw/1.txt")); string(data) != "precious" {
			t.Errorf("the link leads to %q: %v", data, err)
		}
	}
}

func TestASourceThatWasOnceACopySurvivesAMove(t *testing.T) {
	for _, lost := range []string{"nothing", ".packrat"} {
		t.Run("with "+lost+" lost", func(t *testing.T) {
			p := levelProject(t)
			p.Must(os.Rename(p.Path("game/levels/1.txt"), p.Path("raw/1.txt")))
			p.Build()
			p.Must(os.Rename(p.Path("raw/1.txt"), p.Path("game/levels/1.txt")))
			p.Remove(lost)
			p.Build()
			if left := holders(p, "precious"); len(left) != 1 {
				t.Errorf("it is in %q", left)
			}
		})
	}
}
