// Package testclock gives tests a clock that moves only when they say so.
package testclock

import (
	"sync"
	"time"
)

// Clock is a schedule.Clock. The zero value is ready, and is safe for concurrent use.
type Clock struct {
	mu      sync.Mutex
	elapsed time.Duration
	timers  map[*timer]bool
}

var origin = time.Unix(1_000_000, 0)

type timer struct {
	at   time.Duration
	ring func()
}

// Now returns the time that Advance has led to.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return origin.Add(c.elapsed)
}

// At sets a timer. One that is due already rings at once, on a goroutine of its own.
func (c *Clock) At(deadline time.Time, f func()) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := deadline.Sub(origin)
	if at <= c.elapsed {
		go f()
		return func() {}
	}
	if c.timers == nil {
		c.timers = map[*timer]bool{}
	}
	t := &timer{at, f}
	c.timers[t] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.timers, t)
	}
}

// Advance moves the clock on, and returns once the timers that came due have rung.
func (c *Clock) Advance(d time.Duration) {
	var due []*timer
	c.mu.Lock()
	c.elapsed += d
	for t := range c.timers {
		if t.at <= c.elapsed {
			due = append(due, t)
			delete(c.timers, t)
		}
	}
	c.mu.Unlock()
	for _, t := range due {
		t.ring()
	}
}

// Hold runs do, and meanwhile keeps waiting whoever asks the clock anything.
func (c *Clock) Hold(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

// Waits reports whether a timer is set to ring exactly d from now.
func (c *Clock) Waits(d time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for t := range c.timers {
		if t.at == c.elapsed+d {
			return true
		}
	}
	return false
}
