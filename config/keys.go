package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/filename"
	"github.com/packrat-build/packrat/internal/spec"
)

// Key describes an atlas key that Single takes.
type Key struct {
	Name string // as in the config file; its flag has - for _
	Help string
	Bool bool // takes true or false
}

// Keys returns the atlas keys that Single takes.
func Keys() []Key {
	var keys []Key
	for _, k := range atlasKeys {
		if k.help != "" {
			keys = append(keys, Key{Name: k.name, Help: k.help, Bool: k.shape == shapeBool})
		}
	}
	return keys
}

type shape uint8

const (
	shapeOne shape = iota
	shapeBool
	shapeList // a repeated flag adds to it
)

type atlasKey struct {
	name  string
	shape shape
	help  string // empty for a key that has no flag
	read  func(*decoder, *value, *block)
}

const (
	maxGap      = 1024 // padding, border and extrude
	maxVariants = 16   // scales, and companion maps
)

var atlasKeys = []atlasKey{
	{"name", shapeOne, "name of the atlas (default: the folder's)",
		func(d *decoder, v *value, b *block) { d.fileName(v, &b.Name, folderMark) }},
	{"root", shapeOne, "", func(d *decoder, v *value, b *block) { b.root, b.each = "", nil; d.path(v, &b.root) }},
	{"each", shapeOne, "", func(d *decoder, v *value, b *block) { b.root, b.each = "", d.each(v) }},
	{"include", shapeList, "globs of the files to pack (default: every supported file)", (*decoder).include},
	{"exclude", shapeList, "globs of the files and folders to skip",
		func(d *decoder, v *value, b *block) { b.exclude = d.globs(v) }},
	{"out", shapeOne, "", (*decoder).out},
	{"basename", shapeOne, "stem of the output files (default atlas)",
		func(d *decoder, v *value, b *block) { d.fileName(v, &b.Basename, atlasMark) }},
	{"formats", shapeList, "manifest formats to write (default packrat)", (*decoder).formatList},
	{"filenames", shapeList, "other names for manifests, as FORMAT=FILE", (*decoder).filenames},
	{"max_size", shapeOne, "largest page, as 2048 or 1024x512 (default 2048)", (*decoder).maxSize},
	boolKey("multipack", "add pages as needed (default true)", func(b *block) *bool { return &b.Multipack }),
	intKey("padding", "pixels between sprites (default 2)", 0, maxGap, func(b *block) *int { return &b.Padding }),
	intKey("border", "pixels between sprites and the page's edge", 0, maxGap, func(b *block) *int { return &b.Border }),
	intKey("extrude", "times to repeat each sprite's edge pixels", 0, maxGap, func(b *block) *int { return &b.extrude }),
	{"trim", shapeBool, "cut off transparent edges (default: on where every format can express it)",
		func(d *decoder, v *value, b *block) { d.optional(v, &b.trim) }},
	intKey("trim_threshold", "alpha at or below this is trimmed", 0, 254, func(b *block) *int { return &b.TrimThreshold }),
	boolKey("rotate", "turn sprites where that packs tighter", func(b *block) *bool { return &b.rotate }),
	boolKey("dedupe", "store equal sprites once (default true)", func(b *block) *bool { return &b.Dedupe }),
	boolKey("power_of_two", "make page sides powers of two", func(b *block) *bool { return &b.PowerOfTwo }),
	boolKey("square", "make pages square", func(b *block) *bool { return &b.Square }),
	intKey("multiple_of", "make page sides multiples of this", 1, spec.MaxSide, func(b *block) *int { return &b.MultipleOf }),
	wordKey("layout", "arrangement of sprites", func(b *block) *string { return &b.Layout }, spec.LayoutPacked, spec.LayoutGrid),
	wordKey("alpha", "colour under transparent pixels", func(b *block) *string { return &b.Alpha },
		spec.AlphaClear, spec.AlphaKeep, spec.AlphaBleed, spec.AlphaPremultiply),
	wordKey("image", "kind of page", func(b *block) *string { return &b.Image }, spec.ImagePNG, spec.ImageWebP, spec.ImageJPEG),
	wordKey("compression", "effort spent on small pages", func(b *block) *string { return &b.Compression },
		spec.CompressionFast, spec.CompressionBest),
	intKey("quality", "quality of JPEG pages, 1 to 100 (default 90)", 1, 100, func(b *block) *int { return &b.Quality }),
	boolKey("hashed_names", "put a hash of its content in each page's name", func(b *block) *bool { return &b.HashedNames }),
	{"scales", shapeList, "sizes to write, as 1,0.5 (default 1)", (*decoder).scales},
	wordKey("scale_filter", "how sprites are scaled", func(b *block) *string { return &b.ScaleFilter }, spec.FilterSmooth, spec.FilterNearest),
	{"maps", shapeList, "suffixes of companion maps, as _n", (*decoder).companions},
	wordKey("animations", "how files are grouped", func(b *block) *string { return &b.Animations },
		spec.AnimationsNumbered, spec.AnimationsFolders, spec.AnimationsNone),
	wordKey("keys", "how frame keys are spelt", func(b *block) *string { return &b.Keys }, spec.KeysIndexed, spec.KeysPath, spec.KeysFilename),
	intKey("max_pages", "fail if the atlas needs more pages than this", 0, spec.MaxAtlasFrames, func(b *block) *int { return &b.maxPages }),
	{"max_bytes", shapeOne, "fail if the outputs are larger than this, as 8MiB",
		func(d *decoder, v *value, b *block) { d.byteSize(v, &b.maxBytes, 0) }},
}

