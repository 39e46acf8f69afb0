package watch

import (
	"container/list"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// maxLoneFiles is how many files are watched one by one in folders that exceed the whole budget.
const maxLoneFiles = 16

// ration is the notifier for macOS and the BSDs, where a watched folder costs a descriptor for
// each of its entries. The folders most recently saved in get events, as far as a budget allows,
// and the rest are polled.
//
// Every folder has a listing that is no newer than its last event. So it can lose its watch at
// any moment, and the next poll finds whatever the watch had not yet told.
type ration struct {
	events notifier
	inbox  *inbox
	budget int // of descriptors
	spent  int

	folders   map[string]*rationed
	watched   list.List // of *rationed, the most recently saved in first
	loneFiles []string  // oldest first
	notice    string    // for the user, once a folder has had to do without events
	// needsPolls is called whenever a folder starts to depend on poll.
	needsPolls func()
}

type rationed struct {
	listing
	path   string
	place  *list.Element // in ration.watched; nil if the folder has no watch
	cost   int           // as counted in ration.spent
	silent bool          // it holds a silent item, so it is polled even when watched
}

func (f *rationed) descriptors() int { return 1 + len(f.items) }

func (f *rationed) polled() bool { return f.place == nil || f.silent }

// add gives events to a new folder only if there is room, since nobody has saved in it yet.
func (r *ration) add(path string, _ bool) error {
	f := &rationed{path: path}
	_, err := f.refresh(path)
	if err != nil {
		return err
	}
	r.folders[path] = f
	f.silent = f.hasSilentItem()
	if r.spent+f.descriptors() > r.budget {
		r.noteShortage()
	} else if r.watch(f) {
		r.compare(f)
	}
	if f.polled() {
		r.needsPolls()
	}
	return nil
}

func (r *ration) remove(path string) {
	f := r.folders[path]
	if f == nil {
		return
	}
	delete(r.folders, path)
	if f.place != nil {
		r.unwatch(f)
	}
	r.loneFiles = slices.DeleteFunc(r.loneFiles, func(file string) bool {
		inside := filepath.Dir(file) == path
		if inside {
			r.events.remove(file)
		}
		return inside
	})
}

func (r *ration) close() error { return r.events.close() }

// watch reports whether f now gets events. A compare must follow, for what changed just before.
func (r *ration) watch(f *rationed) bool {
	err := r.events.add(f.path, false)
	f.place = r.watched.PushBack(f)
	r.charge(f)
	if err == nil {
		return true
	}
	r.unwatch(f) // kqueue may have opened some of the entries
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		r.budget = r.spent * 3 / 4 // builds need descriptors too
		r.trim()
	}
	return false
}

// unwatch closes the entries too. After a rename fsnotify keeps them open under their old names,
// and would take them for the files of a new folder in the same place.
func (r *ration) unwatch(f *rationed) {
	r.watched.Remove(f.place)
	r.spent -= f.cost
	f.place, f.cost = nil, 0
	r.events.remove(f.path)
	for name := range f.items {
		path := filepath.Join(f.path, name)
		if inner := r.folders[path]; inner == nil || inner.place == nil {
			r.events.remove(path)
		}
	}
}

func (r *ration) charge(f *rationed) {
	if f.place != nil {
		r.spent += f.descriptors() - f.cost
		f.cost = f.descriptors()
	}
}

// trim brings the spending back within the budget.
func (r *ration) trim() { r.makeRoom(0) }

// makeRoom takes the watches of the folders least recently saved in.
func (r *ration) makeRoom(descriptors int) {
	for r.spent+descriptors > r.budget && r.watched.Len() > 0 {
		r.demote(r.watched.Back().Value.(*rationed))
	}
}

func (r *ration) demote(f *rationed) {
	r.unwatch(f)
	r.noteShortage()
	r.needsPolls()
}

func (r *ration) noteShortage() {
	if r.notice == "" {
		r.notice = fmt.Sprintf("polling some folders, because file events for more than %d files would use too many "+
			"file descriptors; a folder gets events again once a file in it is saved", r.budget)
	}
}

// observe keeps the books after events from the system.
func (r *ration) observe(events map[string]fsnotify.Op) {
	for path := range events {
		path = filepath.Clean(path)
		f := r.folders[filepath.Dir(path)]
		if f == nil || f.path == path {
			continue
		}
		f.note(path)
		if f.items[filepath.Base(path)].silent {
			f.silent = true
			r.needsPolls()
		}
		switch {
		case f.place == nil && slices.Contains(r.loneFiles, path):
			r.watchLoneFile(path)
		case f.place != nil && f.descriptors() > r.budget:
			r.demote(f)
		case f.place != nil:
			r.watched.MoveToFront(f.place)
			r.charge(f)
		}
	}
	r.trim()
}

// polledFolders returns the paths that poll should be called with.
func (r *ration) polledFolders() []string {
	var paths []string
	for path, f := range r.folders {
		if f.polled() {
			paths = append(paths, path)
		}
	}
	return paths
}

// poll looks for changes in one folder. A folder that was saved in has its watch by the time the
// save is reported.
func (r *ration) poll(path string) {
	f := r.folders[path]
	if f == nil {
		return
	}
	d := r.compare(f)
	switch {
	case !d.saved || f.place != nil:
	case f.descriptors() <= r.budget:
		r.makeRoom(f.descriptors())
		if r.watch(f) {
			r.watched.MoveToFront(f.place)
			r.compare(f)
		}
	case len(d.events) <= maxLoneFiles:
		for file := range d.events {
			if f.items[filepath.Base(file)].mode.IsRegular() {
				r.watchLoneFile(file)
			}
		}
	}
	r.trim()
}

// compare posts the changes that f's listing lacks.
func (r *ration) compare(f *rationed) difference {
	d, _ := f.refresh(f.path) // a folder that cannot be read is an event
	f.silent = f.hasSilentItem()
	r.charge(f)
	if f.silent {
		r.needsPolls()
	}
	if len(d.events) > 0 || d.relisted {
		r.inbox.post(func(n *news) { n.addDifference(f.path, d) })
	}
	return d
}

// watchLoneFile watches whichever file is at path now, since a save may have replaced it. This
// only makes reports earlier: the folder is still polled.
func (r *ration) watchLoneFile(path string) {
	r.events.remove(path)
	r.loneFiles = slices.DeleteFunc(r.loneFiles, func(file string) bool { return file == path })
	s, err := stampOf(path)
	if err != nil || !s.mode.IsRegular() || r.events.add(path, false) != nil {
		return
	}
	r.loneFiles = append(r.loneFiles, path)
	if len(r.loneFiles) > maxLoneFiles {
		r.events.remove(r.loneFiles[0])
		r.loneFiles = r.loneFiles[1:]
	}
}
