package publish

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestAnUnusedOutputIsReadOnlyIfItsStampHasChanged(t *testing.T) {
	dir := disk.Real(t.TempDir())
	testart.Tree{"sub/a": []byte("x"), "sub/b": []byte("x")}.Write(t, dir)
	// Reading either would show that it does not have this hash.
	earlier := []File{{Name: "sub/b", Hash: spec.Hash{1}}, {Name: "sub/a", Hash: spec.Hash{1}}}
	for i, f := range earlier {
		earlier[i].Stamp, _ = disk.Stat(filepath.Join(dir, f.Name))
	}
	if err := os.WriteFile(filepath.Join(dir, "sub/b"), []byte("edited"), 0o666); err != nil {
		t.Fatal(err)
	}
	plan, err := newFolder(dir).Inspect(Request{Basename: "files", Dir: dir, Earlier: earlier})
	if err != nil || !slices.Equal(plan.Unused, []string{"sub/a"}) {
		t.Errorf("unused: %v, %v", plan.Unused, err)
	}
}
