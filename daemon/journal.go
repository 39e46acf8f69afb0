package daemon

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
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

// listing is the files of a group at one position of its journal.
type listing struct {
	Position string
	Files    map[string]string // the start of each one's hash, by its path
}

func shortHash(url string) string { return path.Base(url)[:2*markBytes] }

// differences returns what a game at a position lacks of a group's files. For any position but l's, that is
// all of them, and the removal of those that l has besides.
func (l listing) differences(position string, s *snapshot) (files []spec.FileNews) {
	gone := maps.Clone(l.Files)
	for i := range s.handedOn() {
		file := newsOf(s.file(i))
		if position != l.Position || l.Files[file.Path] != shortHash(file.URL) {
			files = append(files, file)
		}
		delete(gone, file.Path)
	}
	for name := range gone {
		files = append(files, spec.FileNews{Group: s.target.Name, Path: name, Removed: true})
	}
	return files
}

// listings keeps on disk what games were last told of each group, so that the next daemon can tell them
// what changed while none ran. It is safe for concurrent use.
type listings struct {
	file    string
	earlier func() map[string]listing // as the last daemon left them, by group
	writers sync.WaitGroup

	mu      sync.Mutex
	told    map[string]toldGroup
	unsaved bool
	writing sync.Mutex
}

type toldGroup struct {
	position string
	files    *snapshot
}

const mostListingBytes = 256 << 20

func newListings(file string) *listings {
	return &listings{file: file, told: map[string]toldGroup{}, earlier: sync.OnceValue(func() (groups map[string]listing) {
		data, _, _ := disk.Read(file, mostListingBytes)
		if json.Unmarshal(data, &groups) != nil {
			return nil
		}
		return groups
	})}
}

// note saves soon, and not only at the end, because a daemon may be killed.
func (l *listings) note(position string, s *snapshot) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.told[s.target.Name].position == position {
		return
	}
	l.told[s.target.Name] = toldGroup{position, s}
	if !l.unsaved {
		l.unsaved = true
		l.writers.Go(l.save)
	}
}

// save never makes the state folder.
func (l *listings) save() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	told := maps.Clone(l.told)
	l.unsaved = false
	l.mu.Unlock()
	groups := map[string]listing{}
	maps.Copy(groups, l.earlier())
	for name, group := range told {
		files := map[string]string{}
		for i := range group.files.handedOn() {
			file := newsOf(group.files.file(i))
			files[file.Path] = shortHash(file.URL)
		}
		groups[name] = listing{group.position, files}
	}
	_ = os.Remove(l.file) // it may be a link
	_ = os.WriteFile(l.file, encode(groups), 0o666)
}

// filesSince returns what a game lacks of a group, sorted, and the position that it then has.
func (h *hub) filesSince(id, position string, loaded time.Time) (files []spec.FileNews, now string) {
	h.mu.Lock()
	t := h.targets[id]
	if t == nil || t.snapshot == nil {
		h.mu.Unlock()
		return nil, position
	}
	files, known := t.journal.since(position, loaded)
	s, now := t.snapshot, t.journal.position()
	if !h.closed {
		h.listings.note(now, s)
	}
	h.mu.Unlock()
	switch {
	case !known && position == "":
		files = listing{}.differences(position, s)
	case !known:
		files = h.listings.earlier()[s.target.Name].differences(position, s)
	}
	slices.SortFunc(files, func(a, b spec.FileNews) int { return strings.Compare(a.Path, b.Path) })
	return files, now
}
