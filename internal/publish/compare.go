package publish

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxText is the largest file that is read again to see whether git changed its line ends.
const maxText = 256 << 20

// finding is what lies at a wanted file's place.
type finding uint8

const (
	right    finding = iota
	nothing          // no file
	outdated         // something else that packrat wrote
	unknown          // something that it did not write
	folder
)

// compare sorts the wanted files by what lies at their places. elsewhere holds the hashes that
// other ledgers give for each name.
func (p *Plan) compare(r Request, elsewhere map[string][]spec.Hash) error {
	earlier := r.Earlier
	byName := sync.OnceValue(func() map[string]File {
		files := make(map[string]File, len(earlier))
		for _, f := range earlier {
			files[f.Name] = f
		}
		return files
	})
	before := func(i int) File {
		if i < len(earlier) && earlier[i].Name == p.Files[i].Name {
			return earlier[i]
		}
		return byName()[p.Files[i].Name]
	}
	const chunk = 128 // files for each turn of a worker
	stamps := make([]spec.Stamp, len(p.Files))
	findings := make([]finding, len(p.Files))
	interruptions := make([]error, (len(p.Files)+chunk-1)/chunk)
	parallel.For(len(interruptions), func(n int) {
		if r.Interrupted != nil {
			interruptions[n] = r.Interrupted()
		}
		if interruptions[n] != nil {
			return
		}
		cursor := &disk.Cursor{Root: p.folder.dir}
		defer cursor.Close()
		for i := n * chunk; i < min(len(p.Files), (n+1)*chunk); i++ {
			f, was := &p.Files[i], before(i)
			if r.Watched && !p.Replaced && len(p.listed[i]) > 0 && was.Hash == f.Hash && was.Stamp != (spec.Stamp{}) {
				f.Stamp, findings[i] = was.Stamp, right
				continue
			}
			findings[i] = p.examine(cursor, f, &stamps[i], was, p.listed[i], elsewhere[f.Name])
		}
	})
	if err := cmp.Or(interruptions...); err != nil {
		return err
	}
	for i, found := range findings {
		name := p.Files[i].Name
		switch {
		case found == right:
			continue
		case found == folder && !p.holdsOutputs(name):
			return &Error{name, errFolder}
		case p.behindLink(name):
			return &Error{name, errLink}
		case found == nothing || found == folder:
			p.Missing = append(p.Missing, name)
		default:
			p.Differing = append(p.Differing, name)
		}
		p.write, p.seen[name] = append(p.write, i), stamps[i]
		if found == unknown && len(p.listed[i]) > 0 {
			p.Edited = append(p.Edited, name)
		} else if found == unknown {
			p.Foreign = append(p.Foreign, name)
		}
	}
	return nil
}

// holdsOutputs reports whether a ledger names files in a folder, which goes when they do.
func (p *Plan) holdsOutputs(folder string) bool {
	return slices.ContainsFunc(p.found.entries, func(e entry) bool { return strings.HasPrefix(e.name, folder+"/") })
}

// examine looks at the place of f, and sets its stamp and that of what is there. It reads the file
// there unless a stamp vouches for it.
func (p *Plan) examine(cursor *disk.Cursor, f *File, there *spec.Stamp, before File, listed []entry, elsewhere []spec.Hash) finding {
	f.Stamp = spec.Stamp{}
	now, err := cursor.Stat(f.Name)
	*there = now
	if err != nil {
		switch info, err := os.Lstat(p.path(f.Name)); {
		case err != nil:
			return nothing
		case info.IsDir():
			return folder
		}
		return unknown
	}
	if before.Stamp.Vouches(now) {
		if before.Hash != f.Hash {
			return outdated
		}
		f.Stamp = now
		return right
	}
	ours := slices.Concat([]spec.Hash{f.Hash, before.Hash}, hashesOf(listed), elsewhere)
	switch hash, stamp, found := findHash(cursor, f.Name, ours); {
	case !found:
		return unknown
	case hash != f.Hash:
		return outdated
	default:
		f.Stamp = stamp
		return right
	}
}

// findHash returns the one of some hashes that a file has, as it is or as it was before git
// changed its line ends.
func findHash(cursor *disk.Cursor, name string, hashes []spec.Hash) (spec.Hash, spec.Stamp, bool) {
	hash, _, stamp, err := cursor.Copy(io.Discard, name)
	if err != nil || slices.Contains(hashes, hash) {
		return hash, stamp, err == nil
	}
	data, stamp, err := cursor.Read(name, maxText)
	hash = spec.Sum(disk.WithPlainLineEnds(data))
	return hash, stamp, err == nil && slices.Contains(hashes, hash)
}

func hasHash(path string, hashes []spec.Hash) bool {
	_, _, found := findHash(new(disk.Cursor), path, hashes)
	return found
}
