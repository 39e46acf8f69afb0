package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestFileNamesCannotForgeOutput(t *testing.T) {
	var out bytes.Buffer
	dir := t.TempDir()
	t.Setenv("GITHUB_WORKSPACE", dir)
	term := &terminal{out: &out, err: &out, annotate: filepath.Join(dir, "game")}
	term.problems(severityError, spec.Problems{{File: "a,b\n::stop\x1b[2J.png", Line: 2, Message: "100% 壊れた\n"}})
	const want = `error: a,b\n::stop\x1b[2J.png:2: 100% 壊れた\n` + "\n" +
		`::error file=game/a%2Cb%0A%3A%3Astop\x1b[2J.png,line=2,title=packrat::100%25 壊れた%0A` + "\n"
	if out.String() != want {
		t.Errorf("got\n%s", out.String())
	}
}

func TestProgressBarMakesWayForLines(t *testing.T) {
	var out bytes.Buffer
	term := &terminal{out: &out, err: &out, bar: &progressBar{w: &out, columns: 35, done: map[string]float64{"a": 1}}}
	term.progress("b", 0.2, 2)
	term.note("hello")
	const bar = "[######.....]  60%  1 of 2 atlases"
	if want := "\r" + bar + "\r" + strings.Repeat(" ", len(bar)) + "\rhello\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestOnlyLongWorkGetsLinesOfProgress(t *testing.T) {
	var log progressLog
	var lines []string
	now := time.Now()
	work := func(seconds int, targets ...string) {
		for i := range seconds + 1 {
			for _, target := range targets {
				if line := log.add(target, float64(i)/float64(seconds), now); line != "" {
					lines = append(lines, line)
				}
			}
			now = now.Add(time.Second)
		}
		now = now.Add(time.Minute)
	}
	work(4, "quick")
	work(4, "quick")
	work(20, "a", "b")
	want := []string{"still building after 5 s: a 25%, b 20%", "still building after 15 s: a 75%, b 70%"}
	if !slices.Equal(lines, want) {
		t.Errorf("got %q", lines)
	}
}

func TestEachJobHasItsOwnClock(t *testing.T) {
	for name, c := range map[string]struct {
		next  string
		pause time.Duration
		want  string
	}{
		"the same target at once":    {"a", 0, "still building after 5 s: a 50%"},
		"another a moment later":     {"b", time.Second, "still building after 5 s: b 50%"},
		"the next target of a build": {"b", 0, "still building after 15 s: b 70%"},
	} {
		var log progressLog
		now := time.Now()
		work := func(target string, seconds int) (lines string) {
			for i := range seconds {
				lines += log.add(target, float64(i)/float64(seconds), now)
				now = now.Add(time.Second)
			}
			return lines + log.add(target, 1, now)
		}
		work("a", 8)
		now = now.Add(c.pause)
		if got := work(c.next, 10); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestLogIsBounded(t *testing.T) {
	l := &logFile{path: filepath.Join(t.TempDir(), logName), limit: 100}
	for _, size := range []int{60, 60, 500, 30, 30} {
		if n, err := l.Write(bytes.Repeat([]byte{byte(size)}, size)); n != size || err != nil {
			t.Fatal(n, err)
		}
	}
	now, _ := os.ReadFile(l.path)
	before, _ := os.ReadFile(l.path + ".1")
	if len(now) != 60 || now[0] != 30 || len(before) != 100 {
		t.Errorf("the log holds %d bytes, and the one before %d", len(now), len(before))
	}
}

func TestStalledReaderDelaysNoWriter(t *testing.T) {
	r, w := io.Pipe()
	defer r.Close()
	q := newQueue()
	for i := range 3 * cap(q) {
		_, _ = q.to(w).Write([]byte{byte(i)})
	}
	first := make([]byte, 3)
	if _, err := io.ReadFull(r, first); err != nil || string(first) != "\x00\x01\x02" {
		t.Errorf("read %v, %v", first, err)
	}
}
