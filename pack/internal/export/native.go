package export

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/packrat-build/packrat/internal/spec"
)

var native = format{
	spec.Format{Name: "packrat", Files: map[string]string{"packrat": ".json"}, Trim: true, Rotation: spec.Clockwise},
	func(j *job) { j.emit(wholeAtlas, Native(j.Manifest)) },
}

// Native returns m as atlas.json, with one page, frame or animation a line so that diffs are
// small. It runs on every save, so it appends directly instead of reflecting.
func Native(m *spec.Manifest) []byte {
	t := make(text, 0, nativeSize(m))
	t.addNativeHead(m)
	for i := range m.Frames {
		t.item(i, "    ")
		t = appendFrame(t, &m.Frames[i])
	}
	t.end(len(m.Frames), "  ", "],\n  \"animations\": [")
	for i := range m.Animations {
		t.item(i, "    ")
		t = appendAnimation(t, &m.Animations[i])
	}
	t.end(len(m.Animations), "  ", "]")
	if len(m.Fonts) > 0 {
		t.add(",\n  \"fonts\": [")
		for i := range m.Fonts {
			t.item(i, "    ")
			t.addFont(&m.Fonts[i])
		}
		t.end(len(m.Fonts), "  ", "]")
	}
	t.add("\n}\n")
	return t
}

// EditNative returns Native of a manifest without fonts, given that of one which has the same animations and
// frames, except for those at some positions, which are in order. The frames and animations of m are not read.
func EditNative(earlier []byte, m *spec.Manifest, positions []int, frameAt func(int) spec.Frame) []byte {
	var head text
	head.addNativeHead(m)
	pieces := [][]byte{head}
	_, rest, _ := bytes.Cut(earlier, []byte(nativeFramesKey)) // No string holds a line break.
	next := 0                                                 // the frame on the line after the next break
	for _, position := range positions {
		start := 0
		for ; next <= position; next++ {
			start += bytes.IndexByte(rest[start:], '\n') + 1
		}
		line, _, _ := bytes.Cut(rest[start:], []byte("\n"))
		pieces = append(pieces, rest[:start], appendFrame([]byte("    "), new(frameAt(position))))
		rest = rest[start+len(bytes.TrimSuffix(line, []byte(","))):]
	}
	return bytes.Join(append(pieces, rest), nil)
}

const nativeFramesKey = "\n  \"frames\": ["

// addNativeHead writes all that comes before the first frame.
func (t *text) addNativeHead(m *spec.Manifest) {
	t.add("{\n  \"format\": \"packrat\",\n  \"version\": 1,\n")
	if m.Scale != 0 && m.Scale != 1 {
		t.addf("  \"scale\": %s,\n", number(m.Scale))
	}
	if m.Density != 0 {
		t.addf("  \"density\": %s,\n", number(m.Density))
	}
	if m.Premultiplied {
		t.add("  \"premultiplied\": true,\n")
	}
	if m.Filter != "" {
		t.addf("  \"filter\": %s,\n", quote(m.Filter))
	}
	if m.Wrap != "" {
		t.addf("  \"wrap\": %s,\n", quote(m.Wrap))
	}
	if m.Mipmaps {
		t.add("  \"mipmaps\": true,\n")
	}
	t.add(`  "pages": [`)
	for i := range m.Pages {
		t.item(i, "    ")
		*t = appendPage(*t, &m.Pages[i])
	}
	t.end(len(m.Pages), "  ", "],"+nativeFramesKey)
}

// nativeSize is enough room for an ordinary manifest.
func nativeSize(m *spec.Manifest) int {
	n := 256 + 128*len(m.Pages)
	for i := range m.Frames {
		f := &m.Frames[i]
		n += 210 + 2*len(f.Key) + len(f.Name)
		if f.Pivot != nil || f.NineSlice != nil {
			n += 64
		}
	}
	for i := range m.Animations {
		n += 48 + len(m.Animations[i].Name) + 6*len(m.Animations[i].Durations)
	}
	return n
}

func appendInt(b []byte, before string, v int) []byte {
	return strconv.AppendInt(append(b, before...), int64(v), 10)
}

func appendFloat(b []byte, before string, v float64) []byte {
	return strconv.AppendFloat(append(b, before...), v, 'f', -1, 64)
}

func appendString(b []byte, before, v string) []byte { return appendJSON(append(b, before...), v) }

