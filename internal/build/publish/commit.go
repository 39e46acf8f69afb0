package publish

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/fault"
	"github.com/packrat-build/packrat/internal/spec"
)

// commit puts staged files in place between two ledgers, and takes the unused ones away.
func (k *keeper) commit(files []move, ledgers stagedLedgers) error {
	k.folder.mu.Lock()
	defer k.folder.mu.Unlock()
	k.folder.listed.set(k.owner(), k.found.entries, k.wanted)
	clear(k.neighbours)
	if err := k.placeLedger(ledgers.first); err != nil {
		return err
	}
	// Where a file gives way to a folder of its name, or a folder to a file, the unused go first.
	if slices.ContainsFunc(k.Unused, k.blocksWanted) {
		if err := k.removeUnused(); err != nil {
			return err
		}
	}
	for _, m := range files {
		if err := k.place(m); err != nil {
			return &Error{m.name, err}
		}
		fault.Point("renamed " + m.name)
	}
	if err := k.removeUnused(); err != nil {
		return err
	}
	if err := k.restore(); err != nil {
		return err
	}
	k.folder.listed.set(k.owner(), k.wanted, k.lingering)
	if k.leavesNothing() {
		return k.removeLedger()
	}
	return k.placeLedger(ledgers.last)
}

func (p *Plan) makeFolder(dir string) error { return disk.MakeFolder(dir, p.home) }

// placeLedger does nothing for a ledger that was not staged.
func (p *Plan) placeLedger(m move) error {
	if m == (move{}) {
		return nil
	}
	if err := disk.Replace(m.from, p.path(m.name)); err != nil {
		return &Error{m.name, err}
	}
	fault.Point("renamed " + m.name)
	return nil
}

func (p *Plan) removeLedger() error {
	name := LedgerName(p.Basename)
	if err := os.Remove(p.path(name)); err != nil && !disk.Missing(err) {
		return &Error{name, err}
	}
	fault.Point("removed " + name)
	return nil
}

// place renames a staged file in, and takes whatever has its name at that instant.
func (k *keeper) place(m move) error {
	to := k.path(m.name)
	err := fs.ErrExist
	if k.seen[m.name].stamp == (spec.Stamp{}) {
		err = k.placeNew(m)
	}
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := os.Lstat(to); err == nil && info.IsDir() {
		return errFolder
	}
	aside := k.hidingPlace(m.name)
	err = disk.Displace(m.from, to, aside)
	if disk.Missing(err) {
		return k.placeNew(m) // it was deleted just now
	}
	if err == nil {
		k.taken = append(k.taken, move{aside, m.name})
	}
	return err
}

// placeNew renames a staged file to a name that nothing has, and makes its folder if need be.
func (k *keeper) placeNew(m move) error {
	to := k.path(m.name)
	err := disk.RenameNew(m.from, to)
	if disk.Missing(err) && isInFolder(m.name) {
		if err = k.makeFolder(filepath.Dir(to)); err == nil {
			err = disk.RenameNew(m.from, to)
		}
	}
	return err
}

// removeUnused takes each unused file, and the folders that it leaves empty. It passes over those
// that it has taken before.
func (k *keeper) removeUnused() error {
	left := map[string]bool{} // the folders that have lost a file
	defer k.removeEmpty(left)
	for _, name := range k.Unused {
		seen, pending := k.seen[name]
		if !pending || k.takenOver(name, []spec.Hash{seen.hash}) {
			continue
		}
		if info, err := os.Lstat(k.path(name)); err != nil || info.IsDir() {
			continue
		}
		if err := k.remove(name); err != nil {
			return &Error{name, err}
		}
		fault.Point("removed " + name)
		left[path.Dir(name)] = true
	}
	return nil
}

// removeEmpty removes some folders, and those above them, as far as they are empty.
func (k *keeper) removeEmpty(folders map[string]bool) {
	for dir := range folders {
		for dir != "." && !k.Roots[k.path(dir)] && os.Remove(k.path(dir)) == nil {
			dir = path.Dir(dir)
		}
	}
}

// remove takes an unused file, and puts it back if the user has just written it.
func (k *keeper) remove(name string) error {
	m := move{k.hidingPlace(name), name}
	if err := disk.Rename(k.path(name), m.from); disk.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	fault.Point("took " + name)
	fate := k.fateOf(m)
	delete(k.seen, name)
	switch {
	case fate == Discard:
		return disk.Discard(m.from)
	case fate.stays() && disk.RenameNew(m.from, k.path(name)) == nil:
		k.Left = append(k.Left, Kept{Name: name, Why: fate})
		return nil
	}
	return k.keep(m, fate)
}
