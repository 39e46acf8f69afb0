package model_test

import (
	"fmt"
	"image"
	"maps"
	"os"
	"strings"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"pgregory.net/rapid"
)

const (
	lockFile   = "packrat.lock"
	lockHeader = "# packrat lock 1\n"
)

// linesByAtlas takes conflict markers for the lines of an atlas, which no project has.
func linesByAtlas(lock []byte) map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(string(lock)) {
		if atlas, _, _ := strings.Cut(line, " "); atlas != "#" {
			lines[atlas] += line
		}
	}
	return lines
}

func (w *world) lock() []byte {
	data, _ := os.ReadFile(w.Path(lockFile))
	return data
}

func (w *world) lockLines() map[string]string { return linesByAtlas(w.lock()) }

// keepsPlaces fails unless each sprite of an earlier lock has the line that it had. Some formats need an
// animation on one page, and move it as a whole.
func (w *world) keepsPlaces(earlier []byte) {
	if w.settings.has("formats", "pixi") || w.settings.has("formats", "godot") {
		return
	}
	now := string(w.lock())
	for line := range strings.Lines(string(earlier)) {
		if strings.Contains(line, "x sprite ") && !strings.Contains(now, line) {
			w.T.Fatal("a sprite has moved from ", line, "in\n", now)
		}
	}
}

// freePlace returns the name of a sprite that is not there, in an atlas that is.
func (w *world) freePlace(t *rapid.T) string {
	name := fmt.Sprintf("%s/%s_%d", pick(t, w.folders), rapid.SampledFrom([]string{"run", "idle"}).Draw(t, "name"), rapid.IntRange(1, 30).Draw(t, "number"))
	if w.art[name] != nil {
		t.Skip("the place is taken")
	}
	return name
}

func (w *world) addBeside(t *rapid.T) {
	before := w.lock()
	w.save(t, w.freePlace(t), picture(t))
	w.check()
	w.keepsPlaces(before)
}

func (w *world) repack(t *rapid.T) {
	if rapid.Bool().Draw(t, "by deleting the lock") {
		w.Remove(lockFile)
	} else {
		w.request(command.Request{Repack: true})
	}
	w.check()
	for name, p := range w.parts {
		if p.buildCold(w.T, ""); p.lines != w.lockLines()[name] {
			t.Fatalf("%s is not packed afresh", name)
		}
	}
}

// likeGit changes several files at once, behind the lock that a daemon waits for.
func (w *world) likeGit(change func()) {
	w.Write(".git/index.lock", nil)
	defer w.Remove(".git/index.lock")
	change()
}

// commit is the inputs of the atlases at one moment.
type commit struct {
	art, fixed, raw pictures
	folders         map[string]bool
	settings        settings
	lock            []byte
	lettered        testart.Tree
	badge           *image.NRGBA
}

// commitOrGoBack checks out the last commit, which must give the layout that it had.
func (w *world) commitOrGoBack(*rapid.T) {
	c := w.commit
	w.commit = &commit{maps.Clone(w.art), maps.Clone(w.fixed), maps.Clone(w.raw), maps.Clone(w.folders), maps.Clone(w.settings), w.lock(), maps.Clone(w.lettered), w.badge}
	if c == nil {
		return
	}
	w.likeGit(func() {
		w.Write(lockFile, c.lock)
		w.checkOut("art/", w.art, c.art)
		w.checkOut("raw/", w.raw, c.raw)
		for atlas := range w.folders {
			if !c.folders[atlas] {
				w.Remove("art/" + atlas)
			}
		}
		for atlas := range c.folders {
			w.Must(os.MkdirAll(w.Path("art/"+atlas), 0o777))
		}
		w.art, w.fixed, w.raw, w.folders, w.settings = c.art, c.fixed, c.raw, c.folders, c.settings
		w.fixedFiles().Write(w.T, w.Dir)
		w.Remove("words")
		w.lettered, w.badge = c.lettered, c.badge
		w.lettered.Write(w.T, w.Dir)
		w.writeConfig()
	})
	w.check()
	if !maps.Equal(w.lockLines(), linesByAtlas(c.lock)) {
		w.T.Fatal("the lock was\n", string(c.lock), "and is now\n", string(w.lock()))
	}
}

func (w *world) checkOut(folder string, was, now pictures) {
	for name := range was {
		if now[name] == nil {
			w.Remove(folder + name + ".png")
		}
	}
	for name, m := range now {
		if was[name] != m {
			w.Write(folder+name+".png", w.encode(m))
		}
	}
}

// merge has this branch and another add a sprite each, and leaves the lock as git merges it.
func (w *world) merge(t *rapid.T) {
	ours, theirs, theirPicture := w.freePlace(t), w.freePlace(t), picture(t)
	if ours == theirs {
		t.Skip("the sources would conflict")
	}
	dir, err := os.MkdirTemp("", "packrat-branch")
	w.Must(err)
	defer os.RemoveAll(dir)
	base, branch := w.lock(), w.Clone(dir)
	branch.Write("art/"+theirs+".png", w.encode(theirPicture))
	branch.BuildWithoutState()
	w.save(t, ours, picture(t))
	w.check()

	branch.Write("base", base)
	branch.Write("ours", w.lock())
	style := rapid.SampledFrom([]string{"--no-diff3", "--diff3", "--union"}).Draw(t, "style")
	if out, conflicts := branch.Run(nil, "git", "merge-file", style, "ours", "base", lockFile); out != "" || conflicts > 127 {
		t.Fatal(out)
	}
	w.likeGit(func() {
		w.Write(lockFile, branch.Read("ours"))
		w.save(t, theirs, theirPicture)
	})
	w.check()
	w.keepsPlaces(base)
}
