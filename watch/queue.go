package watch

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// maxPending paths are kept; more become a rescan.
	maxPending = 1 << 15
	// maxHold is the longest that further changes can delay a batch.
	maxHold = 100 * time.Millisecond

	// A save is a few events on a few paths, which minQuiet is enough to gather. Changes to more
	// than lonePaths are a burst, which must fall quiet for longer the larger it is.
	minQuiet     = 300 * time.Microsecond
	lonePaths    = 16
	quietPerPath = 100 * time.Microsecond
	maxQuiet     = 25 * time.Millisecond
	// burstGap is how long past its quiet period a burst may pause and still be the same burst. It
	// is short so that a save made in answer to a build starts afresh.
	burstGap = 2 * time.Millisecond
)

// queue holds changed paths until they have settled and the caller asks for them.
type queue struct {
	now func() time.Time

	mu          sync.Mutex
	paths       map[string]struct{}
	rescan      bool
	first, last time.Time           // of the pending changes; last outlives them
	burst       map[string]struct{} // paths of this burst, across batches, up to what maxQuiet needs
	filled      chan struct{}       // closed while anything is pending
}

func newQueue() *queue {
	return &queue{now: time.Now, burst: map[string]struct{}{}, filled: make(chan struct{})}
}

func (q *queue) add(paths []string, rescan bool) {
	if len(paths) == 0 && !rescan {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	now := q.now()
	if now.Sub(q.last) > q.quiet()+burstGap {
		clear(q.burst)
	}
	if q.paths == nil {
		q.paths, q.first = map[string]struct{}{}, now
		close(q.filled)
	}
	q.last = now
	q.rescan = q.rescan || rescan
	for _, path := range paths {
		if len(q.burst) < int(maxQuiet/quietPerPath) {
			q.burst[path] = struct{}{}
		}
		if !q.rescan {
			q.paths[path] = struct{}{}
			q.rescan = len(q.paths) > maxPending
		}
	}
}

func (q *queue) quiet() time.Duration {
	switch {
	case q.rescan:
		return maxQuiet
	case len(q.burst) <= lonePaths:
		return minQuiet
	}
	return time.Duration(len(q.burst)) * quietPerPath
}

// take returns a settled batch, or else how long until there may be one, or else, when nothing
// is pending, a channel that closes once something is.
func (q *queue) take() (b Batch, wait time.Duration, filled <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.paths == nil {
		return b, 0, q.filled
	}
	now := q.now()
	wait = min(q.quiet()-now.Sub(q.last), maxHold-now.Sub(q.first))
	if wait > 0 {
		return b, wait, nil
	}
	b.Rescan = q.rescan
	if !b.Rescan {
		b.Paths = slices.Sorted(maps.Keys(q.paths))
	}
	q.paths, q.rescan, q.filled = nil, false, make(chan struct{})
	return b, 0, nil
}

func (q *queue) next(ctx context.Context, done <-chan struct{}) (Batch, error) {
	for {
		select {
		case <-done:
			return Batch{}, fs.ErrClosed
		case <-ctx.Done():
			return Batch{}, ctx.Err()
		default:
		}
		b, wait, filled := q.take()
		var elapsed <-chan time.Time
		switch {
		case filled != nil:
		case wait == 0:
			return b, nil
		case wait < time.Millisecond:
			nap(wait)
			continue
		default:
			elapsed = time.After(wait)
		}
		select {
		case <-filled:
		case <-elapsed:
		case <-done:
		case <-ctx.Done():
		}
	}
}
