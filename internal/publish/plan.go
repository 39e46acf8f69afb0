// Package publish brings one target's files in an output folder up to date.
//
// A reader sees each file whole or not at all. At every moment the ledger names every file
// packrat has put there, so a crash at any step leaves nothing that the next run cannot tidy.
// A file is packrat's only if its hash says so: any other is kept before it is replaced, and is
// never removed.
package publish

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// File is an output. Stamp, if set, vouches that the file on disk has this hash.
type File struct {
	Name  string
	Hash  spec.Hash
	Size  int64
	Stamp spec.Stamp
}

// Request says what a folder should hold for one target.
type Request struct {
	Basename string
	// Dir is the project's folder, and Project the absolute path of its config file, if it has one.
	Dir, Project string
	// Files are in the order they should appear. None means that the target is gone, ledger included.
	// The list becomes the plan's.
	Files []File
	// Earlier are the files that the target's last build left here.
	Earlier []File
	// Rival reports whether another target of the project has a basename in this folder.
	Rival func(basename string) bool
	// Watched says that somebody else notices when an earlier file is damaged. One that is wanted
	// as it was, and has a stamp, is then taken to be right without a look.
	Watched bool
	// Spared reports whether a name must never be removed, whatever the ledger says. It may be nil.
	Spared func(name string) bool
	// Interrupted, if set, is asked now and then whether to give up, and with what error.
	Interrupted func() error
	// DryRun says that the plan will not be applied.
	DryRun bool
}

// Plan is the difference between a folder and what it should hold.
type Plan struct {
	// Files are the wanted files. Those that are right on disk, or that Apply wrote, have a fresh stamp.
	Files []File
	// Missing, Differing and Unused name the files to create, replace and remove.
	Missing, Differing, Unused []string
	// Edited names the outputs that were changed after packrat wrote them, and Foreign the files in
	// the way that it never wrote. Apply keeps both.
	Edited, Foreign []string
	// Altered names the unused files that stay, because they are no longer as packrat wrote them.
	Altered []string
	// Ledger is the ledger's name if its list has to change.
	Ledger string
	// Replaced says that the ledger is not the one that the last build left, as after a checkout.
	Replaced bool

	folder   *Folder
	basename string
	home     string // the project's folder
	project  string // as the ledger should give it
	found    ledger
	wanted   []entry   // what the ledger should list, sorted
	listed   [][]entry // what the ledger has for each of Files
	write    []int     // positions in Files
	// seen holds the stamp of what lay at each place that is to be written or emptied.
	seen     map[string]spec.Stamp
	keptLate []Kept // the files that arrived while outputs were being renamed
}

// Inspect compares the folder with a request, and changes nothing on disk.
func (f *Folder) Inspect(r Request) (*Plan, error) {
	p := &Plan{Files: r.Files, wanted: sorted(entriesOf(r.Files)), folder: f, basename: r.Basename, seen: map[string]spec.Stamp{}}
	p.home = disk.Real(r.Dir)
	if r.Project != "" {
		p.project = disk.Relative(f.dir, inRealFolder(r.Project))
	}
	if err := f.ensureListed(); err != nil {
		return nil, err
	}
	exists, err := p.loadLedger(r)
	if err != nil {
		return nil, err
	}
	p.listed = make([][]entry, len(p.Files))
	next := 0
	for i := range p.Files {
		p.listed[i], next = named(p.found.entries, p.Files[i].Name, next)
	}
	elsewhere, err := p.claim(r)
	if err != nil {
		return nil, err
	}
	if err := p.compare(r, elsewhere); err != nil {
		return nil, err
	}
	if len(r.Files) == 0 && exists || !p.ledgerIsRight() {
		p.Ledger = LedgerName(p.basename)
		p.findUnused(r.Spared)
	}
	return p, nil
}

// inRealFolder follows the links above a config file but not the file's own, since projects may
// share one text.
func inRealFolder(file string) string {
	return filepath.Join(disk.Real(filepath.Dir(file)), filepath.Base(file))
}

func (p *Plan) path(name string) string { return filepath.Join(p.folder.dir, filepath.FromSlash(name)) }

func entriesOf(files []File) []entry {
	entries := make([]entry, len(files))
	for i, f := range files {
		entries[i] = entry{f.Name, f.Hash}
	}
	return entries
}

// loadLedger sets found and Replaced. It parses the ledger only if that is not the last build's.
func (p *Plan) loadLedger(r Request) (exists bool, err error) {
	name := LedgerName(p.basename)
	text, _, err := disk.Read(p.path(name), maxLedger)
	if disk.Missing(err) {
		return false, nil
	} else if err != nil {
		return false, &Error{name, err}
	}
	p.found = ledger{p.project, sorted(entriesOf(r.Earlier))}
	if bytes.Equal(text, p.format(p.found.entries)) {
		return true, nil
	}
	expected := p.found.entries
	p.found = parseLedger(text)
	p.Replaced = !slices.Equal(p.found.entries, expected)
	if other := p.otherProject(p.found, r); other != "" {
		return true, &ProjectError{name, other}
	}
	return true, nil
}

