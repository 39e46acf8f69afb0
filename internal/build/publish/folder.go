package publish

import (
	"os"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// Folder is one output folder, which any number of targets may share. It is listed once, and its
// nest remembers whose each name is, so that publishing one target costs the same however many
// others there are. It is safe for concurrent use, by one goroutine for each basename.
type Folder struct {
	*nest
	dir    string
	prefix string // its path within the nest, with a slash at the end unless it is the top

	// The nest's lock guards these.
	leftovers map[string][]string // the hidden files of a run that was killed, by basename; nil until listed
	printed   map[string]printout // the list that was last formatted, by basename
}

func newFolder(dir string) *Folder { return newNest(dir).join(dir) }

// list reads the folder's entries, unless that has been done. The caller holds the lock.
func (f *Folder) list() error {
	if f.leftovers != nil {
		return nil
	}
	entries, err := os.ReadDir(f.dir)
	if err != nil && !disk.Missing(err) {
		return &Error{"", err}
	}
	f.reads += len(entries)
	f.leftovers = map[string][]string{}
	for _, e := range entries {
		if basename, isLeftover := leftoverOf(e.Name()); isLeftover {
			f.leftovers[basename] = append(f.leftovers[basename], e.Name())
		} else if basename, isLedger := LedgerOf(e.Name()); isLedger {
			f.unread = append(f.unread, f.prefix+basename)
		}
	}
	return nil
}

func (f *Folder) ensureListed() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.list()
}

// leftoverOf returns the basename of the target that staged or took a file, if name is of that kind.
func leftoverOf(name string) (basename string, ok bool) {
	for _, mark := range []string{takenMark, stageMark} {
		if before, _, found := strings.Cut(name, ledgerSuffix+mark); found {
			return LedgerOf(before + ledgerSuffix)
		}
	}
	return "", false
}

// IsOwn reports whether a file's name is that of a ledger, or of a file on its way in or out.
func IsOwn(name string) bool {
	_, isLedger := LedgerOf(name)
	_, isLeftover := leftoverOf(name)
	return isLedger || isLeftover
}

func (f *Folder) takeLeftovers(basename string) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	names := f.leftovers[basename]
	delete(f.leftovers, basename)
	return names
}

// noteLeftover has the next plan of a basename see to a file that could not be cleared away.
func (f *Folder) noteLeftover(basename, name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.leftovers[basename] = append(f.leftovers[basename], name)
}
