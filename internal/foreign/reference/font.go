package reference

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// listed returns a font's pages, characters or kernings. Text has them at the top, and the other formats in a list.
func listed(font *outline.Node, item string) []*outline.Node {
	isAttribute := func(n *outline.Node) bool { return n.Name != item && n.Name != "" }
	return append(slices.Collect(font.All(item)), slices.DeleteFunc(slices.Clone(font.Get(item+"s").Items()), isAttribute)...)
}

// readFont reads BMFont's text, XML and JSON, and the tree that parseBinaryFont makes in their likeness.
func readFont(d *Document, font *outline.Node) {
	info, common := font.Get("info"), font.Get("common")
	if common == nil && len(listed(font, "char")) == 0 {
		return
	}
	d.Kind, d.hasOneSize = spec.DocumentFont, true
	if font.Name == "font" {
		d.Kind = spec.DocumentXMLFont
	}
	pages := map[int]*reference{}
	for i, page := range listed(font, "page") {
		r := d.refer(cmp.Or(page.Get("file"), page), spec.UseFrames)
		r.Size = spec.Size{Width: common.Get("scaleW").Int(), Height: common.Get("scaleH").Int()}
		r.Values, r.Loose = valuesOfFont(font), d.Kind == spec.DocumentXMLFont // which Phaser reads
		if id := page.Get("id"); id != nil {
			i = id.Int()
		}
		pages[i] = r
	}
	for _, char := range listed(font, "char") {
		d.measure(char, summed, "xadvance")
		if page := pages[char.Get("page").Int()]; page != nil {
			d.addFrame(page, char, glyph(char))
		}
	}
	for _, kerning := range listed(font, "kerning") {
		d.measure(kerning, summed, "amount")
	}
	d.measure(info, visible, "size")
	d.measure(info, rounded, "outline")
	d.measure(common, visible, "lineHeight", "base")
	for _, list := range members(info, "padding", "spacing") {
		d.measureAll(rounded, append(list.Numbers(0), list.Items()...)...)
	}
	// libGDX's own extension
	d.measure(font.Get("metrics"), fractional, "ascent", "descent", "down", "capHeight", "lineHeight", "spaceXAdvance", "xHeight")
	d.measure(font.Get("distanceField"), fractional, "distanceRange")
	d.finish = func(e *outline.Edits, scale float64, changes []Change) error {
		if distance := font.Get("distanceField", "distanceRange"); scale < 1 && distance != nil && distance.Float()*scale < 1 {
			return d.problem(distance, "at the scale %v its distances would span less than a pixel. A distance field is drawn at any size, so move it to a group without `scales`", scale)
		}
		fitPagesOfFont(e, common, changes)
		return nil
	}
}

// fitPagesOfFont states the one size that a font has for its pages.
func fitPagesOfFont(e *outline.Edits, common *outline.Node, changes []Change) {
	var width, height int
	for _, c := range changes {
		if c.Layout != nil {
			width, height = max(width, c.Layout.Size.X), max(height, c.Layout.Size.Y)
		}
	}
	if width > 0 {
		e.SetInts(members(common, "scaleW", "scaleH"), width, height)
	}
}

func valuesOfFont(font *outline.Node) spec.Values {
	const glyphAndOutline, zero = 2, 3 // what BMFont may put in a channel
	common := font.Get("common")
	switch alpha := common.Get("alphaChnl").Int(); {
	case font.Get("distanceField") != nil && font.Get("distanceField", "fieldType").Value() != "none":
		return spec.ValuesField
	case common.Get("packed").IsTrue(), alpha == glyphAndOutline, alpha == zero:
		return spec.ValuesChannels
	}
	return spec.ValuesColours
}

