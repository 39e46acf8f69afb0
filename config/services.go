package config

import (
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

func (d *decoder) serve(table *value, s *Serve) {
	d.table(table, "in [serve]", fields{
		"addr": func(v *value) { d.address(v, &s.Addr) },
		"origins": func(v *value) {
			for _, item := range v.list() {
				s.Origins = append(s.Origins, d.origin(item))
			}
		},
		"poll":   func(v *value) { d.boolean(v, &s.Poll) },
		"memory": func(v *value) { d.byteSize(v, &s.Memory, minStore) },
	})
}

func (d *decoder) address(v *value, to *string) {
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
	*to = addr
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

func (d *decoder) cache(table *value, c *Cache) {
	d.table(table, "in [cache]", fields{
		"dir": func(v *value) {
			if d.path(v, &c.Dir) {
				c.Dir = absolute(d.dir, c.Dir)
			}
		},
		"max_size":    func(v *value) { d.byteSize(v, &c.MaxSize, minStore) },
		"remote":      func(v *value) { d.remote(v, &c.Remote) },
		"remote_mode": func(v *value) { d.choice(v, &c.RemoteMode, "read", "read-write") },
	})
}

// remote never quotes its value, which may hold a secret.
func (d *decoder) remote(v *value, to *string) {
	switch u, err := url.Parse(strings.TrimSpace(v.text)); {
	case err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "s3"}, u.Scheme):
		d.fail(v, "must be a URL that starts with https://, http:// or s3://")
	case u.User != nil:
		d.fail(v, "holds credentials, which do not belong in a shared file; give them in the environment")
	default:
		*to = u.String()
	}
}
