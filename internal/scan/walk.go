// Package scan finds an atlas's files on disk and hashes those that may have changed.
package scan

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxVisits ends a walk that links have made endless in all but name.
const maxVisits = 2 * spec.MaxAtlasFrames

// Note is something wrong at a path below the root.
type Note struct {
	Path    string
	Message string
	Fatal   bool
}

// focus is the part of a folder to look at: these children, or, when nil, all of it.
type focus map[string]focus

// focusOn returns the focus that covers some sorted paths and all below them.
func focusOn(paths []string) focus {
	top := focus{}
	for _, path := range paths {
		if path == "" {
			return nil
		}
		at, parts := top, strings.Split(path, "/")
		for i, part := range parts {
			next, known := at[part]
			if i == len(parts)-1 {
				at[part] = nil
			} else if !known {
				next = focus{}
				at[part] = next
			} else if next == nil {
				break
			}
			at = next
		}
	}
	return top
}

type walker struct {
	atlas   *config.Atlas
	outs    Outs
	chain   []string // the real paths of the folders being listed, outermost first
	visits  int
	written written
	paths   []string
	notes   []Note
}

func (w *walker) note(path string, fatal bool, format string, args ...any) {
	w.notes = append(w.notes, Note{path, fmt.Sprintf(format, args...), fatal})
}

// walk lists the sources in a folder. Looking at a few paths also starts from the root, so that
// it sees links, loops and spellings exactly as a full walk does.
func (w *walker) walk(rel, realDir string, only focus) {
	entries, err := os.ReadDir(realDir)
	switch {
	case disk.Missing(err) && rel == "":
		w.note(rel, true, "the root of the atlas %q is not a folder that exists; create it, or correct `root`", w.atlas.Name)
		return
	case disk.Missing(err):
		return
	case err != nil:
		w.note(rel, true, "the folder cannot be read: %v; fix its permissions, or exclude it", disk.Cause(err))
		return
	}
	w.chain = append(w.chain, realDir)
	defer func() { w.chain = w.chain[:len(w.chain)-1] }()
	written := publish.Owners(realDir, entries)
	prefix := strings.TrimPrefix(rel+"/", "/")
	for _, e := range entries {
		below, wanted := only[e.Name()]
		if only != nil && !wanted || written[e.Name()] != nil {
			continue
		}
		if w.visits+len(w.paths) > maxVisits {
			return
		}
		path := prefix + e.Name()
		switch {
		case e.IsDir():
			w.enter(path, filepath.Join(realDir, e.Name()), below)
		case e.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
			w.follow(path, filepath.Join(realDir, e.Name()), below)
		case below == nil && e.Type().IsRegular() && w.atlas.Takes(path):
			w.paths = append(w.paths, path)
		}
	}
}

func (w *walker) enter(rel, realDir string, only focus) {
	if w.atlas.Enters(rel) && !w.outs.has(realDir) {
		w.visits++
		w.walk(rel, realDir, only)
	}
}

func (w *walker) follow(rel, link string, only focus) {
	info, err := os.Stat(link)
	switch {
	case err == nil && info.IsDir():
		target := disk.Real(link)
		if !slices.ContainsFunc(w.chain, func(dir string) bool { return disk.Within(target, dir) }) {
			w.enter(rel, target, only)
		}
	case only != nil || !w.atlas.Takes(rel):
	case err != nil:
		w.note(rel, os.IsPermission(err), "skipped, because it is a link that cannot be followed: %v; repair or delete it", disk.Cause(err))
	case info.Mode().IsRegular() && !w.written.has(link):
		w.paths = append(w.paths, rel)
	}
}
