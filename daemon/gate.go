package daemon

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/command/control"
)

// gate decides who is answered. Any web page can make a browser call a loopback port, and
// anyone on the network can call any other, so both Host and Origin are checked, and off
// loopback a token too.
type gate struct {
	bound   *net.TCPAddr
	local   string // host:port, as this machine reaches the daemon
	token   string // empty when none is needed
	secret  string // of the control routes
	origins func() []string
	// ownToken says that the token was made up here, so whoever has it means this daemon.
	ownToken bool
}

func (d *daemon) listen(project *config.Project) (net.Listener, error) {
	listener, err := bind(d.Addr, project)
	if err != nil {
		return nil, err
	}
	g := &gate{bound: listener.Addr().(*net.TCPAddr), token: d.Token, origins: func() []string { return d.config.Load().Serve.Origins }}
	g.local = g.bound.String()
	if g.bound.IP.IsUnspecified() {
		g.local = net.JoinHostPort("127.0.0.1", strconv.Itoa(g.bound.Port))
	}
	if g.token == "" && !g.bound.IP.IsLoopback() {
		g.token = strings.ToLower(rand.Text())
		g.ownToken = true
	}
	d.gate = g
	return listener, nil
}

func (g *gate) url(hostPort string) string {
	if g.token == "" {
		return "http://" + hostPort
	}
	return "http://" + hostPort + "/?token=" + url.QueryEscape(g.token)
}

// remoteURLs returns the URLs by which other devices reach the daemon.
func (g *gate) remoteURLs() (urls []string) {
	if !g.bound.IP.IsUnspecified() && !g.bound.IP.IsLoopback() {
		return []string{g.url(g.local)}
	}
	addrs, _ := net.InterfaceAddrs()
	for _, a := range addrs {
		if network, ok := a.(*net.IPNet); ok && g.bound.IP.IsUnspecified() && network.IP.IsGlobalUnicast() {
			urls = append(urls, g.url(net.JoinHostPort(network.IP.String(), strconv.Itoa(g.bound.Port))))
		}
	}
	return urls
}

func isLoopback(host string) bool {
	host = strings.ToLower(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// hostAllowed refuses names that a stranger's DNS could point at this machine. An address
// cannot be rebound, and is let in wherever a token guards the daemon.
func (g *gate) hostAllowed(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	return host == "" || isLoopback(host) || g.token != "" && net.ParseIP(host) != nil ||
		slices.ContainsFunc(g.origins(), func(origin string) bool {
			u, err := url.Parse(origin)
			return err == nil && strings.EqualFold(u.Hostname(), host)
		})
}

func (g *gate) originAllowed(origin, host string) bool {
	if slices.ContainsFunc(g.origins(), func(o string) bool { return o == "*" || strings.EqualFold(o, origin) }) {
		return true
	}
	u, err := url.Parse(origin)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && (isLoopback(u.Hostname()) || u.Host != "" && u.Host == host)
}

// askerAllowed reports whether the page that caused a request may have the answer. A browser names
// no Origin for an <img> or a <link>, but it says whether the page is on another site, and which.
func (g *gate) askerAllowed(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return g.originAllowed(origin, r.Host)
	}
	opensWindow := r.Header.Get("Sec-Fetch-Mode") == "navigate" && r.Header.Get("Sec-Fetch-Dest") == "document"
	if r.Header.Get("Sec-Fetch-Site") != "cross-site" || opensWindow {
		return true
	}
	page, err := url.Parse(r.Referer())
	if err != nil || page.Host == "" {
		return g.originAllowed("null", r.Host)
	}
	return g.originAllowed(page.Scheme+"://"+page.Host, r.Host)
}

func sameSecret(given, want string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

// hasToken also leaves a cookie, by which the viewer's page loads its own scripts.
func (g *gate) hasToken(w http.ResponseWriter, r *http.Request) bool {
	name, value := "packrat-"+strconv.Itoa(g.bound.Port), url.QueryEscape(g.token)
	cookie, err := r.Cookie(name)
	hasCookie := err == nil && sameSecret(cookie.Value, value)
	if g.token == "" || hasCookie || sameSecret(r.Header.Get("Authorization"), "Bearer "+g.token) {
		return true
	}
	if !sameSecret(r.URL.Query().Get("token"), g.token) {
		return false
	}
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
	return true
}

// guard lets through the requests that may be answered.
func (g *gate) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		header.Set("X-Content-Type-Options", "nosniff")
		// A style sheet must be able to say where it is from when it loads its page, but never with the token.
		header.Set("Referrer-Policy", "strict-origin")
		header["Vary"] = []string{"Origin", "Sec-Fetch-Site"}
		switch {
		case !g.hostAllowed(r.Host):
			http.Error(w, "this host name is not allowed; use the daemon's address, or list the name in `origins` under [serve]", http.StatusForbidden)
			return
		case strings.HasPrefix(r.URL.Path, "/control/"):
			if origin != "" || !sameSecret(r.Header.Get(control.SecretHeader), g.secret) {
				http.Error(w, "control routes are for the packrat command of the project's owner", http.StatusForbidden)
			} else {
				next.ServeHTTP(w, r)
			}
			return
		case !g.askerAllowed(r):
			http.Error(w, "this origin is not allowed; add it to `origins` under [serve] in packrat.toml", http.StatusForbidden)
			return
		case origin != "":
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "ETag")
		}
		switch {
		case r.Method == http.MethodOptions:
			header.Set("Access-Control-Allow-Methods", "GET, HEAD")
			header.Set("Access-Control-Allow-Headers", "Authorization, Cache-Control, If-None-Match, Last-Event-ID")
			header.Set("Access-Control-Allow-Private-Network", "true")
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
		case !g.hasToken(w, r):
			http.Error(w, "a token is needed; open the URL that `packrat status` prints", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
