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

// await returns once nobody holds the right of way, or ctx is done. A save stays quick for a bounded
// time, so one that needs a lock of the waiting job is delayed and never stuck.
func (w *rightOfWay) await(ctx context.Context) {
	if released := w.released.Load(); released != nil {
		select {
		case <-*released:
		case <-ctx.Done():
		}
	}
}
