package reference

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

const godotRoot = "res://"

// isAddress reports whether a reference is to something other than a file.
func isAddress(written string) bool {
	return strings.HasPrefix(written, "data:") || strings.HasPrefix(written, "#") || strings.HasPrefix(written, "http://") || strings.HasPrefix(written, "https://")
}

func isAbsolute(file string) bool { return path.IsAbs(file) || strings.Contains(file, ":") }

// fold gives one spelling to the names that Windows or macOS take for the same.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Folder finds the files that references mean. It is safe for concurrent use.
type Folder struct {
	paths  []string
	sizeOf func(position int) spec.Size
	byStem func() map[string][]int // by the folded name, less its extension
	mount  *mount                  // if set, paths start from the game's page
}

// NewFolder takes sorted paths, and the size of the picture at a position among them, which is zero for any other file.
func NewFolder(paths []string, sizeOf func(int) spec.Size) *Folder {
	return &Folder{paths: paths, sizeOf: sizeOf, byStem: sync.OnceValue(func() map[string][]int {
		byStem := make(map[string][]int, len(paths))
		for i, file := range paths {
			byStem[stemOf(file)] = append(byStem[stemOf(file)], i)
		}
		return byStem
	})}
}

func stemOf(file string) string { return fold(strings.TrimSuffix(path.Base(file), path.Ext(file))) }

// Link is a reference that has been followed.
type Link struct {
	Position int  // of the file in its Folder, or Nowhere
	IsStale  bool // the path does not lead there

	written     string
	file, query string // written, as a path with forward slashes and what follows that in a URL
	isEscaped   bool
	root        string // for Godot's paths, what leads to the Folder
	mount       *mount
	folder      string // with a mount, the URL from which the path starts
}

// Nowhere is the Position of a file that is missing, or outside the Folder.
const Nowhere = -1

// readings returns what a path means as a file's, and as a URL.
func readings(written string) []Link {
	literal := Link{Position: Nowhere, written: written, file: strings.ReplaceAll(written, `\`, "/")}
	address := literal
	if end := strings.IndexAny(literal.file, "?#"); end >= 0 {
		address.file, address.query = literal.file[:end], literal.file[end:]
	}
	if file, err := url.PathUnescape(address.file); err == nil {
		address.file, address.isEscaped = file, file != address.file
	}
	return []Link{literal, address}
}

// Follow finds the file that a reference of a document means. An error says that it may mean several.
func (f *Folder) Follow(document string, r *spec.Reference) (Link, error) {
	both := readings(r.Path)
	if f.mount != nil {
		for i := range both {
			both[i].mount, both[i].folder = f.mount, r.Key
		}
	}
	literal, address := both[0], both[1]
	for _, l := range slices.Compact(both) {
		if f.locate(document, &l); l.Position != Nowhere {
			return l, nil
		}
	}
	isStale := r.Use >= spec.UseWhole && (r.Loose || isAbsolute(r.Path) && r.Size != spec.Size{})
	if !isStale {
		return literal, nil
	}
	found := f.likeliest(document, address.file, r)
	if len(found) > 1 {
		return literal, spec.Problem{Line: r.Line, Message: fmt.Sprintf(
			"there is no %s, and it may mean %s or %s; correct the path", r.Path, f.paths[found[0]], f.paths[found[1]])}
	}
	if found != nil {
		address.Position, address.IsStale = found[0], true
		return address, nil
	}
	return literal, nil
}

// locate follows a path as a file system would.
func (f *Folder) locate(document string, l *Link) {
	if l.mount != nil {
		if rest, isBelow := strings.CutPrefix(path.Join(l.folder, l.file), l.mount.url); isBelow && !isAbsolute(rest) {
			l.Position = f.find(path.Join(l.mount.dir, rest))
		}
		return
	}
	rest, isGodots := strings.CutPrefix(l.file, godotRoot)
	if !isGodots && !isAbsolute(l.file) {
		l.Position = f.find(l.From(document))
	}
	// The project's folder is not known, but a file of this one has all of its path at the end.
	for ; isGodots && l.Position == Nowhere; _, rest, isGodots = strings.Cut(rest, "/") {
		l.Position, l.root = f.find(rest), strings.TrimSuffix(l.file, rest)
	}
}

func (f *Folder) find(file string) int {
	if at, found := slices.BinarySearch(f.paths, file); found {
		return at
	}
	for _, at := range f.byStem()[stemOf(file)] {
		if fold(f.paths[at]) == fold(file) {
			return at
		}
	}
	return Nowhere
}

// likeliest returns the pictures that a stale path may mean. They have the size that is stated, and
// the name in the path or else the one that a game would give its loader. Of those, it keeps the
// ones that share the most with the path, and then with the document's.
func (f *Folder) likeliest(document, file string, r *spec.Reference) (best []int) {
	isSized := r.Size != spec.Size{}
	stems := []string{stemOf(file)}
	if isSized && r.Use == spec.UseTiles {
		stems = append(stems, fold(r.Key))
	} else if r.Use == spec.UseFrames {
		stems = append(stems, stemOf(document))
	}
	for _, stem := range stems {
		var most []int
		for _, at := range f.byStem()[stem] {
			size := f.sizeOf(at)
			if size == (spec.Size{}) || isSized && size != r.Size {
				continue
			}
			found, wanted := strings.Split(fold(f.paths[at]), "/"), strings.Split(fold(file), "/")
			near := shared(found, strings.Split(fold(path.Dir(document)), "/"))
			slices.Reverse(found)
			slices.Reverse(wanted)
			switch score := []int{shared(found, wanted), near}; slices.Compare(score, most) {
			case 1:
				best, most = []int{at}, score
			case 0:
				best = append(best, at)
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

func shared(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

// To returns what a document at one path must say to name a file at another, spelt as the link was.
func (l Link) To(document, file string) string {
	rel := l.root + file
	if l.mount != nil {
		rel = relative(path.Clean(l.folder), path.Join(l.mount.url, relative(l.mount.dir, file)))
	} else if l.root == "" {
		rel = relative(path.Dir(document), file)
	}
	spell := func(name string) string {
		if l.isEscaped {
			return (&url.URL{Path: name}).EscapedPath()
		}
		return name
	}
	if path.Dir(rel) == path.Dir(l.file) {
		folder := l.written[:len(l.written)-len(l.query)]
		return folder[:strings.LastIndexAny(folder, `/\`)+1] + spell(path.Base(rel)) + l.query
	}
	return spell(rel) + l.query
}

// Moved returns what a document must say, once it has moved, for a link that leads Nowhere to lead to the same place.
func (l Link) Moved(from, to string) string {
	if l.mount != nil || isAbsolute(l.file) || path.Dir(from) == path.Dir(to) {
		return l.written
	}
	return relative(path.Dir(to), l.From(from))
}

// From returns the path in the Folder to which the link leads, taken at its word.
func (l Link) From(document string) string { return path.Join(path.Dir(document), l.file) }

func relative(dir, file string) string {
	rel, err := filepath.Rel(filepath.FromSlash(dir), filepath.FromSlash(file))
	if err != nil {
		return file
	}
	return filepath.ToSlash(rel)
}
