package daemon

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
)

func (d *daemon) serveStatus(w http.ResponseWriter, _ *http.Request) {
	latest, _, clients := d.hub.reports()
	writeJSON(w, control.Status{
		Running: true, URL: d.card.URL, PID: d.card.PID, Version: d.card.Version, Started: d.started,
		Clients: clients, Reports: latest, Errors: d.hub.hello().Errors, Progress: d.underWay.all(),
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
	session := d.session()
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
