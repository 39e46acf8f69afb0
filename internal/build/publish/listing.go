package publish

import (
	"io/fs"
	"iter"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// Listing is what a ledger says, for those who only read it.
type Listing struct {
	Dir, Basename string
	// Project is the absolute path of its writer's config file, or "" if it names none.
	Project string
	// Hashes holds those of each file, by name. While files are being replaced, a name has two.
	Hashes map[string][]spec.Hash
	// Unused names the files among them that stay only until no index names them.
	Unused map[string]bool
}

// Read returns a target's ledger, which is empty if there is none.
func Read(dir, basename string) Listing {
	found := readLedger(dir, basename)
	l := Listing{Dir: dir, Basename: basename, Hashes: map[string][]spec.Hash{}, Unused: map[string]bool{}}
	if found.project != "" {
		l.Project = disk.Absolute(dir, found.project)
	}
	for _, e := range found.entries {
		l.Hashes[e.name] = append(l.Hashes[e.name], e.hash)
		if e.lingers {
			l.Unused[e.name] = true
		}
	}
	return l
}

// ReadAll yields the ledgers among a folder's entries.
func ReadAll(dir string, entries []fs.DirEntry) iter.Seq[Listing] {
	return func(yield func(Listing) bool) {
		for _, e := range entries {
			if basename, isLedger := LedgerOf(e.Name()); isLedger && !yield(Read(dir, basename)) {
				return
			}
		}
	}
}
