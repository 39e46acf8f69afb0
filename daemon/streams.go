package daemon

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/coder/websocket"
)

// These are variables so that tests need not wait them out.
var (
	keepAlive    = 15 * time.Second
	writeTimeout = 10 * time.Second
)

// stream sends a new client its messages until it goes, stalls or the daemon stops; only then
// is goodbye called. send is given no line for a keep-alive, and must return once its ctx is done.
func (d *daemon) stream(ctx context.Context, r *http.Request, goodbye func(), send func(ctx context.Context, message outgoing) error) {
	ctx, drop := context.WithCancel(ctx)
	defer drop()
	c := d.hub.subscribe(drop, r.URL.Query().Has("tool"))
	if c == nil {
		return
	}
	defer d.hub.unsubscribe(c)
	idle := time.NewTimer(keepAlive)
	defer idle.Stop()
	for {
		var message outgoing
		select {
		case <-ctx.Done():
			return
		case <-idle.C:
		case message = <-c.queue:
			if message.line == nil {
				goodbye()
				return
			}
		}
		sending, cancel := context.WithTimeout(ctx, writeTimeout)
		err := send(sending, message)
		cancel()
		if err != nil {
			return
		}
		idle.Reset(keepAlive)
	}
}

func (d *daemon) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	if r.Method == http.MethodHead {
		return
	}
	if known := d.browsers.relayOf(r); known != nil {
		known.answer(w, nil)
		return
	}
	release, ok := d.browsers.hold(r)
	if !ok {
		d.startRelay(w, r)
		return
	}
	defer release()
	controller := http.NewResponseController(w)
	d.stream(r.Context(), r, func() {}, func(ctx context.Context, message outgoing) error {
		aborted := make(chan struct{})
		stop := context.AfterFunc(ctx, func() {
			_ = controller.SetWriteDeadline(time.Unix(1, 0))
			close(aborted)
		})
		defer func() {
			if !stop() {
				<-aborted // the controller may not be used once the handler has returned
			}
		}()
		if _, err := w.Write(eventOf(message)); err != nil {
			return err
		}
		return controller.Flush()
	})
}

// eventOf returns a message, or a keep-alive, as a Server-Sent Event.
func eventOf(message outgoing) []byte {
	if message.line == nil {
		return []byte(": keep-alive\n\n")
	}
	return slices.Concat([]byte("data: "), message.line, []byte("\n\n"))
}

func (d *daemon) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	// The gate has checked the origin already.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, gone := context.WithCancel(r.Context())
	defer gone()
	go func() {
		// Reading answers pings and notices the end. What a client says is ignored.
		defer gone()
		for {
			if _, _, err := conn.Read(ctx); err != nil {
				return
			}
		}
	}()
	goodbye := func() { _ = conn.Close(websocket.StatusGoingAway, "the daemon is stopping") }
	wantsPatches := r.URL.Query().Has("patches")
	d.stream(ctx, r, goodbye, func(sending context.Context, message outgoing) error {
		for i := 0; wantsPatches && i < len(message.pushes); i++ {
			if err := conn.Write(sending, websocket.MessageBinary, message.pushes[i]); err != nil {
				return err
			}
		}
		if message.line != nil {
			return conn.Write(sending, websocket.MessageText, message.line)
		}
		// A game paused in a debugger answers no ping, and is not dropped for that.
		go func() {
			waiting, cancel := context.WithTimeout(ctx, writeTimeout)
			defer cancel()
			_ = conn.Ping(waiting)
		}()
		return nil
	})
}
