package export

import "github.com/packrat-build/packrat/internal/spec"

var pixi = format{
	spec.Format{Name: "pixi", Files: map[string]string{"pixi": ".pixi.json"}, Trim: true, Rotation: spec.Clockwise, Premultiplies: spec.PremultipliesPictures},
	writePixi,
}

// PixiJS throws on a sheet without an image. With no "frames", the file loads as plain JSON
// instead, in the shape of an empty Spritesheet.
const emptyPixi = `{"textures": {}, "animations": {}, "linkedSheets": [], "data": {"frames": {}, "animations": {}, "sequences": {}}}` + "\n"

func writePixi(j *job) {
	const reserved = "PixiJS keeps names in plain objects, where this one is reserved; rename it"
	for i := range j.Manifest.Frames {
		if key := j.Manifest.Frames[i].Key; key == "__proto__" {
			j.refuse("frame", key, reserved)
		}
	}
	for _, a := range played(j.Manifest) {
		if a.Name == "__proto__" {
			j.refuse("animation", a.Name, reserved)
		}
	}
	writePixiSheets(j)
	j.forEachEncoding(writePixiSheets)
}

func writePixiSheets(j *job) {
	pages := sheets(j.Manifest)
	if len(pages) == 0 {
		j.emit(wholeAtlas, []byte(emptyPixi))
	}
	animations := animationsByPage(j.Manifest, len(pages))
	for p, s := range pages {
		t := text("{\n  \"frames\": ")
		t.frameHash(s.frames, "  ", func(t *text, f *spec.Frame) {
			pixiAnchor(t, f)
			pixiBorders(t, f, j.scale())
		})
		t.animationLists(animations[p])
		if p == 0 {
			t.pixiSequences(played(j.Manifest))
		}
		t.openMeta(j, "", urlOf(s.Image), s.Page)
		for _, property := range pageProperties(j, s.Page) {
			t.add(",\n    " + property)
		}
		if len(pages) > 1 {
			t.addf(",\n    \"related_multi_packs\": [%s]", list(pixiLinks(j, p), quote))
		}
		t.add("\n  }\n}\n")
		j.emit(p, t)
		// A game loads the same file however many pages the atlas grows to.
		if p == 0 && j.marks(p) != j.marks(wholeAtlas) {
			j.emit(wholeAtlas, t)
		}
	}
}

// pixiLinks returns the files that a page's file brings in. Only the first links to the others,
// because files that wait for each other never load. The others still need their empty list:
// PixiJS throws on a linked file that has none, if the game loads that file by itself too.
func pixiLinks(j *job, page int) []string {
	var links []string
	for other := 1; page == 0 && other < len(j.Manifest.Pages); other++ {
		links = append(links, urlOf(j.fileName("pixi", other)))
	}
	return links
}

// pixiSequences writes what PixiJS's own "animations" cannot hold: timing, and frames that lie
// on several pages. A game finds it in sheet.data.
func (t *text) pixiSequences(animations []*spec.Animation) {
	t.add(",\n  \"sequences\": {")
	for i, a := range animations {
		t.item(i, "    ")
		t.addf(`%s: {"frames": [%s], "durations": [%s], "loop": %t`,
			quote(a.Name), list(a.Frames, quote), list(durations(a), rounded), loops(a))
		if a.Next != "" {
			t.addf(`, "next": %s`, quote(a.Next))
		}
		t.add("}")
	}
	t.end(len(animations), "  ", "}")
}

func pixiAnchor(t *text, f *spec.Frame) {
	if p := f.Pivot; p != nil {
		t.addf(`,"anchor":{"x":%s,"y":%s}`, number(p.X), number(p.Y))
	}
}

func pixiBorders(t *text, f *spec.Frame, scale float64) {
	if n := f.NineSlice; n != nil {
		// PixiJS divides every rectangle by the scale, but not the borders.
		unscaled := func(v int) string { return rounded(float64(v) / scale) }
		t.addf(`,"borders":{"left":%s,"top":%s,"right":%s,"bottom":%s}`,
			unscaled(n.Left), unscaled(n.Top), unscaled(n.Right), unscaled(n.Bottom))
	}
}
