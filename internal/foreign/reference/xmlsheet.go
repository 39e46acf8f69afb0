package reference

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/spec"
)

func readSparrow(d *Document, sheet *outline.Node) {
	d.Kind = spec.DocumentSparrow
	r := d.referToPage(sheet.Get("imagePath"), sheet.Get("width"), sheet.Get("height"), nil)
	d.measure(sheet, fractional, "scale")
	if sprite := sheet.Get("sprite"); sprite != nil {
		d.forbidScaling(sprite, "it is TexturePacker's generic XML, which packrat does not scale; export it as Sparrow / Starling, or as JSON")
	}
	for item := range sheet.All("SubTexture") {
		d.addFrame(r, item, sparrowFrame(item))
		d.measure(item, fractional, "pivotX", "pivotY")
	}
}

func sparrowFrame(item *outline.Node) frame {
	area, trim := members(item, "x", "y", "width", "height"), members(item, "frameX", "frameY", "frameWidth", "frameHeight")
	g := geometry{turn: turnedIf(item.Get("rotated"))}
	g = placed(point(area[0], area[1]), g.swapped(point(area[2], area[3])), g.turn)
	isTrimmed := trim[2].Int() > 0 && trim[3].Int() > 0
	if isTrimmed {
		g.size, g.offset = point(trim[2], trim[3]), point(trim[0], trim[1]).Mul(-1)
	}
	return frame{g, func(e *outline.Edits, now geometry, _ float64) {
		e.SetInts(area, now.area.Min.X, now.area.Min.Y, now.area.Dx(), now.area.Dy())
		if isTrimmed {
			e.SetInts(trim, -now.offset.X, -now.offset.Y, now.size.X, now.size.Y)
		}
	}}
}

// dictionary returns a <dict> as a node whose children are named by their keys. A truth gets its name as its text.
func dictionary(dict *outline.Node) *outline.Node {
	named := &outline.Node{}
	for pair := range slices.Chunk(dict.Items(), 2) {
		value := *pair[len(pair)-1]
		if value.Name == "true" || value.Name == "false" {
			value.Text = value.Name
		}
		value.Name = pair[0].Value()
		named.Children = append(named.Children, &value)
	}
	return named
}

// readPlist reads the four formats of cocos2d's SpriteFrameCache.
func readPlist(d *Document, plist *outline.Node) {
	top := dictionary(plist.Get("dict"))
	if top.Get("frames") == nil {
		return
	}
	d.Kind = spec.DocumentPlist
	meta, texture := dictionary(top.Get("metadata")), dictionary(top.Get("texture"))
	size, premultiplied := meta.Get("size").Numbers(2), meta.Get("premultiplyAlpha")
	r := d.referToPage(meta.Get("textureFileName"), cmp.Or(size[0], texture.Get("width")), cmp.Or(size[1], texture.Get("height")), premultiplied)
	r.sayPremultiplied = func(e *outline.Edits) {
		if premultiplied.Value() == "false" {
			e.Replace(premultiplied, "true")
		}
	}
	if repeated := meta.Get("realTextureFileName"); repeated.Value() == r.Path {
		d.finish = func(e *outline.Edits, _ float64, changes []Change) error {
			if len(changes) > 0 {
				e.SetText(repeated, cmp.Or(changes[0].Path, r.Path))
			}
			return nil
		}
	}
	for _, item := range dictionary(top.Get("frames")).Items() {
		properties := dictionary(item)
		if properties.Get("triangles") != nil {
			d.forbidScaling(item, polygons)
		}
		d.addFrame(r, item, plistFrame(properties))
	}
}

func plistFrame(item *outline.Node) frame {
	// numbers returns those of the first key that the frame has, or else format 0's, which has a key for each.
	numbers := func(keys []string, separate ...string) []*outline.Node {
		if found := cmp.Or(members(item, keys...)...); found != nil {
			return found.Numbers(len(separate))
		}
		return members(item, separate...)
	}
	area := numbers([]string{"textureRect", "frame"}, "x", "y", "width", "height")
	shift := numbers([]string{"spriteOffset", "offset"}, "offsetX", "offsetY")
	source := numbers([]string{"spriteSourceSize", "sourceSize"}, "originalWidth", "originalHeight")
	upright, colours := item.Get("spriteSize").Numbers(2), cmp.Or(item.Get("sourceColorRect"), item.Get("spriteColorRect")).Numbers(4)

	packed := point(cmp.Or(upright[0], area[2]), cmp.Or(upright[1], area[3]))
	g := placed(point(area[0], area[1]), packed, turnedIf(cmp.Or(item.Get("textureRotated"), item.Get("rotated"))))
	// The shift leads from the centre of the source to that of the trimmed picture, with y pointing up.
	middle := func(size, packed int) float64 { return float64(float64(size-packed) / 2) }
	if size := point(source[0], source[1]); size.X != 0 && size.Y != 0 {
		g.size = image.Pt(max(size.X, -size.X), max(size.Y, -size.Y))
		whole := func(v float64) int { return int(math.Round(min(max(v, -spec.MaxSide), spec.MaxSide))) }
		g.offset = image.Pt(whole(middle(g.size.X, packed.X)+shift[0].Float()), whole(middle(g.size.Y, packed.Y)-shift[1].Float()))
	}
	return frame{g, func(e *outline.Edits, now geometry, _ float64) {
		size := now.upright()
		stated := size
		if point(area[2], area[3]) != packed {
			stated = now.area.Size()
		}
		e.SetInts(area, now.area.Min.X, now.area.Min.Y, stated.X, stated.Y)
		e.SetInts(upright, size.X, size.Y)
		e.SetInts(source, now.size.X, now.size.Y)
		e.SetInts(colours, now.offset.X, now.offset.Y, size.X, size.Y)
		e.SetNumber(shift[0], float64(now.offset.X)-middle(now.size.X, size.X))
		e.SetNumber(shift[1], middle(now.size.Y, size.Y)-float64(now.offset.Y))
	}}
}
