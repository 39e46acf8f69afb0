package scan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Listing is an atlas's inputs as the disk last showed them. Its lists are sorted by path, and
// never change once made.
type Listing struct {
	Files  []graph.File
	Extras []graph.File
	Notes  []Note
}

// Scanner looks at one atlas.
type Scanner struct {
	Atlas *config.Atlas
	Outs  Outs
	// Templates are the paths of the atlas's templates, relative to its root.
	Templates []string
	// Read is given the bytes of each file that had to be hashed, on any goroutine.
	Read func(spec.Hash, []byte)
}

// All is the paths argument that makes Update look at everything.
var All = []string{""}

// StandIn is the stamp of a file that is listed although it is gone. No file has it.
var StandIn = spec.Stamp{Size: -1}

// Find returns the position of a path in a sorted list, or of the first file after it.
func Find(files []graph.File, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f graph.File, p string) int { return strings.Compare(f.Path, p) })
}

// span returns the part of a sorted list that lies below the folder dir.
func span(files []graph.File, dir string) (first, end int) {
	if dir == "" {
		return 0, len(files)
	}
	first, _ = Find(files, dir+"/")
	end, _ = Find(files, dir+"0") // the byte after '/'
	return first, end
}

// Concerns reports whether a change at rel could alter the listing.
func (s *Scanner) Concerns(l *Listing, rel string) bool {
	if first, end := span(l.Files, rel); rel == "" || first < end || s.Atlas.Takes(rel) || slices.ContainsFunc(l.Notes, func(n Note) bool { return covers(rel, n.Path) }) {
		return true
	}
	if !s.Atlas.Enters(rel) {
		return false
	}
	info, err := os.Stat(s.abs(rel))
	return err == nil && info.IsDir()
}

func covers(dir, path string) bool {
	return dir == "" || dir == path || strings.HasPrefix(path, dir+"/")
}

func (s *Scanner) abs(rel string) string { return disk.Absolute(s.Atlas.Root, rel) }

// Update returns old with the given paths, and all below them, looked at again. What could not
// be read stays as it was, with a fatal note: it is not a deletion.
func (s *Scanner) Update(old *Listing, paths []string) *Listing {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	w := walker{atlas: s.Atlas, outs: s.Outs}
	if s.knownFiles(old, paths) {
		w.paths = paths
	} else {
		w.walk("", disk.Real(s.Atlas.Root), focusOn(paths))
		slices.Sort(w.paths)
	}
	if w.visits+len(w.paths) > maxVisits {
		w.paths = nil
		w.note("", true, "it holds more than %d files and folders, far past the limit of %d frames for one atlas; split it, or exclude some", maxVisits, spec.MaxAtlasFrames)
	}
	// A path that was named is hashed whatever its stamp says.
	named := func(path string) bool { _, found := slices.BinarySearch(paths, path); return found }
	fresh, notes := s.examine(w.paths, old.Files, named)
	now := &Listing{Notes: append(w.notes, notes...)}

	looked := make([]bool, len(old.Files))
	mark := func(path string, value bool) {
		for i, end := span(old.Files, path); i < end; i++ {
			looked[i] = value
		}
		if i, found := Find(old.Files, path); found {
			looked[i] = value
		}
	}
	for _, path := range paths {
		mark(path, true)
	}
	for _, n := range now.Notes {
		if n.Fatal {
			mark(n.Path, false)
		}
	}
	now.Files = make([]graph.File, 0, len(old.Files)+len(fresh))
	for i, f := range old.Files {
		for len(fresh) > 0 && fresh[0].Path <= f.Path {
			looked[i] = looked[i] || fresh[0].Path == f.Path
			now.Files, fresh = append(now.Files, fresh[0]), fresh[1:]
		}
		if !looked[i] {
			now.Files = append(now.Files, f)
		}
	}
	now.Files = append(now.Files, fresh...)

	for _, n := range old.Notes {
		if !slices.ContainsFunc(paths, func(dir string) bool { return covers(dir, n.Path) }) {
			now.Notes = append(now.Notes, n)
		}
	}
	s.addExtras(old, now)
	slices.SortFunc(now.Notes, func(a, b Note) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Message, b.Message))
	})
	now.Notes = slices.Compact(now.Notes)
	return now
}

