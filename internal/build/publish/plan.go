// Package publish brings one target's files in an output folder up to date.
//
// A reader sees each file whole or not at all. At every moment the ledger names every file
// packrat has put there, so a crash at any step leaves nothing that the next run cannot tidy.
// No file is destroyed where it lies. It is taken away in one step, looked at afterwards, and
// kept unless it is what packrat wrote and can make again.
//
// A plan is applied in this order, so a full disk changes nothing:
//
//  1. Every new file, and the ledgers, are written under staging names.
//  2. The files in the way are checked to be as they were inspected, and on Windows not to be open.
//  3. A ledger that lists both the old files and the new is renamed in.
//  4. Each page, then each manifest, is exchanged with the file in its place. Unused files get hidden names,
//     and the originals that they had displaced get theirs back.
//  5. The trimmed ledger is renamed in.
//  6. Each file that was taken is destroyed, if it is what was inspected and nobody is writing it, or else
//     kept. The next run does the same for those that a kill left.
//
// Windows and network drives cannot exchange two files. There a hard link keeps the old one, which misses
// only a save by rename in the instant between the link and the rename.
//
// Nothing is synced. State that a power failure damages fails its checksum, and after each start of the
// machine every source and output is hashed once more.
package publish

import (
	"bytes"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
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
	// The list becomes the plan's, and those that are right on disk, or that Apply wrote, get a stamp.
	Files []File
	// Earlier are the files that the target's last build left here.
	Earlier []File
	// Unrecorded are files that builds since then may have written.
	Unrecorded []File
	// Rival reports whether another target of the project has a basename in a real folder.
	Rival func(dir, basename string) bool
	// Watched says that somebody else notices when an earlier file is damaged. One that is wanted
	// as it was, and has a stamp, is then taken to be right without a look.
	Watched bool
	// Touched holds the names of the files that are looked at all the same.
	Touched map[string]bool
	// Linger leaves unused files in place and in the ledger, because an index may still name them.
	Linger bool
	// Spared reports whether a name must never be removed, whatever the ledger says. It may be nil.
	Spared func(name string) bool
	// Roots holds the real paths of folders that stay even when their last output goes.
	Roots map[string]bool
	// Judge gives the fate of an old output. Without it, each can be made again.
	Judge func(Old) Fate
	// Interrupted, if set, is asked now and then whether to give up, and with what error.
	Interrupted func() error
	// DryRun says that the plan will not be applied.
	DryRun bool
}

// Plan is the difference between a folder and what it should hold.
type Plan struct {
	Request
	// Missing, Differing and Unused name the files to create, replace and remove.
	Missing, Differing, Unused []string
	// Foreign names the files in the way that packrat never wrote.
	Foreign []string
	// Left holds the unused files that stay, because they are the user's now.
	Left []Kept
	// Ledger is the ledger's name if its list has to change.
	Ledger string

	folder     *Folder
	home       string // the project's folder
	project    string // as the ledger should give it
	found      ledger
	replaced   bool      // that is not the one that the last build left, as after a checkout
	earlier    []entry   // what the last build wrote, sorted
	wanted     []entry   // likewise for Files
	lingering  []entry   // the unused files that stay for now, sorted
	listed     [][]entry // what the ledger has for each of Files
	write      []int     // positions in Files
	neighbours map[string]neighbour
	linked     map[string]bool // by folder, whether it lies behind a link
	// earlierNamed returns the one of Earlier that has a name, or zero.
	earlierNamed func(name string) File
	displaced    map[entry]bool // the originals that this plan makes or inherits
	originals    []entry        // those that Apply lists in the ledger, sorted
	// seen holds what lay at each place that is to be written or emptied.
	seen map[string]sighting
}

// Inspect compares the folder with a request, and changes nothing on disk.
func (f *Folder) Inspect(r Request) (*Plan, error) {
	p := &Plan{
		Request: r, wanted: sorted(entriesOf(r.Files)), earlier: sorted(entriesOf(r.Earlier)),
		folder: f, home: disk.Real(r.Dir), seen: map[string]sighting{}, neighbours: map[string]neighbour{},
		displaced: map[entry]bool{}, linked: map[string]bool{}, earlierNamed: finderOf(r.Earlier),
	}
	if r.Project != "" {
		p.project = disk.Relative(f.dir, p.realProject())
	}
	if err := f.ensureListed(); err != nil {
		return nil, err
	}
	exists, err := p.loadLedger()
	if err != nil {
		return nil, err
	}
	p.listed = make([][]entry, len(p.Files))
	next := 0
	for i := range p.Files {
		p.listed[i], next = named(p.found.entries, p.Files[i].Name, next)
	}
	elsewhere, err := p.claim()
	if err != nil {
		return nil, err
	}
	for _, f := range r.Unrecorded {
		elsewhere[f.Name] = append(elsewhere[f.Name], f.Hash)
	}
	if err := p.compare(elsewhere); err != nil {
		return nil, err
	}
	if p.replaced || !exists || len(r.Unrecorded) > 0 || !p.ledgerIsRight() {
		p.findUnused()
	}
	if !p.ledgerIsRight() || exists && p.leavesNothing() {
		p.Ledger = LedgerName(p.Basename)
	}
	return p, nil
}

