package reference

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/spec"
)

// The formats here tell a loader what to fetch. Their paths start from the game's page, as Folder.SeenFrom allows for.

// packDefaults has, for each type of entry, the files that Phaser loads by the entry's key unless it is given their
// URLs. Each is an extension, by the start of its fields' names: "texture" has textureURL and textureExtension.
var packDefaults = map[string]map[string]string{
	"image": {"": "png"}, "spritesheet": {"": "png"}, "svg": {"": "svg"}, "font": {"": "ttf"}, "obj": {"": "obj"},
	"json": {"": "json"}, "animation": {"": "json"}, "pack": {"": "json"}, "multiatlas": {"atlas": "json"}, "audioSprite": {"json": "json"},
	"tilemapTiledJSON": {"": "json"}, "tilemapImpact": {"": "json"}, "tilemapCSV": {"": "csv"},
	"xml": {"": "xml"}, "text": {"": "txt"}, "binary": {"": "bin"}, "glsl": {"": "glsl"},
	"css": {"": "css"}, "html": {"": "html"}, "htmlTexture": {"": "html"},
	"script": {"": "js"}, "plugin": {"": "js"}, "scenePlugin": {"": "js"}, "sceneFile": {"": "js"},
	"atlas":      {"texture": "png", "atlas": "json"},
	"aseprite":   {"texture": "png", "atlas": "json"},
	"atlasXML":   {"texture": "png", "atlas": "xml"},
	"unityAtlas": {"texture": "png", "atlas": "txt"},
	"bitmapFont": {"texture": "png", "fontData": "xml"},
}

// packEntry is an item of an asset pack.
type packEntry struct {
	*outline.Node
	kind    string
	folder  string         // what its section puts before each URL
	first   int            // the position of its first reference
	implied map[int]string // by the position of a reference, the field that it lacks
}

// readPack reads an asset pack of Phaser's. A section has "files" or, in Phaser 2, is the list itself.
func readPack(d *Document, root *outline.Node) {
	var entries []packEntry
	for _, section := range append([]*outline.Node{root}, root.Items()...) {
		if section.Name == "files" && section.Get("files") == nil {
			continue // the root has been taken for their section
		}
		base, folder := section.Get("baseURL").Value(), section.Get("path").Value()
		if isAddress(base) || isAddress(folder) {
			continue
		}
		for _, item := range cmp.Or(section.Get("files"), section).Items() {
			kind := cmp.Or(item.Get("type"), section.Get("defaultType")).Value()
			e := packEntry{item, kind, path.Join(base, folder), len(d.references), map[int]string{}}
			if item.Name == "" && kind != "" && item.Get("key") != nil && d.readPackEntry(e) {
				d.Kind, entries = spec.DocumentPack, append(entries, e)
			}
		}
	}
	d.finish = func(edits *outline.Edits, _ float64, changes []Change) error {
		isNew := func(at int) bool { return changes[at].Path != "" && changes[at].Path != d.references[at].Path }
		for _, e := range entries {
			for _, at := range slices.Sorted(maps.Keys(e.implied)) {
				if isNew(at) {
					edits.Put(e.Node, e.implied[at], strconv.Quote(changes[at].Path))
				}
			}
			if e.kind == "multiatlas" && isNew(e.first) && !strings.Contains(e.Get("path").Value(), ":") {
				// That is where its pages are looked for, and a rewritten sheet names them from its own folder.
				edits.SetText(e.Get("path"), path.Join(e.folder, path.Dir(changes[e.first].Path))+"/")
			}
		}
		return nil
	}
}

// readPackEntry reports whether the entry names a file.
func (d *Document) readPackEntry(e packEntry) bool {
	for _, field := range e.Items() {
		if slices.Contains([]string{"url", "urls", "normalMap"}, field.Name) || strings.HasSuffix(field.Name, "URL") && field.Name != "baseURL" {
			d.referToURLs(field)
		}
	}
	for _, part := range slices.Sorted(maps.Keys(packDefaults[e.kind])) {
		url, extension := part+"URL", part+"Extension"
		if part == "" {
			url, extension = "url", "extension"
		}
		if e.Get(url) == nil && e.Get("url") == nil { // a multiatlas takes either
			name := e.Get("key").Value() + "." + cmp.Or(e.Get(extension).Value(), packDefaults[e.kind][part])
			e.implied[len(d.references)] = url
			d.references = append(d.references, &reference{Reference: spec.Reference{Path: name, Use: spec.UseFile}})
		}
	}
	cells := e.Get("frameConfig")
	if e.Get("frameWidth") != nil {
		cells = e.Node
	}
	for _, r := range d.references[e.first:] {
		if r.Key = e.folder; cells.Get("frameWidth").Int() > 0 {
			r.Use, r.tileset = spec.UseParts, cells
			r.Grid = gridOf(cells.Get("frameWidth"), cmp.Or(cells.Get("frameHeight"), cells.Get("frameWidth")), cells.Get("margin"), cells.Get("spacing"))
		}
	}
	return len(d.references) > e.first
}

// referToURLs adds a URL, or each in a list of alternatives.
func (d *Document) referToURLs(n *outline.Node) {
	if len(n.Items()) == 0 {
		d.refer(n, spec.UseFile)
	}
	for _, item := range n.Items() {
		if item.Name == "" || item.Name == "url" || item.Name == "uri" {
			d.referToURLs(item)
		}
	}
}

// readAudioSprite reads what audiosprite writes for Phaser and for Howler.
func readAudioSprite(d *Document, root *outline.Node) {
	if sounds := cmp.Or(members(root, "resources", "src", "urls")...); sounds != nil && cmp.Or(members(root, "spritemap", "sprite")...).Items() != nil {
		d.Kind = spec.DocumentAudioSprite
		d.referToURLs(sounds)
	}
}
