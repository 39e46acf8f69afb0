package index

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

type phaserFile struct {
	Type        string `json:"type"`
	Key         string `json:"key"`
	URL         any    `json:"url,omitempty"`  // a list, for a sound with alternatives
	Path        string `json:"path,omitempty"` // of an atlas's pages
	TextureURL  string `json:"textureURL,omitempty"`
	AtlasURL    string `json:"atlasURL,omitempty"`
	FontDataURL string `json:"fontDataURL,omitempty"`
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
	keys := phaserKeysOf(bundles)
	sections := map[string]any{}
	for _, b := range bundles {
		files := []phaserFile{}
		for i := range b.assets {
			switch e := &b.assets[i]; {
			case e.Atlas && !e.givesWay():
				files = append(files, phaserAtlas(e.Asset)...)
			case e.Atlas:
			case e.font != nil:
				files = append(files, phaserFont(e, keys.ofFont(e))...)
			case e.soundRank() >= 0 && len(e.Files) > 1:
				files = append(files, phaserFile{Type: "audio", Key: e.Path, URL: urlsOf(e.Files)})
			default:
				file := plainFile(e.Files, lifeSize).Path
				plain := phaserFile{Type: cmp.Or(phaserLoaders[extensionOf(file)], "binary"), Key: e.Path, URL: urlOf(file)}
				files = append(files, plain)
				if whole := phaserDocument(e, keys); whole.Type != "" && whole.Type != plain.Type {
					files = append(files, whole)
				}
			}
		}
		sections[b.name] = map[string]any{"files": files}
	}
	return sections
}

// lifeSize is the scale that is best for Phaser, which draws every pixel at one unit.
const lifeSize = 1

// phaserNotes tells of the pictures that Phaser will draw out of proportion to the others.
func phaserNotes(entries []entry) (notes spec.Problems) {
	var named []File
	nearest := math.Inf(1) // the density that is nearest to life size
	for _, e := range entries {
		if f := plainFile(e.Files, lifeSize); f.Scale != 0 {
			named = append(named, f)
			if math.Abs(f.Scale-lifeSize) < math.Abs(nearest-lifeSize) {
				nearest = f.Scale
			}
		}
	}
	for _, f := range named {
		if f.Scale != nearest {
			return spec.Problems{spec.Problemf("", "it names %s, of density %v, beside files of density %v, and Phaser draws all pixel for pixel; "+
				"give each group and atlas `scales` that yield one density", f.Path, f.Scale, nearest)}
		}
	}
	return nil
}

// plainFile returns the file of a scale, or else of the main one, in the fallback encoding.
func plainFile(files []File, scale float64) File {
	if !slices.ContainsFunc(files, func(f File) bool { return f.Scale == scale }) {
		scale = files[0].Scale
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Scale != scale })
	if at := slices.IndexFunc(files, func(f File) bool { return f.Encoding == "" }); at >= 0 {
		return files[at]
	}
	return files[len(files)-1]
}

// phaserAtlas names an atlas's texture after it, as its animations expect, and those NAME-anims.
func phaserAtlas(a Asset) (files []phaserFile) {
	manifests := a.manifests("phaser")
	for _, f := range manifests {
		switch {
		case f.Scale != plainFile(manifests, lifeSize).Scale || f.Encoding != "":
		case files == nil:
			files = append(files, multiatlas(a.Target, f))
		default:
			files = append(files, phaserFile{Type: "json", Key: a.Target + "-anims", URL: urlOf(f.Path)})
		}
	}
	return files
}

func multiatlas(key string, f File) phaserFile {
	return phaserFile{Type: "multiatlas", Key: key, URL: urlOf(f.Path), Path: urlOf(path.Dir(f.Path)) + "/"}
}

// phaserFont loads a font of an atlas. No pack file can put it on the atlas's texture, so its XML is
// there too, from which the client's addFont does.
func phaserFont(e *entry, key string) []phaserFile {
	files := e.fontFiles(spec.FormatFontXML)
	if len(files) == 0 {
		return nil // The atlas has yet to be built with the font.
	}
	xml := plainFile(files, lifeSize)
	pages := slices.DeleteFunc(slices.Clone(e.Files), func(f File) bool { return !f.IsPage() || f.Page != xml.Page || f.Map != "" })
	return []phaserFile{
		{Type: "bitmapFont", Key: key, TextureURL: urlOf(plainFile(pages, xml.Scale).Path), FontDataURL: urlOf(xml.Path)},
		{Type: "xml", Key: key + ".xml", URL: urlOf(xml.Path)},
	}
}

