package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

const (
	maxFonts     = 256 // in one atlas
	maxFontSize  = 1024
	maxRange     = 64
	defaultRange = 4
)

// font is one [[atlas.font]].
type font struct {
	spec.FontOptions
	charsFrom []*glob
	line      int
}

func newFont() *font {
	return &font{FontOptions: spec.FontOptions{Size: 32, Field: spec.FieldBitmap, Range: defaultRange}}
}

var fontKeys = keyTable[font]{
	newKey("name", "the name of the font and of its .fnt file; by default, that of the source", someText, (*decoder).fontName),
	newKey("source", "the path of a TrueType or OpenType file", someText, (*decoder).fontSource).
		required("a font needs source, the path of its TrueType or OpenType file"),
	intKey("size", "pixels to the em", 1, maxFontSize, func(f *font) *int { return &f.Size }),
	intKey("weight", "the weight of a variable font, as in CSS; by default, regular", 1, 1000, func(f *font) *int { return &f.Weight }),
	newKey("chars", "characters to draw besides printable ASCII", textOrEmpty, (*decoder).fontChars),
	newKey("chars_from", "globs of text files whose characters are drawn too, relative to the project", anyGlobs,
		func(d *decoder, v *value, f *font) { f.charsFrom = d.globs(v) }),
	wordKey("field", "whether glyphs are plain pictures, or distance fields that a shader keeps sharp at any size",
		func(f *font) *string { return &f.Field }, spec.FieldBitmap, spec.FieldMSDF),
	intKey("range", "the width of a distance field, in pixels", 2, maxRange, func(f *font) *int { return &f.Range }),
}

func (d *decoder) fontName(v *value, f *font) {
	if d.fileName(v, &f.Name, atlasMark) {
		f.Name = strings.TrimSuffix(f.Name, ".fnt")
	}
}

func (d *decoder) fontSource(v *value, f *font) {
	if d.path(v, &f.Source) {
		f.Source = disk.Relative(d.dir, absolute(d.dir, f.Source))
	}
}

// fontChars takes any text, since a space or a line break is as good a character as another.
func (d *decoder) fontChars(v *value, f *font) {
	if !v.isText() {
		d.text(v)
	}
	f.Chars = v.text
}

func (d *decoder) font(table *value, b *block) {
	f := newFont()
	f.line = table.line
	if !fontKeys.read(d, table, "in a font", f) {
		return
	}
	if f.Name == "" {
		f.Name = filename.After(strings.TrimSuffix(f.Source, path.Ext(f.Source)))
	}
	if f.Field != spec.FieldMSDF {
		f.Range = 0
		if given := table.byKey["range"]; given != nil {
			d.fail(given, "is for a distance field; add %s, or drop it", d.setting("field", spec.FieldMSDF))
		}
	}
	b.fonts = append(slices.Clip(b.fonts), f)
}

var startsWithNumber = lazy.Regexp(`^[-+]?[0-9]`)

// checkFonts refuses the settings of an atlas that would spoil one of its fonts.
func (d *decoder) checkFonts(b *block) {
	if len(b.fonts) > maxFonts {
		d.failAt(b.fonts[maxFonts].line, "an atlas may have %d fonts; give the others another atlas", maxFonts)
		return
	}
	for _, f := range b.fonts {
		refuse := func(key string, setting any, harm, wayOut string) {
			d.failAt(f.line, "%s (line %d) %s of the font %q; %s, or give the font an [[atlas]] of its own, which needs only a name",
				d.setting(key, setting), b.lineOf(key), harm, f.Name, wayOut)
		}
		if slices.Contains(b.Formats, "pixi") && startsWithNumber().MatchString(f.Name) {
			d.failAt(f.line, "PixiJS would take the font's name %q for a number; set a name that begins with a letter", f.Name)
		}
		if b.Layout == spec.LayoutGrid {
			refuse("layout", b.Layout, "has no place for the glyphs", "use the packed layout")
		}
		for _, scale := range b.Scales {
			if size := f.SizeAt(scale); size > min(b.MaxWidth, b.MaxHeight) {
				d.failAt(f.line, "the font %q would be %d pixels to the em, which is more than a page; lower its size, or raise max_size", f.Name, size)
			}
		}
		for _, encoding := range b.Encodings {
			switch {
			case f.Field == spec.FieldMSDF && !spec.EncodingNamed(encoding).Lossless:
				refuse("image", encoding, "is lossy, and would bend the outlines", `use "png" or "webp", set field = "bitmap"`)
			case encoding == spec.ImageJPEG:
				refuse("image", encoding, "has no transparency for the glyphs", "use another encoding")
			}
		}
		if f.Field != spec.FieldMSDF {
			continue
		}
		if b.Alpha == spec.AlphaPremultiply {
			refuse("alpha", b.Alpha, "is for colours, and not for the distances", `drop alpha, set field = "bitmap"`)
		}
		if b.Filter == spec.FilterNearest {
			refuse("filter", b.Filter, "would put steps in the outlines", `use "linear", set field = "bitmap"`)
		}
	}
}

// hasOnlyFonts reports whether a block takes no art, and so needs no root.
func (b *block) hasOnlyFonts() bool { return len(b.fonts) > 0 && !b.has("root") && !b.has("each") }

// fontFiles returns the files that an atlas writes for its fonts, at scale 1.
func (a *Atlas) fontFiles() (files []manifest) {
	for i := range a.Fonts {
		f := &a.Fonts[i]
		for _, kind := range a.FontFiles() {
			files = append(files, manifest{f.Name + kind.Extension, fmt.Sprintf("the font on line %d", a.block.fonts[i].line)})
		}
	}
	return files
}

// TextsOf returns the matcher for the files from which one of the atlas's Fonts takes characters, or nil.
func (a *Atlas) TextsOf(font int) *Depends { return textMatcher(a.block.fonts[font].charsFrom) }

// Texts is TextsOf for all the fonts together.
func (a *Atlas) Texts() *Depends {
	var globs []*glob
	for _, f := range a.block.fonts {
		globs = append(globs, f.charsFrom...)
	}
	return textMatcher(globs)
}

func textMatcher(globs []*glob) *Depends {
	if globs == nil {
		return nil
	}
	return &Depends{globs: globs, key: "chars_from", inVain: "it adds no characters"}
}
