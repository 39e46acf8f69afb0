package config

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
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
	blank := newBlock()
	for _, k := range atlasKeys {
		if !k.fileOnly {
			keys = append(keys, Key{Name: k.name, Help: flagHelp(k, blank), Bool: k.takes.flag == flagSwitch})
		}
	}
	return keys
}

// flagHelp adds a key's choices and default to its help. Like other flags, it leaves a default
// of zero or false unsaid.
func flagHelp(k key[block], blank *block) string {
	help := k.help
	if k.takes.words != nil {
		help += ": " + strings.Join(k.takes.words, ", ")
	}
	initial := strings.Trim(fmt.Sprint(k.defaultIn(blank)), "[]")
	if k.defaultIn(blank) == nil || initial == "0" || initial == "false" {
		return help
	}
	return help + " (default " + initial + ")"
}

const (
	maxGap      = 1024 // padding, border and extrude
	maxVariants = 16   // scales, and companion maps
	minScale    = 0.01
	maxScale    = 16
)

// atlasKeys are the settings of an atlas. Its rules are in blockKeys.
var atlasKeys = slices.Concat(generalKeys, sourceKeys, pageKeys, formatKeys)

var pageSide = wholeNumber(1, spec.MaxSide)

var generalKeys = keyTable[block]{
	newKey("name", "the name that commands and games use; by default, the name of the folder", someText,
		func(d *decoder, v *value, b *block) { d.fileName(v, &b.Name, folderMark, fileMark) }),
	newKey("root", "the folder that holds the source files", someText, (*decoder).root).withoutFlag(),
	newKey("each", "in place of root, a glob on folders, or for an atlas on files such as art/*.aseprite; each match is built separately", someText,
		func(d *decoder, v *value, b *block) { b.root, b.each = "", d.each(v) }).withoutFlag(),
	newKey("include", "globs of the files to take; by default, every file that packrat can use", someGlobs, (*decoder).include),
	newKey("exclude", "globs of the files and folders to skip", anyGlobs,
		func(d *decoder, v *value, b *block) { b.exclude = d.globs(v) }),
	newKey("out", "the output folder, in which {atlas} stands for the atlas's name", someText, (*decoder).out).
		withDefault(func(b *block) any { return b.out }).withoutFlag(),
	newKey("pages_out", "the folder of the pages, if it is not out", someText, (*decoder).pagesOut).withoutFlag(),
	newKey("pages_path", "what manifests put before a page's file name; by default, the path from the manifests to the pages",
		textOrEmpty, (*decoder).pagesPath),
	newKey("basename", "the name of the output files, without their extensions", someText,
		func(d *decoder, v *value, b *block) { d.fileName(v, &b.Basename, atlasMark) }).
		withDefault(func(b *block) any { return b.Basename }),
	newKey("max_size", "the size of the largest page, as one number or as a width and a height",
		either(pageSide, listOf(pageSide, 1, 2), textLike(`^[0-9]+ *x *[0-9]+$`)), (*decoder).maxSize).
		withDefault(func(b *block) any { return b.MaxWidth }),
	boolKey("multipack", "add pages when the sprites do not fit on one", func(b *block) *bool { return &b.Multipack }),
	intKey("padding", "pixels between sprites", 0, maxGap, func(b *block) *int { return &b.Padding }),
	intKey("border", "pixels between sprites and the page's edge", 0, maxGap, func(b *block) *int { return &b.Border }),
	intKey("extrude", "times to repeat each sprite's edge pixels, in room of their own; by default, a source's edges are repeated once into the padding", 0, maxGap,
		func(b *block) *int { return &b.extrude }).withDefault(nil),
	newKey("trim", `cut off transparent edges, which is the default if every format allows it; "crop" also forgets the untrimmed size`,
		onOffOr(trimCrop), func(d *decoder, v *value, b *block) { b.trim = d.trim(v) }),
	intKey("trim_threshold", "the highest alpha that trimming counts as transparent", 0, 254, func(b *block) *int { return &b.TrimThreshold }),
	intKey("trim_margin", "transparent pixels that trimming leaves on each side of a sprite", 0, maxGap, func(b *block) *int { return &b.TrimMargin }),
	boolKey("rotate", "turn sprites where that packs tighter", func(b *block) *bool { return &b.rotate }),
	boolKey("dedupe", "store equal sprites once", func(b *block) *bool { return &b.Dedupe }),
	boolKey("power_of_two", "make page sides powers of two", func(b *block) *bool { return &b.PowerOfTwo }),
	boolKey("square", "make pages square", func(b *block) *bool { return &b.Square }),
	intKey("multiple_of", "make page sides multiples of this", 1, spec.MaxSide, func(b *block) *int { return &b.MultipleOf }),
	wordKey("alpha", "what becomes of the colour of transparent pixels, which by default is bled if an engine could sample it",
		func(b *block) *string { return &b.Alpha },
		spec.AlphaClear, spec.AlphaKeep, spec.AlphaBleed, spec.AlphaPremultiply).withDefault(nil),
	newKey("hashed_names", `put a hash of its content in each page's name; "all" does so for manifests too`,
		onOffOr(hashAll), (*decoder).hashedNames).
		withDefault(func(b *block) any { return b.HashedNames != spec.HashNone }),
	newKey("scales", "the sizes to write, where 1 is the size of the sources",
		oneOrList(anyNumber(minScale, maxScale), 1, maxVariants), (*decoder).scales).
		withDefault(func(b *block) any { return b.Scales }),
	numberKey("density", "source pixels for each unit of length in the game, such as 2 for art that is drawn at twice its size",
		spec.MinDensity, spec.MaxDensity, func(b *block, n float64) { b.Density = n }),
	newKey("scale_suffixes", "what follows the basename for each of scales, in place of marks such as @0.5x", oneOrList(textOrEmpty, 1, maxVariants),
		func(d *decoder, v *value, b *block) { b.ScaleSuffixes = d.suffixes(v) }),
	newKey("page_suffix", "what numbers the files of pages, even of a lone one, in place of _1 and _2; {n0} and {n1} count from 0 and 1",
		oneOrList(textOrEmpty, 1, unbounded), (*decoder).pageSuffix),
	wordKey("scale_filter", "how pictures are resized", func(b *block) *string { return &b.ScaleFilter }, spec.FilterSmooth, spec.FilterNearest),
	newKey("maps", "suffixes of companion maps, such as _n for the normal map hero_n.png",
		oneOrList(someText, 0, maxVariants), (*decoder).companions),
	wordKey("animations", "how files are grouped into animations", func(b *block) *string { return &b.Animations },
		spec.AnimationsNumbered, spec.AnimationsFolders, spec.AnimationsNone),
	wordKey("keys", "how frame keys are spelt", func(b *block) *string { return &b.Keys }, spec.KeysIndexed, spec.KeysPath, spec.KeysFilename, spec.KeysRegion),
	intKey("max_pages", "fail if the atlas needs more pages than this; 0 sets no limit", 0, spec.MaxAtlasFrames,
		func(b *block) *int { return &b.maxPages }),
	sizeKey("max_bytes", "fail if the outputs are larger than this size, such as 8MiB; 0 sets no limit", 0,
		func(b *block) *int64 { return &b.maxBytes }),
}

func (d *decoder) root(v *value, b *block) {
	b.root, b.each = "", nil
	d.path(v, &b.root)
}

func (d *decoder) include(v *value, b *block) {
	b.include = d.globs(v)
	if len(v.list()) == 0 {
		d.fail(v, `is empty, so no file would be packed; leave it out, or give "**" for every file`)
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
		case !d.number(item, &scale, minScale, maxScale):
		case slices.Contains(b.Scales, scale):
			d.fail(item, "lists %s twice; keep one", item)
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
