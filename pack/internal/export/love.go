package export

import (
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
	t.addf("-- %s\nreturn {\n  scale = %s,\n  premultiplied = %t,\n  pages = {\n", generated, number(j.scale()), m.Premultiplied)
	for _, p := range m.Pages {
		t.addf("    { image = %s, width = %d, height = %d", luaString(p.Image), p.Width, p.Height)
		if len(p.Maps) > 0 {
			t.addf(", maps = { %s }", list(slices.Sorted(maps.Keys(p.Maps)), func(suffix string) string {
				return "[" + luaString(suffix) + "] = " + luaString(p.Maps[suffix])
			}))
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
	if p := f.Pivot; p != nil {
		t.addf(", pivot = { x = %s, y = %s }", number(p.X), number(p.Y))
	}
	if n := f.NineSlice; n != nil {
		t.addf(", nineSlice = { left = %d, top = %d, right = %d, bottom = %d }", n.Left, n.Top, n.Right, n.Bottom)
	}
	t.add(" }")
}

func (t *text) luaAnimation(a *spec.Animation) {
	t.addf("[%s] = { frames = { %s }, durations = { %s }, loop = %t", luaString(a.Name), list(a.Frames, luaString),
		list(durations(a), func(ms float64) string { return rounded(ms / 1000) }), loops(a))
	if a.Next != "" {
		t.addf(", next = %s", luaString(a.Next))
	}
	t.add(" }")
}

func luaString(s string) string {
	t := text(`"`)
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			t = append(t, '\\', c)
		case c < ' ' || c == 0x7f:
			t.addf(`\%03d`, c)
		default:
			t = append(t, c)
		}
	}
	return string(t) + `"`
}
