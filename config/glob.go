package config

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// maxAlternatives bounds what one glob's braces expand to.
const maxAlternatives = 256

// glob is a pattern as written, and every way to read it. It fits what any reading fits.
type glob struct {
	text     string
	line     int
	readings []reading
	shared   bool // by several atlases, so it need not fit a file in each
}

// reading is a pattern without braces, cut at its slashes, so that it can also tell which
// folders are worth entering.
type reading struct {
	steps   []step
	folders bool // the steps are compared with a file's folder, not the file
}

// step holds the doublestar patterns that one element of a path may fit. It is nil for **.
type step []string

func (s step) fits(name string) bool {
	lower := lowerExtension(name)
	for _, pattern := range s {
		if doublestar.MatchUnvalidated(pattern, name) || lower != name && doublestar.MatchUnvalidated(pattern, lower) {
			return true
		}
	}
	return false
}

// fitsPath compares whole steps the way * is compared with letters, going back only to the
// last **, so no pattern takes more than steps × depth comparisons.
func fitsPath(steps []step, rel string) bool {
	i, retry, retryRel := 0, -1, ""
	for rel != "" {
		name, rest, _ := strings.Cut(rel, "/")
		switch {
		case i < len(steps) && steps[i] == nil:
			i++
			retry, retryRel = i, rel
		case i < len(steps) && steps[i].fits(name):
			i, rel = i+1, rest
		case retry >= 0:
			_, retryRel, _ = strings.Cut(retryRel, "/")
			i, rel = retry, retryRel
		default:
			return false
		}
	}
	for i < len(steps) && steps[i] == nil {
		i++
	}
	return i == len(steps)
}

// fits reports whether g fits the file at rel, which is in NFC.
func (g *glob) fits(rel string) bool {
	folder := rel[:max(0, strings.LastIndexByte(rel, '/'))]
	for _, r := range g.readings {
		if r.folders && fitsPath(r.steps, folder) || !r.folders && fitsPath(r.steps, rel) {
			return true
		}
	}
	return false
}

// covers reports whether g fits every file below dir.
func (g *glob) covers(dir string) bool {
	return slices.ContainsFunc(g.readings, func(r reading) bool {
		return r.steps[len(r.steps)-1] == nil && fitsPath(r.steps, dir)
	})
}

// reaches reports whether g could fit some file below dir.
func (g *glob) reaches(dir string) bool {
	return slices.ContainsFunc(g.readings, func(r reading) bool {
		rest := dir
		for _, s := range r.steps {
			if s == nil || rest == "" {
				return true
			}
			var name string
			name, rest, _ = strings.Cut(rest, "/")
			if !s.fits(name) {
				break
			}
		}
		return false
	})
}

func firstFit(globs []*glob, rel string) *glob {
	for _, g := range globs {
		if g.fits(rel) {
			return g
		}
	}
	return nil
}

// globs reads the patterns of include, exclude or match.
func (d *decoder) globs(v *value) []*glob {
	var globs []*glob
	for _, item := range v.list() {
		patterns := d.patterns(item)
		if slices.ContainsFunc(patterns, func(p string) bool { return strings.Contains("/"+p+"/", "/../") }) {
			d.fail(item, "%s leaves the root; globs are relative to the root and stay below it", item)
		} else if patterns != nil {
			globs = append(globs, newGlob(item, patterns))
		}
	}
	return globs
}

func newGlob(v *value, patterns []string) *glob {
	g := &glob{text: norm.NFC.String(v.text), line: v.line}
	for _, pattern := range patterns {
		pattern = norm.NFC.String(pattern)
		clean := path.Clean("/" + pattern)
		if strings.HasSuffix(clean, "/**/*") {
			clean = strings.TrimSuffix(clean, "/*")
		}
		r := reading{steps: stepsOf(clean)}
		last := path.Base(clean)
		r.folders = strings.HasSuffix(pattern, "/") || last == "**" || len(r.steps) == 0
		// Naming a folder means everything in it. So does a wildcard in exclude, as in _*, where
		// people expect what .gitignore does.
		if r.folders || !strings.ContainsAny(last, "*?") || v.key == "exclude" && last != "*" {
			r.steps = append(r.steps, nil)
		}
		g.readings = append(g.readings, r)
	}
	return g
}