// realProject follows the links above the config file but not the file's own, since projects may
// share one text.
func (p *Plan) realProject() string {
	dir := p.home
	if filepath.Dir(p.Project) != p.Dir {
		dir = disk.Real(filepath.Dir(p.Project))
	}
	return filepath.Join(dir, filepath.Base(p.Project))
}

func (p *Plan) path(name string) string { return filepath.Join(p.folder.dir, filepath.FromSlash(name)) }

// finderOf returns a search by name. It makes a table only if the files turn out not to be sorted.
func finderOf(files []File) func(name string) File {
	table := sync.OnceValue(func() map[string]File {
		if slices.IsSortedFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) }) {
			return nil
		}
		table := make(map[string]File, len(files))
		for _, f := range files {
			table[f.Name] = f
		}
		return table
	})
	return func(name string) File {
		if at, found := slices.BinarySearchFunc(files, name, func(f File, name string) int { return strings.Compare(f.Name, name) }); found {
			return files[at]
		}
		return table()[name]
	}
}

func entriesOf(files []File) []entry {
	entries := make([]entry, len(files))
	for i, f := range files {
		entries[i] = entry{name: f.Name, hash: f.Hash}
	}
	return entries
}

// loadLedger sets found and replaced. It parses the ledger only if that is not the last build's.
func (p *Plan) loadLedger() (exists bool, err error) {
	name := LedgerName(p.Basename)
	text, _, err := disk.Read(p.path(name), maxLedger)
	if disk.Missing(err) {
		return false, nil
	} else if err != nil {
		return false, &Error{name, err}
	}
	p.found = ledger{project: p.project, entries: p.earlier}
	if bytes.Equal(text, p.format(p.earlier)) {
		return true, nil
	}
	p.found = parseLedger(text)
	inUse := slices.DeleteFunc(slices.Clone(p.found.entries), func(e entry) bool { return e.lingers })
	p.replaced = !slices.Equal(inUse, p.earlier)
	if other := p.otherProject(p.folder.dir, p.found.project); other != "" {
		return true, &ProjectError{name, other}
	}
	return true, nil
}

// ledgerIsRight reports whether the ledger lists the wanted and the lingering files, and no others.
func (p *Plan) ledgerIsRight() bool {
	if p.found.conflicted || len(p.found.entries) != len(p.Files)+len(p.lingering) {
		return false
	}
	for _, e := range p.lingering {
		if listed, _ := named(p.found.entries, e.name, 0); !slices.Contains(listed, e) {
			return false
		}
	}
	for i, f := range p.Files {
		listed := p.listed[i]
		if len(listed) != 1 || listed[0].lingers {
			return false
		}
		// A template that git gave other line ends writes them too, so its output is as git left it.
		if listed[0].hash != f.Hash && (len(p.write) > 0 || !HasHash(p.path(f.Name), hashesOf(listed))) {
			return false
		}
	}
	return true
}

func (p *Plan) leavesNothing() bool { return len(p.Files)+len(p.lingering) == 0 }

// behindLink reports whether a name leads through a link, and so perhaps out of the folder.
func (p *Plan) behindLink(name string) bool {
	dir := filepath.Dir(p.path(name))
	return dir != p.folder.dir && disk.Real(dir) != dir
}

// liesBehindLink is behindLink for Inspect, which asks the disk once for each folder.
func (p *Plan) liesBehindLink(name string) bool {
	folder, _ := path.Split(name)
	isLinked, isKnown := p.linked[folder]
	if !isKnown {
		isLinked = p.behindLink(name)
		p.linked[folder] = isLinked
	}
	return isLinked
}

// Changes reports whether Apply would change an output or the ledger's list.
func (p *Plan) Changes() bool { return len(p.write)+len(p.Unused) > 0 || p.Ledger != "" }

// Writes yields the files that Apply writes.
func (p *Plan) Writes() iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, i := range p.write {
			if !yield(p.Files[i]) {
				return
			}
		}
	}
}

// Lingers reports whether Apply leaves unused files for a later plan to remove.
func (p *Plan) Lingers() bool { return len(p.lingering) > 0 }
