package daemon

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// web uses no proxy, follows no redirect and keeps no connection.
var web = &http.Transport{DisableKeepAlives: true}

type response struct {
	status int
	header http.Header
	body   []byte
}

// request sends headers given as name, value, name, value.
func (p *project) request(method, path string, headers ...string) response {
	p.Helper()
	req, err := http.NewRequestWithContext(p.Context(), method, p.url+path, nil)
	p.Must(err)
	for pair := range slices.Chunk(headers, 2) {
		if req.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			req.Host = pair[1]
		}
	}
	resp, err := web.RoundTrip(req)
	p.Must(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	p.Must(err)
	return response{resp.StatusCode, resp.Header, body}
}

func (p *project) get(path string, headers ...string) response {
	p.Helper()
	return p.request(http.MethodGet, path, headers...)
}

func (p *project) fetch(path string) ([]byte, error) {
	r := p.get(path, "Authorization", "Bearer "+p.Token)
	return r.body, unless(r.status == http.StatusOK, "%s: %d %s", path, r.status, r.body)
}

func (p *project) getJSON(path string, to any) {
	p.Helper()
	data, err := p.fetch(path)
	p.Must(err)
	p.Must(json.Unmarshal(data, to))
}

func (p *project) status() (hello spec.Hello) {
	p.getJSON("/status", &hello)
	return hello
}

func (p *project) load(sheet spec.Sheet) (*testart.Atlas, error) {
	manifest, err := p.fetch(sheet.Manifest)
	if err != nil {
		return nil, err
	}
	return testart.Read(manifest, func(i int, _ string) ([]byte, error) { return p.fetch(sheet.Pages[i]) })
}

func (p *project) events() *bufio.Reader {
	req, err := http.NewRequestWithContext(p.Context(), http.MethodGet, p.url+"/events?token="+p.Token, nil)
	p.Must(err)
	resp, err := web.RoundTrip(req)
	p.Must(err)
	p.Cleanup(func() { _ = resp.Body.Close() })
	p.Must(unless(resp.Header.Get("Content-Type") == "text/event-stream", "/events: %s %v", resp.Status, resp.Header))
	return bufio.NewReader(resp.Body)
}

// dial opens a WebSocket, and returns nil with the status if that is refused.
func (p *project) dial(query string, o websocket.DialOptions) (*websocket.Conn, int) {
	o.HTTPClient = &http.Client{Transport: web}
	conn, resp, err := websocket.Dial(p.Context(), p.url+"/ws"+query, &o) //nolint:bodyclose // Dial closes it
	if resp == nil {
		p.Fatal(err)
	}
	if conn != nil {
		conn.SetReadLimit(-1)
		p.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, resp.StatusCode
}

// stall asks for a path and never reads the answer.
func (p *project) stall(path string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.url, "http://"))
	p.Must(err)
	p.Cleanup(func() { _ = conn.Close() })
	p.Must(conn.(*net.TCPConn).SetReadBuffer(64 << 10))
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n", path)
	p.Must(err)
	return conn
}

// message has the fields of every kind.
type message struct {
	spec.Update
	File, Message string
	Line          int
	Atlases       []spec.Revision
	Errors        []spec.Failure
	Removed       removed `json:"removed"`
	raw           []byte
}

// removed is a list of keys in one kind of message, and true in another.
type removed []string

func (r *removed) UnmarshalJSON(data []byte) error {
	if string(data) == "true" {
		return nil
	}
	return json.Unmarshal(data, (*[]string)(r))
}

// game follows the event stream, and checks that each update continues from what it holds.
type game struct {
	*project
	lines   chan []byte
	heard   []message
	atlases map[string]spec.Revision
}

func (p *project) join() *game {
	g := &game{project: p, lines: make(chan []byte, 1<<12)}
	stream := p.events()
	go func() {
		defer close(g.lines)
		for {
			line, err := stream.ReadBytes('\n')
			if err != nil {
				return
			}
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
				g.lines <- bytes.TrimSpace(data)
			}
		}
	}()
	g.expect("hello")
	return g
}

func (g *game) next(awaited any) (m message) {
	g.Helper()
	select {
	case m.raw = <-g.lines:
	case <-time.After(patience):
	}
	if m.raw == nil {
		g.Fatalf("no more messages after %d: %v", len(g.heard), awaited)
	}
	g.Must(json.Unmarshal(m.raw, &m))
	switch g.heard = append(g.heard, m); m.Type {
	case "hello":
		g.atlases = map[string]spec.Revision{}
		for _, r := range m.Atlases {
			g.atlases[r.Atlas] = r
		}
	case "atlas":
		g.Must(unless(m.Previous == g.atlases[m.Atlas].Revision, "%s does not follow %q", m.raw, g.atlases[m.Atlas].Revision))
		g.atlases[m.Atlas] = m.Revision
	case "removed":
		delete(g.atlases, m.Atlas)
	}
	return m
}

// expect returns the very next message, which must be of the given type.
func (g *game) expect(kind string) message {
	g.Helper()
	m := g.next("want " + kind)
	g.Must(unless(m.Type == kind, "heard %s, want %s", m.raw, kind))
	return m
}

// until skips to the next message of a type.
func (g *game) until(kind string) message {
	g.Helper()
	for {
		if m := g.next("want " + kind); m.Type == kind {
			return m
		}
	}
}

func (g *game) holds(atlas string, want art) error {
	r, ok := g.atlases[atlas]
	if !ok {
		return fmt.Errorf("there is no atlas %q", atlas)
	}
	loaded, err := g.load(r.Sheet)
	if err != nil {
		return err
	}
	return loaded.Holds(want)
}

func (g *game) await(atlas string, want art) {
	g.Helper()
	for err := g.holds(atlas, want); err != nil; err = g.holds(atlas, want) {
		for g.next(err); len(g.lines) > 0; {
			g.next(err)
		}
	}
}

// sync waits until the game and the output folder both have hero's art.
func (g *game) sync() {
	g.Helper()
	g.await("hero", g.art)
	g.eventually(g.outputsHold)
}

// undisturbed fails if the game ever heard of an error, or lost a frame or an atlas.
func (g *game) undisturbed() {
	g.Helper()
	for _, m := range g.heard {
		g.Must(unless(m.Type != "error" && m.Type != "removed" && len(m.Removed) == 0, "the game heard %s", m.raw))
	}
}
