// Package index writes the one file from which a game learns of every atlas and file, whatever
// their pages, scales, encodings and hashes.
package index

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Asset is an atlas, or one source file of a group. Its paths are relative to the index's base.
type Asset struct {
	Bundle string
	Target string // the name of its atlas or group
	Atlas  bool
	// Path is what the asset would be called with no scale, encoding or hash. That of an atlas is
	// its folder and basename. It is in NFC, as a game's code is, however its files are spelled.
	Path string
	// Source is the file that a group made it from, relative to the root of that.
	Source string
	// Intermediate says that it is only made for another target to read. Only a rule can list it.
	Intermediate bool
	// Files has the main scale first, and in each scale the most wanted encoding first.
	Files []File
	// Frames holds the keys of an atlas, if the Options need them.
	Frames []string
	// Fonts are those of an atlas, whose files are among its own. OnlyFonts says that it has no frame.
	Fonts     []spec.FontOptions
	OnlyFonts bool
	// Document is the kind of a file that names others, and Named holds the Path of each of those.
	Document spec.Document
	Named    []string
	// Stale, if set, is a path in the document that does not lead to the picture that it means.
	Stale string
	// Implied says that a sheet does not name its page at all.
	Implied bool
}

// File is one output of an asset.
type File struct {
	Path string
	spec.OutputRole
}

type format struct {
	name  string
	needs string // the format of atlas manifests that it cannot do without
	write func(bundles []bundle) any
	notes func(entries []entry) spec.Problems // may be nil
}

var formats = []format{
	{"packrat", "", native, nil},
	{"pixi", "pixi", pixi, nil},
	{"phaser", "phaser", phaser, phaserNotes},
}

// Formats returns the names of the formats. The first is the default.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

func formatNamed(name string) format { return formats[slices.Index(Formats(), name)] }

// Needs returns the format that every atlas must write for an index of a format, if there is one.
func Needs(name string) string { return formatNamed(name).needs }

type bundle struct {
	name   string
	assets []entry
}

// entry is an asset with the names by which a game asks for it. No two entries share one.
type entry struct {
	Asset
	rule  Rule
	names []string
	// others holds the paths of the other encodings of a sound, whose files it has too.
	others []string
	// font is set for one of an atlas's fonts. The entry then has all the files of the atlas.
	font *spec.FontOptions
	// pages holds the pictures that a document names, listed or not. lacksPage says that one is no asset.
	pages     []*Asset
	lacksPage bool
	// lacksOwnPage says that it would lie below the base, and so is unlikely to be kept by hand.
	lacksOwnPage bool
}

// Write returns an index of the assets, and notes that name no file.
func Write(o *Options, assets []Asset) (text []byte, notes spec.Problems, err error) {
	entries, err := entriesOf(o, assets)
	if err != nil {
		return nil, nil, err
	}
	var bundles []bundle
	named := func(name string) *bundle {
		at := slices.IndexFunc(bundles, func(b bundle) bool { return b.name == name })
		if at < 0 {
			at = len(bundles)
			bundles = append(bundles, bundle{name: name})
		}
		return &bundles[at]
	}
	for _, name := range slices.Concat(o.Bundles, []string{"default"}) {
		named(name)
	}
	for from, to := 0, 1; from < len(entries); to++ {
		if to == len(entries) || entries[to].Bundle != entries[from].Bundle {
			named(entries[from].Bundle).assets, from = entries[from:to], to
		}
	}
	f := formatNamed(o.Format)
	if f.notes != nil {
		notes = f.notes(entries)
	}
	text, err = json.MarshalIndent(f.write(bundles), "", "  ")
	return append(text, '\n'), notes, err
}

// entriesOf names the assets that no rule leaves out, and sorts them by bundle and path.
func entriesOf(o *Options, assets []Asset) (entries []entry, err error) {
	if o.SourceExtensions {
		assets = underSourceExtensions(assets)
	}
	byPath := make(map[string]*Asset, len(assets))
	for i := range assets {
		byPath[assets[i].Path] = &assets[i]
	}
	entries = make([]entry, 0, len(assets))
	add := func(e entry) {
		if *cmp.Or(e.rule.Listed, new(!e.Intermediate)) {
			e.Bundle, e.names = cmp.Or(e.rule.Bundle, e.Bundle), e.aliases(o.Aliases)
			entries = append(entries, e)
		}
	}
	for _, a := range assets {
		e := entry{Asset: a, rule: o.RuleFor(a.Path)}
		e.findPages(byPath)
		add(e)
		for _, font := range e.fonts(o) {
			add(font)
		}
	}
	if o.Alternatives {
		entries = joinSounds(entries)
	}
	users, owners := make(map[string]int, len(entries)), make(map[string]string, len(entries))
	for _, e := range entries {
		if other, taken := owners[e.names[0]]; taken && other != e.Path {
			return nil, fmt.Errorf("%s and %s would both have the alias %q; give each `alias` to one asset", other, e.Path, e.names[0])
		}
		owners[e.names[0]] = e.Path
		for _, name := range e.names {
			users[name]++
		}
	}
	for i, e := range entries {
		own := append([]string{e.names[0]}, e.others...)
		entries[i].names = slices.DeleteFunc(e.names, func(name string) bool { return users[name] > 1 && !slices.Contains(own, name) })
	}
	return sortedEntries(entries), nil
}

// sortedEntries is a stable sort that moves each entry once, since they are large.
func sortedEntries(entries []entry) []entry {
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(strings.Compare(entries[i].Bundle, entries[j].Bundle), strings.Compare(entries[i].Path, entries[j].Path), i-j)
	})
	if slices.IsSorted(order) {
		return entries
	}
	sorted := make([]entry, len(entries))
	for to, from := range order {
		sorted[to] = entries[from]
	}
	return sorted
}

func (e *entry) findPages(byPath map[string]*Asset) {
	for _, name := range e.Named {
		named := byPath[name]
		e.lacksPage = e.lacksPage || named == nil
		e.lacksOwnPage = e.lacksOwnPage || named == nil && !strings.HasPrefix(name, "../")
		if named != nil && named.Document == "" && !slices.Contains(e.pages, named) {
			e.pages = append(e.pages, named)
		}
	}
}

// fonts returns an entry for each font of an atlas, with the path of its .fnt. It is listed where the
// atlas is, unless a rule says otherwise.
func (e *entry) fonts(o *Options) (fonts []entry) {
	for i := range e.Fonts {
		font := entry{Asset: e.Asset, font: &e.Fonts[i]}
		font.Atlas, font.Path = false, path.Join(path.Dir(e.Path), font.font.Name+".fnt")
		font.rule = o.RuleFor(font.Path)
		font.rule.Listed, font.rule.Bundle = cmp.Or(font.rule.Listed, e.rule.Listed), cmp.Or(font.rule.Bundle, e.rule.Bundle)
		if len(font.fontFiles(spec.FormatFontText)) > 0 { // or the atlas has yet to be built with it
			fonts = append(fonts, font)
		}
	}
	return fonts
}

// manifests returns the files of an atlas that are in one format, but for those of later pages.
func (a Asset) manifests(format string) []File {
	return slices.DeleteFunc(slices.Clone(a.Files), func(f File) bool { return f.Format != format || f.Page > 1 })
}

// fontFiles returns the files of a font that are in one format.
func (e *entry) fontFiles(format string) []File {
	return slices.DeleteFunc(slices.Clone(e.Files), func(f File) bool { return f.Font != e.font.Name || f.Format != format })
}
