// Package daemon is `packrat serve`: it watches a project, repacks what changes, and tells
// running games.
//
// One goroutine owns the pipeline. It hands immutable snapshots to the hub, which is all that
// the HTTP side ever sees, so no client can delay a build.
package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/pipeline"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/version"
	"github.com/packrat-build/packrat/watch"
)

// Options says what to serve. Those that are set win over the config file. The functions may be
// nil, and are called one at a time.
type Options struct {
	Config   string // the path of packrat.toml
	Addr     string // host:port; port 0 picks one
	Poll     bool
	Token    string // required of every client; off loopback, one is made up if none is given
	CacheDir string

	// Ready is called once the project is watched and the first build is done, with the URL that
	// this machine's browser should open.
	Ready func(url string)
	// Report hears of each build that did or found something, from the first on.
	Report func(spec.Report)
	// Message hears each message that games are sent after Ready, as a line of JSON.
	Message func(json []byte)
	// Notice hears what a person should know: warnings, config errors, addresses.
	Notice func(text string)
}

// farewell is how long a stopping daemon waits for clients to take their last messages.
const farewell = time.Second

// daemon is the state of one Run.
type daemon struct {
	Options
	ears    ears
	project atomic.Pointer[config.Project]
	started time.Time
	stop    context.CancelFunc
	done    <-chan struct{} // closed when the loop takes no more commands

	gate     *gate
	hub      *hub
	watcher  *watch.Watcher
	pipeline *pipeline.Pipeline
	commands chan func()

	claim
	configState
}

// Run serves until ctx is done or `packrat stop` is run, then makes the outputs canonical and
// returns nil. A mistake in the config is returned as spec.Problems.
func Run(ctx context.Context, o Options) error {
	project, err := pipeline.Load(o.Config)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	d := &daemon{Options: o, started: time.Now(), stop: stop, done: ctx.Done(), commands: make(chan func())}
	d.ears.Options = &d.Options
	d.project.Store(project)

	lock, other, err := control.Await(ctx, project.Dir, func() { d.ears.notice("waiting for another packrat to finish with this project") })
	switch {
	case ctx.Err() != nil && lock == nil:
		return nil // being told to stop is no failure
	case err != nil:
		return fmt.Errorf("%s cannot be used: %w; make the project's folder writable", control.StateDir(project.Dir), disk.Cause(err))
	case other != nil:
		return fmt.Errorf("this project is already served at %s (process %d); use that, or run `packrat stop` first", other.URL, other.PID)
	}
	d.lock = lock
	defer func() { d.lock.Release() }()
	listener, err := d.listen(project)
	if err != nil {
		return err
	}
	defer listener.Close()
	d.card = &control.Daemon{Dir: project.Dir, Addr: d.gate.local, URL: d.gate.url(d.gate.local), PID: os.Getpid(), Version: version.String(), Secret: rand.Text()}
	d.gate.secret = d.card.Secret

	d.watcher = watch.New(watch.Options{Poll: o.Poll || project.Serve.Poll, Notice: d.ears.notice})
	defer d.watcher.Close()
	d.pipeline = pipeline.Open(project, pipeline.Options{
		StateDir: control.StateDir(project.Dir), CacheDir: o.CacheDir, Daemon: true,
		Warn: d.ears.warn, Done: d.built, Watch: d.watch,
	})
	d.hub = newHub(d.pipeline.Release, d.ears.message)

	requests, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	server := &http.Server{
		Handler: d.routes(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return requests },
	}
	failed := make(chan error, 1)
	go func() {
		failed <- server.Serve(listener)
		stop()
	}()
	if err = d.card.Announce(); err == nil {
		d.loop(ctx)
		if d.reclaim(ctx) == "" {
			// Games are told of the canonical layout too, since that is what their files now hold.
			d.pipeline.Finish(context.WithoutCancel(ctx))
		}
		if d.lock.Held() {
			d.card.Withdraw()
		}
	}
	defer time.AfterFunc(farewell, abort).Stop()
	d.hub.close()
	if server.Shutdown(requests) != nil {
		_ = server.Close()
	}
	if serving := <-failed; !errors.Is(serving, http.ErrServerClosed) {
		return serving
	}
	return err
}

func (d *daemon) built(e pipeline.Event) {
	d.hub.report(e)
	d.ears.report(e.Report)
}

func (d *daemon) watch(targets []pipeline.Target) {
	all := []watch.Target{{Path: d.card.Dir}, {Path: control.StateDir(d.card.Dir)}}
	for _, t := range targets {
		all = append(all, watch.Target(t))
	}
	d.watcher.Watch(all)
}
