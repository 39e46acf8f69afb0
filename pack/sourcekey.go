package pack

import (
	"encoding/json"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// sourceKeys works out the key of each unit of a build. A key covers all that decides the unit's
// source. It leaves the path out where it can, so that a renamed file is not decoded again.
type sourceKeys struct {
	*loader
	codec  wire.Codec
	pixels raster.Digest // of the atlas options that change what a source decodes to
	naming raster.Digest // of those that change its name
}

func newSourceKeys(l *loader) *sourceKeys {
	o := l.Options
	naming, _ := json.Marshal(o.SourceOptions) // Build has marshalled all the options already.
	return &sourceKeys{loader: l, naming: sprite.Sum(naming), pixels: sprite.Sum(wire.Encode(func(c *wire.Codec) {
		wire.Int(c, &o.TrimThreshold, &o.TrimMargin, new(len(o.Maps)))
		c.String(&o.Alpha)
		c.String(&o.Color)
		c.Bool(new(o.Alpha == spec.AlphaBleed && o.UsesMipmaps()))
		c.Bool(new(slices.Contains(o.Encodings, spec.ImageJPEG)))
		c.Bool(new(o.NeedsTimelines()))
		c.String(&o.ScaleFilter)
		wire.List(c, &o.Scales, func(s *float64, c *wire.Codec) { c.Float(s) })
	}))}
}

func (k *sourceKeys) of(u *unit) raster.Digest {
	c := &k.codec
	c.Fixed(k.pixels[:])
	if u.glyph != nil {
		k.codeFont(c, u.glyph.font)
		wire.Int(c, new(int(u.glyph.char)))
		return sprite.Sum(c.Take())
	}
	c.Bool(&u.foreign)
	// The extension counts because it alone tells a TGA file.
	file := func(f *File, c *wire.Codec) {
		c.Fixed(f.Hash[:])
		c.String(new(path.Ext(f.Path)))
	}
	file(u.file, c)
	if u.isDocument() || len(k.Options.Maps) > 0 {
		wire.List(c, &u.images, func(image *unitImage, c *wire.Codec) {
			wire.Optional(c, &image.file, file)
			wire.List(c, &image.maps, func(m **File, c *wire.Codec) { wire.Optional(c, m, file) })
		})
	}

	if len(u.drawings()) > 0 {
		wire.List(c, &u.links, func(link **File, c *wire.Codec) { wire.Optional(c, link, file) })
		wire.List(c, &k.SVGFonts, file)
	}
	c.Float(new(k.resizing(u)))

	// A name decides whether there are guides to read. Those of parts are not known until the file
	// is read, so all that they follow from counts.
	o := &u.file.Options
	c.Bool(new(k.mayBeNinePatch(u.file) && k.nameOf(u.file, "").NinePatch))
	c.Bool(new(k.Options.KeepsGuides(u.file.Path)))
	if k.Options.NinePatches == spec.NinePatchesAny && (o.Split != "" || u.foreign) {
		c.Fixed(k.naming[:])
		c.String(&u.file.Path)
	}

	wire.Int(c, &o.Trim)
	c.Bool(&o.TrimByRule)
	c.Bool(&o.Rotate)
	c.Bool(&o.RotateByRule)
	c.Bool(&o.Ring)
	wire.Int(c, &o.Extrude, &o.Turn)
	c.Float(&o.Scale)
	wire.Int(c, &o.Sampling)
	wire.Optional(c, &o.Pivot, wire.Pivot)
	wire.Optional(c, &o.NineSlice, wire.NineSlice)
	wire.Optional(c, &o.Grid, func(g *spec.Grid, c *wire.Codec) {
		wire.Int(c, &g.FrameWidth, &g.FrameHeight, &g.Columns, &g.Rows, &g.Margin, &g.Spacing, &g.Count)
	})
	c.Strings(&o.Layers)
	c.String(&o.Split)
	c.Bool(&o.Numbered)
	return sprite.Sum(c.Take())
}
