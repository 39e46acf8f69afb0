//go:build unix

package api_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

const released = "9706786"

// patience is how long any one event is waited for.
const patience = 2 * time.Minute

// screen is what a game shows: the pixels of each ATLAS/KEY in hexadecimal, and any "problem".
type screen map[string]string

// games are two programs on the released clients, and the screens that each reports.
type games map[string]chan screen

// checkOutRelease returns a folder with the released clients, in which the Go game is compiled.
func checkOutRelease(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "game"), os.DirFS("testdata/game")))
	const script = `git -C ../.. archive "$0" go.mod go.sum client internal | tar -x -C "$1" && cd "$1" && go build -o game/game ./game`
	out, err := exec.Command("sh", "-c", script, released, dir).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

func startGames(t *testing.T, dist, daemonURL string) games {
	old := checkOutRelease(t)
	g := games{"go": make(chan screen), "browser": make(chan screen)}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata/game")))
	mux.Handle("/client/", http.FileServer(http.Dir(filepath.Join(old, "client/js/dist/site"))))
	mux.Handle("/dist/", http.StripPrefix("/dist", http.FileServer(http.Dir(dist))))
	mux.HandleFunc("/report/{game}", func(_ http.ResponseWriter, r *http.Request) {
		var s screen
		if json.NewDecoder(r.Body).Decode(&s) != nil {
			return
		}
		select {
		case g[r.PathValue("game")] <- s:
		default:
		}
	})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)

	start(t, filepath.Join(old, "game/game"), dist, daemonURL, site.URL+"/report/go")
	start(t, cmp.Or(os.Getenv("CHROMIUM"), "chromium"),
		"--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--force-color-profile=srgb",
		"--disable-background-networking", "--disable-component-update", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir="+t.TempDir(), site.URL+"/?daemon="+url.QueryEscape(daemonURL))
	return g
}

// start runs a program, with its children, until the test ends.
func start(t *testing.T, program string, args ...string) {
	cmd := exec.Command(program, args...)
	var output bytes.Buffer
	cmd.Stderr = &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s: %s", program, &output)
		}
	})
}

// show waits until every game shows exactly this.
func (g games) show(t *testing.T, want screen) {
	t.Helper()
	timeout := time.After(patience)
	for name, reports := range g {
		var last screen
		for !maps.Equal(last, want) {
			select {
			case last = <-reports:
			case <-timeout:
				t.Fatalf("the %s game shows %v, want %v", name, last, want)
			}
		}
	}
}
