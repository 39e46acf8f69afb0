package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	firstRetry   = 50 * time.Millisecond
	longestRetry = time.Second
	// silence is three of the daemon's keep-alives. A peer that says nothing for so long is gone.
	silence = 45 * time.Second
	// parallelFetches hides the round trips of an update with many patches.
	parallelFetches = 4
)

// refusal is an answer that trying again will not change, so a person should hear of it.
type refusal string

func (r refusal) Error() string { return string(r) }

// connection makes the requests to one daemon.
type connection struct {
	base  string
	token string
	// A bare transport follows no redirect and uses no proxy, so the token goes nowhere else.
	transport *http.Transport
}

func newConnection(address string) (*connection, error) {
	address = cmp.Or(address, os.Getenv("PACKRAT_URL"), "http://127.0.0.1:7225")
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, refusal("the daemon's URL is not like http://127.0.0.1:7225; use the one that `packrat status` prints")
	}
	return &connection{
		base:  u.Scheme + "://" + u.Host + strings.TrimSuffix(u.EscapedPath(), "/"),
		token: u.Query().Get("token"), transport: &http.Transport{MaxIdleConnsPerHost: parallelFetches},
	}, nil
}

// get hands read the body of a path.
func (c *connection) get(ctx context.Context, path string, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silence, cancel)
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+"/"+strings.TrimPrefix(path, "/"), nil)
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
		return refusal(fmt.Sprintf("%s answered %s; use the URL that `packrat status` prints, with its token", c.base, response.Status))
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

// listen feeds the daemon's events to m, reconnecting until ctx is done.
func (c *connection) listen(ctx context.Context, m *mirror) {
	defer c.transport.CloseIdleConnections()
	for delay := firstRetry; ; delay = min(2*delay, longestRetry) {
		err := c.get(ctx, "/events", func(body io.Reader) error {
			lines := bufio.NewReader(body)
			for {
				line, err := lines.ReadBytes('\n')
				if message, ok := bytes.CutPrefix(line, []byte("data:")); ok && err == nil {
					err = m.hear(message)
					if err == nil {
						delay = firstRetry
					}
				}
				if err != nil {
					return err
				}
			}
		})
		if _, lasting := errors.AsType[refusal](err); !lasting {
			err = nil
		}
		m.disconnect(err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}
