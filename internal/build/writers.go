package build

import (
	"path"
	"path/filepath"
	"sync"

	"github.com/packrat-build/packrat/internal/build/owners"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// writers knows which targets have published at each path. It is safe for concurrent use.
type writers struct {
	mu     sync.Mutex
	byPath owners.Index[string, struct{}]
	last   map[string]written // by ID
}

// written is where a target has published.
type written struct {
	out, basename string
	outputs       []spec.Output // read only their names: a job may still be setting their stamps
}

// set notes a target's outputs, its ledger, and the folders below out that hold outputs.
func (w *writers) set(id, out, basename string, outputs []spec.Output) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.last == nil {
		w.last = map[string]written{}
	}
	was, now := w.last[id], written{out, basename, outputs}
	w.last[id] = now
	if len(outputs) == 0 {
		delete(w.last, id)
	}
	if was.out != out || was.basename != basename || !sameNames(was.outputs, outputs) {
		w.byPath.Set(id, now.paths)
	}
}

func sameNames(a, b []spec.Output) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a { // by position, since an output is large
		if a[i].Name != b[i].Name {
			return false
		}
	}
	return true
}

// paths yields the absolute path of each file and folder.
func (w written) paths(yield func(string, struct{}) bool) {
	names := map[string]bool{}
	for i := range w.outputs {
		for name := w.outputs[i].Name; name != "." && !names[name]; name = path.Dir(name) {
			names[name] = true
		}
	}
	if len(w.outputs) > 0 {
		names[publish.LedgerName(w.basename)] = true
	}
	for name := range names {
		if !yield(filepath.Join(w.out, filepath.FromSlash(name)), struct{}{}) {
			return
		}
	}
}

// Writers returns the targets that have an output or a ledger at an absolute path or, for a folder
// within their output folder, below it.
func (b *Builder) Writers(path string) []string {
	b.writers.mu.Lock()
	defer b.writers.mu.Unlock()
	return b.writers.byPath.Owners(path, "")
}
