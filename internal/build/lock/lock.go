// Package lock keeps packrat.lock, which says where each sprite of each atlas lies.
//
// The file is both an input and an output, and git may replace it at any time. So an atlas's new
// lines are dropped if those that they were made from have changed meanwhile.
package lock

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/fault"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
)

// File is a project's lock. Changes gather in memory until Save, so that a build of many atlases
// writes it once. It is safe for concurrent use.
type File struct {
	path string // empty if no lock is kept

	mu      sync.Mutex
	isRead  bool
	stamp   spec.Stamp
	stored  contents
	pending map[string]Lines
	changed map[string]bool // the atlases whose lines somebody else has changed
}

// Beside returns the lock of a config file, which is not read until Refresh. With no config file,
// the lock is always empty.
func Beside(config string) *File {
	f := &File{pending: map[string]Lines{}, changed: map[string]bool{}}
	if config != "" {
		f.path = filepath.Join(filepath.Dir(config), places.FileName)
	}
	return f
}

// Refresh reads the file if it may have changed.
func (f *File) Refresh() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh()
}

func (f *File) refresh() {
	if now, err := disk.Stat(f.path); f.path == "" || err == nil && f.stamp.Vouches(now) {
		return
	}
	if !f.isRead {
		_ = os.Remove(f.staged()) // which a kill may have left
	}
	data, stamp, err := disk.Read(f.path, spec.MaxFileBytes)
	f.stamp = stamp
	var now contents
	switch {
	case disk.Missing(err):
	case err != nil:
		now.err = spec.Problemf(places.FileName, "it cannot be read: %v; %s", disk.Cause(err), disk.Advice(err))
	case len(data) > 0 && bytes.Equal(data, f.stored.data):
		return
	default:
		now = split(data)
	}
	all := now.conflicted || now.err != nil || f.stored.err != nil
	for _, atlases := range []map[string]Lines{f.stored.atlases, now.atlases} {
		for name := range atlases {
			if f.isRead && (all || !f.stored.atlases[name].equal(now.atlases[name])) {
				f.changed[name] = true
				delete(f.pending, name)
			}
		}
	}
	f.stored, f.isRead = now, true
}

// Get returns the lines of an atlas.
func (f *File) Get(atlas string) (Lines, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.get(atlas), f.stored.err
}

func (f *File) get(atlas string) Lines {
	if lines, found := f.pending[atlas]; found {
		return lines
	}
	return f.stored.atlases[atlas]
}

// Put replaces the lines that Get gave for an atlas, unless they have changed since.
func (f *File) Put(atlas string, was, now Lines) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.path != "" && f.get(atlas).equal(was) && (f.stored.conflicted || !now.equal(was)) {
		f.pending[atlas] = now
	}
}

// Drop takes out the lines of an atlas.
func (f *File) Drop(atlas string) {
	was, _ := f.Get(atlas)
	f.Put(atlas, was, Lines{})
}

// Atlases returns the names of those that the file has lines for, sorted. If it is damaged, there is no telling.
func (f *File) Atlases() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stored.err != nil {
		return nil
	}
	return slices.Sorted(maps.Keys(f.stored.atlases))
}

// WhyStale says why an atlas that gets some lines in place of others would change the file, or
// returns "". A file that is missing is not stale.
func (f *File) WhyStale(was, now spec.Hash) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.stored.conflicted:
		return places.FileName + " has git's conflict markers"
	case was != now && f.stored.data != nil:
		return places.FileName + " does not give its sprites the places that a build would"
	}
	return ""
}

// Locate gives an error of package places its file and line, and returns any other as it is.
func (f *File) Locate(err error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.stored.locate(err)
}

// HasNews reports whether somebody else has changed any lines since TakeNews was last called.
func (f *File) HasNews() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.changed) > 0
}

// TakeNews returns the atlases whose lines those are.
func (f *File) TakeNews() map[string]bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed := f.changed
	f.changed = map[string]bool{}
	return changed
}

// Save writes what was put. If that fails, it stays in memory for another try.
func (f *File) Save() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.pending) > 0 {
		f.refresh()
	}
	if len(f.pending) == 0 || f.stored.err != nil {
		return nil
	}
	atlases := map[string]Lines{}
	maps.Copy(atlases, f.stored.atlases)
	maps.Copy(atlases, f.pending)
	maps.DeleteFunc(atlases, func(_ string, l Lines) bool { return len(l.Text) == 0 })
	text := format(atlases)
	if err := f.write(text); err != nil {
		return fmt.Errorf("%s cannot be written: %w; until it can, sprites may move from build to build", places.FileName, disk.Cause(err))
	}
	f.stamp, f.stored = spec.Stamp{}, contents{data: text, atlases: atlases}
	clear(f.pending)
	return nil
}

// write replaces the file in one step, or the one that it is a link to.
func (f *File) write(text []byte) error {
	staged := f.staged()
	defer os.Remove(staged)
	_ = os.Remove(staged) // it may be a link
	if err := os.WriteFile(staged, text, 0o666); err != nil {
		return err
	}
	fault.Point("lock staged")
	return disk.Replace(staged, disk.Real(f.path))
}

func (f *File) staged() string {
	return filepath.Join(filepath.Dir(disk.Real(f.path)), "."+places.FileName+".new")
}
