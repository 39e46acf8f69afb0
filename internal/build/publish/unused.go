package publish

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// findUnused sorts the files that packrat wrote and no longer wants. Those of recent builds count
// beside the ledger's, because git may have put back an older ledger and left the newer files.
func (p *Plan) findUnused() {
	spellings := sync.OnceValue(func() map[string]string {
		wanted := make(map[string]string, len(p.Files))
		for _, f := range p.Files {
			wanted[strings.ToLower(f.Name)] = f.Name
		}
		return wanted
	})
	known := merged(merged(p.found.entries, p.earlier), sorted(entriesOf(p.Unrecorded)))
	var written, wanted []entry
	for at, next := 0, 0; at < len(known); {
		name := known[at].name
		written, at = named(known, name, at)
		wanted, next = named(p.wanted, name, next)
		if len(wanted) > 0 || p.Spared != nil && p.Spared(name) {
			continue
		}
		info, err := os.Lstat(p.path(name))
		if err != nil || !info.Mode().IsRegular() || p.liesBehindLink(name) {
			continue
		}
		// Where letter case is ignored, a wanted file answers to an old spelling too.
		if successor := spellings()[strings.ToLower(name)]; successor != "" && sameFile(info, p.path(successor)) {
			continue
		}
		p.folder.mu.Lock()
		taken := p.takenOver(name, hashesOf(written))
		p.folder.mu.Unlock()
		if !taken {
			p.sortUnused(name, written)
		}
	}
}

// sortUnused decides whether an unused file goes, lingers or is left to the user.
func (p *Plan) sortUnused(name string, written []entry) {
	lingers := p.Linger && !p.blocksWanted(name)
	listed, _ := named(p.found.entries, name, 0)
	if lingers && len(listed) == 1 && listed[0].lingers {
		p.lingering = append(p.lingering, listed[0]) // it is looked at when it goes
		return
	}
	seen := sighting{fate: Edited}
	seen.stamp, _ = disk.Stat(p.path(name))
	before := p.earlierNamed(name)
	hash, stamp, isOurs := before.Hash, seen.stamp, true
	if !before.Stamp.Vouches(seen.stamp) {
		hash, stamp, isOurs = findHash(new(disk.Cursor), p.path(name), hashesOf(written))
	}
	switch {
	case p.isOriginal(name, hash) && !slices.Contains(hashesOf(listed), hash):
		return // a kill left it there, or git put it back
	case isOurs:
		seen.hash, seen.sure = hash, stamp.Vouches(seen.stamp)
		seen.fate = p.judge(Old{Name: name, Hash: hash, Stamp: seen.stamp, Listed: len(listed) > 0})
	case len(listed) == 0:
		return // it came with another branch
	case p.isMerged(name, listed):
		seen.hash, seen.fate = listed[0].hash, Superseded
	}
	switch {
	case seen.fate.stays():
		p.Left = append(p.Left, Kept{Name: name, Why: seen.fate})
	case lingers:
		p.lingering = append(p.lingering, entry{name, seen.hash, true})
	default:
		p.Unused, p.seen[name] = append(p.Unused, name), seen
	}
}

// isMerged reports whether git made a file from two outputs. Such a file has conflict markers or,
// if git saw no conflict, is named after a hash that it no longer has.
func (p *Plan) isMerged(name string, listed []entry) bool {
	namedAfter := func(e entry) bool { return strings.Contains(name, e.hash.String()[:8]) }
	if (p.found.conflicted || listed[0].lingers) && slices.ContainsFunc(listed, namedAfter) {
		return true
	}
	return p.isConflicted(name)
}

func (p *Plan) isConflicted(name string) bool {
	text, _, _ := disk.Read(p.path(name), spec.MaxFileBytes)
	return hasConflict(text)
}

// hasConflict reports whether a text has git's conflict markers.
func hasConflict(text []byte) bool {
	const opening, closing = "<<<<<<<", "\n>>>>>>>"
	opens := bytes.HasPrefix(text, []byte(opening)) || bytes.Contains(text, []byte("\n"+opening))
	return opens && bytes.Contains(text, []byte(closing))
}

// blocksWanted reports whether a file has to give way to a folder of its name, or its folder to a file.
func (p *Plan) blocksWanted(name string) bool {
	if _, next := named(p.wanted, name+"/", 0); next < len(p.wanted) && strings.HasPrefix(p.wanted[next].name, name+"/") {
		return true
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if wanted, _ := named(p.wanted, dir, 0); len(wanted) > 0 {
			return true
		}
	}
	return false
}
