package build

import (
	"path"
	"path/filepath"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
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
	renamed, isAlike := renamings(was.outputs, outputs)
	var gone, come []string
	for _, i := range renamed {
		isAlike = isAlike && path.Dir(was.outputs[i].Name) == path.Dir(outputs[i].Name)
		gone, come = append(gone, disk.Absolute(out, was.outputs[i].Name)), append(come, disk.Absolute(out, outputs[i].Name))
	}
	if was.out != out || was.basename != basename || !isAlike || !w.byPath.Exchange(id, gone, come) {
		w.byPath.Set(id, now.paths)
	}
}

// renamings returns the positions at which two lists have different names, unless their lengths differ.
func renamings(a, b []spec.Output) (positions []int, isAlike bool) {
	if len(a) != len(b) {
		return nil, false
	}
	for i := range a { // by position, since an output is large
		if a[i].Name != b[i].Name {
			positions = append(positions, i)
		}
	}
	return positions, true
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
