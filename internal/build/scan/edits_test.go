package scan

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/spec"
)

type everything struct{}

func (everything) Enters(string) bool { return true }
func (everything) Takes(string) bool  { return true }

func changes(was, now graph.Files) (list []string) {
	for f, c := range now.Since(was) {
		list = append(list, f.Path+" "+string(c))
	}
	return list
}

// unshared returns a copy that has nothing in common with any other list.
func unshared(f graph.Files) graph.Files { return graph.NewFiles(slices.Clone(f.Slice())) }

func TestLookingAtSavedPathsEqualsLookingAtAll(t *testing.T) {
	s, random := &Scanner{Matcher: everything{}, Root: t.TempDir()}, rand.New(rand.NewPCG(1, 2))
	for n := range paged.PageSize { // so that the files which are saved lie on two pages
		if err := os.WriteFile(filepath.Join(s.Root, fmt.Sprint("5 and ", n)), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	listings, narrowed := []*Listing{s.Update(&Listing{}, All)}, 0
	whole := listings[0]
	for step := range 300 {
		var paths []string
		for range random.IntN(3) {
			name := fmt.Sprint(random.IntN(12))
			paths = append(paths, name)
			if random.IntN(5) == 0 {
				_ = os.Remove(filepath.Join(s.Root, name))
			} else if err := os.WriteFile(filepath.Join(s.Root, name), fmt.Append(nil, step), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		now := s.Update(listings[len(listings)-1], paths)
		if wrong := changes(s.Update(&Listing{}, All).Files, now.Files); wrong != nil {
			t.Fatalf("step %d: %v", step, wrong)
		}
		whole = s.Update(whole, All)
		if wrong := changes(whole.Files, now.Files); wrong != nil {
			t.Fatalf("step %d, after a look at all: %v", step, wrong)
		}
		for _, earlier := range listings[max(0, len(listings)-3):] {
			if got, want := changes(earlier.Files, now.Files), changes(unshared(earlier.Files), unshared(now.Files)); !slices.Equal(got, want) {
				t.Fatalf("step %d: the changes are %v, not %v", step, got, want)
			}
			if now.Files.At(0) == earlier.Files.At(0) || now.Files.At(now.Files.Len()-1) == earlier.Files.At(earlier.Files.Len()-1) {
				narrowed++
			}
		}
		listings = append(listings, now)
	}
	if narrowed < 100 {
		t.Errorf("only %d comparisons skipped a file", narrowed)
	}
}

func TestALookAtAllCopiesOnlyThePageOfAFileThatChanged(t *testing.T) {
	s := &Scanner{Matcher: everything{}, Root: t.TempDir()}
	write := func(name, text string) graph.File {
		file, hash := filepath.Join(s.Root, name), spec.Sum([]byte(text))
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return graph.File{Path: name, Hash: hash, Stamp: disk.SetMark(file, hash).Stamp(file)}
	}
	var files []graph.File
	for n := range 3 * paged.PageSize {
		files = append(files, write(fmt.Sprintf("%03d", n), "old"))
	}
	old := &Listing{Files: graph.NewFiles(files)}
	write("200", "newer")
	now, copied := s.Update(old, All), 0
	for i, f := range now.Files.All() {
		if f != old.Files.At(i) {
			copied++
		}
	}
	if got := changes(old.Files, now.Files); copied != paged.PageSize || !slices.Equal(got, []string{"200 changed"}) {
		t.Errorf("%d files were copied, for %v", copied, got)
	}
}
