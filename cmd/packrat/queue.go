package main

import (
	"io"
	"slices"
	"time"
)

// queue writes lines in order on a goroutine of its own. When their reader falls too far behind,
// lines are dropped, so a writer never waits.
type queue chan func()

func newQueue() queue {
	q := make(queue, 4096)
	go func() {
		for write := range q {
			write()
		}
	}()
	return q
}

type queuedWriter struct {
	queue
	w io.Writer
}

func (q queue) to(w io.Writer) io.Writer { return queuedWriter{q, w} }

func (w queuedWriter) Write(line []byte) (int, error) {
	line = slices.Clone(line)
	select {
	case w.queue <- func() { _, _ = w.w.Write(line) }:
	default:
	}
	return len(line), nil
}

// drain waits, for a bounded time, until all lines so far are written.
func (q queue) drain() {
	done, timeout := make(chan struct{}), time.After(2*time.Second)
	select {
	case q <- func() { close(done) }:
	case <-timeout:
		return
	}
	select {
	case <-done:
	case <-timeout:
	}
}
