package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

// Unmatched warns of the include and sprite globs that belong to this atlas alone and fit none
// of rels, the files it takes. Project.Unmatched looks after those that atlases share.
func (a *Atlas) Unmatched(rels []string) spec.Problems {
	var warnings spec.Problems
	for key, g := range a.globs {
		if !g.shared && !g.fitsAny(rels) {
			warnings = append(warnings, a.unmatched(key, g, fmt.Sprintf("atlas %q", a.Name), rels))
		}
	}
	return warnings
}

// Unmatched warns, once each, of the globs that several atlases share, through [defaults] or
// each, and that fit no file in any of them. atlases is all that Atlases returned, and files
// holds what each takes, by its name. A glob is not judged when an atlas that has it is missing
// from files.
func (p *Project) Unmatched(atlases []*Atlas, files map[string][]string) spec.Problems {
	settled := map[*glob]bool{}
	for _, a := range atlases {
		rels, scanned := files[a.Name]
		for _, g := range a.globs {
			settled[g] = settled[g] || !g.shared || !scanned || g.fitsAny(rels)
		}
	}
	var warnings spec.Problems
	for _, a := range atlases {
		for key, g := range a.globs {
			if !settled[g] {
				settled[g] = true
				warnings = append(warnings, a.unmatched(key, g, "any atlas", files[a.Name]))
			}
		}
	}
	return warnings
}

// globs yields the globs that ought to fit something, each with what a message calls it.
func (a *Atlas) globs(yield func(string, *glob) bool) {
	for _, g := range a.include {
		if !yield(label(a.file, "include"), g) {
			return
		}
	}
	for _, rule := range a.rules {
		for _, g := range rule.match {
			if !yield("sprite rule", g) {
				return
			}
		}
	}
}

func (g *glob) fitsAny(rels []string) bool {
	return slices.ContainsFunc(rels, func(rel string) bool { return g.fits(norm.NFC.String(rel)) })
}

func (a *Atlas) unmatched(key string, g *glob, where string, rels []string) spec.Problem {
	advice := "globs are relative to the root, letter case counts, and only ** looks into folders"
	guesses := []string{"**/" + g.text, g.text + ".*", strings.TrimPrefix(g.text, a.block.root+"/"), strings.ToLower(g.text)}
	for _, guess := range guesses {
		if globs := new(decoder).globs(&value{kind: kindString, text: guess}); globs != nil && globs[0].fitsAny(rels) {
			advice = fmt.Sprintf(`did you mean "%s"?`, path.Clean(guess))
			break
		}
	}
	if strings.HasPrefix(g.text, "!") {
		advice = "a leading ! does not negate a glob; use " + label(a.file, "exclude")
	}
	return spec.Problem{File: a.file, Line: g.line, Message: fmt.Sprintf(`%s "%s" matches no file in %s; %s`, key, g.text, where, advice)}
}
