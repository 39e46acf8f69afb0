package daemon

import (
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// callbacks calls the functions of Options, one at a time.
type callbacks struct {
	*Options
	mu    sync.Mutex
	ready bool
}

func (c *callbacks) locked(call func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call()
}

func (c *callbacks) announce(url string) {
	c.locked(func() {
		c.ready = true
		if c.Ready != nil {
			c.Ready(url)
		}
	})
}

func (c *callbacks) isReady() (ready bool) {
	c.locked(func() { ready = c.ready })
	return ready
}

func (c *callbacks) notice(text string) {
	if c.Notice != nil {
		c.locked(func() { c.Notice(text) })
	}
}

func (c *callbacks) warn(text string) { c.notice("warning: " + text) }

func (c *callbacks) report(r spec.Report) {
	if c.Report != nil {
		c.locked(func() { c.Report(r) })
	}
}

func (c *callbacks) message(json []byte) {
	c.locked(func() {
		if c.ready && c.Message != nil {
			c.Message(json)
		}
	})
}
