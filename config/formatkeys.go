package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// formatKeys say which manifests are written, and what they tell an engine.
var formatKeys = []atlasKey{
	{"formats", shapeList, "manifest formats to write (default packrat)", (*decoder).formatList},
	{"filenames", shapeList, "other names for manifests, as FORMAT=FILE", (*decoder).filenames},
	{"filter", shapeOne, "how the engine samples pages: nearest, linear (default: the format's own)",
		func(d *decoder, v *value, b *block) { d.choice(v, &b.Filter, spec.FilterNearest, spec.FilterLinear) }},
	{"wrap", shapeOne, "axes on which the engine repeats pages: none (default), x, y, xy", (*decoder).wrap},
	{"defold_folder", shapeOne, "the output folder's path in a Defold project, as /assets/hero", (*decoder).defoldFolder},
}

func (d *decoder) defoldFolder(v *value, b *block) {
	folder, ok := d.marked(v, atlasMark)
	if ok {
		b.DefoldFolder = path.Join("/", strings.ReplaceAll(folder, `\`, "/"))
	}
}

func (d *decoder) wrap(v *value, b *block) {
	const none = "none"
	if d.choice(v, &b.Wrap, none, "x", "y", "xy") && b.Wrap == none {
		b.Wrap = ""
	}
}

func (d *decoder) formatList(v *value, b *block) {
	var known []string
	for _, f := range d.formats {
		known = append(known, f.Name)
	}
	b.Formats = []string{}
	for _, item := range v.list() {
		var name string
		if !d.choice(item, &name, known...) {
			b.formatsWrong = true
		} else if !slices.Contains(b.Formats, name) {
			b.Formats = append(b.Formats, name)
		}
	}
}

func (d *decoder) filenames(v *value, b *block) {
	entries := v.items
	switch v.kind {
	case kindTable:
	case kindFlag:
		for _, item := range v.list() {
			key, file, _ := strings.Cut(item.text, "=")
			entries = append(entries, &value{kind: kindFlag, key: item.part(key).word(), text: file})
		}
	default:
		d.fail(v, `must be a table such as { pixi = "sheet.json" }, not %s`, v)
		return
	}
	var known []string
	for _, f := range d.formats {
		known = slices.AppendSeq(known, maps.Keys(f.Files))
	}
	slices.Sort(known)
	b.renames = maps.Clone(b.renames)
	if b.renames == nil {
		b.renames = map[string]rename{}
	}
	for _, entry := range entries {
		file := &value{kind: entry.kind, key: v.key, line: entry.line, text: entry.text, items: entry.items}
		r := rename{line: entry.line}
		switch {
		case v.kind == kindFlag && entry.text == "":
			d.fail(v, "takes FORMAT=FILE, as in pixi=sheet.json, not %q", brief(entry.key))
		case !slices.Contains(known, entry.key):
			d.fail(file, "has no key %q; %s", brief(entry.key), suggest(entry.key, known))
		case d.manifestName(file, &r.file):
			b.renames[entry.key] = r
		}
	}
}

// manifestName reads the name of a manifest, which must not pass for a page.
func (d *decoder) manifestName(v *value, to *string) bool {
	if !d.fileName(v, to, atlasMark) {
		return false
	}
	if ext := sourceExtension(*to); ext != "" && ext != ".atlas" {
		d.fail(v, "%s names a manifest, so it cannot end in %s; %s names the pages", v, path.Ext(*to), d.label("basename"))
		return false
	}
	return true
}
