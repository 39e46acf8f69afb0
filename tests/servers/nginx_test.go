//go:build servers

package servers

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {}
http {
	access_log off;
	client_body_temp_path temp;
	fastcgi_temp_path temp;
	proxy_temp_path temp;
	scgi_temp_path temp;
	uwsgi_temp_path temp;
	server {
		listen %s;
		%s
	}
}
`

func TestNginx(t *testing.T) {
	t.Parallel()
	runSuite(t, startNginx(t))
}

// startNginx serves the very location block that the manual gives.
func startNginx(t *testing.T) *server {
	manual, err := os.ReadFile("../../docs/guides/ci.md")
	check(t, err)
	_, location, _ := strings.Cut(string(manual), "```nginx\n")
	location, _, _ = strings.Cut(location, "```")

	dir, addr := t.TempDir(), "127.0.0.1:"+freePorts(t, 1)[0]
	location = strings.NewReplacer("/srv/cache", dir, "/etc/nginx", dir).Replace(location)
	line := func(a account) string { return a.name + ":{PLAIN}" + a.secret + "\n" }
	testart.Tree{
		"nginx.conf":      fmt.Appendf(nil, nginxConfig, addr, location),
		"packrat-readers": []byte(line(reader) + line(writer)),
		"packrat-writers": []byte(line(writer)),
	}.Write(t, dir)
	ready := func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	}
	return &server{
		addr: addr,
		kill: launch(t, dir, ready, "nginx", "-p", dir, "-c", filepath.Join(dir, "nginx.conf"), "-e", "stderr"),
		env: func(addr, folder string, as account) []string {
			return []string{"PACKRAT_REMOTE=http://" + addr + "/packrat/" + folder, "PACKRAT_REMOTE_USER=" + as.name, "PACKRAT_REMOTE_PASSWORD=" + as.secret}
		},
		list: func(t *testing.T, folder string) (names []string) {
			entries, err := os.ReadDir(filepath.Join(dir, "packrat", folder))
			if !os.IsNotExist(err) {
				check(t, err)
			}
			for _, e := range entries {
				names = append(names, e.Name())
			}
			return names
		},
		remove: func(t *testing.T, folder, name string) {
			check(t, os.Remove(filepath.Join(dir, "packrat", folder, name)))
		},
	}
}
