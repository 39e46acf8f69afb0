package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestBothStreamsAndStatusSayTheSame(t *testing.T) {
	p := newProject(t, "")
	echoed := make(chan []byte, 10)
	p.Message = func(line []byte) { echoed <- line }
	g := p.start()
	conn, _ := p.dial("", websocket.DialOptions{})
	same := func(m message) {
		kind, data, err := conn.Read(t.Context())
		p.Must(unless(err == nil && kind == websocket.MessageText && bytes.Equal(data, m.raw), "the WebSocket has %s (%v), want %s", data, err, m.raw))
	}
	same(g.heard[0])
	p.Must(unless(bytes.Equal(bytes.TrimSpace(p.get("/status").body), g.heard[0].raw), "/status is not hello"))
	p.Must(conn.Write(t.Context(), websocket.MessageText, []byte("ignored")))

	p.put("wide", p.sprite(40, 3))
	m := g.expect("atlas")
	same(m)
	p.Must(unless(bytes.Equal(<-echoed, m.raw), "Options.Message heard something else"))
	var fields map[string]any
	p.Must(json.Unmarshal(m.raw, &fields))
	for _, name := range []string{"type", "atlas", "revision", "previous", "manifest", "pages", "added", "changed", "moved", "removed"} {
		p.Must(unless(fields[name] != nil, "%s lacks %s", m.raw, name))
	}

	p.Log("a stopping daemon says goodbye")
	go p.stop()
	_, _, err := conn.Read(t.Context())
	p.Must(unless(websocket.CloseStatus(err) == websocket.StatusGoingAway, "closed with %v", err))
	p.Must(unless(<-g.lines == nil, "the event stream goes on"))
}

func TestSmallPatchesArePushedToASocketThatAsks(t *testing.T) {
	p := newProject(t, "scales = [1, 0.5]")
	p.fill(12)
	p.put("large", p.sprite(300, 300))
	p.put("larger", p.sprite(500, 500))
	g := p.start()
	conn, _ := p.dial("?patches", websocket.DialOptions{})
	expect := func(want websocket.MessageType, parts ...[]byte) {
		kind, data, err := conn.Read(t.Context())
		p.Must(unless(err == nil && kind == want && bytes.Equal(data, slices.Concat(parts...)), "got %.80q (%v), want %.80q", data, err, parts))
	}
	expect(websocket.MessageText, g.heard[0].raw)

	p.put("a", p.sprite(12, 9))
	m := g.expect("atlas")
	patches := slices.Concat(m.Patches, m.Variants[0].Patches)
	p.Must(unless(len(patches) == 2, "heard %s", m.raw))
	for _, patch := range patches {
		expect(websocket.MessageBinary, []byte(patch.URL+"\n"), p.get(patch.URL).body)
	}
	expect(websocket.MessageText, m.raw)

	p.Log("a large patch is left to be fetched")
	p.put("large", p.sprite(300, 300))
	m = g.expect("atlas")
	p.Must(unless(len(m.Patches) == 1 && len(p.get(m.Patches[0].URL).body) > maxPushed, "heard %s", m.raw))
	expect(websocket.MessageText, m.raw)
}

func TestOutputsAreServedWithETags(t *testing.T) {
	p := newProject(t, "formats = ['pixi']")
	g := p.start()
	for name, kind := range map[string]string{"atlas.png": "image/png", "atlas.pixi.json": "application/json"} {
		r := p.get("/atlas/hero/" + name)
		p.Must(unless(bytes.Equal(r.body, p.Outputs()["hero/"+name]) && r.header.Get("Content-Type") == kind && r.header.Get("Cache-Control") == "no-cache", "%s: %v", name, r.header))
	}
	tag := p.get("/atlas/hero/atlas.png").header.Get("ETag")
	p.Must(unless(p.get("/atlas/hero/atlas.png", "If-None-Match", tag).status == http.StatusNotModified, "the ETag %s is not honoured", tag))
	p.save("a")
	g.await("hero", p.art) // by the native manifest, which is no output here
	r := p.get("/atlas/hero/atlas.png", "If-None-Match", tag)
	p.Must(unless(r.status == http.StatusOK && bytes.Equal(r.body, p.Outputs()["hero/atlas.png"]), "after a save: %d", r.status))
	p.Must(unless(bytes.Equal(p.get("/atlas/hero/atlas.png", "Range", "bytes=1-3").body, []byte("PNG")), "ranges are not honoured"))
}

func TestOnlyWhatPackratMadeIsServed(t *testing.T) {
	p := newProject(t, "")
	p.Write("dist/hero/notes.txt", []byte("private"))
	p.start()
	for _, path := range []string{
		"/atlas/hero/notes.txt", "/atlas/hero/.atlas.packrat", "/atlas/hero/..%2F..%2Fpackrat.toml", "/atlas/nobody/atlas.png", "/atlas/hero/",
		"/blob/" + spec.Sum([]byte(heroConfig)).String(), "/blob/nonsense.png", "/packrat.toml", "/.packrat/daemon.json", "/inspect/nobody",
	} {
		p.Must(unless(p.get(path).status == http.StatusNotFound, "%s is answered with %d", path, p.get(path).status))
	}
	p.Must(unless(p.request(http.MethodPost, "/status").status == http.StatusMethodNotAllowed, "POST is accepted"))
}

