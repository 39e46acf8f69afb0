package config

import (
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/filename"
	"github.com/packrat-build/packrat/internal/index"
)

// Index is one file that names every atlas and group, from an [[index]] table.
type Index struct {
	Format string // "packrat", "pixi" or "phaser"
	File   string // absolute and clean
	Line   int    // of its header
}

// Indexes returns the project's indexes, in the order written.
func (p *Project) Indexes() []Index { return slices.Clone(p.indexes) }

func (d *decoder) index(table *value, p *Project) {
	x := Index{Format: index.Formats()[0], Line: table.line}
	var file string
	if !d.table(table, "in [[index]]", fields{
		"format": func(v *value) { d.choice(v, &x.Format, index.Formats()...) },
		"file":   func(v *value) { d.path(v, &file) },
	}) {
		return
	}
	d.needs(table, "file", `an index needs file, the path to write it to, such as "public/assets/manifest.json"`)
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
	p.indexes = append(p.indexes, x)
}
