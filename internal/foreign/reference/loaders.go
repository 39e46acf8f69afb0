package reference

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/spec"
)

// The formats here tell a loader what to fetch. Their paths start from the game's page, as Folder.SeenFrom allows for.

// packDefaults has the extension that Phaser adds to the key of an entry with no URL.
var packDefaults = map[string]string{
	"image": "png", "spritesheet": "png", "svg": "svg", "json": "json", "animation": "json", "tilemapTiledJSON": "json",
	"tilemapCSV": "csv", "xml": "xml", "text": "txt", "binary": "bin", "glsl": "glsl", "script": "js", "css": "css", "html": "html",
}

// packEntry is a file that an asset pack loads.
type packEntry struct {
	*outline.Node
	folder string // what its section puts before each URL
	first  int    // the position of its first reference
}

// readPack reads an asset pack of Phaser's. A section has "files" or, in Phaser 2, is the list itself.
func readPack(d *Document, root *outline.Node) {
	var entries []packEntry
	for _, section := range append([]*outline.Node{root}, root.Items()...) {
		if section.Name == "files" && section.Get("files") == nil {
			continue // the root has been taken for their section
		}
		folder := section.Get("baseURL").Value() + section.Get("path").Value()
		for _, item := range cmp.Or(section.Get("files"), section).Items() {
			e := packEntry{item, folder, len(d.references)}
			if item.Name == "" && item.Get("type") != nil && item.Get("key") != nil && !isAddress(folder) && d.readPackEntry(e) {
				d.Kind, entries = spec.DocumentPack, append(entries, e)
			}
		}
	}
	d.finish = func(edits *outline.Edits, _ float64, changes []Change) error {
		for _, e := range entries {
			r, now := d.references[e.first], changes[e.first].Path
			switch {
			case now == "" || now == r.Path:
			case r.path == nil:
				edits.Put(e.Node, "url", strconv.Quote(now))
			case e.Get("type").Value() == "multiatlas" && !strings.Contains(e.Get("path").Value(), ":"):
				// That is where its pages are looked for, and a rewritten sheet names them from its own folder.
				edits.SetText(e.Get("path"), path.Join(e.folder, path.Dir(now))+"/")
			}
		}
		return nil
	}
}

// readPackEntry reports whether the entry names a file.
func (d *Document) readPackEntry(e packEntry) bool {
	hasURL := false
	for _, field := range e.Items() {
		if slices.Contains([]string{"url", "urls", "normalMap"}, field.Name) || strings.HasSuffix(field.Name, "URL") && field.Name != "baseURL" {
			hasURL = true
			d.referToURLs(field)
		}
	}
	if usual := packDefaults[e.Get("type").Value()]; !hasURL && usual != "" {
		name := e.Get("key").Value() + "." + cmp.Or(e.Get("extension").Value(), usual)
		d.references = append(d.references, &reference{Reference: spec.Reference{Path: name, Use: spec.UseFile}})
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