// phaserDocument loads a file as the map, font or sheet that it is, or has no Type. The last two make a
// texture and read their file again, so they cannot have the key that the plain file has.
func phaserDocument(e *entry, keys *phaserKeys) phaserFile {
	f, key := plainFile(e.Files, lifeSize), stemOf(e.Path)
	if e.Document == spec.DocumentJSONMap {
		return phaserFile{Type: "tilemapTiledJSON", Key: e.Path, URL: urlOf(f.Path)}
	}
	if len(e.pages) == 0 || e.lacksPage || keys.users[key] > 1 {
		return phaserFile{}
	}
	page := urlOf(plainFile(e.pages[0].Files, f.Scale).Path)
	switch {
	case e.Document == spec.DocumentXMLFont && len(e.pages) == 1:
		return phaserFile{Type: "bitmapFont", Key: key, TextureURL: page, FontDataURL: urlOf(f.Path)}
	case e.Document == spec.DocumentSheet, e.Document == spec.DocumentMultiatlas && e.Stale != "" && len(e.pages) == 1:
		return phaserFile{Type: "atlas", Key: key, TextureURL: page, AtlasURL: urlOf(f.Path)}
	case e.Document == spec.DocumentSparrow:
		return phaserFile{Type: "atlasXML", Key: key, TextureURL: page, AtlasURL: urlOf(f.Path)}
	case e.Document == spec.DocumentMultiatlas && e.Stale == "":
		return multiatlas(key, f)
	case e.Document == spec.DocumentMultiatlas:
		return staleMultiatlas(e, multiatlas(key, f))
	}
	return phaserFile{}
}

// staleMultiatlas has Phaser look for the pages in their one folder, or has no Type if their names would not be found there.
func staleMultiatlas(e *entry, file phaserFile) phaserFile {
	dir := path.Dir(e.pages[0].Path)
	if e.Stale != path.Base(e.pages[0].Path) || slices.ContainsFunc(e.pages, func(page *Asset) bool { return path.Dir(page.Path) != dir }) {
		return phaserFile{}
	}
	file.Path = urlOf(path.Dir(e.pages[0].Files[0].Path)) + "/"
	return file
}

// phaserKeys keeps apart the keys that are no paths. Phaser drops a texture whose key is taken.
type phaserKeys struct {
	users map[string]int    // how many assets would like each key
	fonts map[[2]string]int // how many fonts have each bundle and name
}

var phaserTextures = []spec.Document{spec.DocumentXMLFont, spec.DocumentSheet, spec.DocumentSparrow, spec.DocumentMultiatlas}

func phaserKeysOf(bundles []bundle) *phaserKeys {
	k := &phaserKeys{map[string]int{}, map[[2]string]int{}}
	for _, b := range bundles {
		for i := range b.assets {
			switch e := &b.assets[i]; {
			case e.font != nil:
				k.fonts[[2]string{e.Bundle, e.font.Name}]++
			case e.Atlas && !e.givesWay():
				k.users[e.Target]++
			case e.Atlas:
			case slices.Contains(phaserTextures, e.Document):
				k.users[stemOf(e.Path)]++
			default:
				k.users[e.Path]++
			}
		}
	}
	return k
}

// givesWay reports whether an atlas has no frames, and leaves its name to one of its fonts.
func (a *Asset) givesWay() bool {
	return a.OnlyFonts && slices.ContainsFunc(a.Fonts, func(f spec.FontOptions) bool { return f.Name == a.Target })
}

// ofFont returns a font's name or, if that is taken, its path. Fonts in different bundles may share a
// name, as those of two languages do.
func (k *phaserKeys) ofFont(e *entry) string {
	if name := e.font.Name; k.users[name] == 0 && k.fonts[[2]string{e.Bundle, name}] == 1 {
		return name
	}
	return e.Path
}
