package daemon

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// journal says when each file of a group last changed. The hub's lock guards it.
type journal struct {
	id      string    // of this journal alone, since its counts mean nothing in another
	began   time.Time // it knows of no change before this
	count   int       // of the builds that changed a file
	changes map[string]journalEntry
}

type journalEntry struct {
	file  spec.FileNews
	count int
	at    time.Time
}

func newJournal() *journal {
	return &journal{id: rand.Text()[:10], began: time.Now(), changes: map[string]journalEntry{}}
}

func (j *journal) note(changes []spec.FileChange) {
	if len(changes) > 0 {
		j.count++
	}
	now := time.Now()
	for _, c := range changes {
		file := newsOf(c.File)
		j.changes[file.Path] = journalEntry{file, j.count, now}
	}
}

func newsOf(f spec.File) spec.FileNews {
	return spec.FileNews{Group: f.Group, Path: cmp.Or(f.Unhashed, f.Path), URL: f.URL, Removed: f.URL == ""}
}

// position is what a cursor holds for a game that has every change so far.
func (j *journal) position() string { return j.id + " " + strconv.Itoa(j.count) }

// since returns what changed after a position or, for a game that has none, after it began to load. It
// reports whether the journal reaches back that far.
func (j *journal) since(position string, loaded time.Time) (files []spec.FileNews, known bool) {
	if position == j.position() {
		return nil, true
	}
	id, digits, _ := strings.Cut(position, " ")
	count, _ := strconv.Atoi(digits)
	for _, entry := range j.changes {
		if id == j.id && entry.count > count || position == "" && !entry.at.Before(loaded) {
			files = append(files, entry.file)
		}
	}
	return files, id == j.id || position == "" && loaded.After(j.began)
}

// filesSince returns what a game lacks of a group, sorted, and the position that it then has. It reports
// whether that is every file.
func (h *hub) filesSince(id, position string, loaded time.Time) (files []spec.FileNews, now string, isComplete bool) {
	h.mu.Lock()
	t := h.targets[id]
	if t == nil || t.snapshot == nil {
		h.mu.Unlock()
		return nil, position, false
	}
	files, known := t.journal.since(position, loaded)
	s, now := t.snapshot, t.journal.position()
	if !h.closed {
		h.listings.note(now, s)
	}
	h.mu.Unlock()
	switch {
	case !known && position == "":
		files, isComplete = listing{}.differences(s, false), true
	case !known:
		nearest := h.listings.of(s.target.Name, position)
		isComplete = nearest.Position != position
		files = nearest.differences(s, !isComplete)
	}
	slices.SortFunc(files, func(a, b spec.FileNews) int { return strings.Compare(a.Path, b.Path) })
	return files, now, isComplete
}
