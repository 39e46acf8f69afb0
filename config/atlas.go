package config

import (
	"encoding/json"
	"fmt"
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
	Root, Out string // absolute and clean
	Line      int    // of its [[atlas]] header
	MaxPages  int    // a budget; 0 is none
	MaxBytes  int64  // a budget; 0 is none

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
	if ext := sourceExtension(name); !strings.HasSuffix(name, ext) {
		return name[:len(name)-len(ext)] + ext
	}
	return name
}

// hiddenFolder reports whether a folder belongs to a tool or a system, not to the artist.
func hiddenFolder(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "@eaDir" || name == "$RECYCLE.BIN"
}

// hiddenPart returns the first hidden folder on the way to dir, or "".
func hiddenPart(dir string) string {
	for dir != "" {
		var name string
		if name, dir, _ = strings.Cut(dir, "/"); hiddenFolder(name) {
			return name
		}
	}
	return ""
}

// litter reports whether a file is hidden, or an editor's lock or backup.
func litter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		strings.HasSuffix(name[:len(name)-len(path.Ext(name))], "~")
}

// Enters reports whether the folder at relDir may hold sources. The root is "" or ".".
func (a *Atlas) Enters(relDir string) bool {
	if relDir == "" || relDir == "." {
		return true
	}
	if hiddenPart(relDir) != "" {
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
	isLitter
	notArt
	excluded
	notIncluded
)

// judge decides whether rel is a source, and returns the glob that decided it, if one did.
func (a *Atlas) judge(rel string) (verdict, *glob) {
	switch dir, name := path.Split(rel); {
	case hiddenPart(dir) != "":
		return inHiddenFolder, nil
	case litter(name):
		return isLitter, nil
	case sourceExtension(name) == "":
		return notArt, nil
	case a.include == nil && a.exclude == nil:
		return taken, nil
	}
	rel = norm.NFC.String(rel)
	if g := firstFit(a.exclude, rel); g != nil {
		return excluded, g
	}
	if g := firstFit(a.include, rel); g != nil || a.include == nil {
		return taken, g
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
	return options
}

// Explain says, a sentence a line, why the file at rel is taken or skipped, and then which
// sprite rules apply to it.
func (a *Atlas) Explain(rel string) []string {
	v, g := a.judge(rel)
	switch v {
	case inHiddenFolder:
		return []string{fmt.Sprintf("skipped: it is in %q, a hidden or system folder", hiddenPart(rel))}
	case isLitter:
		return []string{"skipped: it is a hidden file, or an editor's lock or backup"}
	case notArt:
		return []string{"skipped: packrat reads only files that end in " + strings.Join(spec.SourceExtensions, ", ")}
	case excluded:
		return []string{"skipped by " + a.cite("exclude", g)}
	case notIncluded:
		return []string{"skipped: it matches nothing in " + a.cite("include", a.include...)}
	}
	lines := []string{"taken: every supported file in the root is" + a.where(a.Line)}
	if g != nil {
		lines[0] = "taken by " + a.cite("include", g)
	}
	for _, rule := range a.rules {
		if g := firstFit(rule.match, norm.NFC.String(rel)); g != nil {
			lines = append(lines, fmt.Sprintf("%s sets %s", a.cite("sprite rule", g), strings.Join(rule.keys, ", ")))
		}
	}
	return lines
}

func (a *Atlas) cite(key string, globs ...*glob) string {
	return fmt.Sprintf(`%s "%s"%s`, label(a.file, key), strings.Join(texts(globs), `", "`), a.where(globs[0].line))
}

func (a *Atlas) where(line int) string {
	if a.file == "" {
		return ""
	}
	return fmt.Sprintf(" (%s:%d)", a.file, line)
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
	parts := []any{a.Options, a.sprite, texts(a.include), texts(a.exclude)}
	for _, rule := range a.rules {
		parts = append(parts, texts(rule.match), rule.spriteChange)
	}
	data, err := json.Marshal(parts)
	if err != nil {
		// Only a number that is not finite fails, and the decoder lets none through.
		panic(err)
	}
	return spec.Key(spec.Sum(data))
}
