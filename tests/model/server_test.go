package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"time"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testart"
	"github.com/packrat-build/packrat/internal/testproject"
)

// server is a running daemon.
type server struct {
	url    string
	cancel context.CancelFunc
	ended  chan error
	news   chan struct{}
}

func (w *world) glob(pattern string) []string {
	paths, err := filepath.Glob(w.Path(pattern))
	w.Must(err)
	return paths
}

func (w *world) start() {
	ctx, cancel := context.WithCancel(context.Background())
	s := &server{cancel: cancel, ended: make(chan error, 1), news: make(chan struct{}, 1)}
	ready := make(chan string)
	notify := func() {
		select {
		case s.news <- struct{}{}:
		default:
		}
	}
	go func() {
		s.ended <- daemon.Run(ctx, daemon.Options{
			Config: w.Path("packrat.toml"), Addr: "127.0.0.1:0",
			Ready: func(url string) { ready <- url }, Message: func([]byte) { notify() }, Report: func(spec.Report) { notify() },
		})
	}()
	select {
	case s.url = <-ready:
		w.server = s
	case err := <-s.ended:
		w.T.Fatal("the daemon did not start:", err)
	}
}

func (w *world) stop() {
	if s := w.server; s != nil {
		w.server = nil
		s.cancel()
		w.Must(<-s.ended)
	}
}

func (w *world) toggle(*rapid.T) {
	if w.server == nil {
		w.start()
		return
	}
	w.stop()
	w.Must(w.ownOutputs().Equal(w.Cold())) // before any build could put it right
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
	var answer command.Answer
	ctx := context.Background()
	w.Must(control.Find(ctx, w.Dir).Call(ctx, "do", command.Command{Build: &command.Request{}}, &answer))
	w.Must(testproject.Errors(answer.Build))
	w.drifted = false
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

// serves returns an error unless games are told of exactly the model's atlases and pictures.
func (s *server) serves(w *world) error {
	var hello spec.Hello
	status, err := s.get("/status")
	w.Must(err)
	w.Must(json.Unmarshal(status, &hello))
	wanted := w.wanted()
	if len(hello.Atlases) != len(wanted) || len(hello.Errors) > 0 {
		return fmt.Errorf("want %d atlases and no errors: %s", len(wanted), status)
	}
	for _, r := range hello.Atlases {
		manifest, err := s.get(r.Manifest)
		if err != nil || wanted[r.Atlas] == nil || r.Published != nil {
			return fmt.Errorf("%s is unwanted, unpublished or unreadable: %w", r.Atlas, err)
		}
		a, err := testart.Read(manifest, func(i int, _ string) ([]byte, error) { return s.get(r.Pages[i]) })
		if err == nil {
			err = a.Holds(wanted[r.Atlas])
		}
		if err != nil {
			return fmt.Errorf("as served, %s: %w", r.Atlas, err)
		}
	}
	return w.onDisk()
}

// await waits for the daemon to catch up.
func (s *server) await(w *world) {
	timeout := time.After(20 * time.Second)
	for err := s.serves(w); err != nil; err = s.serves(w) {
		select {
		case <-s.news:
		case <-timeout:
			w.T.Fatal("the daemon never caught up:", err, "; now:", s.serves(w))
		}
	}
}
