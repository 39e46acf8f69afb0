package config

import (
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

var atlasKeys = slices.Concat(generalKeys, sourceKeys, pageKeys, formatKeys)

var generalKeys = []atlasKey{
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
	{"max_size", shapeOne, "largest page, as 2048 or 1024x512 (default 2048)", (*decoder).maxSize},
	boolKey("multipack", "add pages as needed (default true)", func(b *block) *bool { return &b.Multipack }),
	intKey("padding", "pixels between sprites (default 2)", 0, maxGap, func(b *block) *int { return &b.Padding }),
	intKey("border", "pixels between sprites and the page's edge", 0, maxGap, func(b *block) *int { return &b.Border }),
	intKey("extrude", "times to repeat each sprite's edge pixels", 0, maxGap, func(b *block) *int { return &b.extrude }),
	{"trim", shapeBool, "cut off transparent edges; with =crop, forget the untrimmed size too (default: on where every format can express it)",
		func(d *decoder, v *value, b *block) { d.trim(v, &b.trim, &b.crop) }},
	intKey("trim_threshold", "alpha at or below this is trimmed", 0, 254, func(b *block) *int { return &b.TrimThreshold }),
	boolKey("rotate", "turn sprites where that packs tighter", func(b *block) *bool { return &b.rotate }),
	boolKey("dedupe", "store equal sprites once (default true)", func(b *block) *bool { return &b.Dedupe }),
	boolKey("power_of_two", "make page sides powers of two", func(b *block) *bool { return &b.PowerOfTwo }),
	boolKey("square", "make pages square", func(b *block) *bool { return &b.Square }),
	intKey("multiple_of", "make page sides multiples of this", 1, spec.MaxSide, func(b *block) *int { return &b.MultipleOf }),
	wordKey("alpha", "colour under transparent pixels", func(b *block) *string { return &b.Alpha },
		spec.AlphaClear, spec.AlphaKeep, spec.AlphaBleed, spec.AlphaPremultiply),
	{"hashed_names", shapeBool, "put a hash of its content in each page's name; =all does so for manifests too", (*decoder).hashedNames},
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
	b.include = d.globs(v)
	if len(v.list()) == 0 {
		d.fail(v, `is empty, so no file would be packed; leave it out, or give "**" for every file`)
	}
}

func (d *decoder) out(v *value, b *block) {
	if text, ok := d.marked(v, atlasMark); ok {
		d.path(v.part(text), &b.out)
	}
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
