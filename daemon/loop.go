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

// The graph and the cache are written once the project has been still for flushDelay, or busy
// for maxFlushDelay. They are only caches, so being behind costs nothing but a rebuild after a kill.
const flushDelay = time.Second

var maxFlushDelay = 30 * time.Second // a variable, so that tests can tell the two apart

func passed(deadline time.Time) bool { return !deadline.IsZero() && !deadline.After(time.Now()) }

// earliest returns the first of the deadlines that are set, or zero.
func earliest(deadlines ...time.Time) time.Time {
	if deadlines = slices.DeleteFunc(deadlines, time.Time.IsZero); len(deadlines) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(deadlines, time.Time.Compare)
}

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
	stillAt, overdueAt := time.Now().Add(flushDelay), time.Time{}
	for {
		var wake <-chan time.Time
		if due := earliest(d.pipeline.Due(), d.configDue, d.claimDue, stillAt, overdueAt); !due.IsZero() {
			timer.Reset(time.Until(due))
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
			d.noteOwnFiles(batch)
		case <-wake:
		}
		if passed(d.claimDue) {
			if lost := d.reclaim(ctx); lost != "" {
				d.ears.notice(lost + "; stopping")
				d.stop()
				return
			}
		}
		if passed(d.configDue) {
			d.reloadConfig(true)
		}
		if d.pipeline.Refresh(ctx, batch.Paths, batch.Rescan) {
			stillAt, overdueAt = time.Now().Add(flushDelay), earliest(overdueAt, time.Now().Add(maxFlushDelay))
			d.reconcile()
		}
		if passed(earliest(stillAt, overdueAt)) {
			stillAt, overdueAt = time.Time{}, time.Time{}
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
	d.checkClaim()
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
func (d *daemon) noteOwnFiles(batch watch.Batch) {
	project := d.project.Load()
	state := control.StateDir(project.Dir)
	touchesConfig, touchesState := batch.Rescan, batch.Rescan
	for _, path := range batch.Paths {
		touchesConfig = touchesConfig || disk.Within(path, project.File)
		touchesState = touchesState || disk.Within(state, path)
	}
	if touchesConfig {
		d.configChanged()
	}
	if touchesConfig || touchesState {
		d.checkClaim()
	}
}

// reconcile tells games of atlases that are gone, and of errors that belong to no atlas.
func (d *daemon) reconcile() {
	if names, certain := d.pipeline.Names(); certain {
		for _, name := range d.hub.keepOnly(names) {
			d.ears.notice(name + ": removed")
		}
	}
	problems := d.configErrors
	if !d.pipeline.Settling() {
		problems = slices.Concat(problems, d.pipeline.Problems())
	}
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
