package testproject

import (
	"context"
	"net/url"
	"sync"
)

// Daemon is a daemon in the test's own process.
type Daemon struct {
	// Stop ends it, waits for it, and fails the test if it failed. The test's end calls it too.
	Stop  func()
	p     *Project
	ready chan string
}

// Launch starts a daemon. The caller supplies run, which passes ctx and ready to daemon.Run: the
// daemon's own tests import this package, so it cannot import theirs.
func (p *Project) Launch(run func(ctx context.Context, ready func(url string)) error) *Daemon {
	ctx, cancel := context.WithCancel(context.Background())
	d, ended := &Daemon{p: p, ready: make(chan string, 1)}, make(chan error, 1)
	go func() {
		defer close(d.ready)
		ended <- run(ctx, func(url string) { d.ready <- url })
	}()
	d.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			p.T.Errorf("the daemon failed: %v", err)
		}
	})
	p.T.Cleanup(d.Stop)
	return d
}

// Ready reports whether the first build is done, until Await is called.
func (d *Daemon) Ready() bool { return len(d.ready) > 0 }

// Await waits for the first build, and returns the daemon's URL. Call it once.
func (d *Daemon) Await() *url.URL {
	d.p.T.Helper()
	address, started := <-d.ready
	if !started {
		d.Stop()
		d.p.T.Fatal("the daemon did not start")
	}
	u, err := url.Parse(address)
	d.p.Must(err)
	return u
}
