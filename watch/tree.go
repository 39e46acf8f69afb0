package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// maxErrors is how many unexplained errors are answered by starting over, before polling is.
const maxErrors = 10

// tree makes fsnotify recursive. It keeps two views: nodes are paths as the caller spells them,
// and folders are the real directories that hold a watch. Several nodes may use one folder.
//
// Whatever happens to a node, the cure is the same: close it, open it from what is on disk now,
// and only then report its path. So a change made while it was not watched precedes the report.
type tree struct {
	notify     *fsnotify.Watcher
	inbox      inbox
	queue      *queue
	draining   sync.WaitGroup
	stopMounts func()

	roots  map[*scope]*root
	byPath map[string]*folder
	byID   map[fileID]*folder
	stale  map[*node]struct{} // to be closed and opened again

	guardAll bool            // even ordinary folders above every target
	devices  map[uint64]bool // known to send events
	budget   int             // of descriptors, where each entry of a folder costs one; otherwise 0
	spent    int
	errors   int
	failure  error // why events cannot be relied on; completes "polling because"
}

func newTree(q *queue) *tree {
	t := &tree{
		inbox: inbox{ready: make(chan struct{}, 1)}, queue: q,
		roots: map[*scope]*root{}, byPath: map[string]*folder{}, byID: map[fileID]*folder{},
		stale: map[*node]struct{}{}, devices: map[uint64]bool{}, budget: descriptorBudget(), guardAll: watchesAreCheap,
	}
	var err error
	if t.notify, err = fsnotify.NewWatcher(); err != nil {
		if !t.failIfExhausted(err) {
			t.fail(fmt.Errorf("file events are not available: %w", err))
		}
		return t
	}
	t.draining.Go(func() { t.inbox.drain(t.notify.Events, t.notify.Errors) })
	t.stopMounts = onMountChange(func() { t.inbox.post(func(n *news) { n.mounts = true }) })
	return t
}

func (t *tree) close() error {
	if t.notify == nil {
		return nil
	}
	t.stopMounts()
	err := t.notify.Close()
	t.draining.Wait()
	t.roots, t.byPath, t.byID, t.stale = nil, nil, nil, nil
	return err
}

func (t *tree) fail(err error) {
	if t.failure == nil {
		t.failure = err
	}
}

// watch adds before it removes, so a folder that passes from one target to another stays watched.
func (t *tree) watch(scopes map[scopeKey]*scope) {
	var added []*root
	for _, s := range scopes {
		if r := t.roots[s]; r != nil {
			t.applySkip(r.top)
			continue
		}
		r := &root{scope: s, visits: map[*folder]int{}}
		r.top = &node{root: r, path: s.path}
		t.roots[s] = r
		added = append(added, r)
	}
	for _, r := range added {
		t.open(r.top)
	}
	for s, r := range t.roots {
		if scopes[s.scopeKey] != s {
			t.shut(r.top)
			r.top.dropped = true
			delete(t.roots, s)
		}
	}
}

// applySkip asks again about every folder below n.
func (t *tree) applySkip(n *node) {
	if !n.root.recursive {
		return
	}
	for _, child := range n.children {
		if child.isDir && child.skipped == n.root.enters(child.path) {
			t.shut(child)
			t.open(child)
		} else {
			t.applySkip(child)
		}
	}
}

// catchUp turns what has arrived in the inbox into watches and reports.
func (t *tree) catchUp() {
	news := t.inbox.take()
	if news.err != nil && !t.failIfExhausted(news.err) {
		if t.errors++; t.errors >= maxErrors {
			t.fail(fmt.Errorf("file events keep failing: %w", news.err))
		}
	}
	rescan := news.overflow || news.err != nil
	if rescan {
		news.events = nil
		for _, r := range t.roots {
			t.stale[r.top] = struct{}{}
		}
	}
	if news.mounts {
		t.checkIdentities()
	}
	var paths []string
	resized := map[*folder]bool{}
	for name, op := range news.events {
		name = filepath.Clean(name)
		paths = t.route(paths, name, op)
		if f := t.byPath[filepath.Dir(name)]; f != nil && t.budget > 0 && op != fsnotify.Write {
			resized[f] = true
		}
	}
	for f := range resized {
		t.charge(f)
	}

	// All are closed before any is opened: a renamed folder must give up its old watch first.
	stale := t.stale
	t.stale = map[*node]struct{}{}
	for n := range stale {
		t.shut(n)
	}
	for n := range stale {
		if !n.dropped {
			t.open(n)
			paths = n.root.report(paths, n.path)
		}
	}
	t.queue.add(paths, rescan)
}

// route finds the nodes that an event on the real path name concerns. A write is reported at
// once. Anything else may have changed what the name leads to, and makes them stale.
func (t *tree) route(paths []string, name string, op fsnotify.Op) []string {
	written := op == fsnotify.Write
	if written && foldersGetWrites {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			return paths
		}
	}
	if self := t.byPath[name]; self != nil && !written {
		t.distrust(self)
	}
	f, base := t.byPath[filepath.Dir(name)], filepath.Base(name)
	if f == nil || f.path == name {
		return paths
	}
	for n := range f.guards[base] {
		if written {
			paths = n.root.report(paths, n.path)
		} else {
			t.stale[n] = struct{}{}
		}
	}
	for n := range f.listers {
		if written {
			paths = n.root.report(paths, filepath.Join(n.path, base))
		} else {
			t.stale[n.child(base)] = struct{}{}
		}
	}
	return paths
}

// checkIdentities finds folders that a mount has covered or uncovered, which no event announces.
func (t *tree) checkIdentities() {
	clear(t.devices)
	for _, f := range t.byPath {
		if id, err := identify(f.path); err != nil || id != f.id {
			t.evict(f)
		}
	}
}