var bracketsAsText = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `[`, `\[`, `]`, `\]`)

func stepsOf(pattern string) []step {
	var steps []step
	for name := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '/' }) {
		if name == "**" {
			if len(steps) == 0 || steps[len(steps)-1] != nil {
				steps = append(steps, nil)
			}
			continue
		}
		lower := lowerExtension(name)
		s := step{name, lower, bracketsAsText.Replace(name), bracketsAsText.Replace(lower)}
		slices.Sort(s)
		steps = append(steps, slices.Compact(s))
	}
	return steps
}

var (
	bracesAsText = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`)
	// slashesBesideEscapes turns the backslashes that escape nothing into separators.
	slashesBesideEscapes = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\`, `/`)
)

// patterns returns every valid way to read a glob, each free of braces, or nil after a mistake.
// Braces may be alternatives or part of a name, and `\[` an escape or a Windows separator.
func (d *decoder) patterns(v *value) []string {
	text, ok := d.text(v)
	if !ok {
		return nil
	}
	if len(text) > maxPathBytes {
		d.fail(v, "is longer than %d bytes; make it a list of shorter globs", maxPathBytes)
		return nil
	}
	var patterns []string
	for _, spelling := range slices.Compact([]string{slashesBesideEscapes.Replace(text), strings.ReplaceAll(text, `\`, "/")}) {
		if !doublestar.ValidatePattern(spelling) {
			continue
		}
		expanded := expandBraces(nil, spelling)
		if len(expanded) > maxAlternatives {
			d.fail(v, "%s has more than %d alternatives; use fewer {braces}", v, maxAlternatives)
			return nil
		}
		for _, pattern := range append(expanded, bracesAsText.Replace(spelling)) {
			invalid := func(name string) bool { return !doublestar.ValidatePattern(name) }
			names := strings.Split(pattern, "/")
			if !d.spend(len(names) + len(pattern)/64) {
				return nil
			}
			if !slices.Contains(patterns, pattern) && !slices.ContainsFunc(names, invalid) {
				patterns = append(patterns, pattern)
			}
		}
	}
	if patterns == nil {
		d.fail(v, `%s is not a valid glob: close each [ and {, or write \[ and \{ between 'single quotes' for the characters themselves`, v)
	}
	return patterns
}

// nameGlob reads a glob on the names of animations or layers, as one doublestar pattern.
func (d *decoder) nameGlob(v *value) string {
	if d.patterns(v) == nil {
		return ""
	}
	pattern := slashesBesideEscapes.Replace(v.text)
	if !doublestar.ValidatePattern(pattern) {
		pattern = strings.ReplaceAll(v.text, `\`, "/")
	}
	pattern = norm.NFC.String(strings.TrimPrefix(pattern, "./"))
	if plain := bracketsAsText.Replace(pattern); plain != pattern && !strings.ContainsAny(pattern, "{},") {
		return "{" + pattern + "," + plain + "}"
	}
	return pattern
}

// expandBraces appends the alternatives of pattern to list, and gives up past maxAlternatives.
func expandBraces(list []string, pattern string) []string {
	start, depth := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
			if depth == 1 {
				start = i
			}
		case c == '}' && depth > 0:
			depth--
			if depth > 0 {
				continue
			}
			for _, choice := range splitCommas(pattern[start+1 : i]) {
				if len(list) <= maxAlternatives {
					list = expandBraces(list, pattern[:start]+choice+pattern[i+1:])
				}
			}
			return list
		}
	}
	return append(list, pattern)
}

// splitCommas cuts text at the commas outside braces.
func splitCommas(text string) []string {
	var parts []string
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}
