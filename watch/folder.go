package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// maxTries is how often adding a watch may fail before the tree gives up on events.
const maxTries = 5

// folder is a directory that the notifier was given, kept while any node uses it.
type folder struct {
	path    string // free of symlinks
	id      fileID
	listers map[*node]struct{}            // nodes that report all its entries
	guards  map[string]map[*node]struct{} // nodes that depend on one entry
}

// acquire returns the watch on the real folder at path. It returns nil if the folder is gone or
// unreadable, since the parent will have an event when that changes. With inner, folders
// inside it may follow.
//
// fsnotify ignores a second Add of a directory it knows, even by a name the directory has lost,
// so watches are tracked by identity and one with an outdated name is removed first.
func (t *tree) acquire(path string, inner bool) *folder {
	if t.failure != nil {
		return nil
	}
	id, err := identify(path)
	if err != nil {
		return nil
	}
	if f := t.byID[id]; f != nil {
		if f.path == path {
			return f
		}
		if other, err := identify(f.path); err == nil && other == id {
			return f // a bind mount, or another letter case
		}
		t.evict(f)
	}
	if f := t.byPath[path]; f != nil {
		t.evict(f)
	}

	f := &folder{path: path, id: id, listers: map[*node]struct{}{}, guards: map[string]map[*node]struct{}{}}
	t.byPath[path], t.byID[id] = f, f
	if !t.add(f, inner) {
		t.forget(f)
		return nil
	}
	return f
}

// add tries again when the folder is still there, because it may have been away for a moment.
func (t *tree) add(f *folder, inner bool) bool {
	for try := 1; ; try++ {
		err := t.notify.add(f.path, inner)
		switch id, statErr := identify(f.path); {
		case statErr != nil || id != f.id:
			return false // replaced meanwhile: the watch may be on either directory
		case err == nil:
			return true
		case errors.Is(err, fs.ErrPermission) || t.failIfExhausted(err):
			return false
		case try == maxTries:
			t.fail(fmt.Errorf("%s cannot be watched: %w", f.path, err))
			return false
		}
		t.notify.remove(f.path)
	}
}

func (t *tree) release(f *folder) {
	if len(f.listers) == 0 && len(f.guards) == 0 {
		t.forget(f)
	}
}

func (t *tree) forget(f *folder) {
	if t.byPath[f.path] != f {
		return
	}
	delete(t.byPath, f.path)
	delete(t.byID, f.id)
	t.notify.remove(f.path)
}

// distrust makes every user of f stale.
func (t *tree) distrust(f *folder) {
	for n := range f.listers {
		t.stale[n] = struct{}{}
	}
	for _, nodes := range f.guards {
		for n := range nodes {
			t.stale[n] = struct{}{}
		}
	}
}

// evict removes a watch whose path no longer leads to its folder, ahead of the event that says so.
func (t *tree) evict(f *folder) {
	t.distrust(f)
	t.forget(f)
	t.inbox.wake()
}

// checkDevice gives up on events where changes made by another computer would send none.
func (t *tree) checkDevice(f *folder) {
	if t.devices[f.id.device] {
		return
	}
	if kind := silentFileSystem(f.path); kind != "" {
		t.fail(fmt.Errorf("%s is on a file system (%s) that does not announce every change", f.path, kind))
	}
	t.devices[f.id.device] = true
}

func (t *tree) failIfExhausted(err error) bool {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		t.fail(errors.New("the system has run out of file watches; raise fs.inotify.max_user_watches to use events"))
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		t.fail(errors.New("the system has run out of file descriptors; raise " + descriptorLimits + " to use events"))
	default:
		return false
	}
	return true
}

func identify(path string) (fileID, error) {
	s, err := stampOf(path)
	if err == nil && !s.mode.IsDir() {
		err = syscall.ENOTDIR
	}
	return s.id, err
}
