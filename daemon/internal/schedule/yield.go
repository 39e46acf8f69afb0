package schedule

import (
	"context"
	"sync/atomic"
)

// rightOfWay is held while a quick save runs.
type rightOfWay struct {
	released atomic.Pointer[chan struct{}] // nil unless it is held
}

// claim takes or gives up the right of way. Calls must not overlap.
func (w *rightOfWay) claim(hold bool) {
	released := w.released.Load()
	switch {
	case hold && released == nil:
		w.released.Store(new(make(chan struct{})))
	case !hold && released != nil:
		w.released.Store(nil)
		close(*released)
	}
}

// yieldingContext is the context of a job. Long work asks it often whether to stop, and that is
// where the work pauses for a quick save, since goroutines have no priorities. A save stays quick
// for a bounded time, so one that needs a lock of the paused job is delayed and never stuck.
type yieldingContext struct {
	context.Context
	way    *rightOfWay
	yields atomic.Bool
}

// Err waits until no quick save runs, and then answers like any context.
func (c *yieldingContext) Err() error {
	released := c.way.released.Load()
	if released != nil && c.yields.Load() {
		select {
		case <-*released:
		case <-c.Done():
		}
	}
	return c.Context.Err()
}
