package export

import (
	"fmt"
	"strconv"

	"github.com/packrat-build/packrat/internal/spec"
)

var nacatamalon = format{
	spec.Format{Name: "nacatamalon", Files: map[string]string{"nacatamalon": ".atlas"}, PerPage: true, WholeRuns: true},
	writeNacatamalon,
}

func writeNacatamalon(j *job) {
	pages := sheetFiles(j.Manifest)
	sequences := sequencesByPage(j, len(pages))
	for p, s := range pages {
		var t text
		t.addf("{\n  \"format\": 1,\n  \"kind\": \"atlas\",\n  \"texture\": %s,\n", quote(s.Image))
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
		t.add(`  "sequences": {`)
		for i, a := range sequences[p] {
			t.item(i, "    ")
			keys, fps := steady(&a)
			t.addf(`%s: {"frames": [%s], "fps": %s, "loop": %t`, quote(a.Name), list(keys, refer), number(fps), loops(&a))
			if a.Next != "" {
				t.addf(`, "next": %s`, quote(a.Next))
			}
			t.add("}")
		}
		t.end(len(sequences[p]), "  ", "}\n}\n")
		j.emit(p, t)
	}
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
