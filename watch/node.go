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
	name   string // as a key of folder.guards
	path   string
	sight  sight // what was there
}

// sight is what decides where a path through an entry leads. It is zero for a missing entry.
type sight struct {
	exists, isDir bool
	link          string
}

func look(path string) sight {
	info, err := os.Lstat(path)
	if err != nil {
		return sight{}
	}
	s := sight{exists: true, isDir: info.IsDir()}
	if mayBeLink(info.Mode()) {
		s.link, _ = os.Readlink(path)
	}
	return s
}

func (n *node) child(name string) *node {
	c := n.children[name]
	if c == nil {
		c = &node{root: n.root, parent: n, path: filepath.Join(n.path, name)}
		n.children[name] = c
	}
	return c
}

func (n *node) needsChild(e fs.DirEntry) bool {
	return e.IsDir() && n.root.recursive || mayBeLink(e.Type())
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
	f := t.acquire(n.real, true)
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

	entries, err := readDir(n.real)
	t.failIfExhausted(err)
	for _, e := range entries {
		if n.needsChild(e) {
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
		n.root.visits[f]--
		if n.root.visits[f] == 0 {
			delete(n.root.visits, f)
		}
		delete(f.listers, n)
		t.release(f)
	}
	for _, g := range n.guards {
		delete(g.folder.guards[g.name], n)
		if len(g.folder.guards[g.name]) == 0 {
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
		if name == "." || name == ".." {
			dir = filepath.Join(dir, name)
			continue
		}
		name = nameOnDisk(dir, name)
		next := filepath.Join(dir, name)
		guarded := t.worthGuarding(dir, next) && t.guard(n, dir, name)
		seen := look(next) // after the guard, so that no change slips between the two
		if guarded {
			n.guards[len(n.guards)-1].sight = seen
		}
		if seen.isDir {
			dir = next
			continue
		}
		hops++
		if seen.link == "" || hops > maxHops {
			return "", false
		}
		var first []string
		dir, first = split(dir, seen.link)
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

// guard reports whether it added one to n.guards.
func (t *tree) guard(n *node, dir, name string) bool {
	f := t.acquire(dir, false)
	if f == nil {
		return false
	}
	key := guardKey(name)
	if f.guards[key] == nil {
		f.guards[key] = map[*node]struct{}{}
	}
	f.guards[key][n] = struct{}{}
	n.guards = append(n.guards, guard{folder: f, name: key, path: filepath.Join(dir, name)})
	return true
}

// guardKey ignores letter case, as most artists' file systems do. Elsewhere that costs only a
// needless second look.
func guardKey(name string) string { return strings.ToLower(name) }

// mayBeLink includes Windows junctions, which Go calls irregular.
func mayBeLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }
