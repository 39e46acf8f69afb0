package reference

import (
	"image"
	"path"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

var fileEnding = lazy.Regexp(`\.\w{2,5}$`)

// IsAtlas reports whether a file is a libGDX or Spine atlas, sound or damaged.
func IsAtlas(name string, data []byte) bool { return opensAsAtlas(headOf(name, data)) }

var atlasField = lazy.Regexp(`(?:^|[\r\n])\s*(size|format|filter|repeat|pma|bounds|xy)\s*:`)

// opensAsAtlas asks little of an .atlas file. Any other must name a file on its first line, since other text has fields too.
func opensAsAtlas(h head) bool {
	if strings.EqualFold(path.Ext(h.name), ".atlas") {
		return !strings.HasPrefix(h.text, "{") && atlasField().MatchString(h.text)
	}
	end := strings.IndexAny(h.text, "\r\n{<")
	return end > 0 && h.text[end] <= '\r' && fileEnding().MatchString(strings.TrimSpace(h.text[max(0, end-16):end])) && sheetfile.BeginsAsAtlas(h.text)
}

// readAtlas reads the layouts that sheetfile describes.
func readAtlas(d *Document, _ *outline.Node) {
	d.Kind = spec.DocumentAtlas
	var pages []*outline.Node // each with its fields, and then its regions, which have no Name
	var open *outline.Node
	for line := range outline.Lines(d.text) {
		switch field := line.Field(); {
		case line.Text == "":
			open = nil
		case field != nil && pages == nil: // a header, which Spine's runtimes skip
		case open == nil:
			pages, open = append(pages, line), line
		case field != nil:
			open.Children = append(open.Children, field)
		default:
			page := pages[len(pages)-1]
			page.Children, open = append(page.Children, line), line
		}
	}
	// The readers of the older layout take a page's fields by their position.
	isRecent := strings.Contains(d.text, "bounds:")
	for _, page := range pages {
		d.readAtlasPage(page, isRecent)
	}
}

func (d *Document) readAtlasPage(page *outline.Node, isRecent bool) {
	r := d.refer(page, spec.UseFrames)
	size, pma := page.Get("size").Numbers(2), page.Get("pma")
	r.stateSize(size[0], size[1])
	r.mipmapped = strings.Contains(page.Get("filter").Value(), "MipMap") || strings.ContainsAny(page.Get("repeat").Value(), "xy")
	switch {
	case pma.IsTrue():
		r.Values = spec.ValuesPremultiplied
	case pma != nil:
		r.sayPremultiplied = func(e *outline.Edits) { e.Replace(pma, "true") }
	case isRecent && len(page.Children) > 0 && page.Children[0].Name != "":
		r.sayPremultiplied = func(e *outline.Edits) {
			// The new field goes after the first, and begins as that does.
			first := page.Children[0]
			indent := d.text[page.At+len(page.Text) : page.At+len(page.Text)+strings.Index(d.text[page.At+len(page.Text):], first.Name)]
			e.Insert(first.At+len(first.Text), indent+"pma:true")
		}
	default:
		r.Values = spec.ValuesUnstated
	}
	d.measure(page, fractional, "scale")
	for region := range page.All("") {
		if region.Get("vertices") != nil {
			d.forbidScaling(region, polygons)
		}
		if region.Get("bounds") == nil && (region.Get("xy") == nil || region.Get("size") == nil) {
			d.forbidScaling(region, "the region %.80q has no place, so the file may be cut off; export it again", region.Text)
		}
		d.addFrame(r, region, atlasFrame(region))
	}
}

const polygons = "it is packed in polygons, which packrat does not scale; export it with rectangles, or move it to a group without `scales`"

func atlasFrame(region *outline.Node) frame {
	// both returns four numbers, from the recent layout's one field or the older one's two.
	both := func(recent, first, second string) []*outline.Node {
		if field := region.Get(recent); field != nil {
			return field.Numbers(4)
		}
		return append(region.Get(first).Numbers(2)[:2], region.Get(second).Numbers(2)...)
	}
	bounds, offsets := both("bounds", "xy", "size"), both("offsets", "offset", "orig")
	turn, _ := sheetfile.AtlasTurn(region.Get("rotate").Value())
	g := placed(point(bounds[0], bounds[1]), point(bounds[2], bounds[3]), turn)
	isTrimmed := offsets[2].Int() > 0 && offsets[3].Int() > 0
	if isTrimmed {
		g.size = point(offsets[2], offsets[3])
		g.offset = image.Pt(offsets[0].Int(), g.size.Y-g.upright().Y-offsets[1].Int())
	}
	return frame{g, func(e *outline.Edits, now geometry, _ float64) {
		packed := now.upright()
		e.SetInts(bounds, now.area.Min.X, now.area.Min.Y, packed.X, packed.Y)
		if isTrimmed {
			e.SetInts(offsets, now.offset.X, now.size.Y-packed.Y-now.offset.Y, now.size.X, now.size.Y)
		}
		setEdges(e, region.Get("split").Numbers(4), g.upright(), packed)
		setEdges(e, region.Get("pad").Numbers(4), g.upright(), packed)
	}}
}
