package cache

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// coolDown is how long a remote that failed is left alone.
	coolDown = time.Minute
	// forgiveAfter is how long after its last failure a working remote earns a fresh warning.
	forgiveAfter = 10 * time.Minute
	maxTransfers = 8
	// maxDamaged is how many more damaged entries than sound ones show a server that gives junk.
	maxDamaged = 4
	// maxCredit is the most sound entries that count, so that a server which turns bad is soon given up.
	maxCredit = 16
)

type direction int

const (
	download direction = iota
	upload
)

// breaker runs transfers until one fails, then says so once and lets none through for a while.
type breaker struct {
	warn    func(string)
	now     func() time.Time
	timeout time.Duration
	slots   chan struct{}

	mu     sync.Mutex
	gates  [2]gate // by direction
	warned bool
	failed time.Time     // the last time
	lag    time.Duration // lost to answers that came, but slowly

	damaged map[string]time.Time // by an entry's name, when it may be asked for again
	credit  int                  // sound downloads less damaged ones
}

type gate struct {
	open   context.Context // ends, and with it every transfer under way, when the gate shuts
	shut   context.CancelFunc
	reopen time.Time
}

func newBreaker(warn func(string)) *breaker {
	b := &breaker{warn: warn, now: time.Now, timeout: defaultTimeout, slots: make(chan struct{}, maxTransfers)}
	b.damaged = map[string]time.Time{}
	for d := range b.gates {
		b.gates[d].open, b.gates[d].shut = context.WithCancel(context.Background())
	}
	return b
}

// run reports whether transfer succeeded. The caller's own cancellation is no fault of the remote.
func (b *breaker) run(caller context.Context, d direction, name string, transfer func(context.Context) error) bool {
	open := b.enter(d)
	select {
	case b.slots <- struct{}{}:
		defer func() { <-b.slots }()
	case <-open.Done():
	case <-caller.Done():
	}
	if open.Err() != nil || caller.Err() != nil || d == download && b.isDamaged(name) {
		return false
	}

	ctx, cancel := context.WithCancelCause(caller)
	defer cancel(nil)
	defer context.AfterFunc(open, func() { cancel(nil) })()
	p := newPace(b.timeout, func() int { return len(b.slots) }, func() { cancel(errSlow) })
	ctx = context.WithValue(ctx, paceKey{}, p)
	err := transfer(ctx)
	if transient(err) {
		select {
		case <-time.After(min(b.timeout, defaultTimeout) / 30):
			err = transfer(ctx)
		case <-ctx.Done():
		}
	}
	lag := p.finish()
	if transient(err) && errors.Is(context.Cause(ctx), errSlow) {
		err = errSlow
	}
	if caller.Err() == nil {
		if warning := b.leave(open, d, name, err, lag); warning != "" {
			b.warn(warning)
		}
	}
	return err == nil
}

// enter returns a context that lasts while the gate is open, opening it if its time has come.
func (b *breaker) enter(d direction) context.Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	g := &b.gates[d]
	if g.open.Err() != nil && !b.now().Before(g.reopen) {
		g.open, g.shut = context.WithCancel(context.Background())
	}
	return g.open
}

func (b *breaker) isDamaged(name string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.now().Before(b.damaged[name])
}

// leave draws the consequences of a transfer's outcome, and returns the warning if one is due.
func (b *breaker) leave(open context.Context, d direction, name string, err error, lag time.Duration) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if open.Err() != nil {
		return "" // cut short by another transfer's failure
	}
	now := b.now()
	switch {
	case err == nil && d == download:
		b.credit = min(b.credit+1, maxCredit)
	case err == nil:
		delete(b.damaged, name)
	case errors.Is(err, ErrDamaged):
		b.damaged[name] = now.Add(coolDown)
		b.credit--
		if b.credit > -maxDamaged {
			return b.fail(now, d, name, err)
		}
	}
	if err == nil || errors.Is(err, ErrMissing) {
		b.lag = max(0, b.lag+lag)
		if b.lag < b.timeout {
			b.warned = b.warned && now.Sub(b.failed) < forgiveAfter
			return ""
		}
		err = errSlow
	}
	var refused *refusal
	oneWay := errors.Is(err, ErrDamaged) || d == upload && errors.As(err, &refused)
	for i := range b.gates {
		if g := &b.gates[i]; direction(i) == d || !oneWay {
			g.shut()
			g.reopen = now.Add(coolDown)
		}
	}
	b.lag = 0
	return b.fail(now, d, name, err)
}

// fail notes a failure, and returns the warning if one is due.
func (b *breaker) fail(now time.Time, d direction, name string, err error) string {
	b.failed = now
	if b.warned {
		return ""
	}
	b.warned = true
	return explain(d, name, err)
}
