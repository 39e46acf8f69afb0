package spec

import (
	"errors"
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
	Fonts    [][]byte
	FontSize int // of text that states none
}

// ErrNotDrawn is how a Renderer says that the pixels do not matter, so that any may stand in for them.
var ErrNotDrawn = errors.New("it is not drawn")

// Renderer has a drawing drawn. It returns a PNG, and what the program printed meanwhile.
type Renderer func(Drawing) (png, remarks []byte, err error)
