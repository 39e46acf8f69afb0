//go:build servers

package servers

import (
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

const timeout = 3 * time.Minute

// patient keeps a busy machine from looking like a slow server.
var patient = "PACKRAT_REMOTE_TIMEOUT=" + timeout.String()

func TestMain(m *testing.M) { testproject.Main(m) }

type account struct{ name, secret string }

var (
	writer   = account{"writer-7c1e", "secret-of-the-writer"}
	reader   = account{"reader-92ab", "secret-of-the-reader"}
	stranger = account{writer.name, "a-guess-at-the-secret"}
)

// server is a running server with the accounts writer and reader.
type server struct {
	addr string
	kill func()
	// env returns the settings that reach a folder of this kind of server at addr.
	env func(addr, folder string, as account) []string
	// list returns the names in a folder, sorted.
	list func(t *testing.T, folder string) []string
	// remove deletes an entry, as an expiry rule would.
	remove func(t *testing.T, folder, name string)
}

// team is one test's own folder on a server.
type team struct {
	*server
	*testing.T
	folder string
}

// via returns the environment of a job that reaches the server through addr.
func (t team) via(addr string, as account, mode string) []string {
	return append(t.env(addr, t.folder, as), patient, "PACKRAT_REMOTE_MODE="+mode)
}

// job returns a fresh checkout of the usual art.
func (t team) job(as account, mode string) *testproject.Project {
	t.Helper()
	return checkout.New(t.T, checkout.Art(), t.via(t.addr, as, mode)...)
}

// seed builds the usual art and uploads it.
func (t team) seed() *testproject.Project {
	t.Helper()
	c := t.job(writer, "read-write")
	c.PackratBuild().WantWork(cold, cold, cold)
	return c
}

func (t team) entries() []string { return t.list(t.T, t.folder) }

// remote gives a test the writer's access to the entries.
func (t team) remote() *cache.Remote {
	t.Helper()
	return openRemote(t.T, t.via(t.addr, writer, "read-write"), func(warning string) { t.Error(warning) })
}

func openRemote(t *testing.T, env []string, warn func(string)) *cache.Remote {
	t.Helper()
	values := map[string]string{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	r, err := cache.OpenRemote(cache.RemoteOptions{
		URL: values["PACKRAT_REMOTE"], Write: true, Warn: warn, Getenv: func(name string) string { return values[name] },
	})
	check(t, err)
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// freePorts returns ports that were free a moment ago, for servers that cannot pick their own.
func freePorts(t *testing.T, n int) (ports []string) {
	t.Helper()
	for range n {
		l := listen(t)
		defer l.Close()
		ports = append(ports, strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// launch starts a server in dir and waits until it is ready. It returns a function that kills it.
func launch(t *testing.T, dir string, ready func() bool, program string, args ...string) (kill func()) {
	t.Helper()
	cmd := exec.Command(program, args...)
	if cmd.Err != nil {
		t.Fatalf("%v; scripts/test-servers installs the servers", cmd.Err)
	}
	// An empty environment keeps the user's own settings, such as AWS keys, from the server.
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}
	server := testproject.Spawn(t, cmd)
	t.Cleanup(server.Kill)
	server.Until(t, program, ready)
	return server.Kill
}
