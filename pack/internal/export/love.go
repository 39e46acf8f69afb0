package export

import (
	"fmt"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

var love = format{
	spec.Format{Name: "love", Files: map[string]string{"love": ".lua"}, Trim: true, Rotation: spec.Clockwise},
	writeLove,
}

// luaBatch is how many entries one Lua function holds. LuaJIT, which LÖVE runs on, allows a
// function 65,536 constants, and each entry takes several.
const luaBatch = 2000

func writeLove(j *job) {
	m := j.Manifest
	var t text
	t.addf("-- %s\nreturn {\n  scale = %s,\n  premultiplied = %t,\n", generated, number(j.scale()), m.Premultiplied)
	if m.Filter != "" {
		t.addf("  filter = %s,\n", luaString(m.Filter))
	}
	if m.Wrap != "" {
		t.addf("  wrap = %s,\n", luaString(m.Wrap))
	}
	if m.Mipmaps {
		t.add("  mipmaps = true,\n")
	}
	images := func(files map[string]string) string {
		return "{ " + list(j.ranked(files), func(image encodedImage) string { return luaString(image.file) }) + " }"
	}
	t.add("  pages = {\n")
	for _, p := range m.Pages {
		t.addf("    { image = %s, width = %d, height = %d", luaString(p.Image), p.Width, p.Height)
		if len(p.Maps) > 0 {
			t.addf(", maps = %s", luaMap(p.Maps, luaString))
		}
		if len(p.Images) > 0 {
			t.addf(", images = %s", images(p.Images))
		}
		if len(p.MapImages) > 0 {
			t.addf(", mapImages = %s", luaMap(p.MapImages, images))
		}
		t.add(" },\n")
	}
	t.add("  },\n")
	t.luaTable("frames", len(m.Frames), func(i int) { t.luaFrame(&m.Frames[i]) })
	t.luaTable("animations", len(m.Animations), func(i int) { t.luaAnimation(&m.Animations[i]) })
	t.add("}\n")
	j.emit(wholeAtlas, t)
}

// luaTable writes a field of n entries: as a plain table, or when that would be too large for
// one function, merged from several.
func (t *text) luaTable(name string, n int, entry func(i int)) {
	entries := func(from, to int) {
		for i := from; i < to; i++ {
			t.add("    ")
			entry(i)
			t.add(",\n")
		}
	}
	if n <= luaBatch {
		t.addf("  %s = {\n", name)
		entries(0, n)
		t.add("  },\n")
		return
	}
	t.addf(`  %s = (function(parts)
    local all = {}
    for _, part in ipairs(parts) do
      for name, entry in pairs(part()) do all[name] = entry end
    end
    return all
  end)({
`, name)
	for from := 0; from < n; from += luaBatch {
		t.add("  function() return {\n")
		entries(from, min(from+luaBatch, n))
		t.add("  } end,\n")
	}
	t.add("  }),\n")
}

func (t *text) luaFrame(f *spec.Frame) {
	t.addf("[%s] = { page = %d, x = %d, y = %d, width = %d, height = %d, rotated = %t, offsetX = %d, offsetY = %d, sourceWidth = %d, sourceHeight = %d",
		luaString(f.Key), f.Page+1, f.Frame.X, f.Frame.Y, f.Frame.Width, f.Frame.Height, f.Rotated,
		f.Offset.X, f.Offset.Y, f.Source.Width, f.Source.Height)
	if f.Pivot != nil {
		t.addf(", pivot = %s", luaPosition(spec.Position(*f.Pivot)))
	}
	if f.NineSlice != nil {
		t.addf(", nineSlice = %s", luaEdges(f.NineSlice))
	}
	if f.Padding != nil {
		t.addf(", padding = %s", luaEdges(f.Padding))
	}
	if f.Slices != nil {
		t.addf(", slices = %s", luaMap(*f.Slices, luaRect))
	}
	if f.Points != nil {
		t.addf(", points = %s", luaMap(*f.Points, luaPosition))
	}
	t.add(" }")
}

func luaMap[T any](items map[string]T, spell func(T) string) string {
	return "{ " + list(slices.Sorted(maps.Keys(items)), func(name string) string {
		return "[" + luaString(name) + "] = " + spell(items[name])
	}) + " }"
}

func luaPosition(p spec.Position) string {
	return fmt.Sprintf("{ x = %s, y = %s }", number(p.X), number(p.Y))
}

func luaRect(r spec.Rect) string {
	return fmt.Sprintf("{ x = %d, y = %d, width = %d, height = %d }", r.X, r.Y, r.Width, r.Height)
}

func luaEdges(n *spec.NineSlice) string {
	return fmt.Sprintf("{ left = %d, top = %d, right = %d, bottom = %d }", n.Left, n.Top, n.Right, n.Bottom)
}

func (t *text) luaAnimation(a *spec.Animation) {
	t.addf("[%s] = { frames = { %s }, durations = { %s }, loop = %t", luaString(a.Name), list(a.Frames, luaString),
		list(durations(a), func(ms float64) string { return rounded(ms / 1000) }), loops(a))
	if a.Next != "" {
		t.addf(", next = %s", luaString(a.Next))
	}
	t.add(" }")
}

func luaString(s string) string { return escapedString(s, `\%03d`) }
