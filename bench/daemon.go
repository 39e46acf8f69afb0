//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"time"
)

// served is a running daemon, with a client on its event stream.
type served struct {
	events *bufio.Scanner
	stop   func() (peakMemory float64)
}

func serve(packrat, dir string) *served {
	lines, stop := start(dir, packrat, "serve", "--addr", "127.0.0.1:0", "--json")
	var ready struct{ URL string }
	check(json.Unmarshal([]byte(await(lines, `"ready"`)), &ready))
	resp, err := http.Get(ready.URL + "/events") //nolint:bodyclose // stop closes it
	check(err)
	s := &served{bufio.NewScanner(resp.Body), func() float64 {
		defer resp.Body.Close()
		return stop()
	}}
	s.events.Buffer(nil, 64<<20)
	await(s.events, `"type":"hello"`)
	return s
}

// sample returns the times from the start of a save until a message that holds some text.
// prepare returns the function that saves.
func (s *served) sample(count int, text string, prepare func() func()) (times []float64) {
	for range count {
		save := prepare()
		time.Sleep(120 * time.Millisecond) // so that each save is one of its own, and no burst
		began := time.Now()
		save()
		await(s.events, text)
		times = append(times, time.Since(began).Seconds())
	}
	return times
}

func atlasMessage(name string) string { return `"type":"atlas","atlas":"` + name + `"` }
