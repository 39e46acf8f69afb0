package daemon

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	mostListingBytes = 256 << 20
	mostGoneFiles    = 1 << 14
)

// listing is the files of a group at one position of its journal.
type listing struct {
	Position string
	// Files has the start of each one's hash, by its path. That is empty for a file that only earlier listings had.
	Files map[string]string
}

func shortHash(url string) string { return path.Base(url)[:2*markBytes] }

// next returns the listing that follows l.
func (l listing) next(told toldGroup) listing {
	files := map[string]string{}
	for i := range told.files.handedOn() {
		file := newsOf(told.files.file(i))
		files[file.Path] = shortHash(file.URL)
	}
	most := len(files) + mostGoneFiles
	for name := range l.Files {
		if _, stays := files[name]; !stays && len(files) < most {
			files[name] = ""
		}
	}
	return listing{told.position, files}
}

// differences returns what a game lacks of a group's files. Unless it holds just those of l, that is
// all of them, and the removal of every other that l knows.
func (l listing) differences(s *snapshot, isHeld bool) (files []spec.FileNews) {
	gone := maps.Clone(l.Files)
	for i := range s.handedOn() {
		file := newsOf(s.file(i))
		if !isHeld || l.Files[file.Path] != shortHash(file.URL) {
			files = append(files, file)
		}
		delete(gone, file.Path)
	}
	for name, hash := range gone {
		if !isHeld || hash != "" {
			files = append(files, spec.FileNews{Group: s.target.Name, Path: name, Removed: true})
		}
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
	saved   map[string]listing // by this daemon
}

type toldGroup struct {
	position string
	files    *snapshot
}

func newListings(file string) *listings {
	l := &listings{file: file, told: map[string]toldGroup{}, saved: map[string]listing{}}
	l.earlier = sync.OnceValue(func() (groups map[string]listing) {
		data, _, _ := disk.Read(file, mostListingBytes)
		if json.Unmarshal(data, &groups) != nil {
			return nil
		}
		return groups
	})
	return l
}

// of returns a group's listing at a position if there is one, and otherwise its latest.
func (l *listings) of(group, position string) listing {
	l.writing.Lock()
	defer l.writing.Unlock()
	if saved, isSaved := l.saved[group]; isSaved && l.earlier()[group].Position != position {
		return saved
	}
	return l.earlier()[group]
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

// finish saves once more, since the state folder may have been deleted meanwhile.
func (l *listings) finish() {
	l.writers.Wait()
	l.save()
}

// save never makes the state folder.
func (l *listings) save() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	told := maps.Clone(l.told)
	l.unsaved = false
	l.mu.Unlock()
	if len(told) == 0 {
		return
	}
	groups := map[string]listing{}
	maps.Copy(groups, l.earlier())
	maps.Copy(groups, l.saved)
	for name, group := range told {
		if groups[name].Position != group.position {
			groups[name] = groups[name].next(group)
		}
	}
	l.saved = groups
	_ = os.Remove(l.file) // it may be a link
	_ = os.WriteFile(l.file, encode(groups), 0o666)
}
