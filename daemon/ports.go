package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

// knockTimeout is for Windows, which takes seconds to say that nobody listens on a port.
const knockTimeout = 100 * time.Millisecond

// claimTimeout ends before a game gives up on a port that it has guessed.
const claimTimeout = time.Second

// bind listens on the address that the user chose, or else on the first of the usual ones that is free.
func bind(flag string, project *config.Project) (listener net.Listener, err error) {
	addrs := spec.UsualAddrs()
	tried := fmt.Sprintf("%s or the %d ports after it", addrs[0], len(addrs)-1)
	if flag != "" || project.AddrChosen() {
		tried = cmp.Or(flag, project.Serve.Addr)
		addrs = []string{tried}
	}
	for _, addr := range addrs {
		if listener, err = net.Listen("tcp", addr); err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("cannot listen on %s: %w. If another project's daemon has the port, run `packrat stop` there; "+
		"or choose another with --addr 127.0.0.1:PORT (0 picks a free one), or `addr` under [serve]", tried, disk.Cause(err))
}

// neighbours returns the other usual ports that are in use, if the daemon has one of them itself.
func (g *gate) neighbours() []int {
	addrs, ports := spec.UsualAddrs(), []int{}
	if !slices.Contains(addrs, g.local) {
		return ports
	}
	used := make([]bool, len(addrs))
	parallel.Limit(len(addrs), len(addrs), func(i int) {
		if conn, err := net.DialTimeout("tcp", addrs[i], knockTimeout); err == nil {
			used[i] = addrs[i] != g.local
			_ = conn.Close()
		}
	})
	for i := range used {
		if used[i] {
			ports = append(ports, spec.FirstPort+i)
		}
	}
	return ports
}

// neighbourClaims reports whether the evidence in a game's request fits the current outputs of a daemon on another usual port.
func (g *gate) neighbourClaims(game *http.Request) bool {
	ctx, cancel := context.WithTimeout(game.Context(), claimTimeout)
	defer cancel()
	query := url.Values{"verdict": {""}, "guessed": {""}, "has": game.URL.Query()["has"]}
	return slices.ContainsFunc(g.neighbours(), func(port int) bool {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d/status?%s", port, query.Encode()), nil)
		if err != nil {
			return false
		}
		// A bare transport follows no redirect and uses no proxy.
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		var verdict spec.Verdict
		return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&verdict) == nil && verdict.Fit == spec.FitCurrent
	})
}
