package cache

import (
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// defaultTimeout is how far a remote may fall behind minRate before it is given up.
	defaultTimeout = 3 * time.Second
	// minRate, in bytes a second over all transfers, is where packing locally is surely quicker.
	minRate = 256 << 10
)

// pace is a deadline that each byte moved pushes back. A fixed one would either cut off large
// transfers or let a trickle go on for hours.
type pace struct {
	timeout time.Duration
	sharing func() int // how many transfers share the line
	start   time.Time

	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Time
	earned   time.Duration
}

type paceKey struct{}

func newPace(timeout time.Duration, sharing func() int, expire func()) *pace {
	now := time.Now()
	return &pace{
		timeout: timeout, sharing: sharing, start: now,
		timer: time.AfterFunc(timeout, expire), deadline: now.Add(timeout),
	}
}

func (p *pace) moved(bytes int) {
	credit := time.Duration(bytes*p.sharing()) * (time.Second / minRate)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.earned += credit
	// A little may be saved up, since an upload is read before it has left the socket's buffer.
	left := min(time.Until(p.deadline)+credit, p.timeout*5/3)
	p.deadline = time.Now().Add(left)
	if p.timer.Stop() {
		p.timer.Reset(left)
	}
}

// finish returns this transfer's share of the time lost beyond what a distant server needs. It
// is negative for a prompt one.
func (p *pace) finish() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
	return (time.Since(p.start) - p.earned - p.timeout/4) / time.Duration(max(1, p.sharing()))
}

// pacedTransport tells a request's pace about the bytes that go each way.
type pacedTransport struct{ http.RoundTripper }

func newTransport() http.RoundTripper {
	return pacedTransport{&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DisableCompression:  true,
		MaxIdleConnsPerHost: maxTransfers,
		IdleConnTimeout:     30 * time.Second,
		TLSHandshakeTimeout: 10 * time.Second, // a handshake outlives the request that began it
	}}
}

func (t pacedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	p, ok := req.Context().Value(paceKey{}).(*pace)
	if ok && req.Body != nil && req.Body != http.NoBody {
		req = req.WithContext(req.Context())
		req.Body = pacedBody{req.Body, p}
	}
	resp, err := t.RoundTripper.RoundTrip(req)
	if err != nil || !ok {
		return resp, err
	}
	if req.Method == http.MethodGet && resp.StatusCode == http.StatusOK {
		resp.Body = pacedBody{resp.Body, p}
	}
	return resp, nil
}

type pacedBody struct {
	io.ReadCloser
	pace *pace
}

func (b pacedBody) Read(buf []byte) (int, error) {
	n, err := b.ReadCloser.Read(buf)
	b.pace.moved(n)
	return n, err
}
