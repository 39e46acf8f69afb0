package font

import (
	"sort"
	"unicode"
)

// A glyph in colour, or a bitmap, often has an empty outline. That must not pass for a blank.

func (f *Font) hasTable(tag string) bool { return len(f.tables[tag]) > 0 }

// hasOnlyBitmaps says whether the font has bitmaps, and outlines only for form's sake.
func (f *Font) hasOnlyBitmaps() bool {
	const leastOutline = 8 // bytes
	return (f.hasTable("EBDT") || f.hasTable("bdat")) && f.hasTable("glyf") && len(f.tables["glyf"]) < leastOutline*f.glyphs
}

// hasPicture says whether a character without an outline is drawn in some other way.
func (f *Font) hasPicture(r rune) bool {
	if !unicode.IsGraphic(r) || unicode.In(r, unicode.Space, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return false
	}
	id, svg, colr := f.glyph(r), f.tables["SVG "], f.tables["COLR"]
	documents := svg.from(svg.uint32(2))
	if f.hasTable("sbix") || f.hasTable("CBDT") || rangeWith(documents.from(2), documents.uint16(0), 12, id) != nil {
		return true
	}
	among := func(records table, count int) bool {
		_, found := sort.Find(count, func(i int) int { return int(id) - records.uint16(6*i) })
		return found
	}
	layered, painted := colr.from(colr.uint32(4)), colr.from(colr.uint32(14))
	return among(layered, colr.uint16(2)) || colr.uint16(0) > 0 && colr.uint32(14) != 0 && among(painted.from(4), painted.uint32(0))
}
