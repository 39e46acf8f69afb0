package publish

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/fault"
	"github.com/packrat-build/packrat/internal/parallel"
)

// Source writes the bytes of the plan's file at position i to w. It is called from several goroutines.
type Source func(i int, w io.Writer) error

// Apply carries the plan out, and returns where it kept the files that were in the way. Edited
// outputs are copied to the folder refuge, unless that is empty. All that needs space is written
// before the first output is touched, so a full disk, or an error from source, leaves the folder
// as it was.
func (p *Plan) Apply(source Source, refuge string) (kept []Kept, err error) {
	p.sweep()
	s := &stage{plan: p}
	defer s.discard()
	if !p.Changes() {
		p.sign(s)
		return nil, nil
	}
	if err := p.makeFolder(p.folder.dir); err != nil {
		return nil, &Error{"", err}
	}
	files, marks, err := p.stageFiles(s, source)
	if err != nil {
		return nil, err
	}
	first, last, err := p.stageLedgers(s)
	if err != nil {
		return nil, err
	}
	if err := p.confirm(); err != nil {
		return nil, err
	}
	kept, err = p.keep(refuge)
	if err != nil {
		return kept, err
	}
	err = p.commit(slices.Concat(first, files), last)
	s.placed = err == nil
	for n, i := range p.write {
		p.Files[i].Stamp = marks[n].Stamp(p.path(p.Files[i].Name))
	}
	return append(kept, p.keptLate...), err
}

// stageFiles writes the files that have to change, side by side.
func (p *Plan) stageFiles(s *stage, source Source) ([]move, []disk.Mark, error) {
	files, marks := make([]move, len(p.write)), make([]disk.Mark, len(p.write))
	failures := make([]error, len(p.write))
	var failed atomic.Bool
	parallel.For(len(p.write), func(n int) {
		if failed.Load() {
			return
		}
		i := p.write[n]
		files[n], failures[n] = s.add(p.Files[i].Name, func(w io.Writer) error { return source(i, w) })
		if failures[n] != nil {
			failed.Store(true)
			return
		}
		marks[n] = disk.SetMark(files[n].from)
	})
	return files, marks, cmp.Or(failures...)
}

// confirm makes sure that the files to be replaced are those that were inspected, since staging
// takes time. It also keeps a page from being replaced if its manifest then cannot be.
func (p *Plan) confirm() error {
	for _, name := range p.Differing {
		if err := disk.Replaceable(p.path(name)); err != nil {
			return &Error{name, err}
		}
	}
	for _, i := range p.write {
		if name := p.Files[i].Name; p.disturbed(name) {
			return &Error{name, ErrDisturbed}
		}
	}
	return nil
}

// disturbed reports whether a file has been written at a place since that was inspected.
func (p *Plan) disturbed(name string) bool {
	seen, inspected := p.seen[name]
	now, err := disk.Stat(p.path(name))
	return inspected && err == nil && now != seen
}

// sweep removes what a killed run staged.
func (p *Plan) sweep() {
	p.folder.mu.Lock()
	defer p.folder.mu.Unlock()
	for _, name := range p.folder.leftovers[p.basename] {
		_ = os.Remove(p.path(name))
	}
	delete(p.folder.leftovers, p.basename)
}

// sign names the project in a ledger that is otherwise right. The outputs are good without it.
func (p *Plan) sign(s *stage) {
	if len(p.Files) == 0 || p.project == "" || p.found.project == p.project {
		return
	}
	if staged, err := s.addLedger(p.found.entries); err == nil {
		_ = p.rename([]move{staged})
	}
}

// stageLedgers writes the ledger that goes before the files and lists both the old and the new,
// and the one that goes after them. Either may be left out.
func (p *Plan) stageLedgers(s *stage) (first, last []move, err error) {
	if len(p.Files) == 0 || p.Ledger == "" {
		return nil, nil, nil
	}
	both := merged(p.found.entries, p.wanted)
	staged, err := s.addLedger(both)
	first = []move{staged}
	if err != nil || len(both) == len(p.wanted) {
		return first, nil, err
	}
	staged, err = s.addLedger(p.wanted)
	return first, []move{staged}, err
}

// commit puts staged files in place, and between first and last removes the unused ones.
func (p *Plan) commit(first, last []move) error {
	p.folder.mu.Lock()
	defer p.folder.mu.Unlock()
	p.folder.listed.set(p.basename, p.found.entries, p.wanted)
	// Where a file gives way to a folder of its name, or a folder to a file, the unused go first.
	blocked := func(m move) bool {
		info, err := os.Lstat(p.path(m.name))
		return err == nil && info.IsDir() || p.makeFolderOf(m.name) != nil
	}
	if len(p.Unused) > 0 && slices.ContainsFunc(first, blocked) {
		if err := p.removeUnused(); err != nil {
			return err
		}
	}
	if err := p.rename(first); err != nil {
		return err
	}
	if err := p.removeUnused(); err != nil {
		return err
	}
	p.folder.listed.set(p.basename, p.wanted)
	if len(p.Files) == 0 {
		return p.remove(LedgerName(p.basename))
	}
	return p.rename(last)
}

func (p *Plan) makeFolderOf(name string) error {
	if !isInFolder(name) {
		return nil
	}
	return p.makeFolder(filepath.Dir(p.path(name)))
}

func (p *Plan) makeFolder(dir string) error { return disk.MakeFolder(dir, p.home) }

func (p *Plan) rename(moves []move) error {
	for _, m := range moves {
		err := p.makeFolderOf(m.name)
		if err == nil && p.disturbed(m.name) {
			// It is too late to leave the set as it was, so the file makes way.
			late := Kept{Name: m.name}
			late.At, err = p.moveAside(m.name)
			p.keptLate = append(p.keptLate, late)
		}
		if err == nil {
			err = disk.Replace(m.from, p.path(m.name))
		}
		if err != nil {
			return &Error{m.name, err}
		}
		fault.Point("renamed " + m.name)
	}
	return nil
}

func (p *Plan) removeUnused() error {
	for _, name := range p.Unused {
		if p.takenOver(name) {
			continue
		}
		if info, err := os.Lstat(p.path(name)); err != nil || info.IsDir() {
			continue
		}
		if p.disturbed(name) {
			p.Altered = append(p.Altered, name)
			continue
		}
		if err := p.remove(name); err != nil {
			return err
		}
		for dir := path.Dir(name); dir != "." && os.Remove(p.path(dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}

func (p *Plan) remove(name string) error {
	if err := os.Remove(p.path(name)); err != nil && !disk.Missing(err) {
		return &Error{name, err}
	}
	fault.Point("removed " + name)
	return nil
}
