package desktop_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const recordingFile = "../recorded/recording.json"

// recording is what a daemon said while its project was edited. ../recorded/README.md describes it.
type recording struct {
	Moments map[string]moment `json:"moments"`
	Outputs map[string][]byte `json:"outputs"`
	Blobs   map[string][]byte `json:"blobs"`
}

type moment struct {
	Message string            `json:"message"`
	Hello   string            `json:"hello"`
	Art     map[string][]byte `json:"art"`
	Level   string            `json:"level"`
	Broken  string            `json:"broken,omitempty"`
	// Answers are those of /follow, by format and then by the moment of the cursor.
	Answers map[string]map[string]string `json:"answers"`
}

var blobURL = regexp.MustCompile(`/blob/[^"]+`)

// projectID follows from the temporary folder, so it is left out of the recording.
var projectID = regexp.MustCompile(`"project":"\w+",`)

// A cursor holds that ID too.
var cursorOf = regexp.MustCompile(`"cursor":"([^"]+)"`)

// momentsBefore returns the moments from which some step leads to each.
func momentsBefore(sequences map[string][]step) map[string][]string {
	before := map[string][]string{}
	for _, steps := range sequences {
		last := "start"
		for _, step := range steps {
			before[step.moment()] = append(before[step.moment()], last)
			last = step.moment()
		}
	}
	return before
}

// record edits a project under a real daemon, and writes recordingFile.
func (s *stage) record() {
	s.configureForEveryEngine()
	now := moment{Level: "first"}
	s.Write("levels/still.txt", nil)
	s.serve()
	events := s.get("/events")
	defer events.Close()
	lines := bufio.NewScanner(events)
	r := recording{Moments: map[string]moment{}, Blobs: map[string][]byte{}}

	cursors := map[[2]string]string{} // by format and moment
	before := momentsBefore(readSequences(s.T))

	// Each edit is of one file, so it causes one message.
	note := func(name string) {
		now.Message = projectID.ReplaceAllString(s.nextMessage(lines), "")
		now.Hello = projectID.ReplaceAllString(strings.TrimSpace(string(s.read("/status"))), "")
		now.Art = map[string][]byte{}
		for key, m := range s.art {
			now.Art[key] = testart.PNG(m)
		}
		said := now.Message + now.Hello
		now.Answers = map[string]map[string]string{"": {}, "libgdx": {}}
		for format, answers := range now.Answers {
			for _, since := range append(before[name], "") {
				cursor, isPast := cursors[[2]string{format, since}]
				if since != "" && !isPast || since == name {
					continue
				}
				answer := strings.TrimSpace(string(s.read("/follow?want=hero&want=levels&wait=0&format=" + format + "&since=" + cursor)))
				cursor = cursorOf.FindStringSubmatch(answer)[1]
				cursors[[2]string{format, name}] = cursor
				answers[since] = strings.Replace(answer, cursor, "", 1)
				said += answer
			}
		}
		for _, blob := range blobURL.FindAllString(said, -1) {
			r.Blobs[blob] = s.read(blob)
		}
		r.Moments[name] = now
	}
	note("start")
	r.Outputs = s.Tree("dist/hero")
	delete(r.Outputs, ".atlas.packrat")
	s.save("a", testart.Sprite(12, 12, 10))
	note("recolour")
	s.save("b", testart.Sprite(12, 12, 11))
	note("another recolour")
	now.Level = "second"
	s.Write("levels/one.txt", []byte(now.Level))
	note("level")
	s.save("b", testart.Sprite(20, 18, 12))
	note("resize")
	s.save("f", testart.Pad(painted(44, 60, 90), 2, 2, 2, 2))
	note("added page")
	s.remove("a")
	note("removed frame")
	now.Broken = "art/b.png"
	s.Write(now.Broken, []byte("not a picture"))
	note("broken file")
	now.Broken = ""
	s.save("b", testart.Sprite(20, 18, 13))
	note("repair")
	s.remove("f")
	note("removed page")
	now.Level = "removed"
	s.Must(os.Remove(s.Path("levels/one.txt")))
	note("removed level")

	text, err := json.MarshalIndent(r, "", " ")
	s.Must(err)
	s.Must(os.WriteFile(recordingFile, append(text, '\n'), 0o666))
}

func (s *stage) nextMessage(events *bufio.Scanner) string {
	for events.Scan() {
		if message, found := strings.CutPrefix(events.Text(), "data: "); found {
			return message
		}
	}
	s.Fatal("the daemon ended its stream")
	return ""
}

// get returns the body of one of the daemon's paths.
func (s *stage) get(path string) io.ReadCloser {
	request, err := http.NewRequest(http.MethodGet, "http://"+s.addr+path, nil)
	s.Must(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	s.Must(err)
	if response.StatusCode != http.StatusOK {
		s.Fatalf("%s: %s", path, response.Status)
	}
	return response.Body
}

func (s *stage) read(path string) []byte {
	body := s.get(path)
	defer body.Close()
	data, err := io.ReadAll(body)
	s.Must(err)
	return data
}
