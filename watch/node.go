package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxHops is more symlinks than any system follows in one path.
const maxHops = 64

// root is a scope's part of the tree.
type root struct {
	*scope
	top     *node
	visits  map[*folder]int
	tangled bool // some path was not followed; see maxVisits
}

func (r *root) report(paths []string, path string) []string {
	if r.tangled {
		path = r.path
	}
	return append(paths, path)
}

// node is a target, or a folder or symlink below one. A plain file is a node only from an event
// until it has been looked at.
type node struct {
	root    *root
	parent  *node
	path    string // as the caller spells it
	dropped bool   // no longer part of the tree

	isDir    bool
	skipped  bool
	guards   []guard // the entries that decide where a target or symlink leads
	folder   *folder // whose entries this node reports, if it was entered
	real     string  // of that folder, free of symlinks
	children map[string]*node
}

type guard struct {
	folder *folder
	name   string
}

func (n *node) child(name string) *node {
	c := n.children[name]
	if c == nil {
		c = &node{root: n.root, parent: n, path: filepath.Join(n.path, name)}
		n.children[name] = c
	}
	return c
}

// open watches whatever n's path leads to now.
func (t *tree) open(n *node) {
	if t.failure != nil {
		return
	}
	if n.parent == nil {
		n.real, n.isDir = t.follow(n, "", n.path)
	} else {
		name := filepath.Base(n.path)
		n.real = filepath.Join(n.parent.real, name)
		switch info, err := os.Lstat(n.real); {
		case err == nil && info.IsDir():
			n.isDir = true
		case err == nil && mayBeLink(info.Mode()):
			n.real, n.isDir = t.follow(n, n.parent.real, name)
		default:
			n.dropped = true
			delete(n.parent.children, name)
		}
		n.skipped = n.isDir && !n.root.enters(n.path)
	}
	if n.isDir && !n.skipped {
		t.enter(n)
	}
}

// enter watches first and lists second, so no entry slips between the two.
func (t *tree) enter(n *node) {
	f := t.acquire(n.real)
	if f == nil {
		return
	}
	for above := n.parent; above != nil; above = above.parent {
		if above.folder == f {
			return // a loop
		}
	}
	if n.root.visits[f] >= maxVisits {
		n.root.tangled = true
		return
	}
	n.root.visits[f]++
	n.folder, n.children = f, map[string]*node{}
	f.listers[n] = struct{}{}
	t.checkDevice(f)

	entries, err := os.ReadDir(n.real)
	t.failIfExhausted(err)
	for _, e := range entries {
		if e.IsDir() && n.root.recursive || mayBeLink(e.Type()) {
			t.open(n.child(e.Name()))
		}
	}
}

// shut undoes open, and drops everything below n.
func (t *tree) shut(n *node) {
	for _, c := range n.children {
		t.shut(c)
		c.dropped = true
	}
	if f := n.folder; f != nil {
		if n.root.visits[f]--; n.root.visits[f] == 0 {
			delete(n.root.visits, f)
		}
		delete(f.listers, n)
		t.release(f)
	}
	for _, g := range n.guards {
		if delete(g.folder.guards[g.name], n); len(g.folder.guards[g.name]) == 0 {
			delete(g.folder.guards, g.name)
		}
		t.release(g.folder)
	}
	if n.parent == nil {
		n.root.tangled = false
	}
	*n = node{root: n.root, parent: n.parent, path: n.path, dropped: n.dropped}
}

// follow resolves path from the real folder dir as the system would, guarding each entry on the
// way, up to and including one that is missing. It says where that leads, if to a folder.
func (t *tree) follow(n *node, dir, path string) (resolved string, isDir bool) {
	dir, names := split(dir, path)
	for hops := 0; len(names) > 0; {
		name := names[0]
		names = names[1:]
		next := filepath.Join(dir, name)
		if name == "." || name == ".." {
			dir = next
			continue
		}
		if t.worthGuarding(dir, next) {
			t.guard(n, dir, name)
		}
		info, err := os.Lstat(next)
		if err != nil {
			return "", false
		}
		if info.IsDir() {
			dir = next
			continue
		}
		target, err := os.Readlink(next)
		if hops++; err != nil || hops > maxHops {
			return "", false
		}
		t.checkLink(next)
		var first []string
		dir, first = split(dir, target)
		names = append(first, names...)
	}
	return dir, true
}

// split returns the folder in which path, seen from dir, starts, and the names that follow.
func split(dir, path string) (string, []string) {
	volume := filepath.VolumeName(path)
	path = filepath.ToSlash(path[len(volume):])
	if volume != "" {
		dir = volume + string(filepath.Separator)
	} else if strings.HasPrefix(path, "/") {
		dir = filepath.VolumeName(dir) + string(filepath.Separator)
	}
	return dir, strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// worthGuarding leaves out ordinary folders above all targets where watches are dear. A watched
// folder reports its own removal, so only renaming something above the project goes unseen.
func (t *tree) worthGuarding(dir, entry string) bool {
	if t.guardAll {
		return true
	}
	if info, err := os.Lstat(entry); err != nil || !info.IsDir() && !isTop(dir) {
		return true
	}
	for _, r := range t.roots {
		if within(dir, r.path) || r.top.real != "" && within(dir, r.top.real) {
			return true
		}
	}
	return false
}

func isTop(dir string) bool { return filepath.Dir(dir) == dir }

func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func (t *tree) guard(n *node, dir, name string) {
	f := t.acquire(dir)
	if f == nil {
		return
	}
	if f.guards[name] == nil {
		f.guards[name] = map[*node]struct{}{}
	}
	f.guards[name][n] = struct{}{}
	n.guards = append(n.guards, guard{f, name})
}

// mayBeLink includes Windows junctions, which Go calls irregular.
func mayBeLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }
