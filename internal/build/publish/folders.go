package publish

import (
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// Folders holds the output folders of a project. Those that lie within one another share one table
// of whose each path is. It is safe for concurrent use.
type Folders struct {
	mu    sync.Mutex
	byDir map[string]*Folder
	added map[string]bool
	above map[string]bool // the folders that have one of byDir below them
}

// NewFolders returns a set that has none.
func NewFolders() *Folders {
	return &Folders{byDir: map[string]*Folder{}, added: map[string]bool{}, above: map[string]bool{}}
}

// Add makes known some real folders whose targets may write at any depth.
func (all *Folders) Add(dirs []string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	regroup := false
	for _, dir := range dirs {
		regroup = regroup || !all.added[dir] && all.above[dir]
		all.added[dir] = true
	}
	if regroup {
		clear(all.byDir)
	}
	for _, dir := range dirs {
		all.at(dir)
	}
}

// At returns the folder at a real path, which need not exist.
func (all *Folders) At(dir string) *Folder {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.at(dir)
}

func (all *Folders) at(dir string) *Folder {
	if f := all.byDir[dir]; f != nil {
		return f
	}
	parents := slices.Collect(disk.Upward(dir))[1:]
	var f *Folder
	if i := slices.IndexFunc(parents, func(parent string) bool { return all.added[parent] }); i >= 0 {
		f = all.at(parents[i]).join(dir)
	} else {
		f = newFolder(dir)
	}
	all.byDir[dir] = f
	for _, parent := range parents {
		all.above[parent] = true
	}
	return f
}
