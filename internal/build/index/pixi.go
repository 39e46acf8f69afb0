package index

import (
	"encoding/json"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

type pixiAsset struct {
	Alias []string        `json:"alias"`
	Src   []any           `json:"src"`
	Data  json.RawMessage `json:"data,omitempty"`
}

type pixiBundle struct {
	Name   string      `json:"name"`
	Assets []pixiAsset `json:"assets"`
}

// pixi is a manifest for Assets.init.
func pixi(bundles []bundle) any {
	var listed []pixiBundle
	for _, b := range bundles {
		assets := []pixiAsset{}
		pages := pixiPages(b)
		for _, e := range b.assets {
			if e.rule.Listed != nil || !pages[e.Path] && !e.failsInPixi() {
				assets = append(assets, pixiAsset{e.names, pixiSources(&e), e.withPage(e.withFamily(e.data()))})
			}
		}
		listed = append(listed, pixiBundle{b.name, assets})
	}
	return map[string]any{"bundles": listed}
}

// failsInPixi reports whether PixiJS would ask for a page that is not there, and so fail the whole bundle. Such a
// file is made for Phaser, which is given the picture by the game. Only a sheet can be told of another path.
func (e *entry) failsInPixi() bool {
	switch e.Document {
	case spec.DocumentXMLFont:
		return e.lacksOwnPage || e.Stale != ""
	case spec.DocumentSheet:
		return (e.lacksOwnPage || e.Implied) && e.rule.Data == ""
	}
	return false
}

// withPage tells PixiJS where the page of a sheet with a stale path is.
func (e *entry) withPage(data json.RawMessage) json.RawMessage {
	if e.Stale == "" || e.Document != spec.DocumentSheet || len(e.pages) == 0 {
		return data
	}
	page := plainFile(e.pages[0].Files, e.Files[0].Scale).Path
	return withField(data, "imageFilename", urlOf(disk.Relative(path.Dir(e.Files[0].Path), page)))
}

// withField adds a text to an asset's data, which is an object or empty, unless a rule has set it.
func withField(data json.RawMessage, name, value string) json.RawMessage {
	fields := map[string]json.RawMessage{}
	if _ = json.Unmarshal(data, &fields); fields[name] == nil {
		fields[name], _ = json.Marshal(value)
		data, _ = json.Marshal(fields)
	}
	return data
}

// pixiPages returns the pictures that a bundle's other assets fetch, and that it would harm to list.
//
// Spine's loader fetches its pages with the alpha mode that the atlas gives. As assets they would load
// first as plain pictures, and be premultiplied twice. The page of a sheet or a font loads once either way,
// and so keeps its aliases, unless it has several files, of which PixiJS might choose another.
func pixiPages(b bundle) map[string]bool {
	pages, needed := map[string]bool{}, map[string]bool{}
	for _, e := range b.assets {
		fetches := slices.Contains(pixiDocuments[e.Document], extensionOf(e.Path))
		for _, page := range e.pages {
			switch {
			case e.Document == spec.DocumentPack:
			case !fetches:
				needed[page.Path] = true // by the game, which draws a map with it
			case e.Document == spec.DocumentAtlas || len(page.Files) > 1:
				pages[page.Path] = pages[page.Path] || e.Document == spec.DocumentAtlas
			}
		}
	}
	for page, isSpines := range pages {
		pages[page] = isSpines || !needed[page]
	}
	return pages
}

// pixiDocuments holds the kinds whose pages PixiJS fetches, and the extensions by which it knows them.
var pixiDocuments = map[spec.Document][]string{
	spec.DocumentAtlas:   {".atlas"},
	spec.DocumentSheet:   {".json"},
	spec.DocumentFont:    {".fnt", ".xml"},
	spec.DocumentXMLFont: {".fnt", ".xml"},
}
