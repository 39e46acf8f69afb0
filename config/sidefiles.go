package config

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec/places"
	"golang.org/x/text/unicode/norm"
)

// toolFolders belong to a system or a tool, although their names begin with no dot.
var toolFolders = []string{"__MACOSX", "@eaDir", "$RECYCLE.BIN", "__pycache__"}

// hiddenFolder reports whether a folder belongs to a tool or a system, not to the artist.
func hiddenFolder(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(toolFolders, name)
}

// hiddenPart returns the first hidden folder on the way to dir, or "".
func hiddenPart(dir string) string {
	for name := range strings.SplitSeq(dir, "/") {
		if hiddenFolder(name) {
			return name
		}
	}
	return ""
}

// sideFile is a kind of file that editors, systems and other tools leave beside a user's own.
type sideFile struct {
	// mark is in every such name, in lower case. A glob that spells it out asks for these files.
	mark string
	// fits is given a name in lower case, and the part of it after the last mark.
	fits func(name, rest string) bool
}

func anywhere(_, _ string) bool { return true }

// atEnd allows for the numbers that some programs add, to make a name unique.
func atEnd(_, rest string) bool { return strings.Trim(rest, ".0123456789") == "" }

// afterExtension is for the endings that are also the extensions of games' own files.
func afterExtension(name, rest string) bool { return rest == "" && strings.Count(name, ".") > 1 }

// inExtension is for what follows an extension with no dot, as in song.rpp-bak.
func inExtension(name, rest string) bool { return rest == "" && strings.Contains(name, ".") }

func wholeName(want string) func(name, _ string) bool {
	return func(name, _ string) bool { return name == want }
}

// sideFiles is the one list of them, for atlases, groups and `depends`.
var sideFiles = []sideFile{
	// Backups
	{"~", func(name, rest string) bool { return rest == "" || rest == path.Ext(name) }},
	{".bak", atEnd},
	{"-bak", inExtension},
	{".backup", afterExtension},
	{".old", afterExtension},
	{".save", func(name, rest string) bool {
		return atEnd(name, rest) && afterExtension(strings.TrimSuffix(name, rest), "")
	}},
	{".blend", func(_, rest string) bool { return rest != "" && strings.Trim(rest, "@0123456789") == "" }},
	// Locks, and what an editor recovers from
	{"~$", func(name, _ string) bool { return strings.HasPrefix(name, "~$") }},
	{"#", func(name, rest string) bool { return name[0] == '#' && rest == "" }},
	{".swp", atEnd},
	{".swo", atEnd},
	{".swn", atEnd},
	{"-swp", inExtension},
	{"-autosave.kra", atEnd},
	{".autosave", afterExtension},
	{"-wal", inExtension},
	{"-shm", inExtension},
	// Saves and downloads in progress
	{".tmp", atEnd},
	{"___jb_tmp___", atEnd},
	{"___jb_old___", atEnd},
	{".crswap", atEnd},
	{".crdownload", atEnd},
	{".part", afterExtension},
	{".partial", afterExtension},
	{".download", afterExtension},
	// What merges and synchronised drives leave
	{".orig", atEnd},
	{".rej", afterExtension},
	{".sync-conflict-", anywhere},
	{"conflicted copy ", anywhere},
	// What every build may write
	{places.FileName, wholeName(places.FileName)},
	// What systems leave
	{"thumbs.db", atEnd},
	{"desktop.ini", wholeName("desktop.ini")},
	{"icon\r", wholeName("icon\r")},
	{"zone.identifier", atEnd},
}

// markPairs spares most names the search for most marks.
var markPairs = func() (all []uint64) {
	for _, kind := range sideFiles {
		all = append(all, pairsOf([]byte(kind.mark)))
	}
	return all
}()

// pairsOf returns a set that has a bit for each two neighbouring bytes of text. Several pairs share each bit.
func pairsOf(text []byte) (set uint64) {
	for i := 1; i < len(text); i++ {
		set |= 1 << ((5*text[i-1] + text[i]) % 64)
	}
	return set
}

// sideMark returns the part of a file's name that makes it a side file, or "".
func sideMark(name string) string {
	// Every file of a scan comes through here, so the usual one allocates nothing.
	lower := append(make([]byte, 0, 256), name...)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	pairs := pairsOf(lower)
	for i, needed := range markPairs {
		kind := &sideFiles[i]
		if needed&^pairs != 0 || !bytes.Contains(lower, []byte(kind.mark)) {
			continue
		}
		name := string(lower)
		if kind.fits(name, name[strings.LastIndex(name, kind.mark)+len(kind.mark):]) {
			return kind.mark
		}
	}
	if string(lower) == name {
		return ""
	}
	return mergeToolMark(name)
}

// mergeToolMark finds the copies that `git mergetool` makes, such as a_LOCAL_4711.txt. Only their
// capitals and the process number tell them from a sprite such as tower_base_001.png.
func mergeToolMark(name string) string {
	for _, mark := range []string{"_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"} {
		_, rest, found := strings.Cut(name, mark)
		if number := strings.TrimSuffix(rest, path.Ext(rest)); found && len(number) >= 3 && number[0] != '0' && strings.Trim(number, "0123456789") == "" {
			return mark
		}
	}
	return ""
}

// spellsOut reports whether one of some globs asks for a kind of side file, and fits the one at rel.
func spellsOut(globs []*glob, mark, rel string) bool {
	return slices.ContainsFunc(globs, func(g *glob) bool { return g.asksFor(mark) && g.fits(norm.NFC.String(rel)) })
}

// asksFor reports whether a glob has a side file's mark in the part that names files, as *.bak and
// *.{txt,bak} do, and bakery/* and *.baked do not.
func (g *glob) asksFor(mark string) bool {
	mark = strings.TrimPrefix(strings.ToLower(mark), ".")
	before, after, found := strings.Cut(strings.ToLower(path.Base(g.text)), mark)
	isLetter := func(c byte) bool { return 'a' <= c && c <= 'z' }
	startsWord := before == "" || !isLetter(before[len(before)-1]) || !isLetter(mark[0])
	endsWord := after == "" || !isLetter(after[0]) || !isLetter(mark[len(mark)-1])
	return found && startsWord && endsWord
}

// names reports whether a glob has a name between its slashes, with no wildcard.
func (g *glob) names(name string) bool {
	return strings.Contains("/"+g.text+"/", "/"+norm.NFC.String(name)+"/")
}

// judgeName returns taken for a file that is neither hidden nor a side file which nobody asked for.
func (a *Atlas) judgeName(rel string) verdict {
	dir, name := path.Split(rel)
	switch {
	case hiddenPart(dir) != "":
		return inHiddenFolder
	case strings.HasPrefix(name, "."):
		return isHidden
	}
	if mark := sideMark(name); mark != "" && !spellsOut(a.include, mark, rel) {
		return isSideFile
	}
	return taken
}
