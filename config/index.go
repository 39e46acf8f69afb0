package config

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/build/index"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

// Index is one file that names every atlas and group, from an [[index]] table.
type Index struct {
	index.Options
	File string // absolute and clean
	Base string // likewise; the folder from which its paths start
	Line int    // of its header
}

// Indexes returns the project's indexes, in the order written.
func (p *Project) Indexes() []Index { return slices.Clone(p.indexes) }

var indexKeys = keyTable[Index]{
	wordKey("format", "the kind of index to write", func(x *Index) *string { return &x.Format }, index.Formats()...),
	newKey("file", "the path to write the index to", someText, func(d *decoder, v *value, x *Index) { d.path(v, &x.File) }).
		required(`an index needs file, the path to write it to, such as "public/assets/manifest.json"`),
	newKey("base", "the folder from which its paths and aliases start; by default, its own", someText,
		func(d *decoder, v *value, x *Index) { d.path(v, &x.Base) }),
	newKey("bundles", "the bundles to list first, in this order, even if they are empty", oneOrList(someText, 0, unbounded),
		func(d *decoder, v *value, x *Index) {
			for _, item := range v.list() {
				name, _ := d.text(item)
				x.Bundles = append(x.Bundles, name)
			}
		}),
	newKey("aliases", "the names that each asset has beside its path, where no other asset has them", oneOrList(oneWord(index.AliasKinds...), 0, unbounded),
		func(d *decoder, v *value, x *Index) {
			x.Aliases = make([]string, len(v.list()))
			for i, item := range v.list() {
				d.choice(item, &x.Aliases[i], index.AliasKinds...)
			}
		}).withDefault(func(x *Index) any { return x.Aliases }),
	boolKey("alternatives", "list the sounds that differ only in their extension as one asset", func(x *Index) *bool { return &x.Alternatives }),
	boolKey("source_extensions", "name a converted sound or web font with the extension of its source", func(x *Index) *bool { return &x.SourceExtensions }),
	newKey("asset", "rules that change the assets they match; later rules win", listOf(assetKeys.shape(&index.Rule{}), 0, unbounded),
		func(d *decoder, v *value, x *Index) {
			for _, table := range v.list() {
				var r index.Rule
				assetKeys.read(d, table, "in an asset rule", &r)
				x.Rules = append(x.Rules, r)
			}
		}),
}

var assetKeys = keyTable[index.Rule]{
	newKey("match", "globs on the paths of the assets to change, relative to the base", someGlobs,
		func(d *decoder, v *value, r *index.Rule) {
			for _, item := range d.some(v) {
				r.Match = append(r.Match, d.nameGlob(item))
			}
		}).required(`an asset rule needs match, such as match = "fonts/*.ttf"`),
	newKey("alias", "the name from which the asset's aliases are made, in place of its path", someText,
		func(d *decoder, v *value, r *index.Rule) { r.Alias, _ = d.text(v) }),
	newKey("bundle", "the bundle that lists the asset, in place of that of its atlas or group", someText,
		func(d *decoder, v *value, r *index.Rule) { r.Bundle, _ = d.text(v) }),
	newKey("data", `a JSON object for PixiJS's loader, in which "{frames}" becomes the keys of an atlas`, someText, (*decoder).assetData),
	newKey("listed", "whether the index names the asset; its files are written either way", onOrOff,
		func(d *decoder, v *value, r *index.Rule) { d.optional(v, &r.Listed) }),
}

// assetData takes JSON and not a table, since the keys of a table lose their letter case.
func (d *decoder) assetData(v *value, r *index.Rule) {
	var object map[string]json.RawMessage
	if !v.isText() || json.Unmarshal([]byte(v.text), &object) != nil || object == nil {
		d.fail(v, `must be a JSON object between single quotes, such as '{"family": "Title"}', not %s`, v)
	}
	r.Data = v.text
}

func newIndex() *Index {
	return &Index{Options: index.Options{Format: index.Formats()[0], Aliases: index.AliasKinds[:1], Alternatives: true}}
}

func (d *decoder) index(table *value, p *Project) {
	x := newIndex()
	x.Line = table.line
	indexKeys.read(d, table, "in [[index]]", x)
	file := x.File
	if file == "" {
		return
	}
	x.File = absolute(d.dir, file)
	x.Base = absolute(d.dir, cmp.Or(x.Base, filepath.Dir(x.File)))
	if x.SourceExtensions && !x.Alternatives {
		d.failAt(table.byKey["source_extensions"].line, "source_extensions gives the encodings of a sound one name, so it needs alternatives; drop one of the two")
	}
	if x.Format != "pixi" {
		d.refusePixiKeys(table, "aliases")
		if rules := table.byKey["asset"]; rules != nil {
			for _, rule := range rules.list() {
				d.refusePixiKeys(rule, "alias", "data")
			}
		}
	}
	line := table.byKey["file"].line
	if fault := filename.Fault(filepath.Base(x.File)); fault != "" {
		d.failAt(line, "file %q %s", file, fault)
	}
	if slices.ContainsFunc(p.indexes, func(other Index) bool { return fold(other.File) == fold(x.File) }) {
		d.failAt(line, "another index is written to %s; give each a file of its own", file)
	}
	if needed := index.Needs(x.Format); needed != "" {
		for _, b := range p.blocks {
			if b.treatment == nil && !slices.Contains(b.Formats, needed) {
				d.failAt(b.lineOf("formats"), "the index on line %d names each atlas by its %q manifest; add that to this atlas's formats", x.Line, needed)
			}
		}
	}
	p.indexes = append(p.indexes, *x)
}

func (d *decoder) refusePixiKeys(table *value, keys ...string) {
	for _, key := range keys {
		if v := table.byKey[key]; v != nil {
			d.failAt(v.line, `%s is for an index with format = "pixi"; set that, or drop %[1]s`, key)
		}
	}
}
