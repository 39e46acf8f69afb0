package testart

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Tree is files by their path below a folder, with forward slashes.
type Tree map[string][]byte

// T is the part of a test that these helpers use; rapid's has it too.
type T interface {
	Helper()
	Fatal(args ...any)
}

// Write puts the files in dir.
func (tree Tree) Write(t T, dir string) {
	t.Helper()
	for name, data := range tree {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// ReadTree returns every file below dir, which need not exist.
func ReadTree(t T, dir string) Tree {
	t.Helper()
	tree, fsys := Tree{}, os.DirFS(dir)
	err := fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			tree[name], err = fs.ReadFile(fsys, name)
		}
		return err
	})
	if _, missing := os.Stat(dir); err != nil && missing == nil {
		t.Fatal(err)
	}
	return tree
}

// Equal returns an error that names the first difference, if there is one.
func (tree Tree) Equal(want Tree) error {
	have, wanted := slices.Sorted(maps.Keys(tree)), slices.Sorted(maps.Keys(want))
	if !slices.Equal(have, wanted) {
		return fmt.Errorf("the files are %q, want %q", have, wanted)
	}
	for _, name := range have {
		if !slices.Equal(tree[name], want[name]) {
			return fmt.Errorf("%s has other bytes", name)
		}
	}
	return nil
}
