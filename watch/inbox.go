package watch

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

// inbox collects a notifier's output on goroutines that do nothing else. Adding or removing a
// watch can wait for an event to be read, so whoever does that must not also be the reader.
type inbox struct {
	ready chan struct{} // holds a token when there may be news

	mu   sync.Mutex
	news news
}

type news struct {
	events   map[string]fsnotify.Op
	polled   []map[string]fsnotify.Op // events that a poll stands in for
	relisted []string                 // polled folders in which a file may have come and gone unseen
	overflow bool                     // events were dropped
	mounts   bool                     // something was mounted or unmounted
	err      error                    // the last one that may have cost events
}

func (n *news) addEvent(e fsnotify.Event) {
	n.overflow = n.overflow || len(n.events) >= maxPending
	if n.overflow {
		return
	}
	if n.events == nil {
		n.events = map[string]fsnotify.Op{}
	}
	n.events[e.Name] |= e.Op
}

// addDifference records what a poll of the folder dir found.
func (n *news) addDifference(dir string, d difference) {
	if d.relisted {
		n.relisted = append(n.relisted, dir)
	}
	n.polled = append(n.polled, d.events)
}

func (in *inbox) post(change func(*news)) {
	in.mu.Lock()
	change(&in.news)
	in.mu.Unlock()
	in.wake()
}

func (in *inbox) wake() { signal(in.ready) }

// signal leaves a token in a channel that holds one, unless it is already there.
func signal(ready chan<- struct{}) {
	select {
	case ready <- struct{}{}:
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
