package config

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// template is a user's format, with what it says it can express.
type template struct {
	spec.Template
	trim     bool
	rotation spec.Rotation
	line     int
}

func newTemplate() *template { return &template{trim: true, rotation: spec.NoRotation} }

var rotations = []string{spec.NoRotation: "none", spec.Clockwise: "clockwise", spec.CounterClockwise: "counter-clockwise"}

var templateKeys = keyTable[template]{
	newKey("source", "the path of the template file", someText, (*decoder).templateSource).
		required("a template needs source, the path of its text/template file"),
	newKey("file", "the name of the output, in which {atlas} stands for the atlas's name", someText,
		func(d *decoder, v *value, t *template) { d.manifestName(v, &t.File) }).
		required("a template needs file, the name of what it writes"),
	boolKey("per_page", "write one file for each page", func(t *template) *bool { return &t.PerPage }),
	boolKey("trim", "whether the format can describe trimmed sprites", func(t *template) *bool { return &t.trim }),
	newKey("rotate", "the rotation that the format can describe", oneWord(rotations...), (*decoder).templateRotation).
		withDefault(func(t *template) any { return rotations[t.rotation] }),
}

func (d *decoder) templateSource(v *value, t *template) {
	if d.path(v, &t.Source) {
		t.Source = disk.Relative(d.dir, absolute(d.dir, t.Source))
	}
}

func (d *decoder) templateRotation(v *value, t *template) {
	var word string
	if d.choice(v, &word, rotations...) {
		t.rotation = spec.Rotation(slices.Index(rotations, word))
	}
}

func (d *decoder) template(table *value, b *block) {
	t := newTemplate()
	t.line = table.line
	if templateKeys.read(d, table, "in a template", t) {
		b.templates = append(b.templates, *t)
	}
}
