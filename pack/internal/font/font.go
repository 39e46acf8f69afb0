// Package font turns TrueType and OpenType fonts into the pictures and figures of a bitmap font.
//
// Outlines are drawn unhinted. The results are the same on every system.
// An error gives the cause and the way out, and leaves it to the caller to name the file.
package font

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"

	typeset "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Font is one face. It is safe for concurrent use.
type Font struct {
	tables   map[string]table
	cmap     typeset.Cmap
	head     tables.Head
	hhea     tables.Hhea
	glyphs   int
	swaps    []swap
	instance *instance                // nil unless AtWeight has varied it
	outlines func() (outlines, error) // read when the first glyph is drawn
	pitch    func() int               // of a pixel font's pixels, in its units; 0 for another font
}

type glyphID = tables.GlyphID

// Parse reads a .ttf, .otf or .woff file, or the first face of a .ttc. The font keeps data, which must not change.
func Parse(data []byte) (_ *Font, err error) {
	defer recoverFrom("header", &err)
	f := &Font{}
	if f.tables, err = readTables(data); err != nil {
		return nil, err
	}
	if err := f.readMetrics(); err != nil {
		return nil, err
	}
	read := f.outlineReader()
	if read == nil {
		return nil, errors.New("the font has no outlines, only ready-made pictures; use a font with outlines, or add the pictures as sprites")
	}
	f.outlines = sync.OnceValues(read)
	f.swaps = readSwaps(f.tables["GSUB"], nil)
	f.pitch = sync.OnceValue(f.findPitch)
	if err := f.readCharacters(); err != nil {
		return nil, damaged("map of characters", err)
	}
	return f, nil
}

// recoverFrom turns a panic into an error, since the library trusts some of a font's offsets.
func recoverFrom(part string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(part, cause)
	}
}

func (f *Font) readMetrics() (err error) {
	maxp, _, err := tables.ParseMaxp(f.tables["maxp"])
	if err != nil {
		return damaged("count of glyphs", err)
	}
	f.glyphs = int(maxp.NumGlyphs)
	if f.head, _, err = tables.ParseHead(f.tables["head"]); err != nil {
		return damaged("header", err)
	}
	if f.head.UnitsPerEm == 0 {
		return damaged("header", "the em has no size")
	}
	if f.hhea, _, err = tables.ParseHhea(f.tables["hhea"]); err != nil {
		return damaged("header", err)
	}
	hmtx, advances := f.tables["hmtx"], int(f.hhea.NumOfLongMetrics)
	if advances == 0 || len(hmtx) < 4*advances {
		return damaged("table of advances", "it is too short")
	}
	return nil
}

func (f *Font) readCharacters() error {
	cmap, _, err := tables.ParseCmap(f.tables["cmap"])
	if err != nil {
		return err
	}
	f.cmap, _, err = typeset.ProcessCmap(cmap, tables.FPNone)
	return err
}

// Family returns the name of the font's family, or "" if it states none.
func (f *Font) Family() string {
	const family, typographicFamily = 1, 16
	names, _, _ := tables.ParseName(f.tables["name"])
	return cmp.Or(names.Name(typographicFamily), names.Name(family))
}

// Has says whether the font has a glyph for a character.
func (f *Font) Has(r rune) bool { return f.glyph(r) != 0 }

// glyph returns a character's glyph, or 0.
func (f *Font) glyph(r rune) glyphID {
	found, ok := f.cmap.Lookup(r)
	id := glyphID(found)
	for _, s := range f.swaps {
		id = s.apply(id)
	}
	if !ok || max(int(found), int(id)) >= f.glyphs {
		return 0
	}
	return id
}

// advance returns how far a glyph moves the pen. Those past the end of the list have the last advance in it.
func (f *Font) advance(id glyphID) int {
	if f.instance != nil {
		return f.instance.advance(id)
	}
	return f.tables["hmtx"].uint16(4 * min(int(id), int(f.hhea.NumOfLongMetrics)-1))
}

// scaled converts the font's units to pixels.
func (f *Font) scaled(units int, size float64) float64 {
	return float64(units) * f.crispSize(size) / float64(f.head.UnitsPerEm)
}

func (f *Font) pixels(units int, size float64) int { return int(math.Round(f.scaled(units, size))) }

// Line returns the distance between lines, and from the top of one to its baseline, as FreeType has them.
func (f *Font) Line(size float64) (height, base int) {
	ascent, descent, gap := f.extents()
	// FreeType first rounds to 64ths.
	scaled := func(units int) float64 { return math.Round(64*f.scaled(units, size)) / 64 }
	return max(1, int(math.Round(scaled(ascent+descent+gap)))), int(math.Ceil(scaled(ascent)))
}

// extents chooses among the three sets of line metrics that a font may state.
func (f *Font) extents() (ascent, descent, gap int) {
	const (
		selection, typographic, windows = 62, 68, 74 // offsets in the OS/2 table
		useTypographic                  = 1 << 7
	)
	os2 := f.tables["OS/2"]
	typoAscent, typoDescent := os2.int16(typographic), os2.int16(typographic+2)
	hasHhea := f.hhea.Ascender != 0 || f.hhea.Descender != 0
	switch {
	case (typoAscent != 0 || typoDescent != 0) && (os2.uint16(selection)&useTypographic != 0 || !hasHhea):
		return typoAscent, max(typoDescent, -typoDescent), os2.int16(typographic + 4)
	case hasHhea:
		return int(f.hhea.Ascender), int(max(f.hhea.Descender, -f.hhea.Descender)), int(f.hhea.LineGap)
	case os2.uint32(windows) != 0:
		return os2.uint16(windows), os2.uint16(windows + 2), 0
	}
	return int(f.head.YMax), -int(f.head.YMin), 0
}

// Style says how glyphs are drawn.
type Style struct {
	Size  float64 // in pixels to the em
	Range int     // the full width of the distance field, in pixels; 0 for a bitmap
}

// Glyph is a drawn character.
type Glyph struct {
	// Picture is nil for a blank. A bitmap is white, has its coverage as alpha, and is cut tight.
	// A distance field is opaque, and the median of its three colours is above one half inside the glyph.
	Picture *raster.Image
	X, Y    int // of the picture, from the pen at the top of the line
	Advance int
}

// Draw draws a character that the font has.
func (f *Font) Draw(r rune, s Style) (Glyph, error) {
	picture, err := f.picture(r, s)
	if err != nil {
		return Glyph{}, fmt.Errorf("cannot draw %#U: %w", r, err)
	}
	g := Glyph{Picture: picture.Image, Advance: f.pixels(f.advance(f.glyph(r)), s.Size)}
	if g.Picture != nil {
		_, base := f.Line(s.Size)
		g.X, g.Y = picture.At.X, base+picture.At.Y
	}
	return g, nil
}

func (f *Font) picture(r rune, s Style) (shape.Picture, error) {
	path, err := f.path(r)
	if err != nil {
		return shape.Picture{}, err
	}
	f.scale(path, s.Size)
	if s.Range > 0 {
		return path.Field(s.Range)
	}
	f.alignPixelArt(path, s.Size)
	return path.Bitmap()
}
