package scan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// Listing is a target's inputs as the disk last showed them. Its lists are sorted by path, and
// never change once made.
type Listing struct {
	Files, Extras graph.Files
	Notes         []Note
	// Documents are those of Files that need other files, or that are another tool's.
	Documents []graph.File
}

// Matcher says, by their paths below the root, which files a target takes.
type Matcher interface {
	Enters(relDir string) bool
	Takes(rel string) bool
}

// Scanner looks at the inputs of one target.
type Scanner struct {
	Matcher
	Root  string // absolute
	Label string // as messages name the target
	Outs  Outs
	// Only, if set, names the files in Root to look at, of which the first must exist. They are known
	// to be no outputs, so a folder with a thousand such targets is not listed a thousand times.
	Only []string
	// Templates are the paths of an atlas's templates, relative to its root.
	Templates []string
	// Others are more inputs that no rule takes, likewise. Unlike a template, one may be missing.
	Others []string
	// Standing, if set, judges each ledger that a walk meets. Otherwise all list Outputs.
	Standing func(publish.Listing) Standing
	Feeders  []Feeder
	// Witnesses, if set, returns what else is known of the outputs in a real folder, the surest last.
	Witnesses func(realDir string) []Testimony
	// PagesIn, if set, returns nil, or what names the atlas that writes a page under a name in a real folder.
	PagesIn func(realDir string) func(name string) string
	// RefusesLink, if set, says why the link at rel is not followed to a target, or returns "".
	RefusesLink func(rel, realRoot, target string) string
	// Demand says when a file is finished.
	Demand disk.Demand
	// PassedOver, if set, explains how to take art that is left out only because of its kind.
	PassedOver func(rel string) string
	// OtherSheets says that other tools' sheets are sources, so that their pages are inputs.
	OtherSheets bool
	// Read is given the bytes of each file that had to be hashed, on any goroutine. Without it
	// files are streamed, and may have any size.
	Read func(spec.Hash, []byte)
}

// All is the paths argument that makes Update look at everything.
var All = []string{""}

// StandIn is the stamp of a file that is listed although it is gone or empty. No file has it.
var StandIn = spec.Stamp{Size: -1}

// span returns the part of a sorted list that lies below the folder dir.
func span(files graph.Files, dir string) (first, end int) {
	if dir == "" {
		return 0, files.Len()
	}
	first, _ = files.Find(dir + "/")
	end, _ = files.Find(dir + "0") // the byte after '/'
	return first, end
}

// Concerns reports whether a change at rel could alter the listing.
func (s *Scanner) Concerns(l *Listing, rel string) bool {
	if s.Only != nil {
		return slices.Contains(s.Only, rel)
	}
	first, end := span(l.Files, rel)
	if rel == "" || first < end || s.Takes(rel) || s.advice(rel) != "" || slices.ContainsFunc(l.Notes, func(n Note) bool { return covers(rel, n.Path) }) {
		return true
	}
	if !s.Enters(rel) {
		return false
	}
	info, err := os.Stat(s.abs(rel))
	return err == nil && info.IsDir()
}

// Hides reports whether a path below the root, or a folder above it, could not be read.
func (l *Listing) Hides(rel string) bool {
	return slices.ContainsFunc(l.Notes, func(n Note) bool { return n.Severity == Fatal && covers(n.Path, rel) })
}

func (s *Scanner) advice(rel string) string {
	if s.PassedOver == nil {
		return ""
	}
	return s.PassedOver(rel)
}

// Paths returns the files that the matcher takes, without reading any.
func (s *Scanner) Paths() []string {
	w := walker{Scanner: s}
	w.walkRoot(nil)
	return w.paths
}

func (w *walker) walkRoot(only focus) {
	realRoot := disk.Real(w.Root)
	w.claims = w.claimsFromAbove(realRoot)
	w.walk("", realRoot, only)
}

func covers(dir, path string) bool {
	return dir == "" || dir == path || strings.HasPrefix(path, dir+"/")
}

func (s *Scanner) abs(rel string) string { return disk.Absolute(s.Root, rel) }

// Update returns old with the given paths, and all below them, looked at again. What could not
// be read stays as it was, with a fatal note: it is not a deletion.
func (s *Scanner) Update(old *Listing, paths []string) *Listing {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(paths) > 0 && old.Hides("") {
		paths = All // what was refused as a whole is only ever accepted as a whole
	}
	w := walker{Scanner: s}
	looked := paths // at which, and below which, the listing may change
	switch {
	case s.knownFiles(old, paths):
		w.paths = paths
	case slices.Equal(paths, All) && old.Files.Len() > chunk:
		looked = w.walkAll(old.Files)
	default:
		w.walkSorted(focusOn(paths))
	}
	if w.refusal != "" {
		w.paths, w.notes = nil, []Note{{"", w.refusal, Fatal}}
	}
	// A path that was named is hashed whatever its stamp says.
	named := func(path string) bool { _, found := slices.BinarySearch(paths, path); return found }
	fresh, notes := s.examine(w.paths, old.Files, named)
	notes = append(w.notes, notes...)
	var now *Listing
	if old.isEditedBy(fresh, looked) && !slices.ContainsFunc(notes, func(n Note) bool { return n.Severity >= Fatal }) {
		now = old.withEdits(fresh)
	} else {
		now = NewListing(graph.NewFiles(merge(old.Files, fresh, looked, notes)), graph.Files{}, nil)
	}
	now.Notes = notes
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
		if f := old.Files.Get(path); f == nil || f.Stamp == StandIn {
			return true
		}
		info, err := os.Lstat(s.abs(path))
		return err != nil || !info.Mode().IsRegular()
	})
}

// chunk is how many files a worker takes at a turn.
const chunk = 64

// examine returns the files at some sorted paths, reading those that old does not vouch for.
func (s *Scanner) examine(paths []string, old graph.Files, force func(string) bool) (files []graph.File, notes []Note) {
	files = make([]graph.File, len(paths))
	failures := make([]error, len(paths))
	parallel.For((len(paths)+chunk-1)/chunk, func(n int) {
		cursor := &disk.Cursor{Root: s.Root, Demand: s.Demand}
		defer cursor.Close()
		at, _ := old.Find(paths[n*chunk])
		for i := n * chunk; i < min(len(paths), (n+1)*chunk); i++ {
			for at < old.Len() && old.At(at).Path < paths[i] {
				at++
			}
			if at < old.Len() && old.At(at).Path == paths[i] && !force(paths[i]) {
				if now, err := cursor.Stat(paths[i]); err == nil && old.At(at).Stamp.Vouches(now) {
					files[i] = *old.At(at)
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
		case errors.Is(err, disk.ErrUnfinished):
			notes = append(notes, Note{paths[i], err.Error() + "; close it there, or exclude it", Unfinished})
		case !disk.Missing(err) && !errors.Is(err, disk.ErrNotFile):
			notes = append(notes, Note{paths[i], Unreadable(err), Fatal})
		}
	}
	return kept, notes
}

// Unreadable explains an error from reading an input.
func Unreadable(err error) string {
	if errors.As(err, new(*disk.TooLargeError)) {
		return err.Error() + "; make it smaller, or exclude it"
	}
	return fmt.Sprintf("it cannot be read: %v; %s, or exclude it", disk.Cause(err), disk.Advice(err))
}
