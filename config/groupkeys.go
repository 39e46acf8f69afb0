package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/filename"
	"github.com/packrat-build/packrat/internal/spec"
)

const defaultTimeout = 10 * time.Minute

// These keys of an atlas mean the same for a group. The second kind are for its loose pictures.
var (
	sharedKeys  = []string{"name", "root", "each", "include", "exclude", "hashed_names"}
	pictureKeys = []string{"image", "scales", "scale_filter", "quality", "compression", "dither", "alpha", "mipmaps", "container"}
)

// group reads one [[files]] table. [defaults] is for atlases only.
func (d *decoder) group(table *value) *block {
	b := newBlock()
	b.line, b.trim, b.treatment = table.line, new(false), &Treatment{Timeout: defaultTimeout}
	t := b.treatment
	known := fields{
		"out":       func(v *value) { d.out(v.part(strings.ReplaceAll(v.text, "{name}", atlasMark)), b) },
		"bundle":    func(v *value) { d.bundle(v, b) },
		"run":       func(v *value) { t.Run = d.program(v) },
		"extension": func(v *value) { t.Extension = d.extension(v) },
		"depends":   func(v *value) { t.depends = d.globs(v) },
		"extrude":   func(v *value) { d.integer(v, &t.Extrude, 1, maxGap) },
		"timeout": func(v *value) {
			var seconds float64
			if d.number(v, &seconds, 0.001, 7*24*3600) {
				t.Timeout = time.Duration(seconds * float64(time.Second))
			}
		},
		"rename": func(v *value) {
			for _, rule := range v.list() {
				b.Renames = d.renameRule(rule, b.Renames)
			}
		},
	}
	for _, name := range slices.Concat(sharedKeys, pictureKeys) {
		known[name] = func(v *value) { findKey(name).read(d, v, b) }
	}
	if !d.table(table, "in [[files]]", known) {
		return b
	}
	for _, item := range table.items {
		b.lines[item.key] = item.line
	}
	d.settleGroup(b)
	b.Formats = nil
	return b
}

// settleGroup checks the keys of a group against each other.
func (d *decoder) settleGroup(b *block) {
	conflict := func(key, other, reason string) {
		if b.has(key) && b.has(other) {
			d.failAt(b.lineOf(key, other), "%s and %s cannot both be set: %s", key, other, reason)
		}
	}
	const oneTreatment = "a group does one thing to its files; make two groups, the second with the first's out as its root"
	conflict("root", "each", "root makes one group, each makes one for every folder it matches")
	conflict("run", "extrude", oneTreatment)
	for _, key := range []string{"rename", "hashed_names"} {
		conflict("extrude", key, "maps name their tilesets and images, so those must keep their names")
	}
	for _, key := range []string{"extension", "depends", "timeout"} {
		if b.has(key) && !b.has("run") {
			d.failAt(b.lineOf(key), "%s is for a group with run; add that, or drop %s", key, key)
		}
	}
	for _, key := range pictureKeys {
		conflict(key, "run", oneTreatment)
		conflict(key, "extrude", oneTreatment)
	}
	if !slices.ContainsFunc(pictureKeys, b.has) {
		return
	}
	// A loose picture is an atlas of one sprite that fills its page.
	b.Padding, b.MaxWidth, b.MaxHeight = 0, spec.MaxSide, spec.MaxSide
	d.settle(b)
	options := b.Options
	options.Name, options.Formats, options.Renames, options.HashedNames = "", nil, nil, false
	b.treatment.Pictures = &options
}

func (d *decoder) program(v *value) (words []string) {
	if v.kind != kindList || len(v.items) == 0 {
		d.fail(v, `must list a program and its arguments, such as ["ffmpeg", "-i", "{in}", "{out}"], not %s; no shell splits it`, v)
		return nil
	}
	for _, item := range v.items {
		if !item.isText() && item.kind != kindNumber || strings.ContainsRune(item.text, 0) {
			d.fail(item, "must hold only text between quotes, not %s", item)
		}
		words = append(words, item.text)
	}
	names := func(mark string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return strings.Contains(word, mark) })
	}
	switch {
	case words[0] == "" || strings.Contains(words[0], "{in}") || strings.Contains(words[0], "{out}"):
		d.fail(v, "must start with the program's own name or path")
	case !names("{out}"):
		d.fail(v, "has no {out}, the path at which the program must write its result; add it as an argument")
	}
	return words
}

func (d *decoder) extension(v *value) string {
	text, ok := d.text(v)
	extension := "." + strings.TrimPrefix(text, ".")
	if fault := filename.Fault("file" + extension); ok && fault != "" {
		d.fail(v, "%s %s", v, fault)
	}
	return extension
}

const defaultBundle = "default"

func (d *decoder) bundle(v *value, b *block) {
	b.bundle, _ = d.marked(v, folderMark)
}

// Bundle returns the name under which an index lists the atlas.
func (a *Atlas) Bundle() string {
	return strings.ReplaceAll(cmp.Or(a.block.bundle, defaultBundle), folderMark, filename.After(a.Root))
}

// isGroup reports whether a only stands for a group while the project is being resolved.
func (a *Atlas) isGroup() bool { return a.block.treatment != nil }

// kind is what messages call the things that a block makes.
func (b *block) kind() string {
	if b.treatment != nil {
		return "group"
	}
	return "atlas"
}
