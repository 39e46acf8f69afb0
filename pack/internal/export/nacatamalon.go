package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

var nacatamalon = format{
	spec.Format{Name: "nacatamalon", Files: map[string]string{"nacatamalon": ".atlas"}, WholeRuns: true},
	writeNacatamalon,
}

func writeNacatamalon(j *job) {
	pages := sheetFiles(j.Manifest)
	sequences := sequencesByPage(j, len(pages))
	// The engine refuses a document that names no texture, as an empty atlas's would.
	var standIn []File
	if len(j.Manifest.Pages) == 0 {
		pages[0].Image = j.hashed(j.Options.Basename+j.Suffix+".empty", ".png")
		standIn = []File{{Name: pages[0].Image, Data: []byte(clearPixel)}}
	}
	for p, s := range pages {
		var t text
		t.addf("{\n  \"format\": 1,\n  \"kind\": \"atlas\",\n  \"texture\": %s,\n", quote(escapeTexture(s.Image)))
		refer := quote
		if p < len(j.Grids) && fillsCells(s.frames, j.Grids[p]) {
			g, n := j.Grids[p], len(s.frames)
			t.addf(`  "grid": {"frameWidth": %d, "frameHeight": %d, "columns": %d, "rows": %d, "margin": %d, "spacing": %d, "count": %d},`+"\n",
				g.FrameWidth, g.FrameHeight, g.Columns, (n+g.Columns-1)/g.Columns, g.Margin, g.Spacing, n)
			cells := make(map[string]int, n)
			for i, f := range s.frames {
				cells[f.Key] = i
			}
			refer = func(key string) string { return strconv.Itoa(cells[key]) }
		} else {
			t.add(`  "packed": {`)
			for i, f := range s.frames {
				t.item(i, "    ")
				t.addf(`%s: {"x": %d, "y": %d, "w": %d, "h": %d}`, quote(f.Key), f.Frame.X, f.Frame.Y, f.Frame.Width, f.Frame.Height)
			}
			t.end(len(s.frames), "  ", "},\n")
		}
		t.points(s.frames, refer)
		t.add(`  "sequences": {`)
		for i := range sequences[p] {
			t.item(i, "    ")
			t.sequence(&sequences[p][i], refer)
		}
		t.end(len(sequences[p]), "  ", "}\n}\n")
		j.emit(p, t)
	}
	j.files = append(j.files, standIn...)
}

// clearPixel is a PNG file of one transparent pixel.
const clearPixel = "\x89PNG\r\n\x1a\n" +
	"\x00\x00\x00\x0dIHDR\x00\x00\x00\x01\x00\x00\x00\x01\x08\x06\x00\x00\x00\x1f\x15\xc4\x89" +
	"\x00\x00\x00\x0bIDAT\x78\x9c\x63\x60\x00\x02\x00\x00\x05\x00\x01\x7a\x5e\xab\x3f" +
	"\x00\x00\x00\x00IEND\xaeB\x60\x82"

// escapeTexture encodes what the engine would take for the syntax of a URL.
var escapeTexture = strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F").Replace

// points writes the named points of the frames that have any. Refer spells a frame's name or number.
func (t *text) points(frames []*spec.Frame, refer func(key string) string) {
	frames = slices.DeleteFunc(slices.Clone(frames), func(f *spec.Frame) bool { return f.Points == nil })
	if len(frames) == 0 {
		return
	}
	t.add(`  "points": {`)
	for i, f := range frames {
		key := refer(f.Key)
		if !strings.HasPrefix(key, `"`) {
			key = quote(key)
		}
		t.item(i, "    ")
		*t = appendObject(*t, key+": ", *f.Points, appendPosition)
	}
	t.end(len(frames), "  ", "},\n")
}

func (t *text) sequence(a *spec.Animation, refer func(key string) string) {
	keys, fps := steady(a)
	passes := ""
	// A rule may have changed whether the animation loops, and then it stays unrolled.
	if p := a.Passes; p != nil && !uneven(a) && p.Length <= len(keys) && loops(a) == (p.Repeat < 0) {
		keys = keys[:p.Length]
		if p.Repeat > 0 {
			passes = fmt.Sprintf(`, "repeat": %d`, p.Repeat)
		}
		if p.Yoyo {
			passes += `, "yoyo": true`
		}
	}
	t.addf(`%s: {"frames": [%s], "fps": %s, "loop": %t%s`, quote(a.Name), list(keys, refer), number(fps), loops(a), passes)
	if a.Next != "" {
		t.addf(`, "next": %s`, quote(a.Next))
	}
	t.add("}")
}

// sequencesByPage gives each animation to its page, without a `next` that leads nowhere.
func sequencesByPage(j *job, pages int) [][]spec.Animation {
	const wayOut = "; the format has one texture, so raise max_size or split the atlas"
	byKey := framesByKey(j.Manifest)
	home := make(map[string]int, len(j.Manifest.Animations))
	for _, a := range j.Manifest.Animations {
		if page, whole := pageOf(&a, byKey); whole {
			home[a.Name] = page
		} else {
			j.refuse("animation", a.Name, "its frames lie on several pages"+wayOut)
		}
	}
	sequences := make([][]spec.Animation, pages)
	for _, a := range j.Manifest.Animations {
		page, whole := home[a.Name]
		if !whole {
			continue
		}
		if next, exists := home[a.Next]; !exists {
			a.Next = ""
		} else if next != page {
			j.refuse("animation", a.Name, fmt.Sprintf("its next, %q, lies on another page", a.Next)+wayOut)
		}
		sequences[page] = append(sequences[page], a)
	}
	return sequences
}

// fillsCells reports whether frame i is exactly cell i of g, for every frame.
func fillsCells(frames []*spec.Frame, g spec.Grid) bool {
	if len(frames) == 0 || g.Columns < 1 {
		return false
	}
	for i, f := range frames {
		cell := spec.Rect{
			X:     g.Margin + i%g.Columns*(g.FrameWidth+g.Spacing),
			Y:     g.Margin + i/g.Columns*(g.FrameHeight+g.Spacing),
			Width: g.FrameWidth, Height: g.FrameHeight,
		}
		if f.Frame != cell {
			return false
		}
	}
	return true
}
