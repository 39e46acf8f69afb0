package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// block is one [[atlas]] laid over [defaults]. Its names and paths still hold their placeholders.
type block struct {
	spec.Options
	line  int
	lines map[string]int // of the keys that were set

	root, out        string
	pagesOut         string // empty if it is out
	each             *each
	include, exclude []*glob
	fileNames        map[string]fileName // by the key in `filenames`
	templates        []template
	fonts            []*font
	formatsWrong     bool

	trim    spec.TrimMode // the formats decide it, unless the key is set
	rotate  bool
	extrude int
	rules   []*spriteRule

	bundle string
	// treatment is set if the block is a [[files]] table, which has only some of the keys.
	treatment *Treatment

	maxPages int
	maxBytes int64
}

// fileName is one entry of `filenames`.
type fileName struct {
	file      string
	line      int
	inherited bool // from [defaults]
}

func newBlock() *block {
	return &block{Options: spec.DefaultOptions(""), out: "dist/" + atlasMark, lines: map[string]int{}}
}

// blockKeys are the keys of [[atlas]] and of [defaults].
var blockKeys = slices.Concat(atlasKeys, keyTable[block]{
	bundleKey,
	renameKey,
	tablesKey("sprite", "rules that change the files they match; later rules win", (*decoder).spriteRule),
	tablesKey("animation", "rules that change animations or define new ones; later rules win", (*decoder).animationRule),
	tablesKey("template", "output formats of your own, written in Go's text/template", (*decoder).template),
	tablesKey("font", "fonts to draw on the atlas's pages, from TrueType and OpenType files", (*decoder).font),
})

// block returns base with the keys of table laid over it. Rules, templates and fonts are added to the
// base's, filenames are merged, and any other key replaces the base's.
func (d *decoder) block(base *block, table *value, where string) *block {
	b := *base
	b.line, b.lines = table.line, maps.Clone(base.lines)
	b.rules, b.templates, b.AnimationRules = slices.Clip(b.rules), slices.Clip(b.templates), slices.Clip(b.AnimationRules)
	blockKeys.read(d, table, where, &b)
	b.noteLines(table)
	if table.byKey["root"] != nil && table.byKey["each"] != nil {
		d.failAt(table.byKey["each"].line, "root and each cannot both be set: root makes one atlas, each makes one for every folder it matches")
	}
	return &b
}

func (b *block) noteLines(table *value) {
	for _, item := range table.items {
		b.lines[item.key] = item.line
	}
}

func (b *block) has(key string) bool {
	_, ok := b.lines[key]
	return ok
}

// lineOf returns the last line that sets one of keys, or else the block's own.
func (b *block) lineOf(keys ...string) int {
	line := 0
	for _, key := range keys {
		line = max(line, b.lines[key])
	}
	return cmp.Or(line, b.line)
}

// globs returns those that ought to fit a file.
func (b *block) globs() []*glob {
	globs := slices.Clone(b.include)
	for _, rule := range b.rules {
		globs = append(globs, rule.match...)
	}
	return globs
}

// plain returns the atlas of a block that has a root.
func (p *Project) plain(b *block) *Atlas {
	if b.hasOnlyFonts() {
		return p.atlas(b, p.Dir, []string{}...)
	}
	root := b.root
	if p.File != "" {
		root = strings.ReplaceAll(root, atlasMark, b.Name)
	}
	return p.atlas(b, absolute(p.Dir, root))
}

// atlas fills in the placeholders of b for the folder at root, or for some files in it.
func (p *Project) atlas(b *block, root string, files ...string) *Atlas {
	a := &Atlas{
		Options: b.Options, Root: root, Files: files, Line: b.line, MaxPages: b.maxPages, MaxBytes: b.maxBytes,
		file: p.shownFile(), block: b, include: b.include, exclude: b.exclude, rules: b.rules,
		sprite: spec.SpriteOptions{Trim: b.trim, Rotate: b.rotate, Extrude: b.extrude, Ring: !b.has("extrude")},
	}
	matched := root
	if len(files) > 0 {
		matched = spritename.Stem(files[0])
	}
	a.Name = strings.NewReplacer(folderMark, filename.After(root), fileMark, filename.After(matched)).Replace(cmp.Or(b.Name, fileMark))
	named := func(text string) string { return strings.ReplaceAll(text, atlasMark, a.Name) }
	a.Basename = named(b.Basename)
	if b.treatment != nil {
		a.Basename = a.Name + groupSuffix
	}
	p.locate(a, named)
	a.Prefix = norm.NFC.String(named(b.Prefix))
	if len(b.fileNames) > 0 {
		a.Filenames = map[string]string{}
	}
	for key, r := range b.fileNames {
		a.Filenames[key] = named(r.file)
	}
	for _, t := range b.templates {
		t.File = named(t.File)
		a.Templates = append(a.Templates, t.Template)
	}
	for _, f := range b.fonts {
		options := f.FontOptions
		options.Name = named(f.Name)
		a.Fonts = append(a.Fonts, options)
	}
	return a
}
