package model_test

import (
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/command"
)

// settle has the last change built, and checks nothing that only holds between two steps.
func (w *world) settle() {
	w.updateParts()
	if w.server == nil {
		w.Build()
	} else {
		w.server.await(w, func() error { return w.server.serves(w) })
	}
}

// usersText has no digit, or it could pass for a sheet in a game's own format, which is not replaced.
func (w *world) usersText() string {
	w.written++
	return "the user's " + strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(w.written))
}

// moveOverCopy puts a source of the group "extra" in the place of its own copy.
func (w *world) moveOverCopy(t *rapid.T) {
	const source = "extra/only.txt"
	if w.settings["extra treatment"] == appendTo {
		t.Skip("the group makes no copies")
	}
	text := w.usersText()
	w.extra[source] = []byte(text)
	w.Write(source, w.extra[source])
	w.settle()
	copies := slices.DeleteFunc(w.glob("dist/extra/only*.txt"), func(file string) bool { return !holds(file, text) })
	if rapid.Bool().Draw(t, "by copying") {
		w.Must(os.WriteFile(copies[0], []byte(text), 0o666))
		w.Remove(source)
	} else {
		w.Must(os.Rename(w.Path(source), copies[0]))
	}
	delete(w.extra, source)
	w.usersBytes[text] = copies[0]

	switch rapid.IntRange(0, 3).Draw(t, "then") {
	case 1:
		w.loseCache(t)
	case 2:
		w.extra[source] = []byte("another file under the same name")
		w.Write(source, w.extra[source])
	case 3:
		if w.server == nil {
			w.Do(command.Command{Clean: &command.Selection{}})
		}
	}
}

// writeDuringBuild writes an output at about the moment when packrat replaces it.
func (w *world) writeDuringBuild(t *rapid.T) {
	name := pick(t, w.art)
	atlas, _, _ := strings.Cut(name, "/")
	pages := slices.DeleteFunc(w.glob("dist/"+atlas+"/atlas*.png"), func(file string) bool {
		data, err := os.ReadFile(file)
		return err != nil || w.usersBytes[string(data)] != ""
	})
	if len(pages) == 0 || runtime.GOOS != "linux" {
		t.Skip("there is no page, or no telling whether one is open")
	}
	var finish func(text string) error
	text := w.usersText()
	if rapid.Bool().Draw(t, "through a file that is open") {
		finish = w.openOutput(t, pages[0])
	} else {
		finish = w.raceOutput(pages[0], text)
	}
	w.save(t, name, picture(t))
	w.settle()
	w.Must(finish(text))
	w.usersBytes[text] = pages[0]
}

// openOutput returns what writes, through a descriptor that is opened now.
func (w *world) openOutput(t *rapid.T, file string) func(string) error {
	f, err := os.OpenFile(file, os.O_WRONLY, 0)
	if err != nil {
		t.Skip("it has just gone")
	}
	return func(text string) error {
		defer f.Close()
		if err := f.Truncate(0); err != nil {
			return err
		}
		_, err := f.WriteString(text)
		return err
	}
}

// raceOutput renames a file over an output just after a staged file appears beside it. It returns
// what makes sure that this has happened.
func (w *world) raceOutput(file, text string) func(string) error {
	w.Write("racer", []byte(text))
	stop, done := make(chan struct{}), make(chan error, 1)
	pattern := strings.TrimPrefix(file[:strings.LastIndexByte(file, '/')], w.Dir) + "/.*-stage-*"
	go func() {
		for stopped := false; !stopped && len(w.glob(pattern)) == 0; {
			select {
			case <-stop:
				stopped = true
			case <-time.After(rand.N(200 * time.Microsecond)):
			}
		}
		done <- os.Rename(w.Path("racer"), file)
	}()
	return func(string) error {
		close(stop)
		return <-done
	}
}

// resetOutputs puts the outputs back as they were a build ago and leaves the new ones, as
// `git stash` does.
func (w *world) resetOutputs(t *rapid.T) {
	if w.server != nil {
		t.Skip("it needs outputs that stand still")
	}
	committed := w.ownOutputs()
	w.changeRaw(t)
	w.add(t)
	w.settle()
	w.changeRaw(t)
	committed.Write(w.T, w.Path("dist"))
}
