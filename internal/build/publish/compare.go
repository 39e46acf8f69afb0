package publish

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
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
func (p *Plan) compare(elsewhere map[string][]spec.Hash) error {
	earlier := p.Earlier
	before := func(i int) File {
		if i < len(earlier) && earlier[i].Name == p.Files[i].Name {
			return earlier[i]
		}
		return p.earlierNamed(p.Files[i].Name)
	}
	const chunk = 128                            // files for each turn of a worker
	sightings := make([]*sighting, len(p.Files)) // of the files that are not right
	findings := make([]finding, len(p.Files))
	interruptions := make([]error, (len(p.Files)+chunk-1)/chunk)
	parallel.For(len(interruptions), func(n int) {
		if p.Interrupted != nil {
			interruptions[n] = p.Interrupted()
		}
		if interruptions[n] != nil {
			return
		}
		cursor := &disk.Cursor{Root: p.folder.dir}
		defer cursor.Close()
		for i := n * chunk; i < min(len(p.Files), (n+1)*chunk); i++ {
			f, was := &p.Files[i], before(i)
			if p.Watched && !p.replaced && len(p.listed[i]) > 0 && was.Hash == f.Hash && was.Stamp.Trusted() && !p.Touched[f.Name] {
				f.Stamp, findings[i] = was.Stamp, right
				continue
			}
			findings[i], sightings[i] = p.examine(cursor, f, was, p.listed[i], elsewhere[f.Name])
		}
	})
	if err := cmp.Or(interruptions...); err != nil {
		return err
	}
	takesOver := false
	for i, found := range findings {
		takesOver = takesOver || found == unknown && len(p.listed[i]) == 0
	}
	for i, found := range findings {
		if f := p.Files[i]; found == right && len(p.listed[i]) == 0 {
			// Among another tool's files, one that happens to be right is that tool's too, and must come back with them.
			isNew := before(i).Hash != f.Hash && len(elsewhere[f.Name]) == 0
			if takesOver && isNew || p.isOriginal(f.Name, f.Hash) {
				found, sightings[i] = unknown, &sighting{hash: f.Hash}
				sightings[i].stamp, _ = disk.Stat(p.path(f.Name))
			}
		}
		if found == right {
			continue
		}
		if err := p.planWrite(i, found, *sightings[i]); err != nil {
			return err
		}
	}
	return nil
}

// planWrite has one of the wanted files written, and decides the fate of what is in its place.
func (p *Plan) planWrite(i int, found finding, seen sighting) error {
	name, listed := p.Files[i].Name, len(p.listed[i]) > 0
	if found == unknown && p.isOriginal(name, seen.hash) {
		listed = false // a kill left it there, or git put it back
	}
	switch {
	case found == folder && !p.holdsOutputs(name):
		return &Error{name, errFolder}
	case p.liesBehindLink(name):
		return &Error{name, errLink}
	case found == nothing || found == folder:
		p.Missing = append(p.Missing, name)
	default:
		p.Differing = append(p.Differing, name)
	}
	switch {
	case found == outdated:
		seen.fate = p.judge(Old{Name: name, Hash: seen.hash, Stamp: seen.stamp, Listed: listed, Replaced: true})
	case found == unknown && listed && p.found.conflicted && p.isConflicted(name):
		seen.fate = Superseded
	case found == unknown && listed:
		if err := p.claimEdited(name); err != nil {
			return err
		}
		seen.fate = Edited
	case found == unknown:
		seen.fate, p.Foreign = InTheWay, append(p.Foreign, name)
		if seen.hash != (spec.Hash{}) {
			p.displaced[entry{name: name, hash: seen.hash}] = true
		}
	}
	p.write, p.seen[name] = append(p.write, i), seen
	return nil
}

// holdsOutputs reports whether packrat wrote files in a folder, which goes when they do.
func (p *Plan) holdsOutputs(folder string) bool {
	inside := func(e entry) bool { return strings.HasPrefix(e.name, folder+"/") }
	return slices.ContainsFunc(p.found.entries, inside) || slices.ContainsFunc(p.earlier, inside)
}

// examine looks at the place of f. If the right file is there it sets f's stamp, and otherwise it
// describes what is. It reads the file unless a stamp vouches for it.
func (p *Plan) examine(cursor *disk.Cursor, f *File, before File, listed []entry, elsewhere []spec.Hash) (finding, *sighting) {
	f.Stamp = spec.Stamp{}
	now, err := cursor.Stat(f.Name)
	if err != nil {
		switch info, err := os.Lstat(p.path(f.Name)); {
		case err != nil:
			return nothing, &sighting{}
		case info.IsDir():
			return folder, &sighting{}
		}
		return unknown, &sighting{}
	}
	hash, stamp, isOurs := before.Hash, now, true
	if !before.Stamp.Vouches(now) {
		hash, stamp, isOurs = findHash(cursor, f.Name, slices.Concat([]spec.Hash{f.Hash, before.Hash}, hashesOf(listed), elsewhere))
	}
	switch {
	case !isOurs:
		return unknown, &sighting{stamp: now, hash: hash}
	case hash != f.Hash:
		return outdated, &sighting{stamp: now, sure: stamp.Vouches(now), hash: hash}
	}
	f.Stamp = stamp
	return right, nil
}

// findHash returns the one of some hashes that a file has, as it is or as it was before git
// changed its line ends.
func findHash(cursor *disk.Cursor, name string, hashes []spec.Hash) (spec.Hash, spec.Stamp, bool) {
	hash, _, stamp, err := cursor.Copy(io.Discard, name)
	if err != nil || slices.Contains(hashes, hash) {
		return hash, stamp, err == nil
	}
	data, textStamp, err := cursor.Read(name, maxText)
	if plain := spec.Sum(disk.WithPlainLineEnds(data)); err == nil && slices.Contains(hashes, plain) {
		return plain, textStamp, true
	}
	return hash, stamp, false
}

// sameBytes reports whether two files can be read, and are equal.
func sameBytes(a, b string) bool {
	hash, _, _, err := new(disk.Cursor).Copy(io.Discard, a)
	return err == nil && HasHash(b, []spec.Hash{hash})
}

// HasHash reports whether a file has one of some hashes, whatever git did to its line ends.
func HasHash(path string, hashes []spec.Hash) bool {
	_, _, found := findHash(new(disk.Cursor), path, hashes)
	return found
}
