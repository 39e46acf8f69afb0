package daemon

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/pipeline"
	"github.com/packrat-build/packrat/watch"
)

// flushDelay is how long the project must be still before the graph and the cache are written.
// They are only caches, so being behind costs nothing but a rebuild after a kill.
const flushDelay = time.Second

// loop runs passes until ctx is done. It sleeps unless something changed or has come due.
func (d *daemon) loop(ctx context.Context) {
	d.firstBuild(ctx)
	if ctx.Err() != nil {
		return
	}
	d.hub.open()
	d.ears.announce(d.card.URL)
	for _, url := range d.gate.remoteURLs() {
		d.ears.notice("on a phone or another computer, open " + url)
	}

	batches := make(chan watch.Batch)
	go d.collect(ctx, batches)
	timer := time.NewTimer(0)
	defer timer.Stop()
	flushAt := time.Now().Add(flushDelay)
	for {
		var wake <-chan time.Time
		if deadlines := slices.DeleteFunc([]time.Time{d.pipeline.Due(), d.configDue, flushAt}, time.Time.IsZero); len(deadlines) > 0 {
			timer.Reset(time.Until(slices.MinFunc(deadlines, time.Time.Compare)))
			wake = timer.C
		}
		var batch watch.Batch
		select {
		case <-ctx.Done():
			d.reloadConfig(false)
			return
		case command := <-d.commands:
			command()
		case batch = <-batches:
			d.noteOwnFiles(ctx, batch)
		case <-wake:
		}
		now := time.Now()
		if !d.configDue.IsZero() && !d.configDue.After(now) {
			d.reloadConfig(true)
		}
		if d.pipeline.Refresh(ctx, batch.Paths, batch.Rescan) {
			flushAt = time.Now().Add(flushDelay)
			d.reconcile()
		} else if !flushAt.IsZero() && !flushAt.After(now) {
			flushAt = time.Time{}
			d.pipeline.Flush()
			d.warnOfProject()
		}
	}
}

func (d *daemon) firstBuild(ctx context.Context) {
	// The remote cache is asked only now, so no save ever waits for it.
	source, err := pipeline.RemoteOf(d.project.Load(), "", "", os.Environ())
	remote, openErr := source.Open(d.ears.warn)
	if err = cmp.Or(err, openErr); err != nil {
		d.ears.warn(err.Error())
	}
	d.watch(nil)
	d.reloadConfig(false) // it may have been saved before it was watched
	d.pipeline.Start(ctx, remote)
	d.reconcile()
	d.warnOfProject()
}

func (d *daemon) collect(ctx context.Context, batches chan<- watch.Batch) {
	for {
		batch, err := d.watcher.Next(ctx)
		if err != nil {
			return
		}
		select {
		case batches <- batch:
		case <-ctx.Done():
			return
		}
	}
}

// noteOwnFiles looks in a batch for the config file and the state folder.
func (d *daemon) noteOwnFiles(ctx context.Context, batch watch.Batch) {
	project := d.project.Load()
	touches := func(file string) bool {
		return batch.Rescan || slices.ContainsFunc(batch.Paths, func(path string) bool { return disk.Within(path, file) })
	}
	if touches(project.File) {
		d.configChanged()
	}
	if !touches(control.StateDir(project.Dir)) || d.lock.Held() {
		return
	}
	// `git clean` takes the lock and the card away. Without them a build would run beside the daemon.
	if _, err := os.Stat(project.File); err != nil {
		d.configChanged()
		return
	}
	lock, other, err := control.Await(ctx, project.Dir, func() {})
	if other != nil {
		d.ears.notice("another daemon has taken this project over; stopping")
		d.stop()
		return
	}
	if err == nil {
		d.lock.Release()
		d.lock, err = lock, d.card.Announce()
	}
	if err != nil && ctx.Err() == nil {
		d.ears.warn(".packrat was deleted and cannot be made again, so `packrat stop` will not find this daemon: " + disk.Cause(err).Error())
	}
}

// reconcile tells games of atlases that are gone, and of errors that belong to no atlas.
func (d *daemon) reconcile() {
	if names, certain := d.pipeline.Names(); certain {
		for _, name := range d.hub.keepOnly(names) {
			d.ears.notice(name + ": removed")
		}
	}
	problems := slices.Concat(d.configErrors, d.pipeline.Problems())
	if d.hub.setProjectErrors(problems) {
		for _, p := range problems {
			d.ears.notice("error: " + p.Error())
		}
	}
}

// warnOfProject passes on the project's warnings that are new.
func (d *daemon) warnOfProject() {
	warnings := d.pipeline.Warnings()
	for _, w := range warnings {
		if !slices.Contains(d.warned, w) {
			d.ears.warn(w.Error())
		}
	}
	d.warned = warnings
}
