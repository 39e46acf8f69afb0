package schedule

import "time"

// Clock tells the time and sets timers. Tests supply one that they move themselves.
type Clock interface {
	Now() time.Time
	// At calls f, on any goroutine but the caller's, once the deadline has come, unless stop is
	// called first.
	At(deadline time.Time, f func()) (stop func())
}

// SystemClock is the real time.
type SystemClock struct{}

// Now returns the current time.
func (SystemClock) Now() time.Time { return time.Now() }

// At starts a timer.
func (SystemClock) At(deadline time.Time, f func()) (stop func()) {
	timer := time.AfterFunc(time.Until(deadline), f)
	return func() { timer.Stop() }
}

// Passed reports whether a deadline is set and has come. The zero time is no deadline.
func Passed(deadline, now time.Time) bool { return !deadline.IsZero() && !deadline.After(now) }

// Earliest returns the first of the deadlines that are set, or zero.
func Earliest(deadlines ...time.Time) (first time.Time) {
	for _, d := range deadlines {
		if !d.IsZero() && (first.IsZero() || d.Before(first)) {
			first = d
		}
	}
	return first
}