// otherProject returns the config file of a ledger's writer, if that is a project which exists and
// is not ours. The outputs of a project that was moved or deleted are anybody's to take over.
func (p *Plan) otherProject(l ledger, r Request) string {
	if l.project == "" || l.project == p.project {
		return ""
	}
	theirs := disk.Absolute(p.folder.dir, l.project)
	if _, err := os.Stat(theirs); err != nil {
		return ""
	}
	sameConfig := r.Project == "" || strings.EqualFold(filepath.Base(theirs), filepath.Base(r.Project))
	if sameConfig && disk.SameFile(filepath.Dir(theirs), r.Dir) {
		return ""
	}
	return theirs
}

// claim tells the folder which names are wanted, and refuses one that is somebody else's. It
// returns the hashes that other ledgers give for the names that are passing to this target.
func (p *Plan) claim(r Request) (elsewhere map[string][]spec.Hash, err error) {
	f := p.folder
	f.mu.Lock()
	defer f.mu.Unlock()
	if !r.DryRun {
		f.wanted.set(p.basename, p.wanted)
	}
	elsewhere = map[string][]spec.Hash{}
	for i, file := range r.Files {
		if len(p.listed[i]) > 0 {
			continue
		}
		for _, other := range f.wanted.others(file.Name, p.basename) {
			if r.Rival(other) {
				return nil, &RivalError{file.Name, other}
			}
		}
		elsewhere[file.Name] = slices.Clone(f.handedOver[file.Name])
		ledgers := f.otherLedgers(file.Name, p.basename)
		for _, other := range slices.Sorted(maps.Keys(ledgers)) {
			if r.Rival(other) && !f.wanted.hasNames[other] {
				return nil, &RivalError{file.Name, other}
			}
			if project := p.otherProject(ledgers[other], r); project != "" {
				return nil, &ProjectError{file.Name, project}
			}
			theirs, _ := named(ledgers[other].entries, file.Name, 0)
			elsewhere[file.Name] = append(elsewhere[file.Name], hashesOf(theirs)...)
		}
	}
	return elsewhere, nil
}

// ledgerIsRight reports whether the ledger lists the wanted files and no others.
func (p *Plan) ledgerIsRight() bool {
	if len(p.found.entries) != len(p.Files) {
		return false
	}
	for i, f := range p.Files {
		listed := p.listed[i]
		if len(listed) != 1 {
			return false
		}
		// A template that git gave other line ends writes them too, so its output is as git left it.
		if listed[0].hash != f.Hash && (len(p.write) > 0 || !hasHash(p.path(f.Name), hashesOf(listed))) {
			return false
		}
	}
	return true
}

// findUnused keeps, of the ledger's other names, the files that are still as packrat wrote them.
func (p *Plan) findUnused(spared func(name string) bool) {
	spellings := sync.OnceValue(func() map[string]string {
		wanted := make(map[string]string, len(p.Files))
		for _, f := range p.Files {
			wanted[strings.ToLower(f.Name)] = f.Name
		}
		return wanted
	})
	var listed, wanted []entry
	for at, next := 0, 0; at < len(p.found.entries); {
		name := p.found.entries[at].name
		listed, at = named(p.found.entries, name, at)
		wanted, next = named(p.wanted, name, next)
		if len(wanted) > 0 || spared != nil && spared(name) {
			continue
		}
		successor := spellings()[strings.ToLower(name)]
		info, err := os.Lstat(p.path(name))
		if err != nil || !info.Mode().IsRegular() || p.behindLink(name) {
			continue
		}
		// Where letter case is ignored, a wanted file answers to an old spelling too.
		if successor != "" && sameFile(info, p.path(successor)) {
			continue
		}
		p.seen[name], _ = disk.Stat(p.path(name))
		p.folder.mu.Lock()
		taken := p.takenOver(name)
		p.folder.mu.Unlock()
		switch {
		case taken:
		case hasHash(p.path(name), hashesOf(listed)):
			p.Unused = append(p.Unused, name)
		default:
			p.Altered = append(p.Altered, name)
		}
	}
}

// takenOver reports whether another target has claimed a name, and leaves it the file. The
// caller holds the folder's lock.
func (p *Plan) takenOver(name string) bool {
	if len(p.folder.wanted.others(name, p.basename)) > 0 {
		listed, _ := named(p.found.entries, name, 0)
		p.folder.handedOver[name] = append(p.folder.handedOver[name], hashesOf(listed)...)
		return true
	}
	return len(p.folder.otherLedgers(name, p.basename)) > 0
}

// behindLink reports whether a name leads through a link, and so perhaps out of the folder.
func (p *Plan) behindLink(name string) bool {
	dir := filepath.Dir(p.path(name))
	return dir != p.folder.dir && disk.Real(dir) != dir
}

// Changes reports whether Apply would change an output or the ledger's list.
func (p *Plan) Changes() bool { return len(p.write)+len(p.Unused) > 0 || p.Ledger != "" }
