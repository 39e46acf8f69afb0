package publish

import (
	"bytes"
	"cmp"
	"encoding/hex"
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
	// foldersMark is in a ledger that names files below its folder. Without it, no such line counts.
	foldersMark = "# with folders"
	projectMark = "# project: "
	maxLedger   = 64 << 20
)

// ledger is the list of what one target wrote in a folder.
type ledger struct {
	// project is the config file of its writer, relative to the folder. It may be empty.
	project string
	entries []entry
}

// entry is one line of a ledger. While files are being replaced, a name has two.
type entry struct {
	name string
	hash spec.Hash
}

// LedgerName returns the file name of a target's ledger.
func LedgerName(basename string) string { return "." + basename + ledgerSuffix }

// LedgerOf undoes LedgerName, if name is that of a ledger.
func LedgerOf(name string) (basename string, ok bool) {
	basename, ok = strings.CutSuffix(name, ledgerSuffix)
	if !ok || len(basename) < 2 || basename[0] != '.' {
		return "", false
	}
	return basename[1:], true
}

// SameLedger reports whether two folders and basenames lead to one ledger that exists, as they
// may through a link or where letter case is ignored.
func SameLedger(dir, basename, otherDir, otherBasename string) bool {
	info, err := os.Lstat(filepath.Join(dir, LedgerName(basename)))
	return err == nil && sameFile(info, filepath.Join(otherDir, LedgerName(otherBasename)))
}

func sameFile(info fs.FileInfo, path string) bool {
	other, err := os.Lstat(path)
	return err == nil && os.SameFile(info, other)
}

// PlainName reports whether name can be an output's: on every system it means a visible file in
// the output folder or, with forward slashes, below it.
func PlainName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' {
			return false
		}
	}
	return filepath.IsLocal(name) && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '\\' || r == ':' })
}

// parseLedger keeps the lines it understands. One it does not can only cost the removal of a file.
func parseLedger(data []byte) (l ledger) {
	withFolders := false
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if project, ok := strings.CutPrefix(line, projectMark); ok {
			l.project = project
			continue
		}
		withFolders = withFolders || line == foldersMark
		sum, name, _ := strings.Cut(line, "  ")
		if hash, ok := spec.ParseHash(sum); ok && PlainName(name) && (withFolders || !isInFolder(name)) {
			l.entries = append(l.entries, entry{name, hash})
		}
	}
	return l
}

func isInFolder(name string) bool { return strings.Contains(name, "/") }

func readLedger(dir, basename string) ledger {
	data, _, _ := disk.Read(filepath.Join(dir, LedgerName(basename)), maxLedger)
	return parseLedger(data)
}

// sorted returns entries in a ledger's order, each once.
func sorted(entries []entry) []entry {
	entries = slices.Clone(entries)
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(a.name, b.name), bytes.Compare(a.hash[:], b.hash[:]))
	})
	return slices.Compact(entries)
}

func (l ledger) format() []byte {
	text := append(make([]byte, 0, 100*(2+len(l.entries))), ledgerHeader...)
	if l.project != "" {
		text = append(text, projectMark+l.project+"\n"...)
	}
	if slices.ContainsFunc(l.entries, func(e entry) bool { return isInFolder(e.name) }) {
		text = append(text, foldersMark+"\n"...)
	}
	for _, e := range sorted(l.entries) {
		text = hex.AppendEncode(text, e.hash[:])
		text = append(append(append(text, "  "...), e.name...), '\n')
	}
	return text
}

// Listed returns the files that a target's ledger names, by name. While files are being replaced,
// a name has two hashes.
func Listed(dir, basename string) map[string][]spec.Hash {
	return byName(readLedger(dir, basename).entries)
}

func byName(entries []entry) map[string][]spec.Hash {
	hashes := make(map[string][]spec.Hash, len(entries))
	for _, e := range entries {
		hashes[e.name] = append(hashes[e.name], e.hash)
	}
	return hashes
}

// Owners returns the files that the ledgers among a folder's entries name, each with the
// basenames of the ledgers that do. It is nil when there are none.
func Owners(dir string, entries []fs.DirEntry) map[string][]string {
	var owners map[string][]string
	for _, e := range entries {
		basename, ok := LedgerOf(e.Name())
		if !ok {
			continue
		}
		for _, line := range readLedger(dir, basename).entries {
			if owners == nil {
				owners = map[string][]string{}
			}
			owners[line.name] = append(owners[line.name], basename)
		}
	}
	return owners
}
