package daemon

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const (
	usualWait   = 25 * time.Second
	longestWait = 60 * time.Second
)

// question is a request for /follow.
type question struct {
	wants   []want // none means everything
	again   []string
	since   cursor
	wait    time.Duration
	loaded  time.Time // when the game began to load its files; zero if it does not say
	libGDX  bool
	isLocal bool
}

func questionOf(r *http.Request, project string) (question, error) {
	query := r.URL.Query()
	q := question{again: query["again"], since: parseCursor(query.Get("since")), isLocal: isLocalProgram(r)}
	if string(q.since[projectPart]) != project {
		q.since = nil
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(query["want"]))) {
		q.wants = append(q.wants, parseWant(text, q.isLocal))
	}
	wait, waitErr := seconds(query, "wait", usualWait)
	age, ageErr := seconds(query, "age", 0)
	q.wait = min(wait, longestWait)
	if query.Get("age") != "" {
		q.loaded = time.Now().Add(-age)
	}
	format := query.Get("format")
	q.libGDX = format == "libgdx"
	if format != "" && !q.libGDX {
		return q, errors.New("`format` can only be libgdx")
	}
	return q, errors.Join(waitErr, ageErr)
}

// seconds reads a parameter that is a length of time.
func seconds(query url.Values, name string, otherwise time.Duration) (time.Duration, error) {
	if query.Get(name) == "" {
		return otherwise, nil
	}
	number, err := strconv.ParseFloat(query.Get(name), 64)
	if isCount := err == nil && number >= 0; !isCount {
		return 0, fmt.Errorf("`%s` must be a number of seconds, such as 25 or 0.5", name)
	}
	const years = 1e9 // and still within a Duration
	return time.Duration(min(number, years) * float64(time.Second)), nil
}

// serveFollow reads the question before any wait, since the game's age counts from its arrival.
func (d *daemon) serveFollow(w http.ResponseWriter, r *http.Request) {
	q, err := questionOf(r, d.hub.project)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	d.onceOpen(d.forOwnGames(func(w http.ResponseWriter, r *http.Request) { d.reply(w, r, q) }))(w, r)
}

// reply answers as soon as there is news for the game, or once it has waited long enough.
func (d *daemon) reply(w http.ResponseWriter, r *http.Request, q question) {
	if !r.URL.Query().Has("tool") {
		d.hub.asking.Add(1)
		defer d.hub.asking.Add(-1)
	}
	if release, ok := d.browsers.hold(r); ok {
		defer release()
	} else {
		q.wait = min(q.wait, turn)
	}
	deadline := time.NewTimer(q.wait)
	defer deadline.Stop()
	for isLate := q.wait == 0; ; {
		now := d.hub.present()
		answer, isNews := d.answer(q, now)
		switch {
		case isNews || isLate:
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
			writeJSON(w, answer)
			return
		case now.isLast:
			http.Error(w, "the daemon is stopping", http.StatusServiceUnavailable)
			return
		}
		select {
		case <-now.outdated:
		case <-deadline.C:
			isLate = true
		case <-r.Context().Done():
			return
		}
	}
}
