package graph

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// File is one input.
type File struct {
	Path    string // relative to the root
	Stamp   spec.Stamp
	Hash    spec.Hash
	Needs   []string   // the paths of the other files that it is made from, such as the pages of a sheet
	Foreign bool       // it is another tool's file, and is skipped
	Gist    *spec.Gist // of a group's file, if it has one
}

// Files is a list of files that is sorted by path, and never changes. An edited copy shares nearly all
// with the original, so a save among 60,000 files copies, compares and hashes about a hundred. The
// zero value is empty.
type Files struct {
	list  paged.List[File]
	sums  []func() spec.Hash // of each page of the list
	paths func() []string
}

// NewFiles takes over a list, and sorts it.
func NewFiles(files []File) Files {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	f := Files{list: paged.Of(files)}
	for n := range f.list.PageCount() {
		f.sums = append(f.sums, sumOf(f.list.Page(n)))
	}
	f.paths = sync.OnceValue(func() []string {
		paths := make([]string, len(files))
		for i := range files {
			paths[i] = files[i].Path
		}
		return paths
	})
	return f
}

// With returns f with some files in place of those of the same paths, which it must have.
func (f Files) With(edited []File) Files {
	positions := make([]int, len(edited))
	for n := range edited {
		positions[n], _ = f.Find(edited[n].Path)
	}
	f.list = f.list.Edit(positions, func(n int, file *File) { *file = edited[n] })
	f.sums = slices.Clone(f.sums)
	for _, at := range positions {
		f.sums[at/paged.PageSize] = sumOf(f.list.Page(at / paged.PageSize))
	}
	return f
}

// Len returns the number of files.
func (f Files) Len() int { return f.list.Len() }

// At returns the file at a position.
func (f Files) At(i int) *File { return f.list.At(i) }

// All yields each file with its position.
func (f Files) All() iter.Seq2[int, *File] { return f.list.All() }

// Slice returns the files, to be read only.
func (f Files) Slice() []File { return f.list.Slice() }

// Paths returns the path of each file, to be read only.
func (f Files) Paths() []string {
	if f.paths == nil {
		return nil
	}
	return f.paths()
}

// Find returns the position of a path, or of the first file after it.
func (f Files) Find(path string) (int, bool) {
	return f.list.Search(func(file *File) int { return strings.Compare(file.Path, path) })
}

// Get returns the file at a path, or nil.
func (f Files) Get(path string) *File {
	if at, found := f.Find(path); found {
		return f.At(at)
	}
	return nil
}

// Change is what happened to a file, in the words of a reason.
type Change string

// The changes.
const (
	Added   Change = "was added"
	Changed Change = "changed"
	Removed Change = "was removed"
)

// Since yields, in order, each file whose path or bytes an earlier list lacks, and each that is gone.
func (f Files) Since(earlier Files) iter.Seq2[*File, Change] {
	return func(yield func(*File, Change) bool) {
		was, now := earlier.list.Without(f.list), f.list.Without(earlier.list)
		for more := true; more && len(was)+len(now) > 0; {
			switch {
			case len(now) == 0 || len(was) > 0 && was[0].Path < now[0].Path:
				more, was = yield(&was[0], Removed), was[1:]
			case len(was) == 0 || now[0].Path != was[0].Path:
				more, now = yield(&now[0], Added), now[1:]
			default:
				more = was[0].Hash == now[0].Hash || yield(&now[0], Changed)
				was, now = was[1:], now[1:]
			}
		}
	}
}

// Unshared yields the only files that can differ in any way from those of an earlier list.
func (f Files) Unshared(earlier Files) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for i := range f.list.Unshared(earlier.list) {
			if !yield(f.At(i)) {
				return
			}
		}
	}
}

// equal compares the stamps too.
func (f Files) equal(other Files) bool {
	return slices.EqualFunc(f.list.Without(other.list), other.list.Without(f.list), func(a, b File) bool {
		return a.Path == b.Path && a.Hash == b.Hash && a.Stamp == b.Stamp
	})
}

// codeSums writes what stands for the paths and the bytes of all the files.
func (f Files) codeSums(c *wire.Codec) {
	sums := make([]spec.Hash, len(f.sums))
	parallel.For(len(sums), func(n int) { sums[n] = f.sums[n]() })
	wire.List(c, &sums, func(h *spec.Hash, c *wire.Codec) { c.Fixed(h[:]) })
}

var codecs = sync.Pool{New: func() any { return new(wire.Codec) }}

func sumOf(page []File) func() spec.Hash {
	return sync.OnceValue(func() spec.Hash {
		c := codecs.Get().(*wire.Codec)
		defer codecs.Put(c)
		wire.List(c, &page, func(f *File, c *wire.Codec) {
			c.String(&f.Path)
			c.Fixed(f.Hash[:])
		})
		return spec.Sum(c.Take())
	})
}
