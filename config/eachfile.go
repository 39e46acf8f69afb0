package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// spellsSource reports whether a glob ends in the extension of a file that an atlas can read.
func spellsSource(pattern string) bool {
	return sourceExtension(pattern) != "" || otherArt[strings.ToLower(path.Ext(pattern))].alsoRead != ""
}

// matchesFiles reports whether the block makes atlases of files, as well as of folders.
func (b *block) matchesFiles() bool {
	return b.treatment == nil && slices.ContainsFunc(b.each.routes, func(r route) bool { return r.files })
}

// Art returns the absolute path of what the atlas is made of: its root, or its one file.
func (a *Atlas) Art() string {
	if len(a.Files) == 0 {
		return a.Root
	}
	return filepath.Join(a.Root, a.Files[0])
}

// fileAtlases returns an atlas for each file that a block's each has found, unless the block does not
// take it, packrat wrote it, or it is the companion map of another.
func (p *Project) fileAtlases(b *block, x *expansion, written ledgers) (atlases []*Atlas) {
	if !b.matchesFiles() {
		return nil
	}
	rules := p.atlas(b, p.Dir)
	isSource := func(m match) bool { return rules.Takes(filepath.Base(m.path)) && !p.isOutput(m, written) }
	byStem := map[string][]string{}
	for i := 0; b.Maps != nil && i < len(x.neighbours); i++ {
		stem := spritename.Stem(x.neighbours[i])
		byStem[stem] = append(byStem[stem], x.neighbours[i])
	}
	isMap := map[string]bool{}
	// Shorter names first, so that a file is known to be a map before it could claim one.
	shorter := func(a, b match) int { return len(spritename.Stem(a.path)) - len(spritename.Stem(b.path)) }
	for _, m := range slices.SortedStableFunc(slices.Values(x.files), shorter) {
		if isMap[m.path] || !isSource(m) {
			continue
		}
		files := []string{filepath.Base(m.path)}
		for _, suffix := range b.Maps {
			for _, file := range byStem[spritename.Stem(m.path)+suffix] {
				if !isMap[file] && isSource(match{file, m.base}) {
					files, isMap[file] = append(files, filepath.Base(file)), true
				}
			}
		}
		atlases = append(atlases, p.atlas(b, filepath.Dir(m.path), files...))
	}
	return atlases
}

// isOutput reports whether packrat wrote a file that an each has found, or has removed it since. A
// group's outputs are sources to an each that starts among them.
func (p *Project) isOutput(m match, written ledgers) bool {
	file := disk.Real(m.path)
	switch l, name := written.listing(file); {
	case l == nil:
		_, err := disk.Stat(file)
		return disk.Missing(err)
	case strings.HasSuffix(l.Basename, groupSuffix) && disk.Within(l.Dir, disk.Real(m.base)):
		return l.Unused[name]
	default:
		return disk.SameFile(l.Project, p.File) || publish.HasHash(file, l.Hashes[name])
	}
}
