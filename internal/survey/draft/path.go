package draft

import (
	"image"
	_ "image/gif" // for Measure
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	_ "golang.org/x/image/bmp" // for Measure
	_ "golang.org/x/image/webp"
)

// Literal returns the glob that matches only the given path.
var Literal = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace

// Stem returns a path without its extension.
func Stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// Below returns file relative to dir, if it is dir (".") or lies within it. Both are clean, and
// relative to one folder.
func Below(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, "../")
}

// Measure returns the size that a picture's header gives, or zero if it cannot be told.
func Measure(file string) image.Point {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() { // Opening a pipe would wait for ever.
		return image.Point{}
	}
	f, err := os.Open(file)
	if err != nil {
		return image.Point{}
	}
	defer f.Close()
	header, _, _ := image.DecodeConfig(f)
	return image.Pt(header.Width, header.Height)
}

// Includes reports whether the atlas's Include takes a path below its root.
func (a *Atlas) Includes(file string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }
	return len(a.Include) == 0 || slices.ContainsFunc(a.Include, matches)
}
