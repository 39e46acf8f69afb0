package packrat_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestPackFollowsLinksAsBuildDoes(t *testing.T) {
	dir := t.TempDir()
	picture := func(seed uint64) []byte { return testart.PNG(testart.Sprite(9, 7, seed)) }
	testart.Tree{
		"packrat.toml": []byte("[[atlas]]\nroot = 'art'"), "art/own.png": picture(1), "common/ok.png": picture(2), "lone.png": picture(3),
	}.Write(t, dir)
	for link, target := range map[string]string{
		"art/ui": "../common", "art/file.png": "../lone.png", "art/broken.png": "nowhere",
		"art/up": "..", "common/back": filepath.Join(dir, "art"),
		"art/absolute": dir, "art/named": "../../" + filepath.Base(dir), "art/chained": "absolute",
	} {
		need.Symlink(t, filepath.FromSlash(target), filepath.Join(dir, link))
	}
	if _, err := packrat.Build(t.Context(), packrat.Options{Dir: dir}); err != nil {
		t.Fatal(err)
	}
	atlas, err := packrat.Pack(t.Context(), os.DirFS(filepath.Join(dir, "art")), "name=art")
	if err != nil {
		t.Fatal(err)
	}
	built := testart.ReadTree(t, filepath.Join(dir, "dist", "art"))
	delete(built, ".atlas.packrat")
	if err := built.Equal(atlas.Files); err != nil {
		t.Error(err)
	}
	if !strings.Contains(string(atlas.Manifest), `"ui/ok`) {
		t.Errorf("the linked folder is left out of %s", atlas.Manifest)
	}
	if len(atlas.Warnings) != 1 || atlas.Warnings[0].File != "broken.png" {
		t.Errorf("the warnings are %v", atlas.Warnings)
	}
}

func TestPackGivesUpOnALoopThatItCannotRecognise(t *testing.T) {
	art := fstest.MapFS{"a/again": {Mode: fs.ModeSymlink, Data: []byte("../a")}}
	if _, err := packrat.Pack(t.Context(), art); err == nil || !strings.Contains(err.Error(), "linked folders") {
		t.Errorf("got %v", err)
	}
}
