package daemon

import (
	"os"
	"slices"
	"time"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
)

// programGrace is how long saves and games wait for the programs of the first build.
const programGrace = 2 * time.Second

// start makes the first build, and opens the daemon to games. What waits for slow programs goes on
// beside the loop, and the returned channel is closed when that is over.
func (d *daemon) start() <-chan struct{} {
	d.watch()
	d.reloadConfig(false) // it may have been saved before it was watched
	d.checkClaim()
	runner := d.firstRunner(d.resolve())
	targets := runner.Project.Targets
	runner.Update(d.ctx, slices.DeleteFunc(slices.Clone(targets), (*build.Target).WaitsForPrograms))
	built := make(chan struct{})
	go func() {
		defer close(built)
		runner.Apply(d.ctx, slices.DeleteFunc(slices.Clone(targets), func(t *build.Target) bool { return !t.WaitsForPrograms() }), true)
	}()

	var grace <-chan time.Time
	if slices.ContainsFunc(targets, (*build.Target).RunsPrograms) {
		grace = time.After(programGrace)
	}
	select {
	case <-built:
		d.announceReady()
	case <-grace:
		d.openToGames()
		d.callbacks.notice("programs are still running for the first build; games can connect to " + d.gate.local + " meanwhile")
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
	session := d.session(build.Live)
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
