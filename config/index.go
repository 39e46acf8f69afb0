package config

import (
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/build/index"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

// Index is one file that names every atlas and group, from an [[index]] table.
type Index struct {
	Format string // "packrat", "pixi" or "phaser"
	File   string // absolute and clean
	Line   int    // of its header
}

// Indexes returns the project's indexes, in the order written.
func (p *Project) Indexes() []Index { return slices.Clone(p.indexes) }

var indexKeys = keyTable[Index]{
	wordKey("format", "the kind of index to write", func(x *Index) *string { return &x.Format }, index.Formats()...),
	newKey("file", "the path to write the index to", someText, func(d *decoder, v *value, x *Index) { d.path(v, &x.File) }).
		required(`an index needs file, the path to write it to, such as "public/assets/manifest.json"`),
}

func newIndex() *Index { return &Index{Format: index.Formats()[0]} }

func (d *decoder) index(table *value, p *Project) {
	x := newIndex()
	x.Line = table.line
	indexKeys.read(d, table, "in [[index]]", x)
	file := x.File
	if file == "" {
		return
	}
	x.File = absolute(d.dir, file)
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
