package spec

import (
	"math"
	"slices"
)

// What the pictures of a font's glyphs hold.
const (
	FieldBitmap = "bitmap"
	FieldMSDF   = "msdf"
)

// The OutputRole.Format of a font's files.
const (
	FormatFontText = "bmfont"
	FormatFontXML  = "bmfont-xml"
)

// FontOptions is what the config says of a font that an atlas makes.
type FontOptions struct {
	Name   string // {atlas} already replaced
	Source string // relative to the project, with forward slashes
	Size   int    // pixels to the em, at scale 1
	Weight int    // of a variable font; 0 when not given
	Chars  string // besides printable ASCII
	Field  string
	Range  int // the width of a distance field in pixels; 0 for a bitmap
}

// SizeAt returns the pixels to the em at one of the atlas's scales. BMFont has only whole sizes.
func (f *FontOptions) SizeAt(scale float64) int {
	return max(1, int(math.Round(float64(f.Size)*scale)))
}

// FontFile is one of the files that describe a font.
type FontFile struct{ Format, Extension string }

// FontFiles returns the kinds of file that the atlas writes for each of its fonts. Phaser reads only XML,
// and PixiJS needs it for a distance field or a scale.
func (o *Options) FontFiles() []FontFile {
	files := []FontFile{{FormatFontText, ".fnt"}}
	if slices.Contains(o.Formats, "phaser") || slices.Contains(o.Formats, "pixi") {
		files = append(files, FontFile{FormatFontXML, ".xml"})
	}
	return files
}

// NeedsWholeFonts reports whether each font must lie on one page. Phaser's text has one texture.
func (o *Options) NeedsWholeFonts() bool { return slices.Contains(o.Formats, "phaser") }

// Font is a font in the native manifest. Its figures are pixels at the manifest's scale.
type Font struct {
	Name       string  `json:"name"`
	File       string  `json:"file"` // its .fnt, relative to the manifest
	Field      string  `json:"field"`
	Range      int     `json:"range,omitempty"`
	Size       int     `json:"size"`
	LineHeight int     `json:"lineHeight"`
	Base       int     `json:"base"` // from the top of a line to its baseline
	Glyphs     []Glyph `json:"glyphs"`
	// Kerning holds two characters, and what is added to the first one's advance before the second.
	Kerning [][3]int `json:"kerning"`
}

// Glyph says where the picture of one character lies, and how it is set.
type Glyph struct {
	ID      rune  `json:"id"`
	Page    int   `json:"page"`
	Frame   Rect  `json:"frame"`  // empty for a blank
	Offset  Point `json:"offset"` // from the pen, at the top of the line
	Advance int   `json:"advance"`
}
