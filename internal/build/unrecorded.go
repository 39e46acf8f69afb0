package build

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

const unrecordedName = "unrecorded.jsonl"

// writing is the files that one build of a target was about to write.
type writing struct {
	ID    string            `json:"id"`
	At    place             `json:"at"`
	Files map[string]string `json:"files"` // their hashes, by name

	number int // counts up from 1
}

// unrecorded is the outputs that only a ledger may know of, because the graph has yet to hear of
// them. Without it, a kill and then a `git reset` would leave them for ever. Its file has a line for
// each writing. It is safe for concurrent use.
type unrecorded struct {
	file string // empty if nothing is kept

	mu    sync.Mutex
	byID  map[string][]writing
	count int
}

func openUnrecorded(stateDir string) *unrecorded {
	u := &unrecorded{byID: map[string][]writing{}}
	if stateDir == "" {
		return u
	}
	u.file = filepath.Join(stateDir, unrecordedName)
	data, _, _ := disk.Read(u.file, spec.MaxFileBytes)
	for line := range bytes.Lines(data) {
		var w writing
		if json.Unmarshal(line, &w) == nil {
			u.hold(w)
		}
	}
	return u
}

func (u *unrecorded) hold(w writing) {
	u.count++
	w.number = u.count
	u.byID[w.ID] = append(u.byID[w.ID], w)
}

// line begins with a line end, in case a kill cut the one before it short.
func (w writing) line() []byte {
	data, _ := json.Marshal(w)
	return append([]byte("\n"), data...)
}

// add notes the files that a plan is about to write.
func (u *unrecorded) add(id string, at place, plan *publish.Plan) {
	w := writing{ID: id, At: at, Files: map[string]string{}}
	for f := range plan.Writes() {
		w.Files[f.Name] = f.Hash.String()
	}
	if u.file == "" || len(w.Files) == 0 {
		return
	}
	line := w.line()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.hold(w)
	if info, err := os.Lstat(u.file); err == nil && !info.Mode().IsRegular() {
		return
	}
	if f, err := os.OpenFile(u.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		_, _ = f.Write(line)
		_ = f.Close()
	}
}

// last returns the number of a target's latest writing, or known if that is higher.
func (u *unrecorded) last(id string, known int) int {
	u.mu.Lock()
	defer u.mu.Unlock()
	if all := u.byID[id]; len(all) > 0 {
		return max(known, all[len(all)-1].number)
	}
	return known
}

// since returns what a target wrote at a place after the writing of a number.
func (u *unrecorded) since(number int, id string, at place) (files []publish.File) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, w := range u.byID[id] {
		if w.number <= number || !w.At.holdsLedgerOf(at) {
			continue
		}
		for name, text := range w.Files {
			if hash, ok := spec.ParseHash(text); ok && publish.PlainName(name) {
				files = append(files, publish.File{Name: name, Hash: hash})
			}
		}
	}
	return files
}

// forget drops each target's writings up to a number, once the graph has what became of them.
func (u *unrecorded) forget(upTo map[string]int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	changed := false
	for id, number := range upTo {
		all := u.byID[id]
		u.byID[id] = slices.DeleteFunc(all, func(w writing) bool { return w.number <= number })
		changed = changed || len(u.byID[id]) < len(all)
		if len(u.byID[id]) == 0 {
			delete(u.byID, id)
		}
	}
	if !changed {
		return
	}
	var text []byte
	for _, all := range u.byID {
		for _, w := range all {
			text = append(text, w.line()...)
		}
	}
	if len(text) == 0 {
		_ = os.Remove(u.file)
	} else {
		_ = writeWhole(u.file, text)
	}
}
