package reference

import (
	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/spec"
)

// readManifest reads packrat's own, which spec.Manifest describes.
func readManifest(d *Document, manifest *outline.Node) {
	d.Kind = spec.DocumentManifest
	var pages []*reference
	for _, page := range manifest.Get("pages").Items() {
		r := d.referToPage(page.Get("image"), page.Get("width"), page.Get("height"), manifest.Get("premultiplied"))
		r.mipmapped = manifest.Get("mipmaps").IsTrue() || manifest.Get("wrap") != nil
		if len(pages) == 0 {
			r.sayPremultiplied = func(e *outline.Edits) { e.Put(manifest, "premultiplied", true) }
		}
		pages = append(pages, r)
	}
	add := func(item *outline.Node, f frame) {
		if at := item.Get("page").Int(); at >= 0 && at < len(pages) {
			d.addFrame(pages[at], item, f)
		}
	}
	for _, item := range manifest.Get("frames").Items() {
		add(item, nativeFrame(item))
		d.measureMarks(item)
	}
	if fonts := manifest.Get("fonts"); len(fonts.Items()) > 0 {
		d.forbidScaling(fonts, "it has fonts, which are drawn afresh for each scale; give `scales` to its atlas, and not to this group")
		for _, font := range fonts.Items() {
			d.refer(font.Get("file"), spec.UseFile)
		}
	}
	for i, page := range manifest.Get("pages").Items() {
		for _, image := range page.Get("images").Items() {
			d.referToTwin(image, pages[i], pages[i].Values)
		}
		maps := page.Get("maps").Items()
		for _, encodings := range page.Get("mapImages").Items() {
			maps = append(maps[:len(maps):len(maps)], encodings.Items()...)
		}
		for _, image := range maps {
			d.referToTwin(image, pages[i], spec.ValuesField)
		}
	}
	d.measure(manifest, fractional, "scale")
	d.finish = func(e *outline.Edits, scale float64, _ []Change) error {
		if manifest.Get("scale") == nil && scale != 1 {
			e.Put(manifest, "scale", scale)
		}
		return nil
	}
}

func nativeFrame(item *outline.Node) frame {
	area, source := members(item.Get("frame"), "x", "y", "width", "height"), members(item.Get("source"), "width", "height")
	offset := members(item.Get("offset"), "x", "y")
	g := geometry{turn: turnedIf(item.Get("rotated")), size: point(source[0], source[1]), offset: point(offset[0], offset[1])}
	g.area = placed(point(area[0], area[1]), g.swapped(point(area[2], area[3])), g.turn).area
	return frame{g, func(e *outline.Edits, now geometry, _ float64) {
		e.SetInts(area, now.area.Min.X, now.area.Min.Y, now.area.Dx(), now.area.Dy())
		e.SetInts(source, now.size.X, now.size.Y)
		e.SetInts(offset, now.offset.X, now.offset.Y)
		for _, edges := range members(item, "nineSlice", "padding") {
			setEdges(e, members(edges, edgeNames...), g.size, now.size)
		}
	}}
}
