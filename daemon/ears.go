package daemon

import (
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// ears calls the functions of Options, one at a time.
type ears struct {
	*Options
	mu    sync.Mutex
	ready bool
}

func (e *ears) locked(call func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	call()
}

func (e *ears) announce(url string) {
	e.locked(func() {
		if e.ready = true; e.Ready != nil {
			e.Ready(url)
		}
	})
}

func (e *ears) notice(text string) {
	if e.Notice != nil {
		e.locked(func() { e.Notice(text) })
	}
}

func (e *ears) warn(text string) { e.notice("warning: " + text) }

func (e *ears) report(r spec.Report) {
	if e.Report != nil {
		e.locked(func() { e.Report(r) })
	}
}

func (e *ears) message(json []byte) {
	e.locked(func() {
		if e.ready && e.Message != nil {
			e.Message(json)
		}
	})
}
