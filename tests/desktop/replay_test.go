package desktop_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// replay stands in for the daemon that was recorded. Its cursors are a step's number and its moment.
type replay struct {
	recording
	mu      sync.Mutex
	now     step
	number  int
	tries   int           // the answers given in this step
	taken   bool          // the game has asked with this step's cursor
	stepped chan struct{} // closed and replaced at each step
}

func (r *replay) take(s step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now, r.number, r.tries, r.taken = s, r.number+1, 0, false
	close(r.stepped)
	r.stepped = make(chan struct{})
}

func (r *replay) isTaken() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.taken
}

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path != "/follow" {
		r.serveBlob(w, request)
		return
	}
	for {
		answer, stepped := r.answer(request.URL.Query())
		switch {
		case answer != "":
			send(w, answerTo(request.URL.Query(), answer))
			return
		case stepped == nil:
			panic(http.ErrAbortHandler) // which drops the connection
		}
		select {
		case <-stepped:
		case <-request.Context().Done():
			return
		}
	}
}

// answer returns an answer, or a channel to wait for, or neither if the daemon is away.
func (r *replay) answer(question url.Values) (string, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := r.now.moment()
	cursor := strconv.Itoa(r.number) + "-" + strings.ReplaceAll(name, " ", "_")
	if question.Get("since") == cursor && question.Get("wait") != "0" && !question.Has("again") {
		r.taken = true
		return "", r.stepped
	}
	_, since, _ := strings.Cut(strings.ReplaceAll(question.Get("since"), "_", " "), "-")
	answers := r.Moments[name].Answers[question.Get("format")]
	answer := cmp.Or(answers[since], answers[""])
	r.tries++
	switch isFirst := r.tries == 1; {
	case isFirst && r.now.Reconnect != "":
		return "", nil
	case isFirst && strings.Contains(string(r.now.Before), `"removed"`):
		return `{"protocol":1,"cursor":"gone","atlases":[],"files":[],"problems":[{"atlas":"hero","file":"","message":"there is no such atlas"}]}`, nil
	case question.Has("again") || !isFirst && r.now.LosePatches:
		answer = answers[""]
	case r.now.Before != nil:
		answer = strings.ReplaceAll(answer, `{"`, `{"later":`+string(r.now.Before)+`,"`)
	}
	return strings.Replace(answer, `"cursor":""`, `"cursor":"`+cursor+`"`, 1), nil
}

func (r *replay) serveBlob(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	now := r.now
	r.mu.Unlock()
	_, patches, _ := strings.Cut(r.Moments[now.moment()].Message, `"patches":[`)
	patches, _, _ = strings.Cut(patches, "]")
	blob, known := r.Blobs[request.URL.Path]
	if !known || now.LosePatches && strings.Contains(patches, request.URL.Path) {
		http.NotFound(w, request)
		return
	}
	send(w, blob)
}

// answerTo fits an answer for the wants "hero" and "levels" to a game that may name its atlas in other
// ways, and may not follow the group.
func answerTo(question url.Values, text string) []byte {
	var answer map[string]json.RawMessage
	var recorded, atlases []json.RawMessage
	_ = json.Unmarshal([]byte(text), &answer)
	_ = json.Unmarshal(answer["atlases"], &recorded)
	atlases = []json.RawMessage{}
	for _, want := range question["want"] {
		if quoted, _ := json.Marshal(want); want != "levels" && len(recorded) > 0 {
			atlases = append(atlases, json.RawMessage(strings.Replace(string(recorded[0]), `"want":"hero"`, `"want":`+string(quoted), 1)))
		}
	}
	answer["atlases"], _ = json.Marshal(atlases)
	if !slices.Contains(question["want"], "levels") {
		answer["files"] = json.RawMessage("[]")
	}
	fitted, _ := json.Marshal(answer)
	return fitted
}

// send gives the length, as the daemon does.
func send(w http.ResponseWriter, body []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}
