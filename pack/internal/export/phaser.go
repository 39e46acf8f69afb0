package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Phaser parses rotated frames but draws them wrongly, so the format declares no rotation.
var phaser = format{
	spec.Format{Name: "phaser", Files: map[string]string{"phaser": ".phaser.json", "phaser-anims": ".anims.json"}, Trim: true, Premultiplies: spec.PremultipliesAlways},
	writePhaser,
}

func writePhaser(j *job) {
	for i := range j.Manifest.Frames {
		switch key := j.Manifest.Frames[i].Key; key {
		case "__BASE", "__proto__", "hasOwnProperty":
			j.refuse("frame", key, "Phaser reserves that name; rename it")
		}
	}
	writeMultiatlas(j)
	j.add(j.fileName("phaser-anims", wholeAtlas), phaserAnimations(j))
	j.forEachEncoding(writeMultiatlas)
}

func writeMultiatlas(j *job) {
	t := text("{\n  \"textures\": [")
	for p, s := range sheets(j.Manifest) {
		t.item(p, "    ")
		t.addf("{\n      \"image\": %s,\n", quote(urlOf(s.Image)))
		if image := normalMap(s.Page); image != "" {
			t.addf("      \"normalMap\": %s,\n", quote(urlOf(image)))
		}
		for _, property := range pageProperties(j, s.Page) {
			t.add("      " + property + ",\n")
		}
		t.addf("      \"format\": \"RGBA8888\",\n      \"size\": {\"w\": %d, \"h\": %d},\n      \"scale\": %s,\n      \"frames\": ",
			s.Width, s.Height, number(j.scale()))
		t.frameArray(s.frames, "      ", phaserExtras)
		t.add("\n    }")
	}
	t.end(len(j.Manifest.Pages), "  ", "],\n  \"meta\": {\"app\": \"packrat\", \"version\": \"1.0\"}\n}\n")
	j.emit(wholeAtlas, t)
}

// phaserAnimations writes the input of anims.fromJSON. It takes the texture's key to be the
// atlas's name.
func phaserAnimations(j *job) []byte {
	animations, texture := played(j.Manifest), quote(j.Options.Name)
	t := text("{\n  \"anims\": [")
	for i, a := range animations {
		if a.Name == "__proto__" || a.Name == "hasOwnProperty" {
			j.refuse("animation", a.Name, "Phaser reserves that name; rename it")
		}
		repeat := 0
		if loops(a) {
			repeat = -1
		}
		t.item(i, "    ")
		t.addf(`{"key": %s, "type": "frame", "frameRate": %s, "repeat": %d, "frames": [`, quote(a.Name), rounded(frameRate(a)), repeat)
		varies := uneven(a)
		for n, key := range a.Frames {
			t.item(n, "      ")
			t.addf(`{"key": %s, "frame": %s`, texture, quote(key))
			// A frame with a duration ignores the frameRate that a game passes to play.
			if varies {
				t.addf(`, "duration": %d`, max(a.Durations[n], 1))
			}
			t.add("}")
		}
		t.end(len(a.Frames), "    ", "]}")
	}
	t.end(len(animations), "  ", "]\n}\n")
	return t
}

func phaserExtras(t *text, f *spec.Frame) {
	if p := f.Pivot; p != nil {
		t.addf(`,"pivot":{"x":%s,"y":%s}`, number(p.X), number(p.Y))
	}
	if n := f.NineSlice; n != nil {
		t.addf(`,"scale9Borders":{"x":%d,"y":%d,"w":%d,"h":%d}`,
			n.Left, n.Top, f.Source.Width-n.Left-n.Right, f.Source.Height-n.Top-n.Bottom)
	}
}

// normalMap returns the companion of p whose suffix is a usual one for normals, or "".
func normalMap(p spec.Page) string {
	for _, suffix := range slices.Sorted(maps.Keys(p.Maps)) {
		switch strings.ToLower(strings.TrimLeft(suffix, "_-. ")) {
		case "n", "nrm", "norm", "normal", "normals", "normalmap":
			return p.Maps[suffix]
		}
	}
	return ""
}