func findKey(name string) *atlasKey {
	if i := slices.IndexFunc(atlasKeys, func(k atlasKey) bool { return k.name == name }); i >= 0 {
		return &atlasKeys[i]
	}
	return nil
}

func boolKey(name, help string, field func(*block) *bool) atlasKey {
	return atlasKey{name, shapeBool, help, func(d *decoder, v *value, b *block) { d.boolean(v, field(b)) }}
}

func intKey(name, help string, low, high int, field func(*block) *int) atlasKey {
	return atlasKey{name, shapeOne, help, func(d *decoder, v *value, b *block) { d.integer(v, field(b), low, high) }}
}

// wordKey describes a key that takes one of words, of which the first is the default.
func wordKey(name, help string, field func(*block) *string, words ...string) atlasKey {
	help += ": " + words[0] + " (default), " + strings.Join(words[1:], ", ")
	return atlasKey{name, shapeOne, help, func(d *decoder, v *value, b *block) { d.choice(v, field(b), words...) }}
}

func (d *decoder) include(v *value, b *block) {
	if b.include = d.globs(v); len(v.list()) == 0 {
		d.fail(v, `is empty, so no file would be packed; leave it out, or give "**" for every file`)
	}
}

func (d *decoder) out(v *value, b *block) {
	if text, ok := d.marked(v, atlasMark); ok {
		d.path(v.part(text), &b.out)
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

func (d *decoder) maxSize(v *value, b *block) {
	sides := v.list()
	if width, height, ok := strings.Cut(v.word(), "x"); ok && v.isText() {
		sides = []*value{v.part(width), v.part(height)}
	}
	if len(sides) != 1 && len(sides) != 2 {
		d.fail(v, "must be one number, or a width and a height, not %s", v)
		return
	}
	d.integer(sides[0], &b.MaxWidth, 1, spec.MaxSide)
	d.integer(sides[len(sides)-1], &b.MaxHeight, 1, spec.MaxSide)
}

func (d *decoder) scales(v *value, b *block) {
	if n := len(v.list()); n == 0 || n > maxVariants {
		d.fail(v, "must list from 1 to %d scales, not %d", maxVariants, n)
		return
	}
	b.Scales = nil
	for _, item := range v.list() {
		var scale float64
		switch {
		case !d.number(item, &scale, 0.01, 16):
		case slices.Contains(b.Scales, scale):
			d.fail(item, "lists %s twice; keep one", item)
		case scale == 1:
			b.Scales = slices.Insert(b.Scales, 0, scale)
		default:
			b.Scales = append(b.Scales, scale)
		}
	}
}

func (d *decoder) companions(v *value, b *block) {
	if n := len(v.list()); n > maxVariants {
		d.fail(v, "must list at most %d suffixes, not %d", maxVariants, n)
		return
	}
	b.Maps = nil
	for _, item := range v.list() {
		suffix, ok := d.text(item)
		suffix = norm.NFC.String(suffix)
		switch fault := filename.Fault("atlas" + suffix); {
		case !ok:
		case fault != "":
			d.fail(item, "%s %s", item, fault)
		case sourceExtension(suffix) != "":
			d.fail(item, `%s must be the part before the extension, such as "_n"`, item)
		case slices.ContainsFunc(b.Maps, func(old string) bool { return fold(old) == fold(suffix) }):
			d.fail(item, "lists %s twice; keep one", item)
		default:
			b.Maps = append(b.Maps, suffix)
		}
	}
}
