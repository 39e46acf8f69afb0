package schedule

import (
	"sync"
	"time"
)

// Alarm calls a function at a deadline that can be moved. It is safe for concurrent use.
type Alarm struct {
	clock Clock
	ring  func()

	mu   sync.Mutex
	stop func() // nil while the alarm is not set
}

// NewAlarm returns an alarm that is not set. ring may be called on any goroutine.
func NewAlarm(clock Clock, ring func()) *Alarm { return &Alarm{clock: clock, ring: ring} }

// Set replaces the deadline. The zero time turns the alarm off.
func (a *Alarm) Set(deadline time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stop != nil {
		a.stop()
		a.stop = nil
	}
	if !deadline.IsZero() {
		a.stop = a.clock.At(deadline, a.ring)
	}
}

// Stop turns the alarm off.
func (a *Alarm) Stop() { a.Set(time.Time{}) }
