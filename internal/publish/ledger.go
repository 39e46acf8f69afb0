package publish

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	ledgerSuffix = ".packrat"
	ledgerHeader = "# packrat ledger 1: the files packrat wrote here, and may replace or remove\n"
	maxLedger    = 64 << 20
)

// entry is one line of a ledger. While files are being replaced, a name has two.
type entry struct {
	name string
	hash spec.Hash
}

func ledgerName(basename string) string { return "." + basename + ledgerSuffix }

// SameLedger reports whether two folders and basenames lead to one ledger that exists, as they
// may through a link or where letter case is ignored.
func SameLedger(dir, basename, otherDir, otherBasename string) bool {
	info, err := os.Lstat(filepath.Join(dir, ledgerName(basename)))
	return err == nil && sameFile(info, filepath.Join(otherDir, ledgerName(otherBasename)))
}

// PlainName reports whether name can be an output's: on every system it means a visible file
// directly inside the output folder.
func PlainName(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsFunc(name, func(r rune) bool {
		return r < ' ' || r == '/' || r == '\\' || r == ':'
	})
}

// parseLedger keeps the lines it understands. One it does not can only cost the removal of a file.
func parseLedger(data []byte) (entries []entry) {
	for line := range strings.Lines(string(data)) {
		sum, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "  ")
		if hash, ok := spec.ParseHash(sum); ok && PlainName(name) {
			entries = append(entries, entry{name, hash})
		}
	}
	return entries
}

func formatLedger(entries []entry) []byte {
	lines := make([]string, len(entries))
	for i, e := range slices.SortedFunc(slices.Values(entries), func(a, b entry) int {
		return strings.Compare(a.name+"\x00"+string(a.hash[:]), b.name+"\x00"+string(b.hash[:]))
	}) {
		lines[i] = e.hash.String() + "  " + e.name + "\n"
	}
	return []byte(ledgerHeader + strings.Join(slices.Compact(lines), ""))
}

// Owners returns the files that the ledgers among a folder's entries name, each with the
// basenames of the ledgers that do. It is nil when there are none.
func Owners(dir string, entries []fs.DirEntry) map[string][]string {
	var owners map[string][]string
	for _, e := range entries {
		name := e.Name()
		if name[0] != '.' || len(name) <= 1+len(ledgerSuffix) || !strings.HasSuffix(name, ledgerSuffix) {
			continue
		}
		data, _, _ := disk.Read(filepath.Join(dir, name), maxLedger)
		for _, line := range parseLedger(data) {
			if owners == nil {
				owners = map[string][]string{}
			}
			owners[line.name] = append(owners[line.name], name[1:len(name)-len(ledgerSuffix)])
		}
	}
	return owners
}
