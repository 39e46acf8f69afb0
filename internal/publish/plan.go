// Package publish brings one atlas's files in an output folder up to date.
//
// A reader sees each file whole or not at all. At every moment the ledger names every file
// packrat has put there, so a crash at any step leaves nothing that the next run cannot tidy,
// and a file is removed only when the ledger has its hash.
package publish

import (
	"bytes"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// File is an output. Stamp, if set, vouches that the file on disk has this hash.
type File struct {
	Name  string
	Hash  spec.Hash
	Size  int64
	Stamp spec.Stamp
	Known bool // an earlier build wrote a file of this name here, whatever the ledger says
}

// Plan is the difference between a folder and what it should hold.
type Plan struct {
	// Files are the wanted files, in the order they will appear. Those that are right on disk
	// have a fresh stamp.
	Files []File
	// Missing, Differing and Unused name the files to create, replace and remove.
	Missing, Differing, Unused []string
	// Unlisted names the wanted files that the ledger does not know.
	Unlisted []string
	// Foreign names the files in the way that nothing says packrat wrote. Apply moves them aside.
	Foreign []string
	// Altered names the unused files that stay, because they are no longer as packrat wrote them.
	Altered []string
	// Ledger is the ledger's name if it has to be written.
	Ledger string

	dir, basename string
	entries       []fs.DirEntry
	listed        []entry
	write         []int
	leftovers     []string
}

// Inspect compares a folder with the files it should hold, and changes nothing. No files at all
// means that the atlas is gone, ledger included.
func Inspect(dir, basename string, want []File) (*Plan, error) {
	p := &Plan{Files: slices.Clone(want), dir: dir, basename: basename}
	var err error
	if p.entries, err = os.ReadDir(dir); err != nil && !disk.Missing(err) {
		return nil, &Error{"", err}
	}
	for _, e := range p.entries {
		if number, ok := strings.CutPrefix(e.Name(), p.stagePrefix()); ok && strings.Trim(number, "0123456789") == "" {
			p.leftovers = append(p.leftovers, e.Name())
		}
	}
	ledger, _, err := disk.Read(p.path(ledgerName(basename)), maxLedger)
	if err != nil && !disk.Missing(err) {
		return nil, &Error{ledgerName(basename), err}
	}
	if len(want) == 0 && err == nil || len(want) > 0 && !bytes.Equal(ledger, formatLedger(p.wanted())) {
		p.Ledger = ledgerName(basename)
	}
	p.listed = parseLedger(ledger)
	hashes := map[string][]spec.Hash{}
	for _, e := range p.listed {
		hashes[e.name] = append(hashes[e.name], e.hash)
	}
	for i := range p.Files {
		if err := p.compare(i); err != nil {
			return nil, err
		}
		if name := p.Files[i].Name; hashes[name] == nil {
			if p.Unlisted = append(p.Unlisted, name); !p.Files[i].Known && slices.Contains(p.Differing, name) {
				p.Foreign = append(p.Foreign, name)
			}
		}
		delete(hashes, p.Files[i].Name)
	}
	p.findUnused(hashes)
	return p, nil
}

func (p *Plan) path(name string) string { return filepath.Join(p.dir, name) }

func (p *Plan) stagePrefix() string { return ledgerName(p.basename) + "-stage-" }

func (p *Plan) wanted() []entry {
	entries := make([]entry, len(p.Files))
	for i, f := range p.Files {
		entries[i] = entry{f.Name, f.Hash}
	}
	return entries
}

// compare finds out whether wanted file i is right on disk, reading it only if it might be.
func (p *Plan) compare(i int) error {
	f := &p.Files[i]
	now, err := disk.Stat(p.path(f.Name))
	if err == nil && f.Stamp.Vouches(now) {
		return nil
	}
	if f.Stamp = (spec.Stamp{}); err == nil && now.Size == f.Size {
		if data, stamp, err := disk.Read(p.path(f.Name), f.Size); err == nil && spec.Sum(data) == f.Hash {
			f.Stamp = stamp
			return nil
		}
	}
	if p.write = append(p.write, i); disk.Missing(err) {
		p.Missing = append(p.Missing, f.Name)
		return nil
	}
	if info, err := os.Lstat(p.path(f.Name)); err == nil && info.IsDir() {
		return &Error{f.Name, errFolder}
	}
	p.Differing = append(p.Differing, f.Name)
	return nil
}

// findUnused keeps, of the ledger's other names, the files that are still as packrat wrote
// them and that no other atlas has taken over.
func (p *Plan) findUnused(hashes map[string][]spec.Hash) {
	if len(hashes) == 0 {
		return
	}
	owners := p.Owners()
	for name, known := range hashes {
		info, err := os.Lstat(p.path(name))
		if err != nil || !info.Mode().IsRegular() || slices.ContainsFunc(owners[name], func(o string) bool { return o != p.basename }) {
			continue
		}
		// Where letter case is ignored, a wanted file answers to an old spelling too.
		if slices.ContainsFunc(p.Files, func(f File) bool { return strings.EqualFold(f.Name, name) && sameFile(info, p.path(f.Name)) }) {
			continue
		}
		if data, _, err := disk.Read(p.path(name), math.MaxInt32); err == nil && slices.Contains(known, spec.Sum(data)) {
			p.Unused = append(p.Unused, name)
		} else {
			p.Altered = append(p.Altered, name)
		}
	}
	slices.Sort(p.Unused)
	slices.Sort(p.Altered)
}

func sameFile(info fs.FileInfo, path string) bool {
	other, err := os.Lstat(path)
	return err == nil && os.SameFile(info, other)
}

// Owners returns the files that the folder's ledgers name, each with their basenames.
func (p *Plan) Owners() map[string][]string { return Owners(p.dir, p.entries) }

// Changes reports whether Apply would change an output or the ledger.
func (p *Plan) Changes() bool { return len(p.write)+len(p.Unused) > 0 || p.Ledger != "" }
