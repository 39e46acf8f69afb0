package font

import (
	"bytes"
	"errors"
	"slices"
	"unicode"

	typeset "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

// outlines returns a new copy of a glyph's outline, in the font's units with y upwards.
type outlines func(glyphID) (shape.Path, error)

var errMissingPart = errors.New("a part of it is missing")

// outlineReader returns what reads the font's kind of outlines, or nil if it has none.
func (f *Font) outlineReader() func() (outlines, error) {
	switch {
	case len(f.tables["glyf"]) > 0:
		return f.readTrueType
	case len(f.tables["CFF "]) > 0:
		return f.readCFF
	case len(f.tables["CFF2"]) > 0:
		return f.readCFF2
	}
	return nil
}

// path returns a character's outline in the font's units.
func (f *Font) path(r rune) (_ shape.Path, err error) {
	defer recoverFrom("outline", &err)
	id := f.glyph(r)
	if id == 0 {
		return nil, errors.New("the font lacks it")
	}
	outline, err := f.outlines()
	if err != nil {
		return nil, damaged("table of outlines", err)
	}
	path, err := outline(id)
	if err != nil {
		return nil, damaged("outline", err)
	}
	if len(path) == 0 && isInked(r) && f.hasPicture(id) {
		return nil, errors.New("the font has it only in colour or as a ready-made picture; use a font that has its outline, or add it as a sprite")
	}
	return path, nil
}

// scale converts a path to pixels, from the pen on the baseline.
func (f *Font) scale(path shape.Path, size float64) {
	size, em := f.crispSize(size), float64(f.head.UnitsPerEm)
	for v := range path.Points {
		*v = shape.Vec{X: v.X * size / em, Y: -v.Y * size / em}
	}
}

func isInked(r rune) bool {
	return unicode.IsGraphic(r) && !unicode.In(r, unicode.Space, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// hasPicture says whether the font has something other than an outline for a glyph.
func (f *Font) hasPicture(id glyphID) bool {
	has := func(tag string) bool { return len(f.tables[tag]) > 0 }
	if !slices.ContainsFunc([]string{"COLR", "SVG ", "sbix", "CBDT", "EBDT", "bdat"}, has) {
		return false
	}
	whole := f.whole()
	if whole == nil {
		return true
	}
	switch data := typeset.NewFace(whole).GlyphData(typeset.GID(id)).(type) {
	case typeset.GlyphColor, typeset.GlyphSVG:
		return true
	case typeset.GlyphBitmap:
		return slices.ContainsFunc(data.Data, func(b byte) bool { return b != 0 })
	}
	return false
}

// readWhole has the library read every table, which is slow. It returns nil if that fails.
func readWhole(data []byte) *typeset.Font {
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	whole, _ := typeset.NewFont(loaders[0])
	return whole
}
