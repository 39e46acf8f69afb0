package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// silence is longer than the daemon holds a question. A peer that says nothing for so long is gone.
	silence = 45 * time.Second
	// guessPatience keeps a busy stranger on one of the usual ports from hiding the game's daemon on the next.
	guessPatience = 2 * time.Second
	// parallelFetches hides the round trips of an answer with many patches.
	parallelFetches = 4
)

// refusal is an answer that trying again will not change, so a person should hear of it.
type refusal string

func (r refusal) Error() string { return string(r) }

func isRefusal(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// connection makes the requests to one daemon.
type connection struct {
	// bases are the URLs at which the daemon may be. There are several if nobody named one.
	bases []string
	base  string // the one that gave the last answer, or "" if there was none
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

// ask waits for the daemon's next answer. With no daemon yet, it takes the first that accepts the game.
func (c *connection) ask(ctx context.Context, query url.Values) (answer *spec.Answer, err error) {
	bases, patience := []string{c.base}, silence
	if c.base == "" {
		bases = c.bases
		query.Set("wait", "0")
	}
	if len(bases) > 1 {
		patience = guessPatience
		query.Set("guessed", "")
	}
	var failure error
	for _, c.base = range bases {
		answer, err = c.askOne(ctx, query, patience)
		if err == nil {
			return answer, nil
		}
		if !isRefusal(failure) {
			failure = err
		}
	}
	c.base = ""
	return nil, failure
}

func (c *connection) askOne(ctx context.Context, query url.Values, patience time.Duration) (*spec.Answer, error) {
	data, err := c.get(ctx, "/follow?"+query.Encode(), patience)
	if err != nil {
		return nil, err
	}
	answer := new(spec.Answer)
	err = json.Unmarshal(data, answer)
	switch {
	case answer.Protocol == 0:
		return nil, errors.New("this is no packrat daemon")
	case answer.Protocol != spec.Protocol:
		return nil, refusal(fmt.Sprintf("the daemon speaks protocol %d and this game %d; use one version of packrat for both", answer.Protocol, spec.Protocol))
	}
	return answer, err
}

func (c *connection) fetch(ctx context.Context, path string) ([]byte, error) {
	return c.get(ctx, "/"+strings.TrimPrefix(path, "/"), silence)
}

// get returns the body of a path, unless no byte arrives for as long as its patience.
func (c *connection) get(ctx context.Context, path string, patience time.Duration) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(patience, cancel)
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+path, nil)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		return io.ReadAll(watched{response.Body, watchdog, patience})
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, refusal(fmt.Sprintf("%s answered %s; use the URL that `packrat status` prints, with its token", c.base, response.Status))
	case status == http.StatusMisdirectedRequest:
		return nil, refusal("the daemon at " + c.base + " does not serve this game's project; run `packrat serve` in the project, and start the game from its folder")
	case status == http.StatusNotFound && request.URL.RawQuery != "" && len(c.bases) == 1:
		return nil, refusal(c.base + " has no /follow; if that is a packrat daemon, it is older than this game's client")
	}
	return nil, fmt.Errorf("%s answered %s", path, response.Status)
}

// watched holds off a watchdog for as long as bytes arrive.
type watched struct {
	io.Reader
	watchdog *time.Timer
	patience time.Duration
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(w.patience)
	return w.Reader.Read(p)
}
