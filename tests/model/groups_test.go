package model_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// tileset returns a Tiled tileset whose picture is 8 pixels square.
func tileset(side int) []byte {
	return fmt.Appendf(nil, `<tileset name="t" tilewidth="%d" tileheight="%[1]d"><image source="tiles.png" width="8" height="8"/></tileset>`, side)
}

// naming has files of the group "extra" that name others: a chain, three that share a page, and two that name each other.
func naming(version int) testart.Tree {
	const sheet = `{"frames": {"a": {"frame": {"x":%d,"y":0,"w":4,"h":4}}}, "meta": {"image": "page.png", "related_multi_packs": [%q]}}`
	return testart.Tree{
		"extra/maps/level.tmx": fmt.Appendf(nil, `<map width="%d" tilewidth="4"><tileset source="../tiles.tsx"/></map>`, version),
		"extra/one.json":       fmt.Appendf(nil, sheet, 2*version, "two.json"),
		"extra/two.json":       fmt.Appendf(nil, sheet, version, "one.json"),
		"extra/note.atlas":     fmt.Appendf(nil, "page.png\nsize: 8, 8\npma: %v\narm\nbounds: 0, 4, 4, 4\n", version == 1),
	}
}

var namedFile = regexp.MustCompile(`(?m)(?:"|^)([\w./@]+\.(?:png|webp|tsx|json))(?:"|$)`)

// namesResolve returns an error unless each file that an output of the group "extra" names is an output too.
func namesResolve(outputs testart.Tree) error {
	for file, data := range outputs {
		if !strings.HasPrefix(file, "extra/") || !slices.Contains([]string{".tmx", ".tsx", ".json", ".atlas"}, path.Ext(file)) {
			continue
		}
		names := namedFile.FindAllSubmatch(data, -1)
		if len(names) == 0 || slices.ContainsFunc(names, func(name [][]byte) bool { return outputs[path.Join(path.Dir(file), string(name[1]))] == nil }) {
			return fmt.Errorf("%s names nothing, or a file that is not there: %s", file, data)
		}
	}
	return nil
}

func (w *world) furnishGroups() {
	w.raw["always"] = testart.Sprite(3, 3, 0)
	w.Write("raw/always.png", w.encode(w.raw["always"]))
	w.extra["word.txt"] = []byte("word")
	w.extra["extra/tiles.png"] = testart.PNG(testart.Sprite(8, 8, 0))
	w.extra["extra/tiles.tsx"] = tileset(4)
	w.extra["extra/page.png"] = w.extra["extra/tiles.png"]
	maps.Copy(w.extra, naming(0))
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
	files := []string{"extra/note.txt", "word.txt", "extra/tiles.png", "extra/tiles.tsx", "extra/page.png"}
	file := rapid.SampledFrom(append(files, slices.Sorted(maps.Keys(naming(0)))...)).Draw(t, "file")
	version := rapid.IntRange(0, 2).Draw(t, "version")
	switch {
	case file == "extra/note.txt" && version == 2:
		delete(w.extra, file)
		w.Remove(file)
		return
	case naming(version)[file] != nil:
		w.extra[file] = naming(version)[file]
	case path.Ext(file) == ".png":
		w.extra[file] = testart.PNG(testart.Sprite(8, 8, uint64(version)))
	case file == "extra/tiles.tsx":
		w.extra[file] = tileset(2 << version)
	default:
		w.extra[file] = fmt.Append(nil, "version ", version)
	}
	w.Write(file, w.extra[file])
}
