package watch

import (
	"errors"
	"io/fs"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// inbox collects fsnotify's output on a goroutine that does nothing else. Adding or removing a
// watch can wait for an event to be read, so whoever does that must not also be the reader.
type inbox struct {
	ready chan struct{} // holds a token when there may be news

	mu   sync.Mutex
	news news
}

type news struct {
	events   map[string]fsnotify.Op
	overflow bool  // events were dropped
	mounts   bool  // something was mounted or unmounted
	err      error // the last one that may have cost events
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

func (n *news) addEvent(e fsnotify.Event) {
	if n.overflow = n.overflow || len(n.events) >= maxPending; n.overflow {
		return
	}
	if n.events == nil {
		n.events = map[string]fsnotify.Op{}
	}
	n.events[e.Name] |= e.Op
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

func (in *inbox) post(change func(*news)) {
	in.mu.Lock()
	change(&in.news)
	in.mu.Unlock()
	in.wake()
}

func (in *inbox) wake() {
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

func (in *inbox) take() news {
	in.mu.Lock()
	defer in.mu.Unlock()
	n := in.news
	in.news = news{}
	return n
}