func glyph(char *outline.Node) frame {
	n := members(char, "x", "y", "width", "height", "xoffset", "yoffset")
	g := geometry{area: placed(point(n[0], n[1]), point(n[2], n[3]), sheetfile.Upright).area, offset: point(n[4], n[5])}
	return frame{g, func(e *outline.Edits, now geometry, _ float64) {
		e.SetInts(n, now.area.Min.X, now.area.Min.Y, now.area.Dx(), now.area.Dy(), now.offset.X, now.offset.Y)
	}}
}

// field is a number in a block of a binary font.
type field struct {
	name     string
	at, size int
}

const pagesBlock = 3

// fontBlocks goes by type. least is the bytes of a block, or of each item if it is a list.
var fontBlocks = map[byte]struct {
	name   string
	least  int
	isList bool
	fields []field
}{
	1: {"info", 14, false, []field{{"size", 0, 2}, {"", 7, 1}, {"", 8, 1}, {"", 9, 1}, {"", 10, 1}, {"", 11, 1}, {"", 12, 1}, {"outline", 13, 1}}},
	2: {"common", 15, false, []field{{"lineHeight", 0, 2}, {"base", 2, 2}, {"scaleW", 4, 2}, {"scaleH", 6, 2}, {"bits", 10, 1}, {"alphaChnl", 11, 1}}},
	4: {"char", 20, true, []field{{"x", 4, 2}, {"y", 6, 2}, {"width", 8, 2}, {"height", 10, 2}, {"xoffset", 12, 2}, {"yoffset", 14, 2}, {"xadvance", 16, 2}, {"page", 18, 1}}},
	5: {"kerning", 10, true, []field{{"amount", 8, 2}}},
}

func parseBinaryFont(text string) (*outline.Node, error) {
	const opening, header = 4, 5 // a block begins with its type and its length
	font := &outline.Node{}
	for at := opening; at < len(text); {
		if len(text)-at < header || int64(binary.LittleEndian.Uint32([]byte(text[at+1:at+header]))) > int64(len(text)-at-header) {
			return nil, errors.New("it is cut off")
		}
		kind, length := text[at], outline.Integer("length", text, at+1, 4)
		from, to := at+header, at+header+int(length.Float())
		if kind == pagesBlock {
			font.Children = append(append(font.Children, length), pageNames(text, from, to)...)
		}
		block, known := fontBlocks[kind]
		for at = from; known && at+block.least <= to; at += block.least {
			item := &outline.Node{Name: block.name}
			for _, f := range block.fields {
				item.Children = append(item.Children, outline.Integer(f.name, text, at+f.at, f.size))
			}
			font.Children, known = append(font.Children, item), block.isList
		}
		at = to
	}
	return font, nil
}

func pageNames(text string, from, to int) (pages []*outline.Node) {
	for name := range strings.SplitSeq(strings.TrimSuffix(text[from:to], "\x00"), "\x00") {
		pages = append(pages, &outline.Node{Name: "page", Text: name, At: from})
		from += len(name) + 1
	}
	return pages
}

func readBinaryFont(d *Document, font *outline.Node) {
	if readFont(d, font); d.Kind == "" {
		return
	}
	d.measureAll(rounded, slices.Collect(font.Get("info").All(""))...) // the padding and the spacing
	const packed = 0x81                                                // the specification counts bits from the other end than some writers
	for _, r := range d.references {
		if font.Get("common", "bits").Int()&packed != 0 {
			r.Values = spec.ValuesChannels
		}
	}
	finish := d.finish
	d.finish = func(e *outline.Edits, scale float64, changes []Change) error {
		length := font.Get("length").Float()
		nameAt := func(i int) string { return cmp.Or(changes[i].Path, d.references[i].Path) }
		for i, r := range d.references {
			length += float64(len(nameAt(i)) - len(r.Path))
			if len(nameAt(i)) != len(nameAt(0)) && len(r.Path) == len(d.references[0].Path) {
				return errors.New("the names of its pages would differ in length, which a binary font does not allow; correct the `rename` rules, or export it as text")
			}
		}
		e.SetNumber(font.Get("length"), length)
		return finish(e, scale, changes)
	}
}
