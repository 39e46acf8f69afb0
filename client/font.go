package client

import (
	"fmt"
	"image"
	"iter"

	"github.com/packrat-build/packrat/internal/spec"
)

// Font is a font whose glyphs lie on an atlas's pages. Its figures are pixels of those pages. It
// fits them until the atlas next changes, so look it up when drawing.
type Font struct {
	Field      string // "bitmap" or "msdf"
	Range      int    // the distance that the values of an MSDF span
	Size       int    // of the em
	LineHeight int
	Base       int // from the top of a line to its baseline

	glyphs  map[rune]Glyph
	kerning map[[2]rune]int
}

// Glyph says where the picture of one character lies, and how it is set.
type Glyph struct {
	Page    int             // position in [Atlas.Pages]
	Rect    image.Rectangle // on the page; empty for a blank
	Offset  image.Point     // from the pen, at the top of the line
	Advance int
}

// Font returns the font with a name.
func (a *Atlas) Font(name string) (*Font, bool) {
	f, ok := a.now.fonts[name]
	return f, ok
}

// Glyph returns the glyph of a character.
func (f *Font) Glyph(character rune) (Glyph, bool) {
	g, ok := f.glyphs[character]
	return g, ok
}

// Kerning returns what is added to the advance of first when second follows it.
func (f *Font) Kerning(first, second rune) int { return f.kerning[[2]rune{first, second}] }

// Layout yields each glyph of a text that has a picture, with where its corner lies from the top
// left of the first line. A character that the font lacks takes no room.
func (f *Font) Layout(text string) iter.Seq2[Glyph, image.Point] {
	return func(yield func(Glyph, image.Point) bool) {
		var pen image.Point
		var previous rune
		for _, character := range text {
			if character == '\n' {
				pen, previous = image.Pt(0, pen.Y+f.LineHeight), 0
			}
			g, ok := f.glyphs[character]
			if !ok {
				continue
			}
			pen.X += f.Kerning(previous, character)
			if !g.Rect.Empty() && !yield(g, pen.Add(g.Offset)) {
				return
			}
			pen.X += g.Advance
			previous = character
		}
	}
}

func fontsOf(entries []spec.Font, pages []image.Point) (map[string]*Font, error) {
	fonts := map[string]*Font{}
	for _, entry := range entries {
		f := &Font{
			Field: entry.Field, Range: entry.Range, Size: entry.Size, LineHeight: entry.LineHeight, Base: entry.Base,
			glyphs: map[rune]Glyph{}, kerning: map[[2]rune]int{},
		}
		for _, g := range entry.Glyphs {
			rect := rectangleOf(g.Frame)
			if g.Page < 0 || g.Page >= len(pages) || !rect.In(image.Rectangle{Max: pages[g.Page]}) {
				return nil, fmt.Errorf("%q of the font %q does not lie on a page; run packrat build again", g.ID, entry.Name)
			}
			f.glyphs[g.ID] = Glyph{g.Page, rect, image.Point(g.Offset), g.Advance}
		}
		for _, pair := range entry.Kerning {
			f.kerning[[2]rune{rune(pair[0]), rune(pair[1])}] = pair[2]
		}
		fonts[entry.Name] = f
	}
	return fonts, nil
}
