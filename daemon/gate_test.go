package daemon

import (
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/packrat-build/packrat/internal/command/control"
)

func (p *project) wantStatus(want int, method, path string, headers ...string) response {
	p.Helper()
	r := p.request(method, path, headers...)
	if r.status != want {
		p.Errorf("%s %s %q: %d, want %d", method, path, headers, r.status, want)
	}
	return r
}

func TestHostsAreChecked(t *testing.T) {
	p := newProject(t, "[serve]\norigins = ['https://game.example']")
	p.start()
	for host, want := range map[string]int{
		"localhost:1": 200, "LOCALHOST": 200, "game.localhost:80": 200, "[::1]:7": 200, "game.example:7225": 200,
		"other.example": 403, "localhost.example": 403, "127.0.0.1.example": 403, "192.0.2.1:7225": 403,
	} {
		p.wantStatus(want, "GET", "/status", "Host", host)
	}
	_, status := p.dial("", websocket.DialOptions{Host: "other.example"})
	p.Must(unless(status == 403, "a WebSocket for another host got %d", status))
}

func TestOriginsAreChecked(t *testing.T) {
	p := newProject(t, "[serve]\norigins = ['https://game.example']")
	g := p.start()
	for origin, allowed := range map[string]bool{
		"http://localhost:5173": true, "https://127.0.0.1": true, "http://[::1]:3000": true, "https://game.example": true,
		"http://game.example": false, "https://game.example:8443": false, "http://localhost.example": false, "null": false, "file://": false,
	} {
		want, socket, preflight, echo := 403, 403, 403, ""
		if allowed {
			want, socket, preflight, echo = 200, 101, 204, origin
		}
		for _, path := range []string{"/status", "/events", "/atlas/hero/atlas.png", g.atlases["hero"].Manifest, "/inspect"} {
			h := p.wantStatus(want, "HEAD", path, "Origin", origin).header
			p.Must(unless(h.Get("Access-Control-Allow-Origin") == echo && h.Get("Vary") == "Origin", "%s from %s: %v", path, origin, h))
		}
		h := p.wantStatus(preflight, "OPTIONS", "/status", "Origin", origin).header
		p.Must(unless(strings.Contains(h.Get("Access-Control-Allow-Headers"), "Authorization") == allowed, "preflight from %s: %v", origin, h))
		_, status := p.dial("", websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		p.Must(unless(status == socket, "a WebSocket from %s got %d", origin, status))
	}

	p.configure("[serve]\norigins = ['null']")
	p.eventually(func() error { return unless(p.get("/status", "Origin", "null").status == 200, "origins do not reload") })
	p.wantStatus(403, "GET", "/status", "Origin", "https://game.example")
}

func TestAToken(t *testing.T) {
	p := newProject(t, "")
	p.Token = "sesame"
	g := p.start()
	p.Must(unless(p.card().URL == p.url+"/?token=sesame", "the URL is %s", p.card().URL))
	for _, path := range []string{"/", "/status", "/events", "/inspect", "/atlas/hero/atlas.png", g.atlases["hero"].Manifest} {
		p.wantStatus(401, "HEAD", path)
		p.wantStatus(401, "HEAD", path+"?token=sesam", "Authorization", "Bearer sesame!")
		p.wantStatus(200, "HEAD", path, "Authorization", "Bearer sesame")
		cookie, _, _ := strings.Cut(p.wantStatus(200, "HEAD", path+"?token=sesame").header.Get("Set-Cookie"), ";")
		p.wantStatus(200, "HEAD", path, "Cookie", cookie)
		p.wantStatus(401, "HEAD", path, "Cookie", cookie+"x")
	}
	for query, want := range map[string]int{"": 401, "?token=sesame": 101} {
		_, status := p.dial(query, websocket.DialOptions{})
		p.Must(unless(status == want, "/ws%s got %d", query, status))
	}
	p.wantStatus(204, "OPTIONS", "/status", "Origin", "http://localhost:1")
	p.wantStatus(200, "GET", "/status?token=sesame", "Host", "192.0.2.1:7225", "Origin", "http://192.0.2.1:7225")
	p.wantStatus(403, "GET", "/status?token=sesame", "Host", "192.0.2.1:7225", "Origin", "http://192.0.2.1:5173")
	p.wantStatus(403, "GET", "/status?token=sesame", "Host", "other.example")
	p.wantStatus(403, "POST", "/control/stop?token=sesame")
}

func TestListeningOnEveryAddressNeedsAToken(t *testing.T) {
	p := newProject(t, "")
	p.Addr = "0.0.0.0:0"
	p.attach(p.launch())
	url, token, _ := strings.Cut(p.card().URL, "/?token=")
	p.Must(unless(strings.HasPrefix(url, "http://127.0.0.1:") && len(token) >= 26, "the URL is %s", p.card().URL))
	p.wantStatus(401, "GET", "/status")
	p.wantStatus(401, "GET", "/status?token=", "Authorization", "Bearer ")
	p.wantStatus(200, "GET", "/status?token="+token)
}

func TestControlNeedsTheOwnersSecret(t *testing.T) {
	p := newProject(t, "[serve]\norigins = ['*']")
	p.start()
	secret := p.card().Secret
	for _, path := range []string{"/control/status", "/control/stop", "/control/do"} {
		p.wantStatus(403, "POST", path)
		p.wantStatus(403, "POST", path, control.SecretHeader, secret[1:])
		p.wantStatus(403, "POST", path, control.SecretHeader, secret, "Origin", p.url)
	}
	p.wantStatus(400, "POST", "/control/do", control.SecretHeader, secret)
	r := p.wantStatus(200, "POST", "/control/status", control.SecretHeader, secret)
	p.Must(unless(!strings.Contains(string(r.body), secret), "the secret is in %s", r.body))
	info, err := os.Stat(p.Path(".packrat/daemon.json"))
	p.Must(err)
	p.Must(unless(runtime.GOOS == "windows" || info.Mode().Perm() == 0o600, "the card's mode is %v", info.Mode()))
}

func TestOnlyAllowedPagesCanEmbed(t *testing.T) {
	p := newProject(t, "[serve]\norigins = ['https://game.example']")
	p.start()
	embed := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "no-cors", "Sec-Fetch-Dest", "image", "Referer"}
	for page, want := range map[string]int{
		"https://other.example/": 403, "": 403, "http://localhost.other.example/": 403,
		"http://localhost:5173/": 200, "https://game.example/play": 200,
	} {
		p.wantStatus(want, "GET", "/atlas/hero/atlas.png", append(embed[:len(embed):len(embed)], page)...)
	}
	for destination, want := range map[string]int{"document": 200, "iframe": 403} {
		p.wantStatus(want, "GET", "/", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate", "Sec-Fetch-Dest", destination)
	}
}
