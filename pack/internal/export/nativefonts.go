package export

import "github.com/packrat-build/packrat/internal/spec"

// addFont writes a font of the native manifest, with a line for each glyph, and one for the kerning of each.
func (t *text) addFont(f *spec.Font) {
	t.addf(`{"name":%s,"file":%s,"field":%s`, quote(f.Name), quote(f.File), quote(f.Field))
	if f.Range > 0 {
		t.addf(`,"range":%d`, f.Range)
	}
	t.addf(`,"size":%d,"lineHeight":%d,"base":%d,"glyphs":[`, f.Size, f.LineHeight, f.Base)
	for i := range f.Glyphs {
		t.item(i, "      ")
		*t = appendGlyph(*t, &f.Glyphs[i])
	}
	t.end(len(f.Glyphs), "    ", `],"kerning":[`)
	for i, pair := range f.Kerning {
		if i > 0 && pair[0] == f.Kerning[i-1][0] {
			t.add(",")
		} else {
			t.item(i, "      ")
		}
		*t = appendInt(*t, "[", pair[0])
		*t = appendInt(*t, ",", pair[1])
		*t = append(appendInt(*t, ",", pair[2]), ']')
	}
	t.end(len(f.Kerning), "    ", "]}")
}

func appendGlyph(b []byte, g *spec.Glyph) []byte {
	b = appendInt(b, `{"id":`, int(g.ID))
	b = appendInt(b, `,"page":`, g.Page)
	b = appendRect(append(b, `,"frame":`...), g.Frame)
	b = appendInt(b, `,"offset":{"x":`, g.Offset.X)
	b = appendInt(b, `,"y":`, g.Offset.Y)
	return append(appendInt(b, `},"advance":`, g.Advance), '}')
}
