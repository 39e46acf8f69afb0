package desktop_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"image"
	"maps"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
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

func readJSON(t *testing.T, file string, value any) {
	data, err := os.ReadFile(file)
	check(t, err)
	check(t, json.Unmarshal(data, value))
}

func readSequences(t *testing.T) (sequences map[string][]step) {
	readJSON(t, "../recorded/sequences.json", &sequences)
	return sequences
}

// followsRecordedSequences plays a game the sequences that every client is played.
func (s *stage) followsRecordedSequences(command ...string) {
	if *recordFirst {
		newStage(s.T).record()
	}
	begin := step{Reconnect: "start"}
	r := &replay{now: begin, stepped: make(chan struct{})}
	readJSON(s.T, recordingFile, &r.recording)
	sequences := readSequences(s.T)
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
			s.game.Until(s.T, "the game to take the answer", r.isTaken)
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
		return level == m.Level || s.noFiles
	})
}
