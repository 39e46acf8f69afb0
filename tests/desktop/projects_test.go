package desktop_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// inPrivateNetwork runs a test again with a loopback network of its own, and reports whether this is
// that run. There the usual ports are free, and only the test's own daemons can answer on them.
func inPrivateNetwork(t *testing.T) bool {
	if os.Getenv("PRIVATE_NETWORK") != "" {
		return true
	}
	if os.Getuid() != 0 {
		need.Missing(t, "root, to make network namespaces")
	}
	t.Parallel()
	// An X server there cannot tell which displays are taken, and would replace another's socket.
	const script = `ip link set lo up && mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && PRIVATE_NETWORK=1 exec "$@"`
	t.Log(run(t, "unshare", "--net", "--mount", "sh", "-c", script, "sh", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$"))
	return false
}

func TestTwoProjects(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	games := map[string][]string{
		"go":   {ebitengineGame(t)},
		"love": {"love", "."},
		"c":    {compile(t, "clang -std=c99", "game.c", run(t, "pkg-config", "--cflags", "--libs", "sdl2", "SDL2_image"))},
	}
	for name, command := range games {
		t.Run(name+"/no settings", func(t *testing.T) { sharePorts(t, command) })
		t.Run(name+"/a named address", func(t *testing.T) { shareAddress(t, command) })
	}
}

// twins returns two built projects with the same bytes. The name of the first needs escaping in a URL.
func twins(t *testing.T) (a, b *stage) {
	a, b = loveStage(t), loveStage(t)
	moved := filepath.Join(t.TempDir(), "a &in=é#%")
	check(t, os.Rename(a.Dir, moved))
	a.Dir = moved
	for _, s := range []*stage{a, b} {
		s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n[[atlas.sprite]]\nmatch = '*.png'\npivot = [0.5, 0.5]\n" + levels)
		s.Packrat("build").WantExit(0)
	}
	return a, b
}

// serveWith starts the daemon with no token.
func (s *stage) serveWith(addr string) {
	s.addr, s.token = addr, ""
	s.serve()
}

func (s *stage) edit(level string, seed uint64) {
	s.save("a", testart.Sprite(12, 12, seed))
	s.Write("levels/one.txt", []byte(level))
}

func (s *stage) refuses() {
	s.Helper()
	s.untilState("a refusal", problems, 1)
	s.untilDrawn()
	s.shows("its own art")
	if s.state(connected) != 0 || strings.Contains(s.game.Output(), "theirs") {
		s.Error("the game has followed another project")
	}
}

func (s *stage) follows(level string) {
	s.Helper()
	s.shows("its own project's save")
	s.untilPrinted("file one.txt: "+level, 1)
	s.untilState("no problem", problems, 0)
}

func sharePorts(t *testing.T, command []string) {
	a, b := twins(t)
	b.serveWith("")
	a.play("", command...)
	b.play("", command...)
	b.untilState("a connection", connected, 1)
	a.refuses()
	b.edit("theirs", 50)
	b.follows("theirs")
	a.refuses()

	a.serveWith("")
	if b.addr != "127.0.0.1:7225" || a.addr != "127.0.0.1:7226" {
		t.Errorf("the daemons are at %s and %s", b.addr, a.addr)
	}
	a.edit("ours", 51)
	a.follows("ours")

	a.daemon.Stop()
	b.daemon.Stop()
	a.serveWith("")
	b.untilState("a refusal", problems, 1)
	b.serveWith("")
	a.edit("ours again", 52)
	b.edit("theirs again", 53)
	a.follows("ours again")
	b.follows("theirs again")
}

func shareAddress(t *testing.T, command []string) {
	a, b := twins(t)
	b.edit("theirs", 60)
	b.serveWith("127.0.0.1:0")
	a.play(b.url, command...)
	a.refuses()

	b.daemon.Stop()
	a.edit("ours", 61)
	a.serveWith(b.addr)
	a.follows("ours")

	a.daemon.Stop()
	b.serve()
	a.refuses()
}

func TestACopyLeavesAGameToTheOriginal(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	original, repainted := twins(t)
	page, err := os.ReadFile(filepath.Join(original.Dir, "dist/hero/atlas.png"))
	check(t, err)
	status := func(s *stage) int {
		response, err := http.Head(fmt.Sprintf("%s/follow?wait=0&guessed&has=%x:hero", s.url, sha256.Sum256(page)))
		check(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	repainted.edit("theirs", 70)
	repainted.serveWith("")
	alone := status(repainted)
	original.serveWith("")
	if got := []int{alone, status(repainted), status(original)}; !slices.Equal(got, []int{200, 421, 200}) {
		t.Errorf("the copy alone, the copy and the original answered %v", got)
	}
}

func TestAChosenAddressThatIsTakenIsAnError(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	a, b := twins(t)
	a.serveWith("")
	b.configure("[serve]\naddr = 7225")
	out, err := b.Command("packrat", "serve").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "cannot listen on 127.0.0.1:7225:") {
		t.Errorf("%v: %s", err, out)
	}
}
