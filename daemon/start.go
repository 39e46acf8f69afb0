package daemon

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
)

// programGrace is how long saves and games wait for other programs during the first build: those that
// groups run, and any that is writing a source.
const programGrace = 2 * time.Second

// start makes the first build, and opens the daemon to games. What waits for other programs goes on
// beside the loop, and the returned channel is closed when that is over.
func (d *daemon) start() <-chan struct{} {
	d.watch()
	d.reloadConfig(false) // it may have been saved before it was watched
	d.checkClaim()
	runner := d.firstRunner(d.resolve())
	targets := runner.Project.Targets
	grace := make(chan struct{})
	beginGrace := sync.OnceFunc(func() { time.AfterFunc(programGrace, func() { close(grace) }) })
	runner.Waiting = beginGrace
	built := make(chan struct{})
	go func() {
		defer close(built)
		runner.Update(d.ctx, slices.DeleteFunc(slices.Clone(targets), (*build.Target).WaitsForPrograms))
		if slices.ContainsFunc(targets, (*build.Target).RunsPrograms) {
			beginGrace()
		}
		runner.Apply(d.ctx, slices.DeleteFunc(slices.Clone(targets), func(t *build.Target) bool { return !t.WaitsForPrograms() }), true)
		for _, name := range runner.Session.Strays(runner.Project) {
			d.builder.Lock.Drop(name)
		}
		d.saveLock()
	}()

	select {
	case <-built:
		d.announceReady()
	case <-grace:
		d.openToGames()
		d.callbacks.notice("the first build is waiting for other programs; games can connect to " + d.gate.local + " meanwhile")
		go func() {
			<-built
			d.mail.post(d.announceReady)
		}()
	}
	return built
}

// firstRunner is the only one of the daemon's own that asks a remote cache, so no save ever waits
// for a server.
func (d *daemon) firstRunner(project *build.Project) *command.Runner {
	session := d.session()
	source, err := command.RemoteOf(project.Project, "", "", os.Environ())
	if err == nil {
		session.Remote, err = source.Open(d.callbacks.warn)
	}
	if err != nil {
		d.callbacks.warn(err.Error())
	}
	return &command.Runner{Host: scheduled{d}, Session: session, Project: project, Notice: d.callbacks.warn}
}

func (d *daemon) openToGames() {
	d.watch() // the folders below each out that hold outputs are known now
	d.tellProjectErrors()
	d.flush.Note(d.clock.Now())
	if !d.hub.isOpen() {
		d.hub.open()
	}
}

// announceReady follows a first build that was not interrupted.
func (d *daemon) announceReady() {
	if d.ctx.Err() != nil {
		return
	}
	d.warnOfProject()
	d.openToGames()
	d.callbacks.announce(d.card.URL)
	for _, url := range d.gate.remoteURLs() {
		d.callbacks.notice("on a phone or another computer, open " + url)
	}
}
