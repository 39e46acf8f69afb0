package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// readDir is os.ReadDir, but on Windows it does not keep the folder from being renamed.
func readDir(path string) ([]fs.DirEntry, error) {
	f, err := openToRead(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	entries, err := f.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// listing is what one folder held when it was last read, so that polling can stand in for its events.
type listing struct {
	self  stamp
	items map[string]item
}

// item is one entry of a listing. A symlink is not followed.
type item struct {
	stamp
	link   string // where a symlink points
	young  bool   // it could be written again without a change to its stamp
	sum    uint64 // of the content, if young
	unread bool   // an event named it, so it counts as changed until it is read again
	// silent marks an entry at which kqueue misses changes. It opens what a symlink points to,
	// so nothing tells of the link itself, and it stops looking for new files at one it cannot open.
	silent bool
}

// difference is how a folder departs from its listing.
type difference struct {
	events   map[string]fsnotify.Op // by path
	relisted bool                   // names came or went, perhaps unseen
	saved    bool                   // some change is one that no event had told of
}

// refresh reads the folder again. If the path no longer leads to that folder, the one event is
// on the path itself and the listing stays as it was.
func (l *listing) refresh(dir string) (difference, error) {
	self, err := stampOf(dir)
	var entries []fs.DirEntry
	if err == nil {
		entries, err = readDir(dir)
	}
	if err != nil || l.items != nil && self.id != l.self.id {
		return difference{events: map[string]fsnotify.Op{dir: fsnotify.Remove}}, err
	}
	d := difference{events: map[string]fsnotify.Op{}, relisted: self.modified != l.self.modified}
	items := make(map[string]item, len(entries))
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		old, known := l.items[e.Name()]
		current := readItem(path, e.Type(), old)
		items[e.Name()] = current
		op := current.changeFrom(old)
		if !known {
			op = fsnotify.Create
		}
		if op != 0 {
			d.events[path] = op
			d.saved = d.saved || !old.unread
		}
	}
	for name := range l.items {
		if _, present := items[name]; !present {
			d.events[filepath.Join(dir, name)] = fsnotify.Remove
			d.saved = true
		}
	}
	l.self, l.items = self, items
	return d, nil
}

func readItem(path string, kind fs.FileMode, old item) item {
	if mayBeLink(kind) {
		link, _ := os.Readlink(path)
		return item{link: link, silent: true}
	}
	now := time.Now()
	s, _ := stampOf(path) // an entry that has just gone has the zero stamp
	it := item{stamp: s, silent: old.silent}
	if s.mode.IsDir() {
		it.modified = 0 // what happens inside is for that folder's own listing
	}
	if it.stamp != old.stamp {
		it.silent = errors.Is(readable(path), fs.ErrPermission)
	}
	if s.mode.IsRegular() {
		it.young = s.youngAt(now)
		if it.young || old.young && s == old.stamp {
			it.sum = digest(path)
		}
	}
	return it
}

// changeFrom returns 0 for an entry that is as it was.
func (it item) changeFrom(old item) fsnotify.Op {
	switch {
	case old.unread || it.link != old.link || it.id != old.id || it.mode != old.mode:
		return fsnotify.Create
	case it.stamp != old.stamp || old.young && it.sum != old.sum:
		return fsnotify.Write
	}
	return 0
}

// note keeps the names right after an event, at the cost of one entry and not of the folder.
func (l *listing) note(path string) {
	name := filepath.Base(path)
	info, err := os.Lstat(path)
	if err != nil {
		delete(l.items, name)
		return
	}
	l.items[name] = item{unread: true, silent: mayBeLink(info.Mode()) || errors.Is(readable(path), fs.ErrPermission)}
}

func (l *listing) hasSilentItem() bool {
	for _, it := range l.items {
		if it.silent {
			return true
		}
	}
	return false
}
