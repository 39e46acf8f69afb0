package export

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/packrat-build/packrat/internal/spec"
)

// bmfontSyntax is how one kind of BMFont file spells the records that both have.
type bmfontSyntax struct {
	head, foot string
	record     string // with verbs for its name and its attributes
	number     string // a numeric attribute, with verbs for its name and its value
	escape     func(string) string
	// These begin and end a list, and have a verb for its name. The first has one for its length too.
	open, close string
}

var bmfontSyntaxes = map[string]bmfontSyntax{
	spec.FormatFontText: {record: "%s%s\n", number: " %s=%v", escape: func(s string) string { return s }, open: "%s count=%d\n"},
	spec.FormatFontXML: {
		head: xml.Header + "<font>\n", foot: "</font>\n", record: "<%s%s/>\n", number: ` %s="%v"`, escape: escapeXML,
		open: "<%s count=\"%d\">\n", close: "</%s>\n",
	},
}

// Font returns the file of one kind for the font at a position in a's manifest. If PixiJS reads that kind,
// one for each of a list of encodings follows, so that text can have the page that the sprites have.
func Font(a *Atlas, position int, kind spec.FontFile) ([]File, error) {
	f := &a.Manifest.Fonts[position]
	var pages []int
	for _, g := range f.Glyphs {
		if at, found := slices.BinarySearch(pages, g.Page); !found {
			pages = slices.Insert(pages, at, g.Page)
		}
	}
	if len(pages) > 1 && a.Options.NeedsWholeFonts() {
		return nil, fmt.Errorf("the %d glyphs of the font %q do not fit one page, which Phaser needs; raise max_size, lower the font's size, or make a font for each language",
			len(f.Glyphs), f.Name)
	}
	write := func(encoding spec.Encoding) File {
		w := bmfontWriter{bmfontSyntax: bmfontSyntaxes[kind.Format], encoding: encoding.Name}
		w.add(w.head)
		w.header(a, f, pages)
		w.glyphs(f, pages)
		w.add(w.foot)
		return File{Name: a.hashed(f.Name+a.Suffix, encoding.Extension+kind.Extension), Data: w.text, Page: pages[0] + 1, Encoding: encoding.Name}
	}
	files := []File{write(spec.Encoding{})}
	if o := a.Options; len(o.Encodings) > 1 && slices.Contains(o.Formats, "pixi") && kind.Format == spec.FormatFontXML {
		for _, name := range o.Encodings {
			files = append(files, write(spec.EncodingNamed(name)))
		}
	}
	return files, nil
}

type bmfontWriter struct {
	bmfontSyntax
	text
	encoding string // of the pages; empty for the fallback
}

// write adds a record. Its attributes are given as names and values in turn.
func (w *bmfontWriter) write(name string, attributes ...any) {
	var t text
	for pair := range slices.Chunk(attributes, 2) {
		if value, isText := pair[1].(quoted); isText {
			t.addf(` %s="%s"`, pair[0], w.escape(string(value)))
		} else {
			t.addf(w.number, pair...)
		}
	}
	w.addf(w.record, name, []byte(t))
}

// quoted is a value that has quotes in both kinds of file.
type quoted string

// list adds the records that write does, as a list of n.
func (w *bmfontWriter) list(name string, n int, write func()) {
	w.addf(w.open, name, n)
	write()
	if w.close != "" {
		w.addf(w.close, name)
	}
}

// header keeps to the order of AngelCode's own files, since libGDX reads `common` by position.
func (w *bmfontWriter) header(a *Atlas, f *spec.Font, pages []int) {
	var largest spec.Size
	for _, n := range pages {
		page := &a.Manifest.Pages[n]
		largest = spec.Size{Width: max(largest.Width, page.Width), Height: max(largest.Height, page.Height)}
	}
	repeated := func(n, times int) string { return strings.Repeat(fmt.Sprintf(",%d", n), times)[1:] }
	w.write("info", "face", quoted(f.Name), "size", f.Size, "bold", 0, "italic", 0, "charset", quoted(""), "unicode", 1, "stretchH", 100,
		"smooth", 1, "aa", 1, "padding", repeated(f.Range/2, 4), "spacing", repeated(a.Options.Padding, 2))
	w.write("common", "lineHeight", f.LineHeight, "base", f.Base, "scaleW", largest.Width, "scaleH", largest.Height, "pages", len(pages), "packed", 0)
	writePages := func() {
		for id, n := range pages {
			w.write("page", "id", id, "file", quoted(w.pagePath(a, n)))
		}
	}
	if w.close == "" {
		writePages() // Readers of text expect them straight after `common`.
	} else {
		w.list("pages", len(pages), writePages)
	}
	if f.Field == spec.FieldMSDF {
		w.write("distanceField", "fieldType", f.Field, "distanceRange", f.Range)
	}
}

// pagePath spells a page's file so that PixiJS reads it rightly.
func (w *bmfontWriter) pagePath(a *Atlas, page int) string {
	image := cmp.Or(a.Manifest.Pages[page].Images[w.encoding], a.Manifest.Pages[page].Image)
	isXML := w.close != ""
	switch {
	case !slices.Contains(a.Options.Formats, "pixi"):
		return image
	case isXML && cmp.Or(a.Manifest.Scale, 1) != 1:
		// PixiJS measures glyphs in the units of their texture, which it takes from the @, or from a sheet with the same URL.
		return strings.ReplaceAll(urlOf(image), "@", "%40") + "?font"
	case isXML:
		return urlOf(image)
	case unicode.IsDigit(rune(image[0])):
		return "./" + image // which is no number
	}
	return image
}

func (w *bmfontWriter) glyphs(f *spec.Font, pages []int) {
	w.list("chars", len(f.Glyphs), func() {
		for _, g := range f.Glyphs {
			attributes := []any{
				"id", g.ID, "x", g.Frame.X, "y", g.Frame.Y, "width", g.Frame.Width, "height", g.Frame.Height,
				"xoffset", g.Offset.X, "yoffset", g.Offset.Y, "xadvance", g.Advance, "page", slices.Index(pages, g.Page), "chnl", 15,
			}
			if g.ID > 0xffff { // PixiJS would cut the number short, and take the glyph for another character's.
				attributes = append(attributes, "letter", quoted(g.ID))
			}
			w.write("char", attributes...)
		}
	})
	w.list("kernings", len(f.Kerning), func() {
		for _, pair := range f.Kerning {
			w.write("kerning", "first", pair[0], "second", pair[1], "amount", pair[2])
		}
	})
}
