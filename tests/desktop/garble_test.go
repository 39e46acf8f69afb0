package desktop_test

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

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

// Each round has a number, so that its blobs are new to the game.
var sampleMessages = []string{
	`{"protocol":1,"cursor":"a#","problems":[{"atlas":"x","file":"f","line":1,"message":"m"}],` +
		`"files":[{"group":"levels","path":"p","url":"/blob/#.txt"}],` +
		`"atlases":[{"atlas":"hero","want":"hero","manifest":"/blob/a#.json","images":[{"page":0,"x":0,"y":0,"url":"/blob/a#.png","whole":true}]}]}`,
	`{"protocol":1,"cursor":"b#","problems":[],"files":[{"group":"levels","path":"q","removed":true}],` +
		`"atlases":[{"atlas":"hero","want":"hero","images":[{"page":0,"x":1,"y":1,"url":"/blob/patch","whole":false}],` +
		`"maps":{"_n":[{"page":0,"x":0,"y":0,"url":"/blob/n#.png","whole":true}]}}]}`,
}

const lastAnswer = `{"protocol":1,"cursor":"last","problems":[],"files":[],` +
	`"atlases":[{"atlas":"hero","want":"hero","manifest":"/blob/last.json","images":[{"page":0,"x":0,"y":0,"url":"/blob/last.png","whole":true}]}]}`

// survivesGarbledMessages plays a game against a server that garbles its answers, and then answers
// properly. The game must live, and end on the right art.
func (s *stage) survivesGarbledMessages(command ...string) {
	s.configureForEveryEngine()
	s.Packrat("build").WantExit(0)
	manifests := map[string][]byte{"": s.Read("dist/hero/atlas.json"), "libgdx": s.Read("dist/hero/atlas.gdx.atlas")}
	page := s.Read("dist/hero/atlas.png")
	seed := rand.Uint64()
	s.Log("seed", seed)
	r := rand.New(rand.NewPCG(seed, 0))
	var mu sync.Mutex
	var answered int
	var manifest []byte
	var isDone atomic.Bool
	next := func(question url.Values) []byte {
		mu.Lock()
		defer mu.Unlock()
		manifest = manifests[question.Get("format")]
		round := answered / 4
		if round >= fuzzRounds()/40 {
			return answerTo(question, lastAnswer)
		}
		// A good answer follows each garbled one, so that the game does not wait longer and longer.
		answer := answerTo(question, strings.ReplaceAll(sampleMessages[answered/2%2], "#", strconv.Itoa(round)))
		if answered++; answered%2 == 1 && answered/2%2 == round%2 {
			return garble(r, answer)
		}
		return answer
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/follow" && r.FormValue("since") == "last" && r.FormValue("again") == "" && r.FormValue("wait") != "0":
			isDone.Store(true)
			<-r.Context().Done()
		case path == "/follow":
			send(w, next(r.URL.Query()))
		case path == "/blob/patch":
			send(w, testart.PNG(testart.Sprite(3, 3, 1)))
		case strings.HasSuffix(path, ".json"):
			mu.Lock()
			defer mu.Unlock()
			send(w, manifest)
		default:
			send(w, page)
		}
	}))
	s.Cleanup(server.Close)
	s.play(server.URL, command...)
	s.game.Until(s.T, "the last answer", isDone.Load)
	s.untilDrawn()
	s.shows("the right art, after garbled answers")
	s.untilState("no problem", problems, 0)
}

func TestLoveSurvivesGarbledInput(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.survivesGarbledMessages("env", "FUZZ_ROUNDS="+strconv.Itoa(fuzzRounds()), "love", ".")
	s.untilPrinted("fuzzed", 1)
	t.Log(regexp.MustCompile("fuzzed.*").FindString(s.game.Output()))
}
