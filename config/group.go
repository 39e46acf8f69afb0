package config

import (
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

// Group is one group of files, from a [[files]] table, and the matcher for them. Like an Atlas, it
// is safe for concurrent use and must not be changed.
type Group struct {
	Name      string
	Root, Out string // absolute and clean
	Line      int    // of its [[files]] header
	Basename  string // of its ledger
	Bundle    string
	Treatment

	// atlas holds what a group has in common with an atlas: its folders, globs and names.
	atlas *Atlas
}

// Treatment says what is done to each file of a group. With none of Run, Pictures and Extrude,
// files are copied.
type Treatment struct {
	Run       []string      // a program and its arguments
	Extension string        // of the program's outputs, with its dot; empty leaves each file's own
	Timeout   time.Duration `json:"-"` // for one run
	Pictures  *spec.Options // how loose pictures are converted
	// PNGByDefault says that Pictures has its encoding only because the config names none.
	PNGByDefault bool
	Extrude      int // how far the tiles of Tiled tilesets are padded

	depends []*glob
}

// groupSuffix keeps the ledger of a group apart from that of an atlas of the same name.
const groupSuffix = ".files"

func groupOf(a *Atlas) *Group {
	return &Group{Name: a.Name, Root: a.Root, Out: a.Out, Line: a.Line, Basename: a.Basename, Bundle: a.Bundle(), Treatment: *a.block.treatment, atlas: a}
}

// Enters reports whether the folder at relDir may hold files of the group.
func (g *Group) Enters(relDir string) bool { return g.atlas.Enters(relDir) }

// Takes reports whether the file at rel belongs to the group, whatever its kind.
func (g *Group) Takes(rel string) bool {
	v, _ := g.judge(rel)
	return v == taken
}

func (g *Group) judge(rel string) (verdict, *glob) {
	if v := g.atlas.judgeName(rel); v != taken {
		return v, nil
	}
	return g.atlas.judgeByGlobs(rel, taken)
}

// Explain says why the file at rel is taken or skipped.
func (g *Group) Explain(rel string) []string {
	switch v, by := g.judge(rel); {
	case v != taken:
		return []string{g.atlas.whySkipped(rel, v, by)}
	case by != nil:
		return []string{"included: it matches " + g.atlas.cite("include", by)}
	}
	return []string{"included: it is a file inside the group's root folder" + g.atlas.where(g.atlas.block.lineOf("root", "each"))}
}

// Stem returns the path of the outputs of the file at rel, without an extension. Unless a rule renames it,
// it keeps its Unicode form, in which other files may name it.
func (g *Group) Stem(rel string) string {
	stem := strings.TrimSuffix(rel, path.Ext(rel))
	composed := norm.NFC.String(stem)
	if renamed := g.atlas.Renames.Apply(composed); renamed != composed {
		return renamed
	}
	return stem
}

// HashedNames reports whether each output has a hash of its content in its name.
func (g *Group) HashedNames() bool { return g.atlas.HashedNames != spec.HashNone }

// Fingerprint covers every setting that decides which files are taken or what is written.
func (g *Group) Fingerprint() spec.Key {
	a := g.atlas
	return fingerprint(g.Treatment, texts(g.depends), texts(a.include), texts(a.exclude), a.Renames, g.HashedNames())
}
