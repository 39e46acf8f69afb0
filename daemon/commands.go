package daemon

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/schedule"
)

func (d *daemon) serveStatus(w http.ResponseWriter, _ *http.Request) {
	latest, _, clients := d.hub.reports()
	writeJSON(w, control.Status{
		Running: true, URL: d.card.URL, PID: d.card.PID, Version: d.card.Version, Started: d.started,
		Clients: clients, Reports: latest, Errors: d.hub.hello().Errors,
	})
}

func (d *daemon) serveStop(w http.ResponseWriter, _ *http.Request) {
	d.stop()
	writeJSON(w, struct{}{})
}

// serveCommand does the work of a packrat command that found this daemon in its project. The work
// gives way to saves, and ends when the asker goes.
func (d *daemon) serveCommand(w http.ResponseWriter, r *http.Request) {
	var c command.Command
	// Only a body that was read to its end lets the server notice that the asker has gone.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	if err == nil {
		err = json.Unmarshal(body, &c)
	}
	if err != nil {
		http.Error(w, "the command cannot be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	var mu sync.Mutex
	var notices []string
	notice := func(text string) {
		mu.Lock()
		defer mu.Unlock()
		notices = append(notices, text)
	}
	session := d.session(build.Canonical)
	session.Remote, err = c.Share.Open(notice)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()

	var answer command.Answer
	if project := d.currentProject(ctx); project != nil {
		if c.CacheDir != "" {
			session.Store = d.builder.OpenStore(project.Project, c.CacheDir, notice)
		}
		runner := &command.Runner{Host: scheduled{d}, Session: session, Project: project, Notice: notice}
		answer = runner.Do(ctx, c)
	}
	if ctx.Err() != nil || d.ctx.Err() != nil {
		http.Error(w, "the daemon is stopping", http.StatusServiceUnavailable)
		return
	}
	answer.Notices = notices
	writeJSON(w, answer)
}

// currentProject has the loop read the config and the folders afresh, since the asker may have
// changed them a moment ago. It returns nil if ctx ends first.
func (d *daemon) currentProject(ctx context.Context) *build.Project {
	resolved := make(chan *build.Project, 1)
	d.mail.post(func() {
		d.reloadConfig(false)
		resolved <- d.resolve()
	})
	select {
	case project := <-resolved:
		return project
	case <-ctx.Done():
		return nil
	}
}

// scheduled is the command.Host of a running daemon.
type scheduled struct{ *daemon }

func (s scheduled) Each(ctx context.Context, ids []string, work command.Work) {
	var jobs []<-chan struct{}
	for _, id := range ids {
		run := func(ctx context.Context) bool { return work(ctx, s.project.Load(), id) }
		jobs = append(jobs, s.scheduler.Submit(ctx, schedule.Job{Target: id, Priority: schedule.Asked, Run: run}))
	}
	for _, done := range jobs {
		<-done
	}
}

func (s scheduled) Updated(r *build.Result) { s.follower(r.Target.ID).conclude(r, false) }

func (s scheduled) Cleaned(id string) { s.follower(id).cleaned = true }

// firstBuild is the only one of the daemon's own that asks a remote cache, so no save ever waits
// for a server.
func (d *daemon) firstBuild(project *build.Project) {
	session := d.session(build.Live)
	source, err := command.RemoteOf(project.Project, "", "", os.Environ())
	if err == nil {
		session.Remote, err = source.Open(d.callbacks.warn)
	}
	if err != nil {
		d.callbacks.warn(err.Error())
	}
	runner := &command.Runner{Host: scheduled{d}, Session: session, Project: project, Notice: d.callbacks.warn}
	runner.Update(d.ctx, project.Targets)
	runner.Retire(d.ctx, false)
}

// stopping is the command.Host of a daemon whose scheduler is closed.
type stopping struct{ scheduled }

func (s stopping) Each(ctx context.Context, ids []string, work command.Work) {
	command.Alone{Project: s.project.Load()}.Each(ctx, ids, work)
}

// lastBuild makes every live output canonical. Games are told, since that is what their files hold.
func (d *daemon) lastBuild() {
	project := build.Resolve(d.config.Load())
	d.project.Store(project)
	targets := slices.DeleteFunc(slices.Clone(project.Targets), func(t *build.Target) bool {
		state := d.builder.State(t.ID)
		return d.follower(t.ID).cleaned || state.Record == nil && state.Packed == nil
	})
	ctx, session := context.WithoutCancel(d.ctx), d.session(build.Canonical)
	runner := &command.Runner{Host: stopping{scheduled{d}}, Session: session, Project: project, Notice: d.callbacks.warn}
	runner.Update(ctx, targets)
	runner.Retire(ctx, false)
	d.builder.Flush(session.Store)
}