// knownFiles reports whether paths are all listed already and still plain files, as after an
// ordinary save, so that no folder need be listed. Where letter case is ignored, only a listing
// tells whether a file still has its name.
func (s *Scanner) knownFiles(old *Listing, paths []string) bool {
	return len(paths) == 0 || runtime.GOOS == "linux" && len(paths) <= 16 && !slices.ContainsFunc(paths, func(path string) bool {
		// A stand-in may exist and yet be skipped, which only a walk can tell.
		if i, found := Find(old.Files, path); !found || old.Files[i].Stamp == StandIn {
			return true
		}
		info, err := os.Lstat(s.abs(path))
		return err != nil || !info.Mode().IsRegular()
	})
}

// examine returns the files at some sorted paths, reading those that old does not vouch for.
func (s *Scanner) examine(paths []string, old []graph.File, force func(string) bool) (files []graph.File, notes []Note) {
	const chunk = 32 // files for each turn of a worker
	files = make([]graph.File, len(paths))
	failures := make([]error, len(paths))
	parallel.For((len(paths)+chunk-1)/chunk, func(n int) {
		cursor := &disk.Cursor{Root: s.Atlas.Root}
		defer cursor.Close()
		at, _ := Find(old, paths[n*chunk])
		for i := n * chunk; i < min(len(paths), (n+1)*chunk); i++ {
			for at < len(old) && old[at].Path < paths[i] {
				at++
			}
			if at < len(old) && old[at].Path == paths[i] && !force(paths[i]) {
				if now, err := cursor.Stat(paths[i]); err == nil && old[at].Stamp.Vouches(now) {
					files[i] = old[at]
					continue
				}
			}
			files[i], failures[i] = s.hash(cursor, paths[i])
		}
	})
	kept := files[:0]
	for i, err := range failures {
		switch {
		case err == nil:
			kept = append(kept, files[i])
		case !disk.Missing(err) && !errors.Is(err, disk.ErrNotFile):
			notes = append(notes, Note{paths[i], Unreadable(err), true})
		}
	}
	return kept, notes
}

// Unreadable explains an error from reading an input.
func Unreadable(err error) string {
	if errors.As(err, new(*disk.TooLargeError)) {
		return err.Error() + "; make it smaller, or exclude it"
	}
	return fmt.Sprintf("it cannot be read: %v; fix that, or exclude it", disk.Cause(err))
}

func (s *Scanner) hash(cursor *disk.Cursor, rel string) (graph.File, error) {
	data, stamp, err := cursor.Read(rel, spec.MaxFileBytes)
	if err != nil {
		return graph.File{}, err
	}
	f := graph.File{Path: rel, Stamp: stamp, Hash: spec.Sum(data)}
	if pack.IsSheet(rel) {
		f.Texture, f.Foreign = pack.Texture(rel, data)
	}
	s.Read(f.Hash, data)
	return f, nil
}

// ExtraPaths returns the inputs that no rule takes, whether or not they exist: the templates,
// and the textures of sheets that lie outside the atlas or are excluded.
func (s *Scanner) ExtraPaths(l *Listing) []string {
	paths := slices.Clone(s.Templates)
	for i := range l.Files {
		if texture := l.Files[i].Texture; texture != "" {
			if _, taken := Find(l.Files, texture); !taken {
				paths = append(paths, path.Clean(texture))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// addExtras looks at all of the extras, which are few.
func (s *Scanner) addExtras(old, now *Listing) {
	paths := s.ExtraPaths(now)
	before := s.ExtraPaths(old)
	now.Notes = slices.DeleteFunc(now.Notes, func(n Note) bool { return slices.Contains(before, n.Path) && slices.Contains(old.Notes, n) })
	var outputs written
	var notes []Note
	now.Extras, notes = s.examine(slices.DeleteFunc(paths, func(p string) bool { return outputs.has(s.abs(p)) }), old.Extras, func(string) bool { return false })
	now.Notes = append(now.Notes, notes...)
	for _, t := range s.Templates {
		if _, found := Find(now.Extras, t); !found && !slices.ContainsFunc(notes, func(n Note) bool { return n.Path == t }) {
			now.Notes = append(now.Notes, Note{t, "the template is missing, or is itself an output; create it, or correct its `source`", true})
		}
	}
}
