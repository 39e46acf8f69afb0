package build_test

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// twoAtlases has "a", on four pages, and "b".
func twoAtlases(t *testing.T) *testproject.Project {
	p := testproject.New(t, t.TempDir(), "[[atlas]]\neach = \"art/*\"\nmax_size = 64\n", testart.Tree{
		"art/a/w.png": png(40, 41, 1), "art/a/x.png": png(40, 42, 2), "art/a/y.png": png(40, 43, 3), "art/a/z.png": png(40, 44, 4),
		"art/b/x.png": png(9, 9, 5),
	})
	p.Build()
	return p
}

// step builds, checks the work done on "a" and that "b" was left alone, and returns the outputs that were written.
func step(t *testing.T, p *testproject.Project, status string, decoded, encoded int) string {
	t.Helper()
	before := map[string]os.FileInfo{}
	for name := range p.Outputs() {
		before[name], _ = os.Stat(p.Path("dist/" + name))
	}
	reports := p.Build()
	if a, b := reports["a"], reports["b"]; a.Status != status || a.Decoded != decoded || a.PagesEncoded != encoded || b.Status != spec.StatusFresh || b.Decoded != 0 {
		t.Errorf("want %s, %d decoded, %d encoded; got\n%+v\n%+v", status, decoded, encoded, a, b)
	}
	outputs := p.Outputs()
	must(t, outputs.Equal(p.Cold()))
	maps.DeleteFunc(outputs, func(name string, _ []byte) bool {
		now, _ := os.Stat(p.Path("dist/" + name))
		return before[name] != nil && os.SameFile(before[name], now) && before[name].ModTime().Equal(now.ModTime())
	})
	return names(outputs)
}

func TestOnlyWhatChangedIsRedone(t *testing.T) {
	p := twoAtlases(t)
	page := "a/" + p.Atlas("a").Pages[p.Atlas("a").Frames[1].Page].Image
	expect := func(got, want string) {
		if t.Helper(); got != want {
			t.Errorf("wrote %q, want %q", got, want)
		}
	}
	expect(step(t, p, "fresh", 0, 0), "")

	p.Write("art/a/x.png", png(40, 42, 2))
	expect(step(t, p, "fresh", 0, 0), "")

	p.Write("art/a/x.png", append(png(40, 42, 2), "other bytes, the same pixels"...))
	expect(step(t, p, "built", 1, 0), "")

	p.Write("art/a/x.png", png(40, 42, 9))
	expect(step(t, p, "built", 1, 1), "a/.atlas.packrat "+page)

	p.Write("art/a/x.png", png(40, 42, 2))
	expect(step(t, p, "restored", 0, 0), "a/.atlas.packrat "+page)

	must(t, os.Rename(p.Path("art/a/x.png"), p.Path("art/a/xx.png")))
	expect(step(t, p, "built", 0, 0), "a/.atlas.packrat a/atlas.json")

	p.Remove("dist/" + page)
	p.Write("dist/a/atlas.json", []byte("altered"))
	expect(step(t, p, "restored", 0, 0), "a/atlas.json "+page)

	p.Remove(".packrat/cache")
	p.Remove("dist/" + page)
	if p.Build(); p.Outputs().Equal(p.Cold()) != nil {
		t.Error("a page that no cache has does not come back")
	}
}

func TestEditWithTheSameSizeAndTimeIsSeen(t *testing.T) {
	p := twoAtlases(t)
	pad := func(data []byte) []byte { return append(data, make([]byte, 20_000-len(data))...) }
	past := time.Now().Add(-time.Hour)
	for seed := range uint64(20) {
		p.Write("art/a/x.png", pad(png(40, 42, 10+seed)))
		must(t, os.Chtimes(p.Path("art/a/x.png"), past, past))
		if p.Build(); !testart.Same(p.Atlas("a").Cut["x"], testart.Sprite(40, 42, 10+seed)) {
			t.Fatalf("edit %d was missed", seed)
		}
	}
}

func TestUnusedPagesGoAndOtherFilesStay(t *testing.T) {
	p := twoAtlases(t)
	p.Write("dist/a/atlas_9.png", png(1, 1, 1))
	p.Write("dist/a/atlas_4.png", []byte("painted over by a person"))
	for _, name := range []string{"x", "y", "z"} {
		p.Remove("art/a/" + name + ".png")
	}
	p.Remove(".packrat") // ownership is in the ledger
	p.Build()
	if got := names(p.Tree("dist/a")); got != ".atlas.packrat atlas.json atlas.png atlas_4.png atlas_9.png" {
		t.Error(got)
	}
}

func TestDepartedAndMovedAtlasesLeaveNothing(t *testing.T) {
	p := twoAtlases(t)
	p.Remove("art/b")
	p.Configure("[[atlas]]\neach = \"art/*\"\nout = \"dist/new\"\nbasename = \"{atlas}\"\n")
	if o := p.Try(request{}); !slices.Equal(o.Removed, []string{"b"}) || names(p.Outputs()) != "new/.a.packrat new/a.json new/a.png" {
		t.Errorf("removed %v, left %s", o.Removed, names(p.Outputs()))
	}
}

func TestSameBytesInAnyOrderPlaceAndCoreCount(t *testing.T) {
	art := files(assorted(60))
	var first testart.Tree
	for _, cores := range []int{1, 2, 7} {
		p := project(t, "rotate = true\nmax_size = 100\nformats = [\"packrat\", \"pixi\"]", art) // a map's order is random
		before := runtime.GOMAXPROCS(cores)
		p.Build()
		if runtime.GOMAXPROCS(before); first == nil {
			first = p.Outputs()
		}
		must(t, p.Outputs().Equal(first))
	}
}
