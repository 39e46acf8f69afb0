package build

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const (
	heroAtlas = "[[atlas]]\nroot = 'art/hero'\n"
	cacheDir  = ".packrat/cache/"
)

// fixture is a project in a folder of its own, with one builder and a cache on disk.
type fixture struct {
	*testing.T
	dir     string
	project *Project
	builder *Builder
	// warnings are about the cache.
	warnings chan string
}

func sprite(seed uint64) []byte { return testart.PNG(testart.Sprite(24, 24, seed)) }

// newFixture starts with two sprites in art/hero.
func newFixture(t *testing.T, toml string) *fixture {
	t.Helper()
	f := &fixture{T: t, dir: t.TempDir(), warnings: make(chan string, 16)}
	f.write("art/hero/a.png", sprite(1))
	f.write("art/hero/b.png", sprite(2))
	f.configure(toml)
	var err error
	f.builder, err = Open(f.project.Project, f.path(".packrat"))
	f.must(err)
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(rel string) string { return filepath.Join(f.dir, rel) }

func (f *fixture) write(rel string, data []byte) { testart.Tree{rel: data}.Write(f, f.dir) }

func (f *fixture) remove(rel string) { f.must(os.RemoveAll(f.path(rel))) }

func (f *fixture) tree(rel string) testart.Tree { return testart.ReadTree(f, f.path(rel)) }

func (f *fixture) configure(toml string) {
	f.Helper()
	f.write(config.FileName, []byte(toml))
	c, err := Load(f.path(config.FileName))
	f.must(err)
	f.project = Resolve(c)
}

func (f *fixture) session() *Session {
	return &Session{Builder: f.builder, Store: f.builder.OpenStore(f.project.Project, "", func(text string) { f.warnings <- text })}
}

// job begins one for the atlas "hero", in a session of its own.
func (f *fixture) job() *Job { return f.session().Scan(f.project, f.project.Target("hero"), scan.All) }

// build updates a target as a command does, and saves all that it leaves.
func (f *fixture) build(id string) *Result {
	f.Helper()
	s := f.session()
	r := s.Scan(f.project, f.project.Target(id), scan.All).Update(f.Context())
	f.must(r.Report.Errors.Err())
	f.must(f.builder.Lock.Save())
	f.builder.Flush(s.Store)
	return r
}

// cacheFile returns the place of a blob that the cache has.
func (f *fixture) cacheFile(h spec.Hash) string {
	f.Helper()
	for name, data := range f.tree(cacheDir) {
		if spec.Sum(data) == h {
			return cacheDir + name
		}
	}
	f.Fatalf("the cache lacks %s", h)
	return ""
}

func (f *fixture) wantStatus(r *Result, status string) {
	f.Helper()
	if r.Report.Status != status {
		f.Fatalf("the status is %q, want %q: %+v", r.Report.Status, status, r.Report)
	}
}

// wantCold compares the outputs with those that the sources, the config and the lock give alone.
func (f *fixture) wantCold() {
	f.Helper()
	f.must(f.builder.Lock.Save())
	cold := newFixture(f.T, heroAtlas)
	f.tree("art").Write(f, cold.path("art"))
	files := f.tree(".")
	cold.write("packrat.lock", files["packrat.lock"])
	cold.configure(string(files[config.FileName]))
	cold.build("hero")
	f.must(f.tree("dist").Equal(cold.tree("dist")))
}
