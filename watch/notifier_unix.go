//go:build unix

package watch

import (
	"errors"
	"io/fs"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// folderWatches is a notifier with one inotify or kqueue watch a folder.
type folderWatches struct {
	watcher  *fsnotify.Watcher
	draining sync.WaitGroup
}

func newNotifier(in *inbox) (notifier, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &folderWatches{watcher: watcher}
	w.draining.Go(func() { in.drain(watcher.Events, watcher.Errors) })
	return w, nil
}

func (w *folderWatches) add(path string, _ bool) error { return w.watcher.Add(path) }

func (w *folderWatches) remove(path string) { _ = w.watcher.Remove(path) }

func (w *folderWatches) close() error {
	err := w.watcher.Close()
	w.draining.Wait()
	return err
}

// drain returns once the fsnotify watcher is closed.
func (in *inbox) drain(events <-chan fsnotify.Event, errs <-chan error) {
	for events != nil || errs != nil {
		select {
		case e, ok := <-events:
			if !ok {
				events = nil
				continue
			}
			in.post(func(n *news) { n.addEvent(e) })
		case err, ok := <-errs:
			if !ok {
				errs = nil
				continue
			}
			in.post(func(n *news) { n.addError(err) })
		}
	}
}

func (n *news) addError(err error) {
	switch {
	case errors.Is(err, fsnotify.ErrEventOverflow):
		n.overflow = true
	case errors.Is(err, syscall.EINVAL), errors.Is(err, fs.ErrNotExist), errors.Is(err, fsnotify.ErrNonExistentWatch):
		// fsnotify tidied up after a folder that had already gone, which has an event of its own.
	default:
		n.err = err
	}
}
