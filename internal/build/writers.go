package build

import (
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/publish"
)

// writers knows which targets have published at each path. It is safe for concurrent use.
type writers struct {
	mu      sync.Mutex
	byPath  map[string][]string
	pathsOf map[string][]string
}

// set notes a target's outputs, its ledger, and the folders below out that hold outputs.
func (w *writers) set(id, out, basename string, outputs []graph.Output) {
	names := map[string]bool{}
	for _, o := range outputs {
		for name := o.Name; name != "." && !names[name]; name = path.Dir(name) {
			names[name] = true
		}
	}
	if len(outputs) > 0 {
		names[publish.LedgerName(basename)] = true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byPath == nil {
		w.byPath, w.pathsOf = map[string][]string{}, map[string][]string{}
	}
	for _, old := range w.pathsOf[id] {
		w.byPath[old] = slices.DeleteFunc(w.byPath[old], func(other string) bool { return other == id })
		if len(w.byPath[old]) == 0 {
			delete(w.byPath, old)
		}
	}
	delete(w.pathsOf, id)
	for name := range names {
		file := filepath.Join(out, filepath.FromSlash(name))
		w.byPath[file] = append(w.byPath[file], id)
		w.pathsOf[id] = append(w.pathsOf[id], file)
	}
}

// Writers returns the targets that have an output or a ledger at an absolute path or, for a folder
// within their output folder, below it. Only a resident builder knows.
func (b *Builder) Writers(path string) []string {
	b.writers.mu.Lock()
	defer b.writers.mu.Unlock()
	return slices.Clone(b.writers.byPath[path])
}
