package config

import (
	"math"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Serve holds the [serve] table.
type Serve struct {
	Addr    string   // host:port
	Origins []string // allowed beside loopback ones, as browsers send them
	Poll    bool
	Memory  int64 // bytes kept to make rebuilds quick
}

// Cache holds the [cache] table.
type Cache struct {
	Dir        string // absolute, or empty for the usual place
	MaxSize    int64  // bytes
	Remote     string // a URL without credentials, or empty
	RemoteMode string // "read" or "read-write"
}

var (
	defaultServe = Serve{Addr: "127.0.0.1:7225", Memory: 256 << 20}
	defaultCache = Cache{MaxSize: 1 << 30, RemoteMode: "read"}
)

// minStore catches a size whose unit was forgotten, as in memory = 256.
const minStore = 16 << 10

var serveKeys = keyTable[Serve]{
	newKey("addr", "the host and port to listen on, or a port alone; port 0 picks a free one; by default, the first free port from 7225 to 7232",
		either(someText, wholeNumber(0, math.MaxUint16)), (*decoder).address),
	newKey("origins", "web origins that may use the daemon, beside those on this computer", oneOrList(someText, 0, unbounded), (*decoder).origins),
	boolKey("poll", "look for changes by polling, for drives that send no events", func(s *Serve) *bool { return &s.Poll }),
	sizeKey("memory", "the memory kept to make rebuilds quick, such as 256MiB", minStore, func(s *Serve) *int64 { return &s.Memory }),
}

var cacheKeys = keyTable[Cache]{
	newKey("dir", "the folder of the local cache; by default, .packrat/cache", someText, (*decoder).cacheDir),
	sizeKey("max_size", "the size past which the least recently used entries are removed, such as 1GiB", minStore,
		func(c *Cache) *int64 { return &c.MaxSize }),
	newKey("remote", "the URL of a shared cache; credentials come from the environment", textLike("^("+strings.Join(remoteSchemes, "|")+")://"),
		func(d *decoder, v *value, c *Cache) { d.remote(v, &c.Remote) }),
	wordKey("remote_mode", "whether builds also upload to the shared cache", func(c *Cache) *string { return &c.RemoteMode }, "read", "read-write"),
}

var remoteSchemes = []string{"http", "https", "s3"}

func (d *decoder) origins(v *value, s *Serve) {
	for _, item := range v.list() {
		s.Origins = append(s.Origins, d.origin(item))
	}
}

func (d *decoder) address(v *value, s *Serve) {
	addr := strings.TrimSuffix(strings.TrimPrefix(v.word(), "http://"), "/")
	if !strings.Contains(addr, ":") {
		addr = "127.0.0.1:" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil || v.kind == kindDate || strings.ContainsAny(host, " /") {
		d.fail(v, `must be a host and port such as %q, or a port alone, not %s`, defaultServe.Addr, v)
		return
	}
	s.Addr = addr
	d.addrChosen = true
}

func (d *decoder) origin(v *value) string {
	if _, ok := d.text(v); !ok {
		return ""
	}
	if v.word() == "*" || v.word() == "null" {
		return v.word()
	}
	u, err := url.Parse(v.word())
	if err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") ||
		strings.TrimSuffix(v.word(), "/") != u.Scheme+"://"+u.Host {
		d.fail(v, `must hold origins such as "https://game.example:8443", with a scheme and no path, not %s`, v)
		return ""
	}
	// Browsers leave out the usual port.
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
}

func (d *decoder) cacheDir(v *value, c *Cache) {
	if d.path(v, &c.Dir) {
		c.Dir = absolute(d.dir, c.Dir)
	}
}

// remote never quotes its value, which may hold a secret.
func (d *decoder) remote(v *value, to *string) {
	switch u, err := url.Parse(strings.TrimSpace(v.text)); {
	case err != nil || u.Host == "" || !slices.Contains(remoteSchemes, u.Scheme):
		d.fail(v, "must be a URL that starts with https://, http:// or s3://")
	case u.User != nil:
		d.fail(v, "holds credentials, which do not belong in a shared file; give them in the environment")
	default:
		*to = u.String()
	}
}
