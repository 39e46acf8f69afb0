package watch

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// subtrees is the notifier for Windows, which refuses to rename a folder while a handle is open
// below it. So only the outermost folder is opened, and its one recursive watch serves all the
// folders inside.
type subtrees struct {
	inbox   *inbox
	reading sync.WaitGroup

	mu      sync.Mutex
	folders map[string][]servedFolder // by lower-case path, since an event may be spelled as a program typed it
}

// servedFolder is a folder that was added, and the watch that reaches it.
type servedFolder struct {
	path  string
	watch *dirWatch
}

func newNotifier(in *inbox) (notifier, error) {
	return &subtrees{inbox: in, folders: map[string][]servedFolder{}}, nil
}

func (s *subtrees) add(path string, inner bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.covering(path)
	if w == nil {
		var err error
		w, err = openDirWatch(path, inner)
		if err != nil {
			return err
		}
		s.reading.Go(func() { s.read(w) })
	}
	w.users++
	key := strings.ToLower(path)
	s.folders[key] = append(s.folders[key], servedFolder{path, w})
	return nil
}

// covering returns a recursive watch that reaches path, or nil. A watch follows its folder when
// that is renamed, and then no longer reaches what takes the old name.
func (s *subtrees) covering(path string) *dirWatch {
	for !isTop(path) {
		path = filepath.Dir(path)
		w := s.watchOf(path)
		if w == nil || !w.recursive || w.ended() {
			continue
		}
		id, err := identify(w.path)
		if err == nil && id == w.id {
			return w
		}
	}
	return nil
}

// watchOf tells apart names that differ only in letter case, which a folder can be set to allow.
func (s *subtrees) watchOf(path string) *dirWatch {
	for _, f := range s.folders[strings.ToLower(path)] {
		if f.path == path {
			return f.watch
		}
	}
	return nil
}

func (s *subtrees) remove(path string) {
	s.mu.Lock()
	w := s.watchOf(path)
	key := strings.ToLower(path)
	s.folders[key] = slices.DeleteFunc(s.folders[key], func(f servedFolder) bool { return f.path == path })
	if len(s.folders[key]) == 0 {
		delete(s.folders, key)
	}
	unused := false
	if w != nil {
		w.users--
		unused = w.users == 0
	}
	s.mu.Unlock()
	if unused {
		w.stop()
	}
}

func (s *subtrees) close() error {
	s.mu.Lock()
	folders := s.folders
	s.folders = nil
	s.mu.Unlock()
	for _, alike := range folders {
		for _, f := range alike {
			f.watch.stop()
		}
	}
	s.reading.Wait()
	return nil
}

// read passes on w's events until it ends.
func (s *subtrees) read(w *dirWatch) {
	err := w.run(func(events []fsnotify.Event, overflow bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.inbox.post(func(n *news) {
			n.overflow = n.overflow || overflow
			for _, e := range events {
				// A recursive watch also hears of folders that nobody asked for, such as .git.
				for _, f := range s.folders[strings.ToLower(filepath.Dir(e.Name))] {
					if f.watch == w {
						n.addEvent(fsnotify.Event{Name: filepath.Join(f.path, filepath.Base(e.Name)), Op: e.Op})
					}
				}
			}
		})
	})
	switch {
	case err == nil:
	case folderIsGone(err):
		s.inbox.post(func(n *news) { n.addEvent(fsnotify.Event{Name: w.path, Op: fsnotify.Remove}) })
	default:
		s.inbox.post(func(n *news) { n.err = err })
	}
}
