// Package daemon is `packrat serve`: it watches a project, repacks what changes, and tells
// running games.
//
// One goroutine, the loop, follows the config and routes changes to targets. Each target is built
// by a job of its own, which hands an immutable snapshot to the hub. The HTTP side reads only the
// hub and the store, so no client can delay a build.
//
// The package is packrat's own, and makes no promise of compatibility.
package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
	"github.com/packrat-build/packrat/watch"
)

// Options says what to serve. Those that are set win over the config file. The functions may be
// nil, and are called one at a time.
type Options struct {
	Config   string // the path of packrat.toml
	Addr     string // host:port; port 0 picks one. With none here or in the config, the first free port from 7225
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
	// Progress hears how far a target is, from 0 to 1. Unlike the others, it is called from any goroutine.
	Progress func(id string, done float64)
}

// farewell is how long a stopping daemon waits for clients to take their last messages.
const farewell = time.Second

// daemon is the state of one Run.
type daemon struct {
	Options
	callbacks callbacks
	clock     schedule.Clock
	started   time.Time
	stop      context.CancelFunc
	ctx       context.Context // done once the daemon takes no more work

	gate      *gate
	hub       *hub
	browsers  browsers
	watcher   *watch.Watcher
	scheduler *schedule.Scheduler
	builder   *build.Builder
	followers followers
	mail      mailbox
	git       checkouts
	underWay  underWay

	lockTrouble atomic.Value // why the lock could not be written the last time, as a string

	// Only the loop replaces these.
	config  atomic.Pointer[config.Project]
	project atomic.Pointer[build.Project]
	store   atomic.Pointer[store.Store]

	configSettles atomic.Bool // the config has changed, and has yet to be read

	// Only the loop uses these.
	claim
	configState
	roster
	upkeep
}

// Run serves until ctx is done or `packrat stop` is run, then finishes what saves have left
// to do, and returns nil. A mistake in the config is returned as Problems.
func Run(ctx context.Context, o Options) error { return run(ctx, o, schedule.SystemClock{}) }

func run(ctx context.Context, o Options, clock schedule.Clock) error {
	project, err := build.Load(o.Config)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	d := &daemon{Options: o, clock: clock, started: time.Now(), stop: stop, ctx: ctx, mail: newMailbox(), roster: newRoster(), upkeep: newUpkeep()}
	d.callbacks.Options = &d.Options
	d.config.Store(project)

	lock, other, err := control.Await(ctx, project.Dir, func() { d.callbacks.notice("waiting for another packrat to finish with this project") })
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

	d.watcher = watch.New(watch.Options{Poll: o.Poll || project.Serve.Poll, Notice: d.callbacks.notice})
	defer d.watcher.Close()
	d.openBuilder(project)
	d.git = findCheckouts(project.Dir)
	d.hub = newHub(d.builder.Memory, d.callbacks.message)
	d.identify(build.Resolve(project))
	d.scheduler = schedule.New(clock, max(2, runtime.NumCPU()))
	return d.serve(listener)
}

func (d *daemon) openBuilder(project *config.Project) {
	var err error
	d.builder, err = build.Open(project, control.StateDir(project.Dir))
	d.useConfig(project)
	if err != nil {
		d.store.Load().Trouble(err)
	}
}

// serve answers requests and runs the loop until the daemon is told to stop.
func (d *daemon) serve(listener net.Listener) error {
	requests, abort := context.WithCancel(context.WithoutCancel(d.ctx))
	defer abort()
	server := &http.Server{
		Handler: d.routes(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return requests },
	}
	failed := make(chan error, 1)
	go func() {
		failed <- server.Serve(listener)
		d.stop()
	}()
	err := d.card.Announce()
	if err == nil {
		d.loop()
		d.scheduler.Close()
		if d.reclaim() == "" {
			d.catchUp()
			d.hub.written.save()
		}
		d.followers.silenceAll()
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

// session returns one that uses the daemon's own cache.
func (d *daemon) session() *build.Session {
	return &build.Session{Builder: d.builder, Store: d.store.Load(), Progress: d.noteProgress}
}
