// Package released_test opens a project that the released commit built. Its config must give the
// same outputs, its ledgers must still count, and its state must never be misread.
package released_test

import (
	"context"
	"image"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const fixture = "testdata/project"

// open returns a copy of the project, with or without the state that a clone would lack.
func open(t *testing.T, withState bool) *testproject.Project {
	p := &testproject.Project{T: t, Dir: t.TempDir()}
	p.Must(os.CopyFS(p.Dir, os.DirFS(fixture)))
	_, err := os.Stat(p.Path(".packrat/graph.1.db"))
	p.Must(err)
	if !withState {
		p.Remove(".packrat")
	}
	return p
}

func bothWays(t *testing.T, test func(t *testing.T, p *testproject.Project)) {
	t.Run("with its state", func(t *testing.T) { test(t, open(t, true)) })
	t.Run("freshly cloned", func(t *testing.T) { test(t, open(t, false)) })
}

// buildQuietly fails on any warning, and if a file was kept as someone else's.
func buildQuietly(t *testing.T, p *testproject.Project) {
	t.Helper()
	outcome := p.Try(command.Request{Strict: true})
	p.Must(testproject.Errors(outcome))
	if len(p.Notices) > 0 || len(outcome.Warnings) > 0 {
		t.Errorf("the build warned: %q %v", p.Notices, outcome.Warnings)
	}
	wantNoCopies(t, p)
}

func wantNoCopies(t *testing.T, p *testproject.Project) {
	t.Helper()
	for name := range testart.ReadTree(t, p.Dir) {
		if strings.HasSuffix(name, ".orig") || strings.HasPrefix(name, ".packrat/edited/") {
			t.Errorf("%s was kept, though packrat wrote it", name)
		}
	}
}

var pageHash = regexp.MustCompile(`\.[0-9a-f]{12}\.png`)

// withoutHashes leaves out what a better compressor may change: the hashes in names, and the ledgers.
func withoutHashes(outputs testart.Tree) testart.Tree {
	plain := testart.Tree{}
	for name, data := range outputs {
		if path.Ext(name) == ".packrat" {
			data = nil
		}
		if !isPage(name) {
			data = pageHash.ReplaceAll(data, []byte(".HASH.png"))
		}
		plain[pageHash.ReplaceAllString(name, ".HASH.png")] = data
	}
	return plain
}

func isPage(name string) bool { return path.Ext(name) == ".png" || path.Ext(name) == ".webp" }

func wantReleasedOutputs(t *testing.T, p *testproject.Project) {
	t.Helper()
	released, now := withoutHashes(testart.ReadTree(t, fixture+"/dist")), withoutHashes(p.Outputs())
	for _, outputs := range []testart.Tree{released, now} {
		for name, data := range outputs {
			if isPage(name) {
				m, err := testart.Decode(data)
				p.Must(err)
				outputs[name] = append([]byte(m.Rect.String()), m.Pix...)
			}
		}
	}
	p.Must(now.Equal(released))
}

func TestItBuildsWhatTheReleaseBuilt(t *testing.T) {
	bothWays(t, func(t *testing.T, p *testproject.Project) {
		buildQuietly(t, p)
		wantReleasedOutputs(t, p)
		p.Must(p.Outputs().Equal(p.Cold()))
	})
}

func TestTheDaemonOpensIt(t *testing.T) {
	p := open(t, true)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	p.Must(daemon.Run(ctx, daemon.Options{
		Config: p.Path("packrat.toml"),
		Addr:   "127.0.0.1:0",
		Ready:  func(string) { stop() },
		Notice: func(text string) {
			if strings.Contains(text, "warning") {
				t.Error(text)
			}
		},
	}))
	wantReleasedOutputs(t, p)
	wantNoCopies(t, p)
}

// The old graph and cache know nothing of these changes, so believing them would show.
func TestChangesReplaceAndRemoveTheReleasedOutputs(t *testing.T) {
	bothWays(t, func(t *testing.T, p *testproject.Project) {
		repainted := testart.Sprite(32, 32, 1)
		p.Write("art/hero/run_0.png", testart.PNG(repainted))
		p.Write("art/levels/cave/dirt.png", testart.PNG(testart.Sprite(16, 16, 2)))
		p.Remove("art/levels/meadow/grass.png")
		config, err := os.ReadFile(p.Path("packrat.toml"))
		p.Must(err)
		fewer := strings.NewReplacer(`"libgdx", `, "", `"nacatamalon", `, "", "scales = [1, 0.5]", "")
		p.Write("packrat.toml", []byte(fewer.Replace(string(config))))

		buildQuietly(t, p)
		p.Must(p.Outputs().Equal(p.Cold()))
		if !testart.Same(p.Atlas("hero").Cut["run_0000"], repainted) {
			t.Error("the frame is not the repainted one")
		}
	})
}

func TestCleanRemovesExactlyWhatTheReleaseWrote(t *testing.T) {
	bothWays(t, func(t *testing.T, p *testproject.Project) {
		mine := testart.Tree{"hero/atlas.xml": []byte("edited"), "ui/notes.txt": []byte("mine")}
		mine.Write(t, p.Path("dist"))
		p.Must(p.Do(command.Command{Clean: &command.Selection{}}).Clean.Errors.Err())
		p.Must(p.Outputs().Equal(mine))
		wantNoCopies(t, p)
		for _, notice := range p.Notices {
			if !strings.Contains(notice, "atlas.xml") {
				t.Error(notice)
			}
		}
	})
}

func TestAReleasedAtlasFileIsASource(t *testing.T) {
	released := open(t, false)
	files := released.Outputs()
	p := testproject.New(t, t.TempDir(), "[[atlas]]\nroot = 'again'", testart.Tree{
		"again/atlas.atlas": files["ui/atlas.atlas"],
		"again/atlas.png":   files["ui/atlas.png"],
	})
	buildQuietly(t, p)
	want := map[string]*image.NRGBA{}
	for key, m := range released.Atlas("ui").Cut {
		want["atlas/"+key] = m
	}
	p.Must(p.Atlas("again").Holds(want))
}
