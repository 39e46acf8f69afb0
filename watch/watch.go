// Package watch turns changes under folders into settled batches of paths to look at again.
//
// A batch never says what happened to a path, and may name one that did not change. The promise
// is only this: after any change, a later batch names the path, or a folder above it, or asks
// for a rescan. Whether a file is completely written is for the caller to find out.
//
// This package is not part of packrat's Go API, and makes no promise of compatibility.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"
)

// Options configures a Watcher.
type Options struct {
	// Poll compares listings at intervals, for file systems that send no events.
	Poll bool
	// interval is the pause between polls, for tests. Zero picks one that grows with the size of the tree.
	interval time.Duration
	// budget rations descriptors as on macOS, for tests. Zero leaves that to the system.
	budget int
	// Notice hears one line when the watcher has to poll some folders, and one when it has to poll
	// them all. It may be nil, and may be called from any goroutine.
	Notice func(string)
}

// Target is a folder to watch.
type Target struct {
	// Path is absolute. It may be or pass through a symlink, and it and its ancestors may come and go.
	Path string
	// Recursive includes subfolders, also those behind symlinks.
	Recursive bool
	// Skip reports whether a subfolder should not be entered. It may be nil. It is called from any
	// goroutine, and must not call the Watcher.
	Skip func(path string) bool
}

// Batch says what to look at again.
type Batch struct {
	// Paths are sorted, and spelled under each Target.Path they were seen through. A folder stands
	// for its whole subtree.
	Paths []string
	// Rescan means that anything may have changed. Paths is then empty.
	Rescan bool
}

// Watcher watches a set of targets. Its methods are safe for concurrent use.
type Watcher struct {
	options Options
	queue   *queue
	done    chan struct{}
	running sync.WaitGroup
	// someToPoll holds a token when the tree may have folders that get no events.
	someToPoll chan struct{}

	mu     sync.Mutex
	closed bool
	told   bool // of the tree's shortage of descriptors
	scopes map[scopeKey]*scope
	tree   *tree   // while events are in use
	poller *poller // otherwise
}

// New returns a watcher with no targets.
func New(o Options) *Watcher {
	w := &Watcher{options: o, queue: newQueue(), done: make(chan struct{}), someToPoll: make(chan struct{}, 1)}
	if o.Poll {
		w.startPolling()
		return w
	}
	// A tree that failed to start falls back in the first Watch, when there is something to poll.
	t := newTree(w.queue, cmp.Or(o.budget, descriptorBudget()), func() { signal(w.someToPoll) })
	w.tree = t
	if t.ration != nil {
		w.running.Go(func() { w.pollRationed(t.ration) })
	}
	w.running.Go(func() {
		for {
			select {
			case <-t.inbox.ready:
				w.update(func() {
					if w.tree != nil {
						t.catchUp()
					}
				})
			case <-w.done:
				return
			}
		}
	})
	return w
}

// Watch replaces the set of targets, which may overlap or repeat. Every change made after it
// returns will be reported, and none is lost for a target that stays. A target whose Path and
// Recursive stay is not read from disk again, apart from folders that its new Skip lets in.
func (w *Watcher) Watch(targets []Target) {
	w.update(func() {
		scopes := make(map[scopeKey]*scope, len(targets))
		for _, t := range targets {
			key := scopeKey{filepath.Clean(t.Path), t.Recursive}
			s := scopes[key]
			if s == nil {
				s = w.scopes[key]
				if s == nil {
					s = &scope{scopeKey: key}
				}
				s.skips, scopes[key] = nil, s
			}
			s.skips = append(s.skips, t.Skip)
		}
		w.scopes = scopes
		if w.tree != nil {
			w.tree.watch(scopes)
		} else {
			w.poller.watch(scopes)
		}
	})
}

// Next waits for a settled batch. Changes pile up between calls, and an error from ctx loses
// none of them. After Close the error is fs.ErrClosed.
func (w *Watcher) Next(ctx context.Context) (Batch, error) { return w.queue.next(ctx, w.done) }

// Close stops watching and releases everything. Further calls do nothing.
func (w *Watcher) Close() error {
	var err error
	w.mu.Lock()
	if !w.closed {
		w.closed = true
		close(w.done)
		if w.tree != nil {
			err = w.tree.close()
		}
	}
	w.mu.Unlock()
	w.running.Wait()
	return err
}

// update runs change under the lock, and falls back to polling if that broke the tree.
func (w *Watcher) update(change func()) {
	var notice string
	rescan := false
	w.mu.Lock()
	if !w.closed {
		change()
		switch t := w.tree; {
		case t == nil:
		case t.failure != nil:
			notice, rescan = fmt.Sprintf("polling for changes because %v", t.failure), true
			_ = t.close() // first, since polling may need its descriptors
			w.tree = nil
			w.startPolling()
		case t.ration != nil && t.ration.notice != "" && !w.told:
			notice, w.told = t.ration.notice, true
		}
	}
	w.mu.Unlock()
	if notice != "" && w.options.Notice != nil {
		w.options.Notice(notice)
	}
	w.queue.add(nil, rescan)
}

func (w *Watcher) startPolling() {
	w.poller = newPoller(w.queue)
	w.poller.watch(w.scopes)
	w.running.Go(func() {
		var took time.Duration
		for w.pause(took) {
			w.update(func() {
				start := time.Now()
				w.poller.poll()
				took = time.Since(start)
			})
		}
	})
}

// pollRationed polls the folders that get no events, and sleeps while there are none. It takes
// the lock for one folder at a time, so that events from the others do not wait for a whole round.
func (w *Watcher) pollRationed(r *ration) {
	var took time.Duration
	for w.pause(took) {
		start := time.Now()
		var paths []string
		w.update(func() {
			if w.tree != nil {
				paths = r.polledFolders()
			}
		})
		for _, path := range paths {
			w.update(func() {
				if w.tree != nil {
					r.poll(path)
				}
			})
		}
		took = time.Since(start)
		if len(paths) == 0 {
			select {
			case <-w.someToPoll:
			case <-w.done:
			}
		}
	}
}

// pause waits until the next poll is due, and returns false if the watcher closes first.
func (w *Watcher) pause(lastPoll time.Duration) bool {
	select {
	case <-time.After(pollPause(w.options.interval, lastPoll)):
		return true
	case <-w.done:
		return false
	}
}
