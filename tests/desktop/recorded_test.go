package desktop_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

var recordFirst = flag.Bool("record", false, "make "+recordingFile+" again before playing it")

// step is an entry of ../recorded/sequences.json.
type step struct {
	Send             []string
	Hello, Reconnect string
	Before           json.RawMessage
	LosePatches      bool
}

// moment names the state in which the step leaves a game.
func (s step) moment() string {
	if len(s.Send) > 0 {
		return s.Send[len(s.Send)-1]
	}
	return cmp.Or(s.Hello, s.Reconnect)
}

// replay stands in for the daemon that was recorded.
type replay struct {
	recording
	mu     sync.Mutex
	now    step
	stream chan string // nil while no game listens
}

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == "/events" {
		r.serveEvents(w, request)
		return
	}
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
	w.Header().Set("Content-Length", strconv.Itoa(len(blob)))
	_, _ = w.Write(blob)
}

func (r *replay) serveEvents(w http.ResponseWriter, request *http.Request) {
	stream := make(chan string, len(r.Moments))
	r.mu.Lock()
	r.stream = stream
	stream <- r.Moments[r.now.moment()].Hello
	r.mu.Unlock()
	for {
		select {
		case message, open := <-stream:
			if !open {
				return
			}
			_, _ = fmt.Fprintf(w, "data: %s\n\n", message)
			w.(http.Flusher).Flush()
		case <-request.Context().Done():
			return
		}
	}
}

func (r *replay) listening() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stream != nil
}

// take needs a game that is listening.
func (r *replay) take(s step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now = s
	if s.Before != nil {
		r.stream <- string(s.Before)
	}
	for _, name := range s.Send {
		r.stream <- r.Moments[name].Message
	}
	if s.Hello != "" {
		r.stream <- r.Moments[s.Hello].Hello
	}
	if s.Reconnect != "" {
		close(r.stream)
		r.stream = nil
	}
}

func readJSON(t *testing.T, file string, value any) {
	data, err := os.ReadFile(file)
	check(t, err)
	check(t, json.Unmarshal(data, value))
}

// followsRecordedSequences plays a game the sequences that every client is played.
func (s *stage) followsRecordedSequences(command ...string) {
	if *recordFirst {
		newStage(s.T).record()
	}
	begin := step{Reconnect: "start"}
	r := &replay{now: begin}
	var sequences map[string][]step
	readJSON(s.T, recordingFile, &r.recording)
	readJSON(s.T, "../recorded/sequences.json", &sequences)
	for name, data := range r.Outputs {
		s.Write("dist/hero/"+name, data)
	}
	server := httptest.NewServer(r)
	s.Cleanup(server.Close)
	s.play(server.URL, command...)
	s.untilState("a connection", connected, 1)

	for _, name := range slices.Sorted(maps.Keys(sequences)) {
		for _, step := range slices.Concat([]step{begin}, sequences[name]) {
			r.take(step)
			s.game.Until(s.T, "the game to listen", r.listening)
			s.reaches(name+": "+step.moment(), r.Moments[step.moment()], r.Moments["start"].Level)
		}
	}
}

var heardLevel = regexp.MustCompile(`file one\.txt: (.*)`)

// reaches waits until the game has the art, error and level of a moment.
func (s *stage) reaches(what string, m moment, loadedLevel string) {
	s.art = map[string]*image.NRGBA{}
	for key, data := range m.Art {
		picture, err := testart.Decode(data)
		s.Must(err)
		s.art[key] = picture
	}
	s.shows(what)
	s.game.Until(s.T, "the error of "+what, func() bool { return (s.state(problems) > 0) == (m.Broken != "") })
	s.game.Until(s.T, "the level of "+what, func() bool {
		level := loadedLevel
		for _, heard := range heardLevel.FindAllStringSubmatch(s.game.Output(), -1) {
			level = heard[1]
		}
		return level == m.Level
	})
}
