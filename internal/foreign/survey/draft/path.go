package draft

import (
	"fmt"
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
	rel, err := filepath.Rel(dir, file)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, "../")
}

// ScaleSuffix returns what packrat adds to the names of the files at a scale, such as "@0.5x".
func ScaleSuffix(scale float64) string {
	if scale == 1 {
		return ""
	}
	return fmt.Sprintf("@%gx", scale)
}

// Includes reports whether the atlas's Include takes a path below its root.
func (a *Atlas) Includes(file string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }
	return len(a.Include) == 0 || slices.ContainsFunc(a.Include, matches)
}
