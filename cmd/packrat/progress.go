package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// redrawInterval also keeps the bar away from builds that are over at once.
const redrawInterval = 60 * time.Millisecond

// progressBar is one line of a terminal. It uses no escape codes, so any console can show it.
type progressBar struct {
	w       io.Writer
	columns int
	done    map[string]float64 // by atlas
	drawn   time.Time
	width   int // of what is on show
}

// startProgress shows a bar until the returned function is called. If standard error is no terminal,
// long work gets lines instead.
func (t *terminal) startProgress() (stop func()) {
	if f, ok := t.err.(*os.File); ok && !t.json && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())) {
		columns, _, err := term.GetSize(int(f.Fd()))
		if err != nil || columns == 0 {
			columns = 80
		}
		t.bar = &progressBar{w: f, columns: columns, done: map[string]float64{}, drawn: time.Now()}
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.bar.erase()
		t.bar = nil
	}
}

func (t *terminal) progress(atlas string, done float64, atlases int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if b := t.bar; b != nil {
		b.done[atlas] = max(b.done[atlas], done)
		if time.Since(b.drawn) >= redrawInterval {
			b.draw(atlases)
		}
	} else if line := t.log.add(atlas, done, time.Now()); line != "" && !t.json {
		_, _ = fmt.Fprintln(t.err, printable(line))
	}
}

func (b *progressBar) draw(atlases int) {
	sum, finished := 0.0, 0
	for _, done := range b.done {
		sum += done
		if done >= 1 {
			finished++
		}
	}
	part := min(sum/float64(atlases), 1)
	text := fmt.Sprintf(" %3.0f%%  %d of %s", part*100, finished, count(atlases, "atlas", "atlases"))
	if cells := min(30, b.columns-len(text)-3); cells > 0 {
		full := int(part * float64(cells))
		line := "[" + strings.Repeat("#", full) + strings.Repeat(".", cells-full) + "]" + text
		_, _ = fmt.Fprintf(b.w, "\r%-*s", b.width, line)
		b.drawn, b.width = time.Now(), max(b.width, len(line))
	}
}

func (b *progressBar) erase() {
	if b != nil && b.width > 0 {
		_, _ = fmt.Fprintf(b.w, "\r%*s\r", b.width, "")
		b.width = 0
	}
}

// whenSlow prints a note unless the returned function is called soon, so that no wait is silent.
func (t *terminal) whenSlow(format string, args ...any) (over func()) {
	timer := time.AfterFunc(3*time.Second, func() { t.note(format, args...) })
	return func() { timer.Stop() }
}
