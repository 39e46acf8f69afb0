package publish

import (
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/owners"
	"github.com/packrat-build/packrat/internal/spec"
)

// Folder is one output folder, which any number of targets may share. It lists the folder once
// and remembers whose each name is, so that publishing one target costs the same however many
// others there are. It is safe for concurrent use, by one goroutine for each basename.
type Folder struct {
	dir string

	mu        sync.Mutex
	leftovers map[string][]string // files that a killed run staged, by basename; nil until listed
	unread    []string            // the basenames of ledgers that are not yet in listed
	listed    claims              // what each ledger names
	wanted    claims              // what each target last asked to write
	// handedOver holds the hashes of the files that one target has left for another to replace.
	handedOver map[string][]spec.Hash
	// printed holds, by basename, the list that was last formatted.
	printed map[string]printout
	reads   int // of entries and ledgers, which a test of growth counts
}

// claims relates file names, whose letter case is ignored, to basenames.
type claims struct {
	index    owners.Index[string, struct{}]
	hasNames map[string]bool // by basename
}

// set replaces the names that a basename claims. The lists must not change afterwards.
func (c *claims) set(basename string, lists ...[]entry) {
	if c.hasNames == nil {
		c.hasNames = map[string]bool{}
	}
	c.hasNames[basename] = slices.ContainsFunc(lists, func(entries []entry) bool { return len(entries) > 0 })
	c.index.Set(basename, func(yield func(string, struct{}) bool) {
		for _, e := range slices.Concat(lists...) {
			if !yield(strings.ToLower(e.name), struct{}{}) {
				return
			}
		}
	})
}

// others returns the basenames, but for one, that claim a name.
func (c *claims) others(name, basename string) []string {
	return c.index.Owners(strings.ToLower(name), basename)
}

// NewFolder returns the folder at dir, which need not exist.
func NewFolder(dir string) *Folder {
	return &Folder{dir: dir, handedOver: map[string][]spec.Hash{}, printed: map[string]printout{}}
}

// list reads the folder's entries. The caller holds mu.
func (f *Folder) list() error {
	entries, err := os.ReadDir(f.dir)
	if err != nil && !disk.Missing(err) {
		return &Error{"", err}
	}
	f.reads += len(entries)
	f.leftovers, f.unread, f.listed = map[string][]string{}, nil, claims{}
	for _, e := range entries {
		name, isStaged := strings.CutSuffix(strings.TrimRight(e.Name(), "0123456789"), stageMark)
		basename, isLedger := LedgerOf(name)
		if isLedger && isStaged {
			f.leftovers[basename] = append(f.leftovers[basename], e.Name())
		} else if isLedger && name == e.Name() {
			f.unread = append(f.unread, basename)
		}
	}
	return nil
}

// ensureListed lists the folder unless that has been done.
func (f *Folder) ensureListed() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.leftovers != nil {
		return nil
	}
	return f.list()
}

// otherLedgers returns the ledgers, but for one, that name a file. The caller holds mu.
func (f *Folder) otherLedgers(name, basename string) map[string]ledger {
	for _, unread := range f.unread {
		f.reads++
		f.listed.set(unread, readLedger(f.dir, unread).entries)
	}
	f.unread = nil
	var ledgers map[string]ledger
	for _, other := range f.listed.others(name, basename) {
		// What is remembered only says where to look, since git may have replaced any ledger.
		f.reads++
		l := readLedger(f.dir, other)
		if slices.ContainsFunc(l.entries, func(e entry) bool { return strings.EqualFold(e.name, name) }) {
			if ledgers == nil {
				ledgers = map[string]ledger{}
			}
			ledgers[other] = l
		}
	}
	return ledgers
}
