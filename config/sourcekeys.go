package config

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// sourceKeys say which files are sources, and what their frames are called.
var sourceKeys = keyTable[block]{
	newKey("also_read", "more kinds of source file to read", oneOrList(oneWord(optionalKinds...), 0, unbounded), (*decoder).alsoRead),
	wordKey("color", "which pictures are converted to sRGB: those in a wide or linear space, all, or none", func(b *block) *string { return &b.Color },
		spec.ColorAuto, spec.ColorSRGB, spec.ColorStored),
	newKey("svg_fonts", "the TrueType and OpenType files that the text in SVG drawings may use", oneOrList(someText, 0, unbounded), (*decoder).svgFonts),
	boolKey("flatten", "drop the folders from frame names", func(b *block) *bool { return &b.Flatten }),
	newKey("prefix", "text to put before every frame name", textOrEmpty, (*decoder).prefix),
	newKey("frame_names", "the keys of the frames inside one file, such as {name} {frame}.{extension}", textOrEmpty, (*decoder).frameNames),
	wordKey("nine_patches", "the files in which a name that ends in .9 makes a nine-patch", func(b *block) *string { return &b.NinePatches },
		spec.NinePatchesPNG, spec.NinePatchesAny),
}

const trimCrop = "crop"

var optionalKinds = []string{spec.ReadPSD, spec.ReadKrita, spec.ReadOpenRaster, spec.ReadSVG, spec.ReadSheets}

func (d *decoder) alsoRead(v *value, b *block) {
	b.AlsoRead = nil
	for _, item := range v.list() {
		var kind string
		if d.choice(item.part(strings.TrimPrefix(item.text, ".")), &kind, optionalKinds...) {
			b.AlsoRead = append(b.AlsoRead, kind)
		}
	}
	slices.Sort(b.AlsoRead)
	b.AlsoRead = slices.Compact(b.AlsoRead)
}

func (d *decoder) svgFonts(v *value, b *block) {
	b.SVGFonts = nil
	for _, item := range v.list() {
		var file string
		if d.path(item, &file) {
			b.SVGFonts = append(b.SVGFonts, disk.Relative(d.dir, absolute(d.dir, file)))
		}
	}
}

// prefix takes an empty text, so that an atlas can undo the prefix of [defaults].
func (d *decoder) prefix(v *value, b *block) {
	b.Prefix = ""
	if !v.isText() || v.text != "" {
		b.Prefix = d.frameName(v)
	}
}

// frameNames takes an empty text, as prefix does.
func (d *decoder) frameNames(v *value, b *block) {
	b.FrameNames = ""
	if !v.isText() || v.text != "" {
		b.FrameNames = d.frameName(v)
	}
	if unknown := spritename.UnknownPlaceholder(b.FrameNames); unknown != "" {
		d.fail(v, "cannot hold %s; it takes {name}, {extension}, {tag}, {frame} and {tagframe}, the last two also as in {frame001}", brief(unknown))
	}
}

// trim reads true, false or "crop". A cropped sprite does not count as trimmed, since no format
// has anything to express about it.
func (d *decoder) trim(v *value) spec.TrimMode {
	mode, ok := map[string]spec.TrimMode{"false": spec.TrimNone, "true": spec.TrimEdges, trimCrop: spec.TrimCrop}[v.word()]
	if !ok {
		d.fail(v, `must be true or false, or "crop", not %s`, v)
	}
	return mode
}

var renameKey = tablesKey("rename", "rules that change names, applied in order", (*decoder).renameRule)

var renameKeys = keyTable[spec.Rename]{
	newKey("from", "a regular expression in Go's syntax; every match in a name is replaced", someText,
		func(d *decoder, v *value, r *spec.Rename) { r.From = d.expression(v) }).
		required(`a rename rule needs from, a regular expression such as from = '^old_'`),
	newKey("to", "the replacement, which may be empty; ${1} stands for the first group", textOrEmpty,
		func(d *decoder, v *value, r *spec.Rename) { r.To = d.replacement(v) }).
		required(`a rename rule needs to; write to = "" to remove what from matches`),
}

func (d *decoder) renameRule(table *value, b *block) {
	rule := spec.Rename{Line: table.line}
	renameKeys.read(d, table, "in a rename rule", &rule)
	if rule.From == nil || table.byKey["to"] == nil {
		return
	}
	d.checkGroups(table.byKey["to"], rule)
	b.Renames = append(slices.Clip(b.Renames), rule)
}

func (d *decoder) expression(v *value) *regexp.Regexp {
	text := v.text
	if !v.isText() || text == "" || strings.ContainsFunc(text, unicode.IsControl) {
		d.text(v) // Unlike other text, an expression may be nothing but a space.
		return nil
	}
	if len(text) > maxPathBytes {
		d.fail(v, "is longer than %d bytes; make it several rules", maxPathBytes)
		return nil
	}
	expression, err := regexp.Compile(norm.NFC.String(text))
	var fault *syntax.Error
	if errors.As(err, &fault) {
		d.fail(v, `%s is not a regular expression in Go's syntax (%s: %s); it is no glob, so write .* for any text, and \ before a . or ( that means itself`,
			v, fault.Code, brief(fault.Expr))
	}
	return expression
}

func (d *decoder) replacement(v *value) string {
	switch {
	case !v.isText() || strings.ContainsFunc(v.text, unicode.IsControl):
		d.text(v)
	case len(v.text) > maxPathBytes:
		d.fail(v, "is longer than %d bytes; shorten it", maxPathBytes)
	case backReference().MatchString(v.text):
		d.fail(v, `%s refers to a group with a backslash; write ${1} for the first group`, v)
	default:
		return norm.NFC.String(strings.ReplaceAll(v.text, `\`, "/"))
	}
	return ""
}

var (
	backReference  = lazy.Regexp(`\\[0-9]`)
	groupReference = lazy.Regexp(`\$(?:\$|\{([\pL\p{Nd}_]+)\}|([\pL\p{Nd}_]+))`)
)

// checkGroups refuses a reference to a group that the expression lacks, which Go would replace
// with nothing. The usual one is $1_x, which names the group "1_x".
func (d *decoder) checkGroups(to *value, rule spec.Rename) {
	for _, match := range groupReference().FindAllStringSubmatch(rule.To, -1) {
		group := match[1] + match[2]
		number, err := strconv.Atoi(group)
		numbered := err == nil && number <= rule.From.NumSubexp() && strconv.Itoa(number) == group
		if group != "" && !numbered && rule.From.SubexpIndex(group) < 0 {
			d.fail(to, "%s uses the group %q, which from does not have; put a group between ( and ), and its number between braces, as in ${1}_x",
				to, brief(group))
		}
	}
}
