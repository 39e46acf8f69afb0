package reference

import (
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/spec"
)

// The formats here have only their names rewritten. Their figures are the game's own coordinates.

// referToMatches adds what the first group of a pattern finds.
func (d *Document) referToMatches(pattern *regexp.Regexp, signsOfParts ...string) {
	use := spec.UseWhole
	if hasAny(signsOfParts...)(d.text) {
		use = spec.UseParts
	}
	for _, at := range pattern.FindAllStringSubmatchIndex(d.text, -1) {
		d.refer(outline.Span(d.text, at[2], at[3]), use)
	}
}

var (
	godotResource = lazy.Regexp(`\[ext_resource [^\n]*?\bpath="([^"\n]*)"`)
	styleURL      = lazy.Regexp(`url\(\s*["']?([^"'()\n]*[^"'()\s])`)
)

func readGodot(d *Document, _ *outline.Node) {
	d.Kind = spec.DocumentScene
	d.referToMatches(godotResource(), "region", "hframes", "vframes", "TileSet")
}

func readStyles(d *Document, _ *outline.Node) {
	d.Kind = spec.DocumentStyles
	d.referToMatches(styleURL(), "background-position", "no-repeat -")
}

func readLevel(d *Document, root *outline.Node) {
	if !slices.ContainsFunc(members(root, "defs", "layerInstances", "tilesets"), func(n *outline.Node) bool { return n != nil }) {
		return
	}
	d.Kind = spec.DocumentLevel
	for _, tileset := range root.Get("tilesets").Items() {
		d.refer(tileset.Get("path"), spec.UseParts)
	}
	root.Walk(func(n *outline.Node) {
		if n.Name == "relPath" || strings.HasSuffix(n.Name, "RelPath") {
			d.refer(n, spec.UseParts)
		}
	})
}

func readModel(d *Document, root *outline.Node) {
	d.Kind = spec.DocumentModel
	for _, list := range members(root, "images", "buffers") {
		for _, item := range list.Items() {
			d.refer(item.Get("uri"), spec.UseWhole)
		}
	}
}

func readDragonBones(d *Document, root *outline.Node) {
	if root.Get("SubTexture") != nil {
		d.Kind = spec.DocumentDragonBones
		r := d.refer(root.Get("imagePath"), spec.UseParts)
		r.Loose, r.Size = true, spec.Size{Width: root.Get("width").Int(), Height: root.Get("height").Int()}
	}
}
