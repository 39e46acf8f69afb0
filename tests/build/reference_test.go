package build_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// decoded returns the PNG files of a tree as the standard library reads them, by frame name.
func decoded(t *testing.T, tree testart.Tree) pictures {
	art := pictures{}
	for name, data := range tree {
		if path.Ext(name) == ".png" {
			m, err := testart.Decode(data)
			must(t, err)
			art[strings.TrimSuffix(name, ".png")] = m
		}
	}
	return art
}

func checkPages(t *testing.T, p *testproject.Project) {
	t.Run("pngcheck", func(t *testing.T) {
		need.Program(t, "pngcheck")
		pages, _ := filepath.Glob(p.Path("dist/*/*.png"))
		if out, err := exec.Command("pngcheck", pages...).CombinedOutput(); err != nil || len(pages) == 0 {
			t.Errorf("%d pages: %v\n%s", len(pages), err, out)
		}
	})
}

func TestPngSuite(t *testing.T) {
	suite := testart.ReadTree(t, need.Shared(t, "conformance", "pngsuite"))
	for name := range suite {
		if name[0] == 'x' { // corrupt on purpose
			project(t, "", testart.Tree{name: suite[name]}).Refusal(name)
			delete(suite, name)
		}
	}
	want := decoded(t, suite)
	if len(want) != 161 {
		t.Fatalf("%d files", len(want))
	}
	for _, compression := range []string{"fast", "best"} {
		p := project(t, "animations = \"none\"\nrotate = true\ncompression = \""+compression+"\"", suite)
		p.Build()
		must(t, p.Atlas("a").Holds(want))
		checkPages(t, p)
	}
}

func referenceProject(t *testing.T) *testproject.Project {
	if testing.Short() {
		t.Skip("packs 51 megapixels")
	}
	config, err := os.ReadFile(need.Shared(t, "packrat.toml"))
	must(t, err)
	// Two of its pictures are in Adobe RGB, and frames are compared with the numbers in their files.
	p := testproject.New(t, t.TempDir(), strings.Replace(string(config), "[defaults]", "[defaults]\ncolor = 'stored'", 1), nil)
	must(t, os.CopyFS(p.Path("art"), os.DirFS(need.Shared(t, "art"))))
	return p
}

func TestReferenceProject(t *testing.T) {
	p := referenceProject(t)
	// spright's page area for each atlas, with the same settings.
	limits := map[string]int64{"toon": 11_048_960, "ui": 4_562_944, "particles": 18_510_971, "tiles": 3_810_048}
	var frames int
	var area, bytes int64
	for name, r := range p.Build() {
		must(t, p.Atlas(name).Holds(decoded(t, p.Tree("art/"+name))))
		if frames, area = frames+r.Frames, area+r.Area; r.Area > limits[name] {
			t.Errorf("%s takes %d pixels", name, r.Area)
		}
	}
	for name, data := range p.Outputs() {
		if path.Ext(name) == ".png" {
			bytes += int64(len(data))
		}
	}
	if frames != 6036 || area > 37_200_000 || bytes > 19_500_000 {
		t.Errorf("%d frames, %d pixels, %d bytes", frames, area, bytes)
	}
	checkPages(t, p)

	p.Write("art/toon/new.png", png(90, 120, 1))
	p.Write("art/tiles/new.png", png(32, 32, 2))
	if reports := p.Build(); reports["toon"].Decoded != 1 || reports["tiles"].Decoded != 1 || reports["ui"].Status != "fresh" {
		t.Errorf("%+v", reports)
	}
	p.WantCold()
}
