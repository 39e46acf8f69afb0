package desktop_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// fuzzRounds is small enough for every run. Set FUZZ_ROUNDS to search for longer.
func fuzzRounds() int {
	rounds, _ := strconv.Atoi(os.Getenv("FUZZ_ROUNDS"))
	return cmp.Or(rounds, 1000)
}

var (
	jsonValue   = regexp.MustCompile(`"[^"]*"|[0-9.]+|\[[^][]*\]|\{[^{}]*\}`)
	wrongValues = strings.Fields(`null true [] {} "" "/blob/none" -1 0 0.5 1e99 4294967296 [[]] [{}] [0] "\u"`)
)

// garble replaces one value in a JSON text, so that it mostly stays JSON.
func garble(r *rand.Rand, text []byte) []byte {
	var values [][]int
	for at := range text {
		if text[at] == ':' || text[at] == '[' {
			if place := jsonValue.FindIndex(text[at+1:]); place != nil && place[0] == 0 {
				values = append(values, []int{at + 1, at + 1 + place[1]})
			}
		}
	}
	place := values[r.IntN(len(values))]
	return slices.Concat(text[:place[0]], []byte(wrongValues[r.IntN(len(wrongValues))]), text[place[1]:])
}

// Messages of every type. Each round has a number, so that its blobs are new to the game.
var sampleMessages = []string{
	`{"type":"hello","protocol":1,"errors":[{"atlas":"x","file":"f","line":1,"message":"m"}],` +
		`"files":[{"group":"levels","path":"p","url":"/blob/#.txt"}],` +
		`"atlases":[{"atlas":"hero","revision":"a#","manifest":"/blob/a#.json","pages":["/blob/a#.png"]}]}`,
	`{"type":"atlas","atlas":"hero","revision":"b#","previous":"a#","manifest":"/blob/b#.json","pages":["/blob/b#.png"],` +
		`"patches":[{"page":0,"x":1,"y":1,"url":"/blob/patch"}],` +
		`"variants":[{"scale":1,"map":"_n","manifest":"/blob/b#.json","pages":["/blob/n#.png"]}]}`,
	`{"type":"error","atlas":"hero","file":"f","line":1,"message":"m"}`,
	`{"type":"file","group":"levels","path":"q","url":"/blob/#.txt"}`,
	`{"type":"removed","atlas":"other"}`,
}

// survivesGarbledMessages plays a game against a server that garbles what it says, and then says
// it properly. The game must live, and end on the right art.
func (s *stage) survivesGarbledMessages(command ...string) {
	s.Packrat("build").WantExit(0)
	read := func(name string) []byte {
		data := s.Read("dist/hero/" + name)
		return data
	}
	manifest, page := read("atlas.json"), read("atlas.png")
	messages := make(chan []byte)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		blob := page
		switch {
		case r.URL.Path == "/events":
			for w.(http.Flusher).Flush(); ; w.(http.Flusher).Flush() {
				select {
				case message := <-messages:
					_, _ = fmt.Fprintf(w, "data: %s\n\n", message)
				case <-r.Context().Done():
					return
				}
			}
		case r.URL.Path == "/blob/patch":
			blob = testart.PNG(testart.Sprite(3, 3, 1))
		case strings.HasSuffix(r.URL.Path, ".json"):
			blob = manifest
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(blob)))
		_, _ = w.Write(blob)
	}))
	s.Cleanup(server.Close)
	s.play(server.URL, command...)
	send := func(message []byte) {
		select {
		case messages <- message:
			time.Sleep(time.Millisecond) // spreads the messages over the game's frames
		case <-s.game.Exited:
			s.Fatal("the game ended")
		}
	}

	seed := rand.Uint64()
	s.Log("seed", seed)
	r := rand.New(rand.NewPCG(seed, 0))
	for round := range fuzzRounds() / 20 {
		garbled := r.IntN(len(sampleMessages))
		for i, sample := range sampleMessages {
			message := bytes.ReplaceAll([]byte(sample), []byte("#"), []byte(strconv.Itoa(round)))
			if i == garbled {
				message = garble(r, message)
			}
			send(message)
		}
	}
	// The game may be about to drop this connection, so the last word is repeated.
	last := `{"type":"hello","protocol":1,"errors":[],"files":[{"group":"levels","path":"last","url":"/blob/last.json"}],` +
		`"atlases":[{"atlas":"hero","revision":"last","manifest":"/blob/last.json","pages":["/blob/last.png"]}]}`
	s.game.Until(s.T, "the last message", func() bool {
		send([]byte(last))
		return strings.Contains(s.game.Output(), "file last:")
	})
	s.untilDrawn()
	s.shows("the right art, after garbled messages")
	s.untilState("no problem", problems, 0)
}

func TestLoveSurvivesGarbledInput(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.survivesGarbledMessages("env", "FUZZ_ROUNDS="+strconv.Itoa(fuzzRounds()), "love", ".")
	s.untilPrinted("fuzzed", 1)
	t.Log(regexp.MustCompile("fuzzed.*").FindString(s.game.Output()))
}
