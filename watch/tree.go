package watch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// maxErrors is how many unexplained errors are answered by starting over, before polling is.
const maxErrors = 10

// tree makes a notifier recursive. It keeps two views: nodes are paths as the caller spells them,
// and folders are the real directories that hold a watch. Several nodes may use one folder.
//
// Whatever happens to a node, the cure is the same: close it, open it from what is on disk now,
// and only then report its path. So a change made while it was not watched precedes the report.
type tree struct {
	notify     notifier
	ration     *ration // the notifier, where descriptors are scarce; otherwise nil
	inbox      inbox
	queue      *queue
	stopMounts func()

	roots  map[*scope]*root
	byPath map[string]*folder
	byID   map[fileID]*folder
	stale  map[*node]struct{} // to be closed and opened again

	guardAll bool            // even ordinary folders above every target
	devices  map[uint64]bool // known to send events
	errors   int
	failure  error // why events cannot be relied on; completes "polling because"
}

// newTree rations descriptors if budget is above zero, and calls needsPolls when that leaves a
// folder to be polled.
func newTree(q *queue, budget int, needsPolls func()) *tree {
	t := &tree{
		inbox: inbox{ready: make(chan struct{}, 1)}, queue: q,
		roots: map[*scope]*root{}, byPath: map[string]*folder{}, byID: map[fileID]*folder{},
		stale: map[*node]struct{}{}, devices: map[uint64]bool{}, guardAll: watchesAreCheap,
	}
	var err error
	t.notify, err = newNotifier(&t.inbox)
	if err != nil {
		if !t.failIfExhausted(err) {
			t.fail(fmt.Errorf("file events are not available: %w", err))
		}
		return t
	}
	if budget > 0 {
		t.ration = &ration{events: t.notify, inbox: &t.inbox, budget: budget, folders: map[string]*rationed{}, needsPolls: needsPolls}
		t.notify = t.ration
	}
	t.stopMounts = onMountChange(func() { t.inbox.post(func(n *news) { n.mounts = true }) })
	return t
}

func (t *tree) close() error {
	if t.notify == nil {
		return nil
	}
	t.stopMounts()
	err := t.notify.close()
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
	var added []*node
	for _, s := range scopes {
		if r := t.roots[s]; r != nil {
			t.applySkip(r.top)
			continue
		}
		r := &root{scope: s, visits: map[*folder]int{}}
		r.top = &node{root: r, path: s.path}
		t.roots[s] = r
		added = append(added, r.top)
	}
	slices.SortFunc(added, outerFirst)
	for _, n := range added {
		t.open(n)
	}
	for s, r := range t.roots {
		if scopes[s.scopeKey] != s {
			t.shut(r.top)
			r.top.dropped = true
			delete(t.roots, s)
		}
	}
}

// outerFirst is the order in which to open nodes, so that on Windows one watch serves them all.
func outerFirst(a, b *node) int { return strings.Compare(a.path, b.path) }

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
		t.errors++
		if t.errors >= maxErrors {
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
	if t.ration != nil {
		t.ration.observe(news.events)
	}
	for _, events := range append(news.polled, news.events) {
		for name, op := range events {
			paths = t.route(paths, filepath.Clean(name), op)
		}
	}
	for _, dir := range news.relisted {
		paths = t.recheck(paths, dir)
	}

	// All are closed before any is opened: a renamed folder must give up its old watch first.
	stale := slices.SortedFunc(maps.Keys(t.stale), outerFirst)
	clear(t.stale)
	for _, n := range stale {
		t.shut(n)
	}
	for _, n := range stale {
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
	for n := range f.guards[guardKey(base)] {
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

// recheck deals with a polled folder in which names came or went. An entry may have changed and
// changed back between two polls, while the caller or the tree itself was looking.
func (t *tree) recheck(paths []string, dir string) []string {
	f := t.byPath[dir]
	if f == nil {
		return paths
	}
	for _, nodes := range f.guards {
		for n := range nodes {
			if slices.ContainsFunc(n.guards, func(g guard) bool { return g.folder == f && look(g.path) != g.sight }) {
				t.stale[n] = struct{}{}
			}
		}
	}
	entries, _ := readDir(dir)
	for n := range f.listers {
		for _, e := range entries {
			if n.needsChild(e) && n.children[e.Name()] == nil {
				t.stale[n.child(e.Name())] = struct{}{}
			}
		}
		if n.root.recursive {
			paths = n.root.report(paths, n.path)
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
