package config

import (
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"golang.org/x/text/unicode/norm"
)

// Depends matches the other files that a group's program reads, or the texts of an atlas's fonts, by
// their paths relative to the project's folder.
type Depends struct {
	globs []*glob
	// For a glob that matches nothing: its key in the config, and what follows from that.
	key, inVain string
}

// Depends returns the group's matcher for them, or nil if it has none.
func (g *Group) Depends() *Depends {
	if g.depends == nil {
		return nil
	}
	return &Depends{globs: g.depends, key: "depends", inVain: "no change will run the program again"}
}

// stateFolders change with every commit or build, so no wildcard leads into them.
var stateFolders = []string{".git", ".hg", ".svn", ".packrat", "__pycache__"}

// searchesEverywhere reports whether a glob begins with **.
func (g *glob) searchesEverywhere() bool {
	return slices.ContainsFunc(g.readings, func(r reading) bool { return r.steps[0] == nil })
}

// mayEnter reports whether a glob of `depends` goes through the hidden folders on the way to dir.
func (g *glob) mayEnter(dir string) bool {
	for name := range strings.SplitSeq(dir, "/") {
		guarded := slices.Contains(stateFolders, name) || hiddenFolder(name) && g.searchesEverywhere()
		if guarded && !g.names(name) {
			return false
		}
	}
	return true
}

func (g *glob) takesDependency(rel string) bool {
	dir, name := path.Split(rel)
	mark := sideMark(name)
	if name == ".DS_Store" || strings.HasPrefix(name, ".#") {
		mark = name
	} else if strings.EqualFold(path.Ext(name), ".log") {
		mark = ".log"
	}
	return g.fits(rel) && g.mayEnter(dir) && (mark == "" || g.asksFor(mark))
}

// Enters reports whether the folder at relDir may hold a match.
func (d *Depends) Enters(relDir string) bool {
	relDir = norm.NFC.String(relDir)
	return relDir == "" || slices.ContainsFunc(d.globs, func(g *glob) bool { return g.reaches(relDir) && g.mayEnter(relDir) })
}

// Takes reports whether the file at rel is a match.
func (d *Depends) Takes(rel string) bool {
	rel = norm.NFC.String(rel)
	return slices.ContainsFunc(d.globs, func(g *glob) bool { return g.takesDependency(rel) })
}

// Names reports whether a glob matches the file at rel, and gives its name with no wildcard.
func (d *Depends) Names(rel string) bool {
	rel = norm.NFC.String(rel)
	return slices.ContainsFunc(d.globs, func(g *glob) bool { return g.names(path.Base(rel)) && g.fits(rel) })
}

// LeadsInto reports whether a glob that starts from a folder of its own may match in relDir. One that
// begins with ** would lead into every folder.
func (d *Depends) LeadsInto(relDir string) bool {
	relDir = norm.NFC.String(relDir)
	return slices.ContainsFunc(d.globs, func(g *glob) bool { return !g.searchesEverywhere() && g.reaches(relDir) })
}

// Unmatched returns a warning for each glob that fits none of some paths. file is the config's name.
func (d *Depends) Unmatched(file string, paths []string) (warnings spec.Problems) {
	for _, g := range d.globs {
		if !slices.ContainsFunc(paths, func(rel string) bool { return g.takesDependency(norm.NFC.String(rel)) }) {
			warnings = append(warnings, spec.Problem{File: file, Line: g.line,
				Message: d.key + ` "` + g.text + `" matches no file, so ` + d.inVain + `; correct the path, which is relative to ` + FileName})
		}
	}
	return warnings
}
