package daemon

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/pipeline"
)

func (d *daemon) serveStatus(w http.ResponseWriter, _ *http.Request) {
	latest, _, clients := d.hub.reports()
	writeJSON(w, control.Status{
		Running: true, URL: d.card.URL, PID: d.card.PID, Version: d.card.Version, Started: d.started,
		Clients: clients, Atlases: latest, Errors: d.hub.hello().Errors,
	})
}

func (d *daemon) serveStop(w http.ResponseWriter, _ *http.Request) {
	d.stop()
	writeJSON(w, struct{}{})
}

// serveCommand does the work of a packrat command that found this daemon in its project.
func (d *daemon) serveCommand(w http.ResponseWriter, r *http.Request) {
	var command pipeline.Command
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&command); err != nil {
		http.Error(w, "the command cannot be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	var mu sync.Mutex
	var notices []string
	remote, err := command.Share.Open(func(text string) {
		mu.Lock()
		defer mu.Unlock()
		notices = append(notices, text)
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var answer pipeline.Answer
	var upload func(context.Context)
	finished := make(chan struct{})
	select {
	case d.commands <- func() {
		defer close(finished)
		d.reloadConfig(false) // the asker may have saved it a moment ago
		answer, upload = d.pipeline.Do(context.WithoutCancel(r.Context()), command, remote)
		d.reconcile()
	}:
	case <-d.done:
		http.Error(w, "the daemon is stopping", http.StatusServiceUnavailable)
		return
	case <-r.Context().Done():
		return
	}
	<-finished
	upload(r.Context()) // outside the loop, so that saves do not wait for it
	answer.Notices = notices
	writeJSON(w, answer)
}
