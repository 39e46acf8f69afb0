package unpack

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// setUp writes a one-page atlas with a 2x2 region of each name, and returns its folder.
func setUp(t *testing.T, names ...string) string {
	text := "page.png\nsize: 4,4\n"
	for _, name := range names {
		text += name + "\nbounds: 0,0,2,2\n"
	}
	dir := t.TempDir()
	testart.Tree{"in/a.atlas": []byte(text), "in/page.png": testart.PNG(testart.Sprite(4, 4, 1))}.Write(t, dir)
	return dir
}

func run(t *testing.T, dir string) (Result, error) {
	return Sheet(t.Context(), filepath.Join(dir, "in/a.atlas"), filepath.Join(dir, "out"))
}

func TestAwkwardNamesStayInsideAndKeepEveryFrame(t *testing.T) {
	dir := setUp(t, "../up", "/top", `a\..\..\b`, "..", "nul", "what?", "twin", "twin", "twin.png")
	result, err := run(t, dir)
	want := []string{"up.png", "top.png", "a/b.png", "_.png", "nul_.png", "what_.png", "twin.png", "twin~2.png", "twin~3.png"}
	if err != nil || !slices.Equal(result.Files, want) || len(result.Warnings) != len(want)-1 {
		t.Fatalf("%+v, %v", result, err)
	}
	files := testart.ReadTree(t, dir)
	for _, name := range want {
		delete(files, "out/"+name)
	}
	if len(files) != 2 {
		t.Errorf("%d files beside the frames, want only the sheet and its page", len(files))
	}
}

func TestAFailureChangesNoFile(t *testing.T) {
	for want, prepare := range map[string]func(dir string) error{
		"b.png: it exists already": func(dir string) error {
			testart.Tree{"out/sub/keep": nil}.Write(t, dir)
			return os.WriteFile(filepath.Join(dir, "out/sub/b.png"), []byte("mine"), 0o666)
		},
		"b.png: it cannot be written": func(dir string) error {
			testart.Tree{"out/keep": nil, "elsewhere/keep": nil}.Write(t, dir)
			return os.Symlink(filepath.Join(dir, "elsewhere"), filepath.Join(dir, "out/sub"))
		},
		"its image page.png cannot be read": func(dir string) error { return os.Remove(filepath.Join(dir, "in/page.png")) },
		"a.atlas:3: frame \"a\" (2x2 at 0, 0) reaches outside": func(dir string) error {
			return os.WriteFile(filepath.Join(dir, "in/page.png"), testart.PNG(image.NewNRGBA(image.Rect(0, 0, 1, 1))), 0o666)
		},
	} {
		dir := setUp(t, "a", "sub/b")
		if err := prepare(dir); err != nil {
			t.Fatal(err)
		}
		before := testart.ReadTree(t, dir)
		if _, err := run(t, dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if err := testart.ReadTree(t, dir).Equal(before); err != nil {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestStaleImageNameFallsBackToTheSheetsOwn(t *testing.T) {
	dir := setUp(t, "a")
	if err := os.Rename(filepath.Join(dir, "in/page.png"), filepath.Join(dir, "in/a.png")); err != nil {
		t.Fatal(err)
	}
	result, err := run(t, dir)
	if err != nil || len(result.Files) != 1 || len(result.Warnings) != 1 {
		t.Errorf("%+v, %v", result, err)
	}
}
