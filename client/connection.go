package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	firstRetry   = 50 * time.Millisecond
	longestRetry = time.Second
	// silence is three of the daemon's keep-alives. A peer that says nothing for so long is gone.
	silence = 45 * time.Second
	// guessPatience keeps a busy stranger on one of the usual ports from hiding the game's daemon on the next.
	guessPatience = 2 * time.Second
	// parallelFetches hides the round trips of an update with many patches.
	parallelFetches = 4
)

// refusal is an answer that trying again will not change, so a person should hear of it.
type refusal string

func (r refusal) Error() string { return string(r) }

// connection makes the requests to one daemon.
type connection struct {
	// bases are the URLs at which the daemon may be. There are several if nobody named one.
	bases []string
	base  atomic.Pointer[string] // the one that was tried last
	token string
	// A bare transport follows no redirect and uses no proxy, so the token goes nowhere else.
	transport *http.Transport
}

func newConnection(address string) (*connection, error) {
	c := &connection{transport: &http.Transport{MaxIdleConnsPerHost: parallelFetches}}
	address = cmp.Or(address, os.Getenv("PACKRAT_URL"))
	if address == "" {
		for _, addr := range spec.UsualAddrs() {
			c.bases = append(c.bases, "http://"+addr)
		}
		c.transport.ResponseHeaderTimeout = guessPatience
		return c, nil
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, refusal("the daemon's URL is not like http://127.0.0.1:7225; use the one that `packrat status` prints")
	}
	c.bases = []string{u.Scheme + "://" + u.Host + strings.TrimSuffix(u.EscapedPath(), "/")}
	c.token = u.Query().Get("token")
	return c, nil
}

// get hands read the body of a path.
func (c *connection) get(ctx context.Context, path string, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silence, cancel)
	defer watchdog.Stop()
	base := *c.base.Load()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/"+strings.TrimPrefix(path, "/"), nil)
	if err != nil {
		return err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return read(watched{response.Body, watchdog})
	case http.StatusUnauthorized, http.StatusForbidden:
		return refusal(fmt.Sprintf("%s answered %s; use the URL that `packrat status` prints, with its token", base, response.Status))
	case http.StatusMisdirectedRequest:
		return refusal("the daemon at " + base + " does not serve this game's project; run `packrat serve` in the project, and start the game from its folder")
	}
	return fmt.Errorf("%s answered %s", path, response.Status)
}

// watched holds off a watchdog for as long as bytes arrive.
type watched struct {
	io.Reader
	watchdog *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(silence)
	return w.Reader.Read(p)
}

func (c *connection) fetch(ctx context.Context, path string) (data []byte, err error) {
	err = c.get(ctx, path, func(body io.Reader) (err error) {
		data, err = io.ReadAll(body)
		return err
	})
	return data, err
}

// listen feeds the events of the game's own daemon to m, reconnecting until ctx is done.
func (c *connection) listen(ctx context.Context, m *mirror, evidence url.Values) {
	defer c.transport.CloseIdleConnections()
	if len(c.bases) > 1 {
		evidence.Set("guessed", "")
	}
	for delay := firstRetry; ; delay = min(2*delay, longestRetry) {
		var refused error
		for _, base := range c.bases {
			c.base.Store(&base)
			evidence.Set("project", m.projectID())
			err := c.get(ctx, "/events?"+evidence.Encode(), m.hearStream)
			_, lasting := errors.AsType[refusal](err)
			if lasting {
				refused = err
			}
			if connected, _ := m.status(); connected {
				delay = firstRetry
				if !lasting {
					refused = nil
				}
				break
			}
		}
		m.disconnect(refused)
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}
