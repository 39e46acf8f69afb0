package spec

import (
	"path"
	"strings"
)

// IsDrawing reports whether a file is an SVG by its name.
func IsDrawing(file string) bool {
	extension := path.Ext(file)
	return strings.EqualFold(extension, ".svg") || strings.EqualFold(extension, ".svgz")
}

// Drawing is an SVG that states its size in pixels, and needs nothing but its fonts.
type Drawing struct {
	Text     []byte
	Size     Size
	Fonts    [][]byte
	Family   string // of text that names none, or only "sans-serif" or the like
	FontSize int    // of text that states none
}

// Renderer has a drawing drawn. It returns a PNG, and what the program printed meanwhile.
type Renderer func(Drawing) (png, remarks []byte, err error)
