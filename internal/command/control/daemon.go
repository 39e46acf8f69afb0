package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// SecretHeader carries a card's secret to the routes under /control/.
const SecretHeader = "Packrat-Secret"

// ErrGone says that the daemon stopped before it answered.
var ErrGone = errors.New("the daemon stopped")

// Daemon is the card that a running daemon leaves in its project, readable only by its owner.
type Daemon struct {
	Dir     string `json:"dir"`  // of the project, so that the card means nothing in a copy
	Addr    string `json:"addr"` // host:port, as this machine reaches it
	URL     string `json:"url"`  // for people, with the token if there is one
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Secret  string `json:"secret"`
}

// Status is what a daemon says of itself, and the object that `status --json` prints.
type Status struct {
	Running bool      `json:"running"`
	URL     string    `json:"url,omitempty"`
	PID     int       `json:"pid,omitempty"`
	Version string    `json:"version,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Clients int       `json:"clients"`
	spec.Reports
	Errors []spec.Failure `json:"errors"`
	// Progress says how far each target that is being built is, from 0 to 1.
	Progress map[string]float64 `json:"progress,omitempty"`
}

func cardPath(dir string) string { return filepath.Join(StateDir(dir), "daemon.json") }

// Announce leaves the card. The caller holds the project's lock.
func (d *Daemon) Announce() error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	staged := cardPath(d.Dir) + ".new"
	_ = os.Remove(staged)
	if err := writePrivate(staged, data); err != nil {
		return err
	}
	return disk.Rename(staged, cardPath(d.Dir))
}

// Announced reports whether a card is in place.
func (d *Daemon) Announced() bool {
	_, err := os.Stat(cardPath(d.Dir))
	return err == nil
}

// Withdraw takes the card away.
func (d *Daemon) Withdraw() { _ = os.Remove(cardPath(d.Dir)) }

// Find returns the daemon of the project in dir, or nil if it has none. A daemon that is there
// but stuck is found: only a refused connection, or a stranger on its port, says it is gone.
func Find(ctx context.Context, dir string) *Daemon {
	data, _, err := disk.Read(cardPath(dir), 1<<16)
	d := new(Daemon)
	if err != nil || json.Unmarshal(data, d) != nil || !disk.SameFile(d.Dir, dir) || !onThisMachine(d.Addr) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := d.Call(ctx, "status", nil, new(Status)); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return d
}

// onThisMachine keeps a card that came with a restored cache from sending a request elsewhere.
func onThisMachine(addr string) bool {
	host, _, _ := net.SplitHostPort(addr)
	ip := net.ParseIP(host)
	if ip.IsLoopback() {
		return true
	}
	own, _ := net.InterfaceAddrs()
	for _, a := range own {
		if network, ok := a.(*net.IPNet); ok && network.IP.Equal(ip) {
			return true
		}
	}
	return false
}

// Call asks the daemon to carry out a command, and waits for its answer.
func (d *Daemon) Call(ctx context.Context, command string, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+d.Addr+"/control/"+command, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set(SecretHeader, d.Secret)
	// A bare transport follows no redirect and uses no proxy.
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return ErrGone
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		if json.NewDecoder(resp.Body).Decode(response) != nil {
			return ErrGone
		}
		return nil
	case http.StatusServiceUnavailable:
		return ErrGone
	}
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<10))
	return fmt.Errorf("the daemon (process %d) refused: %s", d.PID, bytes.TrimSpace(text))
}

// AwaitExit waits until the daemon, which was told to stop, has let go of its project.
func (d *Daemon) AwaitExit(ctx context.Context) error {
	for {
		lock, other, err := Await(ctx, d.Dir, func() {})
		if lock != nil {
			lock.Release()
		}
		if other == nil || other.Secret != d.Secret {
			return err
		}
		time.Sleep(pause)
	}
}