func appendBool(b []byte, before string, v bool) []byte {
	return strconv.AppendBool(append(b, before...), v)
}

func appendPage(b []byte, p *spec.Page) []byte {
	b = appendString(b, `{"image":`, p.Image)
	b = appendInt(b, `,"width":`, p.Width)
	b = appendInt(b, `,"height":`, p.Height)
	if len(p.Maps) > 0 {
		b = appendObject(b, `,"maps":`, p.Maps, appendJSON)
	}
	if len(p.Images) > 0 {
		b = appendObject(b, `,"images":`, p.Images, appendJSON)
	}
	if len(p.MapImages) > 0 {
		b = appendObject(b, `,"mapImages":`, p.MapImages, func(b []byte, images map[string]string) []byte {
			return appendObject(b, "", images, appendJSON)
		})
	}
	return append(b, '}')
}

// appendObject writes the items in the order of their names.
func appendObject[T any](b []byte, before string, items map[string]T, appendItem func([]byte, T) []byte) []byte {
	b = append(append(b, before...), '{')
	for i, name := range slices.Sorted(maps.Keys(items)) {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(appendJSON(b, name), ':')
		b = appendItem(b, items[name])
	}
	return append(b, '}')
}

func appendRect(b []byte, r spec.Rect) []byte {
	b = appendInt(b, `{"x":`, r.X)
	b = appendInt(b, `,"y":`, r.Y)
	b = appendInt(b, `,"width":`, r.Width)
	return append(appendInt(b, `,"height":`, r.Height), '}')
}

func appendPosition(b []byte, p spec.Position) []byte {
	b = appendFloat(b, `{"x":`, p.X)
	return append(appendFloat(b, `,"y":`, p.Y), '}')
}

func appendEdges(b []byte, before string, n *spec.NineSlice) []byte {
	b = appendInt(append(b, before...), `{"left":`, n.Left)
	b = appendInt(b, `,"top":`, n.Top)
	b = appendInt(b, `,"right":`, n.Right)
	return append(appendInt(b, `,"bottom":`, n.Bottom), '}')
}

func appendFrame(b []byte, f *spec.Frame) []byte {
	b = appendString(b, `{"key":`, f.Key)
	b = appendString(b, `,"name":`, f.Name)
	b = appendInt(b, `,"index":`, f.Index)
	b = appendInt(b, `,"page":`, f.Page)
	b = appendRect(append(b, `,"frame":`...), f.Frame)
	b = appendBool(b, `,"rotated":`, f.Rotated)
	b = appendInt(b, `,"source":{"width":`, f.Source.Width)
	b = appendInt(b, `,"height":`, f.Source.Height)
	b = appendInt(b, `},"offset":{"x":`, f.Offset.X)
	b = appendInt(b, `,"y":`, f.Offset.Y)
	b = appendBool(b, `},"trimmed":`, f.Trimmed)
	if f.Pivot != nil {
		b = appendPosition(append(b, `,"pivot":`...), spec.Position(*f.Pivot))
	}
	if f.NineSlice != nil {
		b = appendEdges(b, `,"nineSlice":`, f.NineSlice)
	}
	return append(appendAnnotations(b, f), '}')
}

// appendAnnotations writes the properties of a frame that only a game's own code gives a meaning.
func appendAnnotations(b []byte, f *spec.Frame) []byte {
	if f.Padding != nil {
		b = appendEdges(b, `,"padding":`, f.Padding)
	}
	if f.Slices != nil {
		b = appendObject(b, `,"slices":`, *f.Slices, appendRect)
	}
	if f.Points != nil {
		b = appendObject(b, `,"points":`, *f.Points, appendPosition)
	}
	return b
}

func appendAnimation(b []byte, a *spec.Animation) []byte {
	b = append(appendString(b, `{"name":`, a.Name), `,"frames":[`...)
	for i, key := range a.Frames {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(b, key)
	}
	b = append(b, ']')
	if a.FPS != 0 {
		b = appendFloat(b, `,"fps":`, a.FPS)
	}
	if a.Loop != nil {
		b = appendBool(b, `,"loop":`, *a.Loop)
	}
	if a.Next != "" {
		b = appendString(b, `,"next":`, a.Next)
	}
	if len(a.Durations) > 0 {
		before := `,"durations":[`
		for _, d := range a.Durations {
			b, before = appendInt(b, before, d), ","
		}
		b = append(b, ']')
	}
	return append(b, '}')
}
