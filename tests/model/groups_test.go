package model_test

import (
	"fmt"
	"path"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// tileset returns a Tiled tileset whose picture is 8 pixels square.
func tileset(side int) []byte {
	return fmt.Appendf(nil, `<tileset name="t" tilewidth="%d" tileheight="%[1]d"><image source="tiles.png" width="8" height="8"/></tileset>`, side)
}

func (w *world) furnishGroups() {
	w.raw["always"] = testart.Sprite(3, 3, 0)
	w.Write("raw/always.png", w.encode(w.raw["always"]))
	w.extra["word.txt"] = []byte("word")
	w.extra["extra/tiles.png"] = testart.PNG(testart.Sprite(8, 8, 0))
	w.extra["extra/tiles.tsx"] = tileset(4)
	w.extra.Write(w.T, w.Dir)
}

// changeRaw saves or deletes a file at the head of the chain. No two have one name, so that they can be flattened.
func (w *world) changeRaw(t *rapid.T) {
	name := rapid.SampledFrom([]string{"x", "y", "deep/w", "deep/er/z"}).Draw(t, "file")
	if w.raw[name] != nil && rapid.Bool().Draw(t, "delete") {
		delete(w.raw, name)
		w.Remove("raw/" + name + ".png")
		return
	}
	w.raw[name] = picture(t)
	w.Write("raw/"+name+".png", w.encode(w.raw[name]))
}

func (w *world) chainedFrames() pictures {
	frames := pictures{}
	for name, m := range w.raw {
		if w.settings["chain flatten"] == "true" {
			name = path.Base(name)
		}
		frames[name] = m
	}
	return frames
}

// changeExtra changes a file of the group "extra", or the one that its program depends on.
func (w *world) changeExtra(t *rapid.T) {
	file := rapid.SampledFrom([]string{"extra/note.txt", "word.txt", "extra/tiles.png", "extra/tiles.tsx"}).Draw(t, "file")
	version := rapid.IntRange(0, 2).Draw(t, "version")
	switch {
	case file == "extra/note.txt" && version == 2:
		delete(w.extra, file)
		w.Remove(file)
		return
	case file == "extra/tiles.png":
		w.extra[file] = testart.PNG(testart.Sprite(8, 8, uint64(version)))
	case file == "extra/tiles.tsx":
		w.extra[file] = tileset(2 << version)
	default:
		w.extra[file] = fmt.Append(nil, "version ", version)
	}
	w.Write(file, w.extra[file])
}
