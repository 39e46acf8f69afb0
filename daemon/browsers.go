package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// A browser has six connections to a host for all of its tabs. Were they all waiting for news, a
// seventh tab would hear none, and no tab could fetch a page. WebSockets do not count.
const (
	mostWaiting = 4
	// turn is how often a tab asks that may not wait.
	turn = 100 * time.Millisecond
	// relayPatience is how long messages are kept for a tab that does not come for them.
	relayPatience = 5 * time.Second
)

// browsers shares each browser's connections between its tabs. It is safe for concurrent use.
type browsers struct {
	mu      sync.Mutex
	waiting map[string]int // by browser
	relays  sync.Map       // of *relay, by ID
}

// hold reports whether a request may wait for news. If so, release must be called when it ends.
func (b *browsers) hold(r *http.Request) (release func(), ok bool) {
	if !strings.HasPrefix(r.UserAgent(), "Mozilla/") {
		return func() {}, true
	}
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	browser := host + " " + r.UserAgent()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting[browser] == mostWaiting {
		return nil, false
	}
	if b.waiting == nil {
		b.waiting = map[string]int{}
	}
	b.waiting[browser]++
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.waiting[browser]--; b.waiting[browser] == 0 {
			delete(b.waiting, browser)
		}
	}, true
}

// relay is a stream that outlasts its requests. An EventSource asks again whenever an answer ends,
// and names the last ID that it was given, so it gets each message once and in order.
type relay struct {
	id     string
	events chan []byte // closed when the stream ends
	expiry *time.Timer
}

// relayOf returns the relay that a request comes back for, or nil.
func (b *browsers) relayOf(r *http.Request) *relay {
	found, _ := b.relays.Load(r.Header.Get("Last-Event-ID"))
	known, _ := found.(*relay)
	return known
}

// startRelay answers with the first message of a new relay.
func (d *daemon) startRelay(w http.ResponseWriter, r *http.Request) {
	ctx, end := context.WithCancel(context.Background())
	started := &relay{id: rand.Text(), events: make(chan []byte, queuedMessages), expiry: time.AfterFunc(relayPatience, end)}
	d.browsers.relays.Store(started.id, started)
	go func(r *http.Request) {
		defer close(started.events)
		defer d.browsers.relays.Delete(started.id)
		d.stream(ctx, r, func() {}, func(_ context.Context, message outgoing) error {
			select {
			case started.events <- eventOf(message):
				return nil
			default:
				return errors.New("the tab is too far behind")
			}
		})
	}(r.Clone(ctx))
	started.answer(w, <-started.events)
}

// answer sends first, and then the events that have come since the last answer.
func (l *relay) answer(w http.ResponseWriter, first []byte) {
	l.expiry.Reset(relayPatience)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	_, err := fmt.Fprintf(w, "retry: %d\nid: %s\n%s", turn.Milliseconds(), l.id, first)
	for waiting := len(l.events); waiting > 0 && err == nil; waiting-- {
		select {
		case event := <-l.events:
			_, err = w.Write(event)
		default: // another request with this ID took it
		}
	}
	if err != nil {
		l.expiry.Reset(0) // the tab has missed a message, and must begin again with hello
	}
}
