package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

const (
	defaultTimeout = 10 * time.Minute
	maxTimeout     = 7 * 24 * time.Hour

	// groupMark is what atlasMark is called in a group's out.
	groupMark = "{name}"
)

// pictureKeys are the keys of an atlas that a group has for its loose pictures.
var pictureKeys = []string{"image", "scales", "scale_filter", "quality", "compression", "dither", "alpha", "color", "density", "mipmaps", "container"}

var bundleKey = newKey("bundle", "the section of the index that lists these outputs", someText, (*decoder).bundle).
	withDefault(func(*block) any { return defaultBundle })

// groupKeys are the keys of [[files]].
var groupKeys = slices.Concat(atlasKeys.only("name", "root", "each", "include", "exclude"), atlasKeys.only(pictureKeys...), keyTable[block]{
	bundleKey,
	renameKey,
	atlasKeys.find("hashed_names").withHelp("put a hash of its content in each output's name"),
	newKey("out", "the output folder, in which {name} stands for the group's name", someText,
		func(d *decoder, v *value, b *block) {
			d.out(v.part(strings.ReplaceAll(v.text, groupMark, atlasMark)), b)
		}).
		withDefault(func(b *block) any { return strings.ReplaceAll(b.out, atlasMark, groupMark) }),
	newKey("run", "a program to start for each file, and its arguments, in which {in}, {out}, {outdir} and {outstem} stand for paths",
		listOf(either(textOrEmpty, shape{Type: "number"}), 2, unbounded),
		func(d *decoder, v *value, b *block) { b.treatment.Run = d.program(v) }),
	newKey("extension", "the extension of the program's outputs; by default, each file keeps its own", someText,
		func(d *decoder, v *value, b *block) { b.treatment.Extension = d.extension(v) }),
	newKey("depends", "globs of other files that the program reads, relative to the project", anyGlobs,
		func(d *decoder, v *value, b *block) { b.treatment.depends = d.globs(v) }),
	numberKey("timeout", "the seconds that the program may take for one file", time.Millisecond.Seconds(), maxTimeout.Seconds(),
		func(b *block, seconds float64) { b.treatment.Timeout = time.Duration(seconds * float64(time.Second)) }).
		withDefault(func(b *block) any { return b.treatment.Timeout.Seconds() }),
	intKey("extrude", "times to repeat the edge pixels of each tile in Tiled tilesets", 1, maxGap,
		func(b *block) *int { return &b.treatment.Extrude }),
})

func newGroupBlock() *block {
	b := newBlock()
	b.treatment = &Treatment{Timeout: defaultTimeout}
	return b
}

// group reads one [[files]] table. [defaults] is for atlases only.
func (d *decoder) group(table *value) *block {
	b := newGroupBlock()
	b.line = table.line
	if !groupKeys.read(d, table, "in [[files]]", b) {
		return b
	}
	b.noteLines(table)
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
	const oneTreatment = "a group that runs a program does nothing else to its files; make two groups, the second with the first's out as its root"
	conflict("root", "each", "root makes one group, each makes one for every folder it matches")
	conflict("run", "extrude", oneTreatment)
	for _, key := range []string{"extension", "depends", "timeout"} {
		if b.has(key) && !b.has("run") {
			d.failAt(b.lineOf(key), "%s is for a group with run; add that, or drop %s", key, key)
		}
	}
	for _, key := range pictureKeys {
		conflict(key, "run", oneTreatment)
	}
	if !slices.ContainsFunc(pictureKeys, b.has) {
		return
	}
	// A loose picture is an atlas of one sprite that fills its page.
	b.Loose, b.Padding, b.MaxWidth, b.MaxHeight = true, 0, spec.MaxSide, spec.MaxSide
	d.settle(b)
	options := b.Options
	options.Name, options.Formats, options.Renames, options.HashedNames = "", nil, nil, spec.HashNone
	b.treatment.Pictures, b.treatment.PNGByDefault = &options, !b.has("image")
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
