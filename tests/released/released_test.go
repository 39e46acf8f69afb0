// Package released_test opens the files that earlier releases stored.
package released_test

import (
	"image"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const (
	withState = "testdata/9706786"
	withIndex = "testdata/3ae0c14"
)

// eachProject runs a test on a copy of each project, and on one that lacks the state, as a clone would.
func eachProject(t *testing.T, test func(*testproject.Project)) {
	t.Run("with its state", func(t *testing.T) {
		p := testproject.Copy(t, t.TempDir(), withState)
		_, err := os.Stat(p.Path(".packrat/graph.1.db"))
		p.Must(err)
		test(p)
	})
	t.Run("freshly cloned", func(t *testing.T) {
		p := testproject.Copy(t, t.TempDir(), withState)
		p.Remove(".packrat")
		test(p)
	})
	t.Run("with an index", func(t *testing.T) { test(testproject.Copy(t, t.TempDir(), withIndex)) })
}

// buildQuietly fails on any warning, if a file was kept as someone else's, and unless the outputs are a cold build's.
func buildQuietly(p *testproject.Project) {
	p.T.Helper()
	outcome := p.Try(command.Request{Strict: true})
	p.Must(testproject.Errors(outcome))
	if len(p.Notices) > 0 || len(outcome.Warnings) > 0 {
		p.T.Fatal("the build warned: ", p.Notices, outcome.Warnings)
	}
	for name := range testart.ReadTree(p.T, p.Dir) {
		if strings.HasSuffix(name, ".orig") || strings.HasPrefix(name, ".packrat/edited/") {
			p.T.Fatal(name, " was kept, though packrat wrote it")
		}
	}
	p.WantCold()
}

func TestTheConfigBuildsWithoutWarnings(t *testing.T) { eachProject(t, buildQuietly) }

func TestTheConfigKeepsItsMeaning(t *testing.T) {
	p := testproject.Copy(t, t.TempDir(), withState)
	stored := p.Atlas("ui")
	p.Build()
	now := p.Atlas("ui")
	p.Must(now.Holds(stored.Cut))
	// That release kept no lock, so nothing promises the frames' places.
	for _, atlas := range []*testart.Atlas{now, stored} {
		for i := range atlas.Frames {
			atlas.Frames[i].Frame.X, atlas.Frames[i].Frame.Y = 0, 0
		}
	}
	if !reflect.DeepEqual(now.Frames, stored.Frames) || !reflect.DeepEqual(now.Animations, stored.Animations) {
		t.Errorf("the manifest is %+v, and was %+v", now.Manifest, stored.Manifest)
	}
}

// The old graph and cache know nothing of these changes, so believing them would show.
func TestChangesReplaceAndRemoveTheOldOutputs(t *testing.T) {
	eachProject(t, func(p *testproject.Project) {
		p.Write("art/heart.png", testart.PNG(testart.Sprite(8, 8, 1)))
		p.Configure(strings.Replace(string(p.Read("packrat.toml")), `"nacatamalon", `, "", 1))
		buildQuietly(p)
	})
}

func TestCleanRemovesExactlyWhatTheLedgersList(t *testing.T) {
	eachProject(t, func(p *testproject.Project) {
		mine := testart.Tree{"ui/notes.txt": []byte("mine")}
		mine.Write(p.T, p.Path("dist"))
		p.Must(p.Do(command.Command{Clean: &command.Selection{}}).Clean.Errors.Err())
		p.Must(p.Outputs().Equal(mine))
	})
}

func TestTheGoClientLoadsTheManifest(t *testing.T) {
	p := testproject.Copy(t, t.TempDir(), withState)
	atlas, err := client.Load(os.DirFS(p.Dir), "dist/ui/atlas.json")
	p.Must(err)
	stored := p.Atlas("ui")
	for _, want := range stored.Frames {
		r := want.Frame
		if got, _ := atlas.Frame(want.Key); got.Rect != image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) {
			t.Errorf("%s is at %v, want %v", want.Key, got.Rect, r)
		}
	}
	if _, ok := atlas.Animation("digit"); !ok || len(atlas.Frames()) != 3 || len(atlas.Pages()) != 1 {
		t.Errorf("the atlas lacks its animation, a frame or its page: %+v", atlas.Frames())
	}
}

func TestTheAtlasDocumentIsASource(t *testing.T) {
	old := testproject.Copy(t, t.TempDir(), withState)
	files, stored := old.Outputs(), old.Atlas("ui")
	page := stored.Pages[0].Image
	p := testproject.New(t, t.TempDir(), "[[atlas]]\nroot = 'again'", testart.Tree{
		"again/atlas.atlas": files["ui/atlas.atlas"],
		"again/" + page:     files["ui/"+page],
	})
	buildQuietly(p)
	want := map[string]*image.NRGBA{}
	for key, m := range stored.Cut {
		want["atlas/"+key] = m
	}
	p.Must(p.Atlas("again").Holds(want))
}
