package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// server is a running daemon.
type server struct {
	*testproject.Daemon
	url  string
	news chan struct{}
}

func (w *world) glob(pattern string) []string {
	paths, err := filepath.Glob(w.Path(pattern))
	w.Must(err)
	return paths
}

func (w *world) start() {
	s := &server{news: make(chan struct{}, 1)}
	notify := func() {
		select {
		case s.news <- struct{}{}:
		default:
		}
	}
	s.Daemon = w.Launch(func(ctx context.Context, ready func(string)) error {
		return daemon.Run(ctx, daemon.Options{
			Config: w.Path("packrat.toml"), Addr: "127.0.0.1:0",
			Ready: ready, Message: func([]byte) { notify() }, Report: func(spec.Report) { notify() },
		})
	})
	s.url, w.server = s.Await().String(), s
}

func (w *world) stop() {
	if w.server != nil {
		w.server.Stop()
		w.server = nil
	}
}

func (w *world) toggle(*rapid.T) {
	if w.server == nil {
		w.start()
		return
	}
	w.stop()
	w.Must(w.equalsCold()) // before any build could put it right
}

func (w *world) restart(t *rapid.T) {
	if w.server != nil {
		w.toggle(t)
		w.add(t) // while nobody watches
	}
	w.start()
}

func (w *world) handOver(t *rapid.T) {
	if w.server == nil {
		w.Must(testproject.Errors(w.Try(command.Request{Force: true})))
		return
	}
	if rapid.Bool().Draw(t, "right after a save") {
		w.add(t)
	}
	w.request(command.Request{})
}

// request has a build made: by the daemon, if one runs.
func (w *world) request(r command.Request) {
	if w.server == nil {
		w.Must(testproject.Errors(w.Try(r)))
		return
	}
	var answer command.Answer
	ctx := context.Background()
	w.Must(control.Find(ctx, w.Dir).Call(ctx, "do", command.Command{Build: &r}, &answer))
	w.Must(testproject.Errors(answer.Build))
}

func (s *server) get(path string) ([]byte, error) {
	resp, err := http.Get(s.url + path)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", path, resp.Status)
	}
	return io.ReadAll(resp.Body)
}

// serves returns an error unless games are told of exactly the model's atlases, pictures and
// files, and the disk has them too.
func (s *server) serves(w *world) error {
	var hello spec.Hello
	status, err := s.get("/status")
	w.Must(err)
	w.Must(json.Unmarshal(status, &hello))
	if len(hello.Atlases) != len(w.folders)+lastingAtlases || len(hello.Errors) > 0 {
		return fmt.Errorf("want %d atlases and no errors: %s", len(w.folders)+lastingAtlases, status)
	}
	for _, r := range hello.Atlases {
		if err := s.servesAtlas(w.parts[r.Atlas], r); err != nil {
			return fmt.Errorf("as served, %s: %w", r.Atlas, err)
		}
	}
	if err := w.servesFiles(hello); err != nil {
		return err
	}
	return w.atlasesOnDisk()
}

func (s *server) servesAtlas(p *part, r spec.Revision) error {
	if p == nil || r.Published != nil {
		return errors.New("it is unwanted or unpublished")
	}
	// The URLs hold the hashes of their contents.
	return p.verifyOnce(fmt.Sprint(r.Manifest, r.Pages), func() (*testart.Atlas, error) {
		manifest, err := s.get(r.Manifest)
		if err != nil {
			return nil, err
		}
		return testart.Read(manifest, func(i int, _ string) ([]byte, error) { return s.get(r.Pages[i]) })
	})
}

// servesFiles compares the groups with a cold build.
func (w *world) servesFiles(hello spec.Hello) error {
	want := map[string]string{}
	for _, name := range []string{"chained", "extra"} {
		w.parts[name].buildCold(w.T, w.lockLines()[name])
		for file, data := range w.parts[name].cold {
			if !isLedger(file) && !strings.HasPrefix(file, "chained/") {
				want[file] = spec.Sum(data).String()
			}
		}
	}
	if len(hello.Files) != len(want) {
		return fmt.Errorf("the files are %+v, want %v", hello.Files, want)
	}
	for _, f := range hello.Files {
		file := f.Group + "/" + f.Path
		data, _ := os.ReadFile(w.Path("dist/" + file))
		if spec.Sum(data).String() != want[file] || !strings.Contains(f.URL, want[file]) {
			return fmt.Errorf("%s is not a cold build's, on disk or at %s", file, f.URL)
		}
	}
	return nil
}

// await waits until the daemon has caught up, which is when check passes.
func (s *server) await(w *world, check func() error) {
	timeout := time.After(2 * time.Minute) // many runs may share a busy machine
	for err := check(); err != nil; err = check() {
		select {
		case <-s.news:
		case <-time.After(100 * time.Millisecond): // no message tells of the lock
		case <-timeout:
			w.T.Fatal("the daemon never caught up:", err)
		}
	}
}
