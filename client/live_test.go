package client_test

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func start(t *testing.T, settings string) *game {
	p := newProject(t, settings)
	p.serve()
	g := p.play("atlas.json", p.url)
	g.until("the daemon", g.live.Connected)
	return g
}

func (g *game) untilProblem(text string) {
	g.Helper()
	g.until("a problem with "+text, func() bool { return strings.Contains(fmt.Sprint(g.live.Problems()), text) })
}

func (g *game) untilNoProblem() {
	g.Helper()
	g.until("problems to clear", func() bool { return len(g.live.Problems()) == 0 })
}

// via returns the URL of a proxy to the daemon, which answers 404 where lost says so.
func (p *project) via(lost func(path string) bool) string {
	target, err := url.Parse(p.url)
	p.Must(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if lost(r.URL.Path) {
			http.NotFound(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	p.Cleanup(server.Close)
	return server.URL
}

func TestRecolourTakesOnePatch(t *testing.T) {
	p := newProject(t, "")
	p.serve()
	var fetches atomic.Int32
	g := p.play("atlas.json", p.via(func(path string) bool {
		fetches.Add(int32(strings.Count(path, "/blob/")))
		return false
	}))
	g.until("the daemon", g.live.Connected)
	g.save("b", testart.Sprite(16, 16, 50))
	g.catchUp()
	b, _ := g.atlas.Frame("b")
	withRing := b.Rect.Inset(-1).Intersect(g.atlas.Pages()[0].Bounds())
	if len(g.changes) != 1 || !slices.Equal(g.changes[0].Regions, []client.Region{{Rect: withRing}}) || fetches.Load() != 1 {
		t.Errorf("%d fetches gave %+v, want one for %v", fetches.Load(), g.changes, withRing)
	}
}

func TestFramesAndPagesComeAndGo(t *testing.T) {
	for _, settings := range []string{"", "image = 'webp'", "compression = 'best'\nhashed_names = true"} {
		t.Run(settings, func(t *testing.T) {
			g := start(t, "max_size = 64\n"+settings)
			for _, step := range []struct {
				edit      func()
				multipage bool
			}{
				{func() { g.save("a", testart.Sprite(16, 16, 10)) }, false},
				{func() { g.save("a", testart.Sprite(24, 20, 11)) }, false},
				{func() { g.save("e", testart.Sprite(5, 9, 12)) }, false},
				{func() { g.remove("b") }, false},
				{func() { g.save("big", testart.Sprite(64, 64, 13)) }, true},
				{func() { g.save("c", testart.Sprite(16, 16, 14)) }, true},
				{func() { g.remove("big") }, false},
			} {
				step.edit()
				if g.catchUp(); len(g.textures) > 1 != step.multipage {
					t.Fatalf("there are %d pages", len(g.textures))
				}
			}
			before := g.atlas.Frames()
			g.configure("padding = 9\n" + settings)
			g.until("a repack", func() bool { return !slices.Equal(before, g.atlas.Frames()) })
			g.Must(g.differs())
		})
	}
}

func TestRapidSavesEndOnTheNewestAndNeverMixRevisions(t *testing.T) {
	g := start(t, "")
	versions := []*image.NRGBA{g.art["a"]}
	for i := range 40 {
		versions = append(versions, testart.Sprite(16+i/4, 16, uint64(100+i)))
		g.save("a", versions[i+1])
		shown := 0
		g.until("a recent save", func() bool {
			shown = slices.IndexFunc(versions, func(m *image.NRGBA) bool { return testart.Same(m, g.picture("a")) })
			return shown < 0 || shown > i-3
		})
		if shown < 0 || !testart.Same(g.picture("d"), g.art["d"]) {
			t.Fatal("a frame shows pixels that were never saved")
		}
	}
	g.catchUp()
}

func TestAPausedGameKeepsItsArtAndThenChainsPatches(t *testing.T) {
	paused := start(t, "")
	running := paused.play("atlas.json", paused.url)
	before := cut(paused.atlas.Pages()[0], paused.textures[0].Rect)
	for i, key := range []string{"a", "b", "c", "b"} {
		paused.save(key, testart.Sprite(16, 16, uint64(20+i)))
		running.catchUp()
	}
	if !testart.Same(cut(paused.atlas.Pages()[0], before.Rect), before) {
		t.Error("pixels changed outside Update")
	}
	paused.catchUp()
	for _, change := range paused.changes {
		if slices.Contains(change.Regions, client.Region{Rect: before.Rect}) {
			t.Error("the whole page was replaced")
		}
	}
}

func TestErrorsStandUntilRepaired(t *testing.T) {
	g := start(t, "")
	g.Write("art/a.png", []byte("not a picture"))
	g.untilProblem("art/a.png: ")
	g.Must(g.differs())
	late := g.play("atlas.json", g.url)
	late.untilProblem("art/a.png: ")
	g.save("a", g.art["a"])
	g.untilNoProblem()

	g.configure("paddin = 1")
	g.untilProblem("packrat.toml:4: ")
	g.Configure("[[atlas]]\nname = 'other'\nroot = 'art'\n")
	g.untilProblem(`no atlas named "hero"`)
	g.Must(g.differs())
	g.configure("")
	g.untilNoProblem()
}

func TestNoDaemonThenRestarts(t *testing.T) {
	p := newProject(t, "")
	p.serve()
	p.stop()
	g := p.play("atlas.json", p.url)
	for i := range 2 {
		if g.Must(g.differs()); g.live.Connected() || len(g.live.Problems()) > 0 {
			t.Errorf("with no daemon: connected %v, problems %v", g.live.Connected(), g.live.Problems())
		}
		g.save("a", testart.Sprite(20+i, 7, 30))
		g.serve()
		g.catchUp()
		g.stop()
		g.until("the daemon to go", func() bool { return !g.live.Connected() })
	}
}

func TestToken(t *testing.T) {
	p := newProject(t, "")
	p.options.Token = "s3cret &+%"
	p.serve()
	p.play("atlas.json", "http://"+p.options.Addr+"/?token=wrong").untilProblem("401")
	p.play("atlas.json", p.options.Addr).untilProblem("URL is not like")
	g := p.play("atlas.json", p.url)
	g.save("a", testart.Sprite(9, 9, 40))
	g.catchUp()
}

func TestLostBlobsAreReportedAndRetried(t *testing.T) {
	p := newProject(t, "")
	p.serve()
	var working atomic.Bool
	g := p.play("atlas.json", p.via(func(path string) bool { return path != "/follow" && !working.Load() }))
	g.save("a", testart.Sprite(16, 16, 41))
	g.untilProblem(`cannot reload "hero"`)
	working.Store(true)
	g.catchUp()
	g.untilNoProblem()
}

func TestAScaledPremultipliedVariantFollowsItsOwnSheet(t *testing.T) {
	p := newProject(t, "scales = [1, 0.5]\nalpha = 'premultiply'")
	p.serve()
	g := p.play("atlas@0.5x.json", p.url)
	g.save("a", testart.Sprite(40, 20, 42))
	g.until("the new size", func() bool {
		a, _ := g.atlas.Frame("a")
		return a.Source == image.Pt(20, 10)
	})
	if _, ok := g.atlas.Pages()[0].(*image.RGBA); !ok || g.atlas.Scale() != 0.5 {
		t.Errorf("the page is a %T at scale %v", g.atlas.Pages()[0], g.atlas.Scale())
	}
}

func TestFollowingAgainAfterClose(t *testing.T) {
	g := start(t, "")
	g.live.Close()
	g.save("a", testart.Sprite(3, 3, 43))
	g.play("atlas.json", g.url).catchUp()
	if g.live.Update() != nil || g.live.Connected() {
		t.Error("a closed Live still follows")
	}
	g.live = client.Follow(g.url, map[string]*client.Atlas{"hero": g.atlas})
	defer g.live.Close()
	g.catchUp()
}

func TestAnotherProtocolIsRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"protocol": 2, "atlases": {}}`)
	}))
	defer server.Close()
	t.Setenv("PACKRAT_URL", server.URL)
	g := &game{project: &project{T: t}, live: client.Follow("", nil)}
	defer g.live.Close()
	g.untilProblem("protocol 2")
}

func TestCompanionMapsLoadAndReload(t *testing.T) {
	p := newProject(t, "maps = ['_n']\nscales = [1, 0.5]\ntrim = false\n")
	saveMap := func(size int, seed uint64) *image.NRGBA {
		m := testart.Sprite(size, size, seed)
		p.Write("art/a_n.png", testart.PNG(m))
		return m
	}
	want := saveMap(16, 50)
	p.serve()
	g, half := p.play("atlas.json", p.url), p.play("atlas@0.5x.json", p.url)
	holdsMap := func() bool {
		f, _ := g.atlas.Frame("a")
		return testart.Same(cut(g.atlas.MapPages("_n")[f.Page], f.Rect), want)
	}
	if !slices.Equal(g.atlas.Maps(), []string{"_n"}) || !holdsMap() {
		t.Fatalf("the map was not loaded: %v", g.atlas.Maps())
	}
	g.until("the daemon", g.live.Connected)
	want = saveMap(16, 51)
	g.until("the saved map", holdsMap)
	change := g.changes[len(g.changes)-1]
	if regions := change.MapRegions["_n"]; len(change.Regions) > 0 || len(regions) != 1 || regions[0].Rect == g.atlas.Pages()[0].Bounds() {
		t.Errorf("want one patch, of the map alone: %+v", change)
	}
	half.until("the half-size map", func() bool { return len(half.changes) > 0 })
	if got, want := half.atlas.MapPages("_n")[0].Bounds(), half.atlas.Pages()[0].Bounds(); got != want {
		t.Errorf("the half-size map is %v, and its page %v", got, want)
	}

	p.configure("")
	g.until("the map to go", func() bool { return len(g.atlas.Maps()) == 0 })
	p.configure("maps = ['_n']\ntrim = false\n")
	g.until("the map to return", func() bool { return len(g.atlas.Maps()) == 1 && holdsMap() })
}

func TestANilLiveDoesNothing(t *testing.T) {
	var live *client.Live
	if live.Close(); live.Update() != nil || live.Problems() != nil || live.Connected() {
		t.Error("a nil Live has something to say")
	}
}
