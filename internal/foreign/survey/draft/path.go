package draft

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Literal returns the glob that matches only the given path.
var Literal = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace

// Stem returns a path without its extension.
func Stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// Below returns file relative to dir, if it is dir (".") or lies within it. Both are clean, and
// relative to one folder.
func Below(dir, file string) (string, bool) {
	if !strings.HasPrefix(dir, ".") && file != dir { // as nearly always
		rest, starts := strings.CutPrefix(file, dir)
		if starts && strings.HasPrefix(rest, "/") {
			return rest[1:], true
		}
		return "", false
	}
	rel, err := filepath.Rel(dir, file)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, "../")
}

// Within reports whether file is dir, or lies below it.
func Within(dir, file string) bool {
	_, inside := Below(dir, file)
	return inside
}

// PaintedKinds maps the extensions of painting and drawing programs' files to their value in also_read.
var PaintedKinds = map[string]string{".psd": "psd", ".psb": "psd", ".kra": "kra", ".ora": "ora", ".svg": "svg", ".svgz": "svg"}

// Includes reports whether the atlas's Include takes a path below its root.
func (a *Atlas) Includes(file string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }
	return len(a.Include) == 0 || slices.ContainsFunc(a.Include, matches)
}

// Takes reports whether the atlas reads a picture below its root, and its globs let that through.
func (a *Atlas) Takes(file string) bool {
	kinds, _ := a.Get("also_read").([]string)
	kind := PaintedKinds[strings.ToLower(path.Ext(file))]
	excludes := func(glob string) bool {
		glob = strings.TrimPrefix(glob, "./")
		return doublestar.MatchUnvalidated(glob, file) || !strings.HasSuffix(glob, "/*") && doublestar.MatchUnvalidated(glob+"/**", file)
	}
	return (kind == "" || a.IsFiles || slices.Contains(kinds, kind)) && a.Includes(file) && !slices.ContainsFunc(a.Exclude, excludes)
}
