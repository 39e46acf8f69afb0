package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// On macOS and the BSDs, fsnotify opens every entry of a watched folder. What follows from that
// is here, and does nothing on other systems, where tree.budget is zero.

// charge counts the descriptors that f holds. It also looks for an entry that cannot be opened,
// at which fsnotify stops looking for new files.
func (t *tree) charge(f *folder) {
	if t.budget == 0 {
		return
	}
	entries, err := os.ReadDir(f.path)
	if t.failIfExhausted(err); err != nil {
		return // if the folder has moved, its entries are still held
	}
	t.spent += len(entries) - len(f.entries)
	if t.spent+len(t.byPath) > t.budget {
		t.fail(fmt.Errorf("watching more than %d files would use too many file descriptors", t.budget))
	}
	f.entries = f.entries[:0]
	for _, e := range entries {
		path := filepath.Join(f.path, e.Name())
		f.entries = append(f.entries, path)
		if err := readable(path); errors.Is(err, fs.ErrPermission) || err != nil && mayBeLink(e.Type()) {
			t.fail(fmt.Errorf("%s cannot be opened, which hides events for the files beside it", path))
		}
	}
}

// refund closes the entries of a forgotten folder. After a rename fsnotify keeps them open under
// their old names, and would take them for the files of a new folder in the same place.
func (t *tree) refund(f *folder) {
	t.spent -= len(f.entries)
	for _, path := range f.entries {
		if t.byPath[path] == nil {
			_ = t.notify.Remove(path)
		}
	}
}

// checkLink gives up on events at a symlink: fsnotify opens what it points to, so removing or
// retargeting it sends none. Those at the top, such as /tmp, belong to the system and stay put.
func (t *tree) checkLink(path string) {
	if t.budget > 0 && !isTop(filepath.Dir(path)) {
		t.fail(fmt.Errorf("%s is a symlink, and this system does not announce changes to one", path))
	}
}
