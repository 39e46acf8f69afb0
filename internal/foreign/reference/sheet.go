package reference

import (
	"cmp"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// referToPage adds the page of a sheet. One that is not named is the PNG named like the sheet.
func (d *Document) referToPage(name, width, height, premultiplied *outline.Node) *reference {
	r := d.refer(name, spec.UseFrames)
	if r.Path == "" {
		r.Path, r.path = sheetfile.ImageBeside(d.name), nil
		d.references = append(d.references, r)
	}
	r.Loose = true
	r.stateSize(width, height)
	if premultiplied.IsTrue() {
		r.Values = spec.ValuesPremultiplied
	}
	return r
}

// referToTwin adds a picture that has the frames of a page, such as its normal map.
func (d *Document) referToTwin(name *outline.Node, page *reference, values spec.Values) {
	r := d.refer(name, spec.UseFrames)
	r.frames, r.Values, r.Loose = page.frames, values, true
	if page.path == nil || !isAddress(page.Path) {
		r.twin = page
	}
}

func turnedIf(rotated *outline.Node) sheetfile.Turn {
	if rotated.IsTrue() {
		return sheetfile.Clockwise
	}
	return sheetfile.Upright
}

// readJSONSheet reads TexturePacker's and Aseprite's sheets, Phaser's multiatlas and packrat's own manifest.
func readJSONSheet(d *Document, sheet *outline.Node) {
	meta := sheet.Get("meta")
	switch {
	case sheet.Get("format").Value() == "packrat":
		readManifest(d, sheet)
		return
	case sheet.Get("frames") != nil:
		d.Kind = spec.DocumentSheet
		d.readJSONPage(meta, sheet.Get("frames"), meta)
	case sheet.Get("textures") != nil:
		d.Kind = spec.DocumentMultiatlas
		for _, page := range sheet.Get("textures").Items() {
			d.readJSONPage(page, page.Get("frames"), meta)
		}
	default:
		return
	}
	for _, related := range meta.Get("related_multi_packs").Items() {
		d.refer(related, spec.UseFile)
	}
	for _, slice := range meta.Get("slices").Items() {
		for _, key := range slice.Get("keys").Items() {
			for _, part := range members(key, "bounds", "center", "pivot") {
				d.measure(part, rounded, "x", "y")
				d.measure(part, visible, "w", "h")
			}
		}
	}
}

func (d *Document) readJSONPage(page, frames, meta *outline.Node) {
	premultiplied := cmp.Or(page.Get("premultipliedAlpha"), meta.Get("premultipliedAlpha"))
	r := d.referToPage(page.Get("image"), page.Get("size", "w"), page.Get("size", "h"), premultiplied)
	r.sayPremultiplied = func(e *outline.Edits) { e.Replace(premultiplied, "true") }
	// Where there is none, PixiJS takes the scale from the name of the page.
	if scale := page.Get("scale"); scale.Float() == 1 {
		r.unsetScale = scale
	} else {
		d.measureAll(fractional, scale)
	}
	for _, item := range frames.Items() {
		if item.Get("triangles") != nil {
			d.forbidScaling(item, polygons)
		}
		d.addFrame(r, item, jsonFrame(item))
		d.measureMarks(item)
	}
	d.referToTwin(page.Get("normalMap"), r, spec.ValuesField)
}

// measureMarks takes in the slices and the points that packrat gives a frame.
func (d *Document) measureMarks(item *outline.Node) {
	for _, slice := range item.Get("slices").Items() {
		d.measure(slice, rounded, "x", "y")
		d.measure(slice, visible, "w", "h", "width", "height")
	}
	for _, position := range item.Get("points").Items() {
		d.measure(position, fractional, "x", "y")
	}
}

var edgeNames = []string{"left", "right", "top", "bottom"}

// jsonFrame leaves "borders" alone, which PixiJS does not divide by the scale.
func jsonFrame(item *outline.Node) frame {
	rectangle := func(name string) []*outline.Node { return members(item.Get(name), "x", "y", "w", "h") }
	area, trim, source, centre := rectangle("frame"), rectangle("spriteSourceSize"), rectangle("sourceSize")[2:], rectangle("scale9Borders")
	g := placed(point(area[0], area[1]), point(area[2], area[3]), turnedIf(item.Get("rotated")))
	if trimmed := item.Get("trimmed"); (trimmed == nil || trimmed.IsTrue()) && source[0].Int() > 0 && source[1].Int() > 0 {
		g.size, g.offset = point(source[0], source[1]), point(trim[0], trim[1])
	}
	return frame{g, func(e *outline.Edits, now geometry, _ float64) {
		packed := now.upright()
		e.SetInts(area, now.area.Min.X, now.area.Min.Y, packed.X, packed.Y)
		e.SetInts(trim, now.offset.X, now.offset.Y, packed.X, packed.Y)
		e.SetInts(source, now.size.X, now.size.Y)
		left, right := scaleEdges(centre[0].Int(), g.size.X-centre[0].Int()-centre[2].Int(), g.size.X, now.size.X)
		top, bottom := scaleEdges(centre[1].Int(), g.size.Y-centre[1].Int()-centre[3].Int(), g.size.Y, now.size.Y)
		e.SetInts(centre, left, top, now.size.X-left-right, now.size.Y-top-bottom)
		setEdges(e, members(item.Get("padding"), edgeNames...), g.size, now.size)
	}}
}
