package index

import (
	"path"
	"slices"
	"strings"
)

type phaserFile struct {
	Type string `json:"type"`
	Key  string `json:"key"`
	URL  string `json:"url"`
	Path string `json:"path,omitempty"` // of an atlas's pages
}

// phaserLoaders names, by extension, the loader for a file. Any other is loaded as binary.
var phaserLoaders = map[string]string{
	".png": "image", ".jpg": "image", ".jpeg": "image", ".webp": "image", ".gif": "image", ".svg": "svg",
	".ogg": "audio", ".mp3": "audio", ".wav": "audio", ".m4a": "audio", ".opus": "audio", ".flac": "audio", ".aac": "audio",
	".mp4": "video", ".webm": "video", ".json": "json", ".tmj": "tilemapTiledJSON", ".xml": "xml", ".tmx": "xml", ".tsx": "xml",
	".txt": "text", ".csv": "text", ".atlas": "text", ".fnt": "text", ".glsl": "text", ".frag": "text", ".vert": "text",
}

// phaser is a pack file for load.pack, with a section for each bundle. Phaser chooses among neither
// scales nor encodings there, so it names the main scale in the fallback encoding.
func phaser(bundles []bundle) any {
	sections := map[string]any{}
	for _, b := range bundles {
		files := []phaserFile{}
		for _, a := range b.assets {
			if a.Atlas {
				files = append(files, phaserAtlas(a.Asset)...)
				continue
			}
			mainScale := slices.DeleteFunc(slices.Clone(a.Files), func(f File) bool { return f.Scale != a.Files[0].Scale })
			url := mainScale[len(mainScale)-1].Path
			loader, known := phaserLoaders[strings.ToLower(path.Ext(url))]
			if !known {
				loader = "binary"
			}
			files = append(files, phaserFile{Type: loader, Key: a.Path, URL: url})
		}
		sections[b.name] = map[string]any{"files": files}
	}
	return sections
}

// phaserAtlas names an atlas's texture after it, as its animations expect, and those NAME-anims.
func phaserAtlas(a Asset) (files []phaserFile) {
	manifests := a.manifests("phaser")
	for _, f := range manifests {
		switch {
		case f.Scale != manifests[0].Scale || f.Encoding != "":
		case files == nil:
			files = append(files, phaserFile{Type: "multiatlas", Key: a.Target, URL: f.Path, Path: path.Dir(f.Path) + "/"})
		default:
			files = append(files, phaserFile{Type: "json", Key: a.Target + "-anims", URL: f.Path})
		}
	}
	return files
}
