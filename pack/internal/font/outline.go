package font

import (
	"errors"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

// outlines returns a new copy of a glyph's outline, in the font's units with y upwards.
type outlines func(glyphID) (shape.Path, error)

var errMissingPart = errors.New("a part of it is missing")

// outlineReader returns what reads the font's kind of outlines, or nil if it has none.
func (f *Font) outlineReader() func() (outlines, error) {
	switch {
	case f.hasOnlyBitmaps():
		return nil
	case f.hasTable("glyf") && f.instance != nil:
		return f.instance.readTrueType
	case f.hasTable("glyf"):
		return f.readTrueType
	case f.hasTable("CFF "):
		return f.readCFF
	case f.hasTable("CFF2"):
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
	if len(path) == 0 && f.hasPicture(r) {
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
