package config

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

// Atlas is one atlas to build, and the matcher for its files. The paths its methods take are
// relative to Root, with forward slashes, in any Unicode form. It is safe for concurrent use,
// and what it holds and returns must not be changed: atlases share their rules.
type Atlas struct {
	spec.Options
	Root string // absolute and clean, like the three below
	// Out is the folder of the manifests, and PagesOut that of the pages. Folder is the nearest that
	// holds both: outputs are named from there, and the ledger lies there.
	Out, PagesOut, Folder string

	// Files, if set, names all that it takes from Root: the file that an each found, and its companion maps.
	// It is empty, and not nil, for an atlas that has only fonts.
	Files []string

	Ledger   string // its basename
	Line     int    // of its [[atlas]] header
	MaxPages int    // a budget; 0 is none
	MaxBytes int64  // a budget; 0 is none

	file             string
	block            *block
	include, exclude []*glob
	sprite           spec.SpriteOptions // before any rule
	rules            []*spriteRule
}

// sourceExtension returns the extension of name in lower case, or "" when packrat cannot read it.
func sourceExtension(name string) string {
	ext := path.Ext(name)
	for _, known := range spec.SourceExtensions {
		if len(ext) == len(known) && strings.EqualFold(ext, known) {
			return known
		}
	}
	return ""
}

func lowerExtension(name string) string {
	ext := path.Ext(name)
	lower := strings.ToLower(ext)
	if lower == ext || sourceExtension(name) == "" && otherArt[lower] == (artKind{}) && !spec.IsAssetExtension(lower) {
		return name
	}
	return name[:len(name)-len(ext)] + lower
}

// Enters reports whether the folder at relDir may hold sources. The root is "" or ".".
func (a *Atlas) Enters(relDir string) bool {
	if relDir == "" || relDir == "." {
		return true
	}
	if a.Files != nil || hiddenPart(relDir) != "" {
		return false
	}
	if a.include == nil && a.exclude == nil {
		return true
	}
	relDir = norm.NFC.String(relDir)
	return !slices.ContainsFunc(a.exclude, func(g *glob) bool { return g.covers(relDir) }) &&
		(a.include == nil || slices.ContainsFunc(a.include, func(g *glob) bool { return g.reaches(relDir) }))
}

type verdict uint8

const (
	taken verdict = iota
	inHiddenFolder
	isHidden
	isSideFile
	notArt
	excluded
	notIncluded
	notItsFile
)

// judge decides whether rel is a source, and returns the glob that decided it, if one did.
func (a *Atlas) judge(rel string) (verdict, *glob) {
	if v := a.judgeName(rel); v != taken {
		return v, nil
	}
	if a.Files != nil && !slices.Contains(a.Files, rel) {
		return notItsFile, nil
	}
	name := path.Base(rel)
	wanted := notArt
	if a.reads(name) {
		wanted = taken
	}
	// Art of a kind that is not read meets the globs too, since reading it would not help it past them.
	if wanted == notArt && otherArt[strings.ToLower(path.Ext(name))].what == "" {
		return notArt, nil
	}
	return a.judgeByGlobs(rel, wanted)
}

// judgeByGlobs returns wanted for a file that include and exclude let through.
func (a *Atlas) judgeByGlobs(rel string, wanted verdict) (verdict, *glob) {
	if a.include == nil && a.exclude == nil {
		return wanted, nil
	}
	rel = norm.NFC.String(rel)
	if g := firstFit(a.exclude, rel); g != nil {
		return excluded, g
	}
	if g := firstFit(a.include, rel); g != nil || a.include == nil {
		return wanted, g
	}
	return notIncluded, nil
}

// Takes reports whether the file at rel is a source. It is false below any folder that Enters
// refuses. It goes by the name alone, so output folders are the caller's to skip.
func (a *Atlas) Takes(rel string) bool {
	v, _ := a.judge(rel)
	return v == taken
}

// Sprite returns the settings of the source at rel.
func (a *Atlas) Sprite(rel string) spec.SpriteOptions {
	options := a.sprite
	if len(a.rules) > 0 {
		rel = norm.NFC.String(rel)
	}
	for _, rule := range a.rules {
		if firstFit(rule.match, rel) != nil {
			rule.apply(&options)
		}
	}
	// libGDX draws a rotated nine-patch on its side, so no rule can ask for one.
	options.RotateByRule = options.RotateByRule && !slices.ContainsFunc(a.Formats, spec.IsLibGDX)
	return options
}

func texts(globs []*glob) []string {
	var list []string
	for _, g := range globs {
		list = append(list, g.text)
	}
	return list
}

// Fingerprint covers every setting that decides which files are taken or what bytes are
// written. It does not depend on where the project, the root or the output lies, on budgets,
// or on line numbers.
func (a *Atlas) Fingerprint() spec.Key {
	parts := []any{a.Options, a.Files, a.sprite, texts(a.include), texts(a.exclude)}
	for _, rule := range a.rules {
		parts = append(parts, texts(rule.match), rule.spriteChange)
	}
	for _, f := range a.block.fonts {
		parts = append(parts, texts(f.charsFrom))
	}
	return fingerprint(parts...)
}

func fingerprint(parts ...any) spec.Key {
	data, err := json.Marshal(parts)
	if err != nil {
		// Only a number that is not finite fails, and the decoder lets none through.
		panic(err)
	}
	return spec.Key(spec.Sum(data))
}
