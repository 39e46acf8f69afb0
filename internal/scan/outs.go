package scan

import (
	"os"
	"path/filepath"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/publish"
)

// Outs is the real paths of a project's output folders, which no scan enters.
type Outs map[string]bool

// Stray returns a file that the target would take, were it not inside the output folder at rel
// below its root, and that no ledger names. It is empty when there is none.
func (s *Scanner) Stray(rel string) string {
	w := walker{Scanner: s}
	if s.Enters(rel) {
		w.walk(rel, disk.Real(s.abs(rel)), nil, nil)
	}
	if len(w.paths) == 0 {
		return ""
	}
	return w.paths[0]
}

// written remembers, by real folder, the files that ledgers name.
type written map[string]map[string][]string

// has reports whether path leads to a file that packrat wrote.
func (w *written) has(path string) bool {
	dir, name := filepath.Split(disk.Real(path))
	owners, known := (*w)[dir]
	if !known {
		if *w == nil {
			*w = written{}
		}
		entries, _ := os.ReadDir(dir)
		owners = publish.Owners(dir, entries)
		(*w)[dir] = owners
	}
	return owners[name] != nil
}
