package assetpack

import (
	"bytes"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/build/index"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

// fontPipe returns the pipe that makes a distance field of an asset, or "".
func (a *asset) fontPipe() string {
	for _, p := range []struct{ tag, pipe string }{{"sdf", sdfFont}, {"msdf", msdfFont}} {
		if a.hasExtension(".ttf") && isSet(a.tags[p.tag]) && a.passes(p.pipe) {
			return p.pipe
		}
	}
	return ""
}

var startsWithNumber = lazy.Regexp(`^[-+]?[0-9]`)

// addFont adds an atlas that holds only a font. PixiJS draws either kind of field with one shader, so
// both become MSDF. The index lists the font under the alias of its source, and not the atlas.
func (c *converter) addFont(file *asset, b *bundle) {
	source, stem := path.Join(c.entry, file.path), draft.Stem(file.name())
	name := path.Base(stem)
	data, _ := c.project.Read(source, spec.MaxFileBytes)
	isFont := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	if !slices.ContainsFunc([]string{"\x00\x01\x00\x00", "true", "OTTO"}, isFont) {
		c.refuse("%s is no TrueType or OpenType font; replace it, or take it out", file.path)
	}
	if filename.Fault(name) != "" || startsWithNumber().MatchString(name) {
		c.refuse("the font made from %s could not keep its name; give the file a plain one that begins with a letter", file.path)
	}
	o, prefix := file.options, file.fontPipe()+".font."
	keys := []draft.Key{
		{Name: "name", Value: name}, {Name: "source", Value: source}, {Name: "field", Value: spec.FieldMSDF},
		{Name: "size", Value: int(setting(o, prefix+"fontSize", 42.0))}, {Name: "range", Value: int(setting(o, prefix+"distanceRange", 4.0))},
	}
	if chars := setting(o, prefix+"charset", ""); chars != "" {
		keys = append(keys, draft.Key{Name: "chars", Value: chars})
	}
	sheet := stem + "-glyphs"
	a := &draft.Atlas{Name: name, Count: 1, Rules: []draft.Rule{{Kind: "font", Keys: keys}}}
	a.WriteTo("pixi", path.Join(c.output, sheet+".json"))
	c.addTable(a, b)

	if file.own["family"] == nil {
		file.tags["family"] = draft.Stem(path.Base(file.path))
	}
	c.listing.assets = append(c.listing.assets, listed{sheet, index.Rule{Listed: new(false)}})
	c.list(stem+".fnt", file.name(), file, nil)
	if font := &c.listing.assets[len(c.listing.assets)-1]; font.Listed == nil {
		font.Listed = new(true)
	}
}