func TestBlobsOfRecentRevisionsStay(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	var history []art
	for range keptRevisions + 1 {
		p.put("a", p.sprite(12, 9))
		g.expect("atlas")
		history = append(history, maps.Clone(p.art))
	}
	for i, m := range g.heard[1:] {
		atlas, err := p.load(m.Sheet)
		if i == 0 {
			p.Must(unless(err != nil && p.get(m.Patches[0].URL).status == http.StatusNotFound, "a revision is kept for ever"))
			continue
		}
		p.Must(err)
		p.Must(atlas.Holds(history[i]))
		r := p.get(m.Patches[0].URL)
		p.Must(unless(m.Patches[0].URL == "/blob/"+spec.Sum(r.body).String()+".png" && strings.Contains(r.header.Get("Cache-Control"), "immutable"), "%v", r.header))
	}
}

func TestInspect(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	p.put("new", p.sprite(4, 4))
	m := g.expect("atlas")
	var overview spec.Overview
	p.getJSON("/inspect", &overview)
	p.Must(unless(len(overview.Builds) == 2 && overview.Builds[0].Frames == 5 && overview.Atlases[0].Decoded == 1, "%+v", overview))
	var origins spec.Origins
	p.getJSON("/inspect/hero", &origins)
	p.Must(unless(origins.Revision == m.Revision.Revision && origins.Sources["ui/ok"] == source("ui/ok"), "%+v", origins))
}

func TestIdleStreamsAreKeptAlive(t *testing.T) {
	p := newProject(t, "")
	p.attach(p.launch())
	pings := make(chan bool, 1000)
	conn, _ := p.dial("", websocket.DialOptions{OnPingReceived: func(context.Context, []byte) bool {
		pings <- true
		return false // like a game paused in a debugger
	}})
	go func() {
		defer close(pings)
		for err := error(nil); err == nil; {
			_, _, err = conn.Read(t.Context())
		}
	}()
	events := p.events()
	for line := ""; line != ": keep-alive\n"; {
		var err error
		line, err = events.ReadString('\n')
		p.Must(err)
	}
	for range writeTimeout/keepAlive + 2 {
		select {
		case open := <-pings:
			p.Must(unless(open, "a client that answers no ping is dropped"))
		case <-time.After(patience):
			t.Fatal("no ping")
		}
	}
}

func TestStalledClientsAreDroppedAndDelayNothing(t *testing.T) {
	p := newProject(t, "dedupe = false\n[[atlas.sprite]]\nmatch = 'n*/**'\ngrid = { frame_width = 1, frame_height = 1 }")
	// Each save changes 1,000 frames with long names, so that messages soon fill a socket.
	sheet := strings.Repeat("n", 200) + "/" + strings.Repeat("n", 200)
	save := func() { p.replace(source(sheet), storedPNG(p.sprite(40, 25))) }
	save()
	g := p.start()
	stalled := []io.Reader{p.stall("/events"), p.stall("/ws")}
	p.awaitClients(3)
	for sent := 0; sent < 8<<20; {
		save()
		sent += len(g.expect("atlas").raw)
	}
	p.awaitClients(1)
	for _, conn := range stalled {
		n, _ := io.Copy(io.Discard, conn)
		p.Must(unless(n < 8<<20, "a stalled client was sent all %d bytes", n))
	}
	p.Must(unless(p.join().atlases["hero"].Revision == g.atlases["hero"].Revision, "hello is behind"))
}

func TestAClientFarBehindIsDroppedAtOnce(t *testing.T) {
	h := newHub(store.NewMemory(), func([]byte) {})
	var dropped []int
	slow := h.subscribe(func() { dropped = append(dropped, 0) }, false)
	quick := h.subscribe(func() { dropped = append(dropped, 1) }, false)
	for n := range 2 * queuedMessages {
		<-quick.queue
		h.change(func() []any { return []any{spec.Removal{Atlas: fmt.Sprint(n)}} })
	}
	if !slices.Equal(dropped, []int{0}) || len(slow.queue) != queuedMessages {
		t.Errorf("dropped %v with %d messages queued", dropped, len(slow.queue))
	}
}

func TestStalledClientsCannotKeepTheDaemonRunning(t *testing.T) {
	p := newProject(t, "")
	p.start()
	socket := p.stall("/ws")
	p.awaitClients(2)
	p.stop()
	p.Must(socket.SetReadDeadline(time.Now().Add(patience)))
	data, err := io.ReadAll(socket)
	p.Must(unless(err == nil && bytes.Contains(data, []byte("the daemon is stopping")), "read %q, %v", data, err))
}
