package pack

import (
	"fmt"
	"iter"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// Each glyph is a unit, a source and a frame. In all three lists the glyphs come last, by font and then
// by character. They have places like other frames, but no keys, and manifests list them under their fonts.

// glyph is a character of the font at a position in Options.Fonts.
type glyph struct {
	font int
	char rune
}

// glyphUnits returns the units of some typefaces. Each has the path by which the lock knows it.
func glyphUnits(r *request, typefaces []typeface) (units []unit) {
	for i, t := range typefaces {
		for _, char := range t.chars {
			path := fmt.Sprintf("%s.fnt#%U", r.Options.Fonts[i].Name, char)
			units = append(units, unit{file: &File{Path: path}, glyph: &glyph{i, char}})
		}
	}
	return units
}

func glyphCount(typefaces []typeface) (count int) {
	for _, t := range typefaces {
		count += len(t.chars)
	}
	return count
}

// readGlyph is read for the unit of a glyph.
func (l *loader) readGlyph(g *glyph) (sprite.Input, error) {
	f, err := l.openFont[g.font]()
	source := &sprite.Glyph{Path: l.path(l.Fonts[g.font].Source.Path), Font: f, Options: &l.Options.Fonts[g.font], Char: g.char}
	return sprite.Input{Glyph: source, Options: l.Options, Sprite: &spec.SpriteOptions{}}, err
}

// addGlyphs gives a plan a frame for each of the sources from a position on.
func addGlyphs(plan *naming.Plan, first, end int) {
	for source := first; source < end; source++ {
		plan.Frames = append(plan.Frames, naming.Frame{File: source})
	}
}

// named returns the frames that are no glyphs.
func (s *frameSet) named() []naming.Frame {
	return s.plan.Frames[:len(s.plan.Frames)-glyphCount(s.typefaces)]
}

// fonts yields the position of each font, and that of the frame of its first glyph.
func (s *frameSet) fonts() iter.Seq2[int, int] {
	return func(yield func(font, first int) bool) {
		first := len(s.named())
		for i, t := range s.typefaces {
			if !yield(i, first) {
				return
			}
			first += len(t.chars)
		}
	}
}

// fontOf returns the position of the font that a frame is a glyph of, or -1.
func (s *frameSet) fontOf(frame int) int {
	found := -1
	for font, first := range s.fonts() {
		if first <= frame {
			found = font
		}
	}
	return found
}

// withFonts returns runs, as findRuns gives them, with one for the glyphs of each font.
func (s *frameSet) withFonts(runs []int) []int {
	for font, first := range s.fonts() {
		for n := range s.typefaces[font].chars {
			runs[first+n] = first
		}
	}
	return runs
}

func (s *frameSet) setting(frame, scale int) sprite.Setting {
	return s.sources.At(s.plan.Frames[frame].File).Settings[scale]
}

// pagesOfFont returns the pages of v that a font's ink lies on, in the order of its glyphs.
func (s *frameSet) pagesOfFont(v *variant, scale, font, first int) (pages []int) {
	for n := range s.typefaces[font].chars {
		page := v.Places[v.slotOf[first+n]].Page
		if !slices.Contains(pages, page) && !s.setting(first+n, scale).Blank {
			pages = append(pages, page)
		}
	}
	return pages
}

// splitsFont reports whether the glyphs of some font lie on more than one page of v.
func (s *frameSet) splitsFont(v *variant, scale int) bool {
	for font, first := range s.fonts() {
		if len(s.pagesOfFont(v, scale, font, first)) > 1 {
			return true
		}
	}
	return false
}

// describeFonts returns the fonts of the manifest of one scale.
func (s *state) describeFonts(o *spec.Options, scale int) (fonts []spec.Font) {
	for i, first := range s.fonts() {
		options, t := &o.Fonts[i], &s.typefaces[i]
		line := &t.lines[scale]
		f := spec.Font{
			Name: options.Name, Field: options.Field, Range: options.Range,
			Size: options.SizeAt(o.Scales[scale]), LineHeight: line.height, Base: line.base,
			Glyphs: make([]spec.Glyph, len(t.chars)), Kerning: line.kerning,
		}
		// A blank takes no page into its font's files.
		blankPage := append(s.pagesOfFont(&s.variants[scale], scale, i, first), 0)[0]
		for n, char := range t.chars {
			frame, setting := s.describe(scale, first+n), s.setting(first+n, scale)
			f.Glyphs[n] = spec.Glyph{ID: char, Page: frame.Page, Frame: frame.Frame, Offset: setting.Offset, Advance: setting.Advance}
			if setting.Blank {
				f.Glyphs[n].Page, f.Glyphs[n].Frame = blankPage, spec.Rect{}
			}
		}
		fonts = append(fonts, f)
	}
	return fonts
}
