package reference

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// tiledOpenings are properties of which one comes before anything long, in whatever order a tool writes them.
var tiledOpenings = []string{"layers", "tilesets", "tilewidth", "tilecount", "tiles", "imageheight"}

// readTiled reads XML, JSON and Lua alike, which have the same names for nearly everything.
func readTiled(d *Document, root *outline.Node) {
	has := func(name string) bool { return root.Get(name) != nil }
	d.Kind = spec.DocumentTiled
	switch kind := cmp.Or(root.Name, root.Get("type").Value()); {
	case kind == "template" && has("object"):
	case kind == "world" && has("maps"):
		for _, m := range root.Get("maps").Items() {
			d.refer(m.Get("fileName"), spec.UseFile)
			d.measure(m, rounded, "x", "y", "width", "height")
		}
	case root.Name == "map" && (has("tileset") || has("tilewidth")), has("tilesets") && has("tilewidth"), has("tilesets") && kind == "map":
		if root.Name == "" && !has("luaversion") {
			d.Kind = spec.DocumentJSONMap
		}
		d.measure(root, exact, "tilewidth", "tileheight", "hexsidelength")
		d.measure(root, fractional, "parallaxoriginx", "parallaxoriginy")
	case kind == "tileset", has("tilewidth") && (has("image") || has("tiles")):
		d.readTileset(root)
	default:
		d.Kind = ""
		return
	}
	d.idleTilesets = sync.OnceValue(func() map[float64]bool { return d.findIdleTilesets(root) })
	d.exportTarget = root.Get("editorsettings", "export", "target").Value()
	var texts []*outline.Node
	d.readParts(root, &texts)
	d.finish = func(e *outline.Edits, scale float64, _ []Change) error {
		const usualSize = 16
		for _, text := range texts {
			if scale != 1 && len(text.Children) > 0 {
				e.Put(text, "pixelsize", max(1, math.Round(cmp.Or(text.Get("pixelsize").Float(), usualSize)*scale)))
			}
		}
		return nil
	}
}

// readParts reads all that lies below a node, and gathers the texts. XML has an element for each part, and JSON a list for each kind.
func (d *Document) readParts(n *outline.Node, texts *[]*outline.Node) {
	for _, child := range n.Children {
		parts, kind := []*outline.Node{child}, child.Name
		switch kind {
		case "tilesets", "tiles", "layers", "objects":
			parts, kind = child.Children, strings.TrimSuffix(kind, "s")
		case "text":
			*texts = append(*texts, child)
		}
		for _, part := range parts {
			if d.readPart(part, kind) {
				d.readParts(part, texts)
			}
		}
	}
}

// readPart reports whether the part may hold others.
func (d *Document) readPart(n *outline.Node, kind string) bool {
	switch kind {
	case "tileset":
		file, picture := d.refer(cmp.Or(n.Get("source"), n.Get("exportfilename")), spec.UseFile), d.readTileset(n)
		file.firstID, picture.firstID = n.Get("firstgid").Float(), n.Get("firstgid").Float()
	case "tile":
		d.readTile(n)
	case "layer", "imagelayer", "objectgroup", "objectGroup", "group":
		d.measure(n, fractional, "offsetx", "offsety")
		if n.Get("image") != nil {
			d.readImage(n, spec.UseWhole)
			d.measure(n, rounded, "x", "y") // which older maps have for an offset
		}
	case "object":
		d.refer(n.Get("template"), spec.UseFile)
		d.measure(n, fractional, "x", "y", "width", "height")
	case "polygon", "polyline":
		d.measureAll(fractional, n.Get("points").Numbers(0)...)
		for corner := range n.All("") {
			d.measure(corner, fractional, "x", "y")
		}
		return false
	case "properties":
		for _, property := range n.Children {
			if property.Get("type").Value() == "file" {
				d.refer(property.Get("value"), spec.UseMention)
			}
			d.readParts(property, new([]*outline.Node)) // the members of a class
		}
		return false
	default:
		return false
	}
	return true
}

// readImage adds the picture of a tileset, a tile or a layer.
func (d *Document) readImage(owner *outline.Node, use spec.Use) *reference {
	image := owner.Get("image")
	name, width, height, key := image, owner.Get("imagewidth"), owner.Get("imageheight"), owner.Get("transparentcolor")
	isXML := len(image.Items()) > 0
	if isXML {
		name, width, height, key = image.Get("source"), image.Get("width"), image.Get("height"), image.Get("trans")
	}
	r := d.refer(name, use)
	r.stateSize(width, height)
	r.Loose = !isXML // Phaser reads JSON
	if key.Value() != "" {
		r.Values = spec.ValuesKeyed
	}
	return r
}

// readTileset returns the reference to its picture.
func (d *Document) readTileset(tileset *outline.Node) *reference {
	d.measure(tileset.Get("tileoffset"), rounded, "x", "y")
	d.measure(tileset.Get("grid"), visible, "width", "height")
	r := d.readImage(tileset, spec.UseTiles)
	if r.Path == "" {
		d.measure(tileset, visible, "tilewidth", "tileheight")
		return r
	}
	r.tileset, r.Key = tileset, tileset.Get("name").Value()
	r.Grid = gridOf(members(tileset, "tilewidth", "tileheight", "margin", "spacing")...)
	return r
}

// gridOf takes a width, a height, a margin and a spacing. It returns zero if they are unsound.
func gridOf(lengths ...*outline.Node) spec.Grid {
	isUnsound := func(n *outline.Node) bool {
		v, isNumber := n.Number()
		return n != nil && !isNumber || v != math.Trunc(v) || v < 0 || v > spec.MaxSide
	}
	if slices.ContainsFunc(lengths, isUnsound) || lengths[0].Int() == 0 || lengths[1].Int() == 0 {
		return spec.Grid{}
	}
	return spec.Grid{FrameWidth: lengths[0].Int(), FrameHeight: lengths[1].Int(), Margin: lengths[2].Int(), Spacing: lengths[3].Int()}
}

func (r *reference) fitTileset(e *outline.Edits, g spec.Grid) {
	e.SetInts(members(r.tileset, "tilewidth", "tileheight"), g.FrameWidth, g.FrameHeight)
	if g.Spacing != r.Grid.Spacing {
		e.Put(r.tileset, "spacing", g.Spacing)
	}
	if g.Margin != r.Grid.Margin {
		e.Put(r.tileset, "margin", g.Margin)
	}
}

// readTile reads one of a collection, which is a picture or a rectangle of one.
func (d *Document) readTile(tile *outline.Node) {
	r := d.readImage(tile, spec.UseWhole)
	r.Optional = true
	area := members(tile, "x", "y", "width", "height")
	if area[0] == nil || area[1] == nil || area[2].Int() <= 0 || area[3].Int() <= 0 {
		d.measure(tile, visible, "width", "height") // Lua has these for the size of the picture
		return
	}
	r.Use = spec.UseFrames
	g := placed(point(area[0], area[1]), point(area[2], area[3]), sheetfile.Upright)
	d.addFrame(r, tile, frame{g, func(e *outline.Edits, now geometry, _ float64) {
		e.SetInts(area, now.area.Min.X, now.area.Min.Y, now.area.Dx(), now.area.Dy())
	}})
}
