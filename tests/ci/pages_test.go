package ci

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

// cacheServer is a remote cache that counts what it is sent.
type cacheServer struct {
	mu      sync.Mutex
	entries map[string][]byte
	uploads map[string]int
	// beforeGet, if set, may hold back an answer.
	beforeGet func(name string)
}

// serveCache returns the server, and the environment of a job that reads and writes it.
func serveCache(t *testing.T) (*cacheServer, []string) {
	s := &cacheServer{entries: map[string][]byte{}, uploads: map[string]int{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return s, []string{"PACKRAT_REMOTE=" + server.URL, "PACKRAT_REMOTE_MODE=read-write", "PACKRAT_REMOTE_TIMEOUT=1m"}
}

func (s *cacheServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := path.Base(r.URL.Path)
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	data, found := s.entries[name]
	wait := s.beforeGet
	if r.Method == http.MethodPut {
		s.entries[name] = body
		s.uploads[name]++
	}
	s.mu.Unlock()
	switch {
	case r.Method == http.MethodPut:
	case !found:
		http.NotFound(w, r)
	default:
		if wait != nil {
			wait(name)
		}
		_, _ = w.Write(data)
	}
}

func (s *cacheServer) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func blobOf(file []byte) string { return spec.Sum(file).String() + ".blob" }

// oneAtlas returns a project of three full pages, and one with a single sprite.
func oneAtlas(image string) testart.Tree {
	tree := checkout.Art()
	maps.DeleteFunc(tree, func(name string, _ []byte) bool { return !strings.HasPrefix(name, "art/hero/") })
	tree["art/hero/last.png"] = checkout.Sprite(100)
	tree["packrat.toml"] = []byte("[[atlas]]\nroot = 'art/hero'\nmax_size = 128\nimage = " + image + "\n")
	return tree
}

// withOneMore returns a fresh clone with a sprite that goes on the last page.
func withOneMore(t *testing.T, from *testproject.Project, env ...string) *testproject.Project {
	c := from.Clone(t.TempDir(), env...)
	c.Write("art/hero/new.png", checkout.Sprite(101))
	return c
}

func workOf(decoded, encoded int) testproject.Work {
	return testproject.Work{Status: spec.StatusBuilt, Decoded: decoded, Encoded: encoded}
}

// lastPageAgain is the work of a clone that has no pixels of the page that changes.
var lastPageAgain = workOf(2, 1)

func TestACloneEncodesOnePageAndUploadsNoneTwice(t *testing.T) {
	for image, work := range map[string]testproject.Work{
		`"png8"`: lastPageAgain, `["bc7", "png"]`: oneSprite, `"webp"`: lastPageAgain,
		`"astc"` + "\nmipmaps = true": oneSprite, `"png8"` + "\nscales = [0.75]": oneSprite,
	} {
		t.Run(image, func(t *testing.T) {
			server, env := serveCache(t)
			first := checkout.New(t, oneAtlas(image), env...)
			first.Packrat("build").WantExit(0)
			second := withOneMore(t, first, env...)
			second.Packrat("build", "--json").WantWork(work)
			second.WantCold()

			// This one has the other pages in a cache of its own.
			second.Write("art/hero/new.png", checkout.Sprite(102))
			second.Packrat("build").WantExit(0)
			server.change(func() {
				for name, file := range second.Outputs() {
					if count := server.uploads[blobOf(file)]; strings.Contains(name, "atlas_") && count != 1 {
						t.Errorf("%s was uploaded %d times", name, count)
					}
				}
			})
		})
	}
}

func TestEveryKindOfCacheSparesTheOtherPages(t *testing.T) {
	_, env := serveCache(t)
	first := checkout.New(t, oneAtlas(`"png8"`), env...)
	first.PackratBuild()
	gotItWhole := first.Clone(t.TempDir(), env...)
	gotItWhole.PackratBuild().WantWork(restored)
	for _, from := range []*testproject.Project{first, gotItWhole} {
		for _, folder := range []string{".packrat", ".packrat/cache"} {
			c := withOneMore(t, first)
			c.Restore(from, folder)
			if r := c.PackratBuild().Reports()[0]; r.PagesEncoded != 1 || r.Decoded > 2 {
				t.Errorf("with %s: decoded %d, and encoded %d pages", folder, r.Decoded, r.PagesEncoded)
			}
			c.WantCold()
		}
	}
}

func TestLosslessPagesAreKeptOnlyWhereTheySaveWork(t *testing.T) {
	for image, work := range map[string]testproject.Work{`"png8"`: workOf(4, 1), `"bc7"` + "\nmipmaps = true": oneSprite, `"png8"` + "\nscales = [0.75]": oneSprite} {
		c := checkout.New(t, oneAtlas(image))
		c.Packrat("build").WantExit(0)
		c.Write("art/hero/a.png", checkout.Sprite(101))
		c.Packrat("build", "--json").WantWork(work)
		c.WantCold()
	}
}

func TestACloneCopiesTheBlocksThatStay(t *testing.T) {
	_, env := serveCache(t)
	first := checkout.New(t, oneAtlas(`"astc"`+"\ncontainer = 'ktx2-zstd'"), env...)
	first.PackratBuild()
	c := first.Clone(t.TempDir(), env...)
	c.Write("art/hero/a.png", checkout.Sprite(101))
	const sprite = 17 * 17 // blocks, with its ring; a page has 32 * 32
	if r := c.PackratBuild().Reports()[0]; r.PagesEncoded != 1 || r.BlocksEncoded > sprite {
		t.Errorf("encoded %d blocks of %d pages", r.BlocksEncoded, r.PagesEncoded)
	}
	c.WantCold()
}

func TestPagesAreFoundWhenTheLatestAtlasIsAnothersWork(t *testing.T) {
	_, env := serveCache(t)
	first := checkout.New(t, oneAtlas(`"png8"`), env...)
	first.PackratBuild()
	branch := first.Clone(t.TempDir(), env...)
	for i, name := range strings.Split("abcdefghijkl", "") {
		branch.Write("art/hero/"+name+".png", checkout.Sprite(200+uint64(i)))
	}
	branch.PackratBuild()

	c := withOneMore(t, first, env...)
	c.PackratBuild().WantWork(workOf(checkout.Sprites+2, 1))
	c.WantCold()
}

func TestPagesAreDownloadedSideBySide(t *testing.T) {
	server, env := serveCache(t)
	first := checkout.New(t, oneAtlas(`"png8"`), env...)
	first.PackratBuild()
	pages := map[string]bool{}
	for _, file := range first.Outputs() {
		pages[blobOf(file)] = strings.HasPrefix(string(file), "\x89PNG")
	}
	var arrived sync.WaitGroup
	arrived.Add(checkout.Pages) // and one more would panic: the page that changes is not wanted
	server.change(func() {
		server.beforeGet = func(name string) {
			if pages[name] {
				arrived.Done()
				arrived.Wait()
			}
		}
	})
	withOneMore(t, first, env...).PackratBuild().WantWork(lastPageAgain)
}

func TestAPageIsDrawnWhileTheOthersAreDownloaded(t *testing.T) {
	server, env := serveCache(t)
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	first := checkout.New(t, oneAtlas(`"png"`))
	if _, err := packrat.Build(t.Context(), packrat.Options{Dir: first.Dir}); err != nil {
		t.Fatal(err)
	}
	held, release := blobOf(first.Read("dist/hero/atlas_1.png")), make(chan struct{})
	server.change(func() {
		server.beforeGet = func(name string) {
			if name == held {
				<-release
			}
		}
	})
	drawing := sync.OnceFunc(func() { close(release) })
	c := withOneMore(t, first)
	options := packrat.Options{Dir: c.Dir, Notice: func(text string) { t.Error(text) }}
	options.Progress = func(string, float64, int) { drawing() }
	if r, err := packrat.Build(t.Context(), options); err != nil || r.Atlases[0].PagesEncoded != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestABadPageEntryCostsOnlyThatPage(t *testing.T) {
	for name, c := range map[string]struct {
		spoil    func(entries map[string][]byte, page string)
		warnings []string
	}{
		"missing": {spoil: func(entries map[string][]byte, page string) { delete(entries, page) }},
		"damaged": {func(entries map[string][]byte, page string) { entries[page] = make([]byte, len(entries[page])) }, []string{"damaged"}},
		"without the atlas": {spoil: func(entries map[string][]byte, _ string) {
			maps.DeleteFunc(entries, func(_ string, data []byte) bool {
				r, err := graph.DecodeResult(data)
				return err == nil && r.Pages > 0
			})
		}},
	} {
		for _, image := range []string{`"png8"`, `"png"`, `["png", "bc7"]`} {
			t.Run(name+" "+image, func(t *testing.T) {
				server, env := serveCache(t)
				first := checkout.New(t, oneAtlas(image), env...)
				first.PackratBuild()
				server.change(func() { c.spoil(server.entries, blobOf(first.Read("dist/hero/atlas_1.png"))) })
				reader := first.Clone(t.TempDir(), append(env, "PACKRAT_REMOTE_MODE=read")...)
				second := withOneMore(t, first, env...)
				for changed, clone := range []*testproject.Project{reader, second} {
					r := clone.Packrat("build", "--json").WantExit(0).WantWarnings(c.warnings...).Reports()[0]
					if name != "without the atlas" && r.PagesEncoded != 1+changed || image == `"png8"` && r.PagesEncoded > 2 {
						t.Errorf("with %d changed, %d pages were encoded", changed, r.PagesEncoded)
					}
					clone.WantCold()
				}
				withOneMore(t, first, env...).PackratBuild().WantWork(restored) // so the entry was mended
			})
		}
	}
}
