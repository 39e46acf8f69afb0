package watch

import (
	"path/filepath"
	"slices"
	"time"
)

// pollPause keeps the default share of a core small however large the tree is.
func pollPause(chosen, lastPoll time.Duration) time.Duration {
	if chosen > 0 {
		return chosen
	}
	return min(max(100*time.Millisecond, 20*lastPoll), 5*time.Second)
}

// poller finds changes by comparing each target with its last snapshot.
type poller struct {
	queue     *queue
	snapshots map[*scope]*entry
	stat      func(path string) (stamp, error)
}

// entry is the snapshot of one path, seen through symlinks. A missing path has the zero stamp.
type entry struct {
	stamp
	young    bool   // it could be written again without a change to its stamp
	sum      uint64 // of the content, if young
	skipped  bool
	children map[string]*entry // nil unless it was listed
}

func newPoller(q *queue) *poller {
	return &poller{queue: q, stat: stampOf}
}

func (p *poller) watch(scopes map[scopeKey]*scope) {
	snapshots := make(map[*scope]*entry, len(scopes))
	for _, s := range scopes {
		top := p.snapshots[s]
		w := p.newWalk(s)
		if top == nil {
			top = &entry{}
			w.visit(top, s.path, false)
		} else if s.recursive {
			w.applySkip(top, s.path)
		}
		snapshots[s] = top
	}
	p.snapshots = snapshots
}

func (p *poller) poll() {
	var paths []string
	for s, top := range p.snapshots {
		w := p.newWalk(s)
		w.visit(top, s.path, true)
		if w.tangled && len(w.changed) > 0 {
			w.changed = []string{s.path}
		}
		paths = append(paths, w.changed...)
	}
	p.queue.add(paths, false)
}

// walk is one pass over one scope.
type walk struct {
	*poller
	scope   *scope
	above   []fileID
	visits  map[fileID]int
	tangled bool
	changed []string
}

func (p *poller) newWalk(s *scope) *walk { return &walk{poller: p, scope: s, visits: map[fileID]int{}} }

// visit brings e up to date. With report it notes the paths that differ, but none below a
// folder that is new.
func (w *walk) visit(e *entry, path string, report bool) {
	now := time.Now()
	old := *e
	current, err := w.stat(path)
	if err != nil {
		current = stamp{}
	}
	*e = entry{stamp: current}
	differs := current != old.stamp
	switch {
	case current.mode.IsDir():
		differs = current.mode != old.mode || current.id != old.id
		e.skipped = len(w.above) > 0 && !w.scope.enters(path)
		if !e.skipped {
			w.list(e, path, old.children, report && !differs && old.children != nil)
			// The caller may have seen a file that came and went between two polls.
			differs = differs || w.scope.recursive && current.modified != old.modified
		}
		differs = differs || (e.children == nil) != (old.children == nil)
	case err == nil && current.mode.IsRegular():
		e.young = current.youngAt(now)
		if e.young || old.young && !differs {
			e.sum = digest(path)
			differs = differs || old.young && e.sum != old.sum
		}
	}
	if report && differs {
		w.changed = append(w.changed, path)
	}
}

func (w *walk) list(e *entry, path string, old map[string]*entry, report bool) {
	if slices.Contains(w.above, e.id) {
		return // a loop
	}
	w.visits[e.id]++
	if w.visits[e.id] > maxVisits {
		w.tangled = true
		return
	}
	listing, err := readDir(path)
	if err != nil {
		return
	}
	w.above = append(w.above, e.id)
	e.children = make(map[string]*entry, len(listing))
	for _, item := range listing {
		name := item.Name()
		child, known := old[name]
		if !known {
			child = &entry{}
		}
		delete(old, name)
		e.children[name] = child
		childPath := filepath.Join(path, name)
		w.visit(child, childPath, report && known)
		if report && !known {
			w.changed = append(w.changed, childPath)
		}
	}
	w.above = w.above[:len(w.above)-1]
	if report {
		for name := range old {
			w.changed = append(w.changed, filepath.Join(path, name))
		}
	}
}

// applySkip asks again about every folder below e, and reads those that are newly let in.
func (w *walk) applySkip(e *entry, path string) {
	w.above = append(w.above, e.id)
	for name, child := range e.children {
		if !child.mode.IsDir() {
			continue
		}
		childPath := filepath.Join(path, name)
		if child.skipped == w.scope.enters(childPath) {
			w.visit(child, childPath, false)
		} else {
			w.applySkip(child, childPath)
		}
	}
	w.above = w.above[:len(w.above)-1]
}
