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

	"github.com/packrat-build/packrat/internal/spec"
)

// sourceKeys say which files are sources, and what their frames are called.
var sourceKeys = []atlasKey{
	{"also_read", shapeList, "more kinds of source: " + strings.Join(optionalKinds, ", "), (*decoder).alsoRead},
	boolKey("flatten", "drop the folders from frame names", func(b *block) *bool { return &b.Flatten }),
	{"prefix", shapeOne, "text to put before every frame name", (*decoder).prefix},
	wordKey("nine_patches", "files in which a name ending in .9 is a nine-patch", func(b *block) *string { return &b.NinePatches },
		spec.NinePatchesPNG, spec.NinePatchesAny),
}

var optionalKinds = []string{spec.ReadPSD, spec.ReadKrita, spec.ReadOpenRaster, spec.ReadSheets}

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

// prefix takes an empty text, so that an atlas can undo the prefix of [defaults].
func (d *decoder) prefix(v *value, b *block) {
	b.Prefix = ""
	if !v.isText() || v.text != "" {
		b.Prefix = d.frameName(v)
	}
}

// trim reads true, false or "crop". A cropped sprite does not count as trimmed, since no format
// has anything to express about it.
func (d *decoder) trim(v *value, trim **bool, crop *bool) {
	word := v.word()
	if word != "true" && word != "false" && word != "crop" {
		d.fail(v, `must be true or false, or "crop", not %s`, v)
		return
	}
	*trim, *crop = new(word == "true"), word == "crop"
}

// renameRule reads one table of from and to, and returns rules with it added.
func (d *decoder) renameRule(table *value, rules spec.Renames) spec.Renames {
	rule := spec.Rename{Line: table.line}
	known := fields{
		"from": func(v *value) { rule.From = d.expression(v) },
		"to":   func(v *value) { rule.To = d.replacement(v) },
	}
	if !d.table(table, "in a rename rule", known) {
		return rules
	}
	d.needs(table, "from", `a rename rule needs from, a regular expression such as from = '^old_'`)
	d.needs(table, "to", `a rename rule needs to; write to = "" to remove what from matches`)
	if rule.From == nil || table.byKey["to"] == nil {
		return rules
	}
	d.checkGroups(table.byKey["to"], rule)
	return append(slices.Clip(rules), rule)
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
	case backReference.MatchString(v.text):
		d.fail(v, `%s refers to a group with a backslash; write ${1} for the first group`, v)
	default:
		return norm.NFC.String(strings.ReplaceAll(v.text, `\`, "/"))
	}
	return ""
}

var (
	backReference  = regexp.MustCompile(`\\[0-9]`)
	groupReference = regexp.MustCompile(`\$(?:\$|\{([\pL\p{Nd}_]+)\}|([\pL\p{Nd}_]+))`)
)

// checkGroups refuses a reference to a group that the expression lacks, which Go would replace
// with nothing. The usual one is $1_x, which names the group "1_x".
func (d *decoder) checkGroups(to *value, rule spec.Rename) {
	for _, match := range groupReference.FindAllStringSubmatch(rule.To, -1) {
		group := match[1] + match[2]
		number, err := strconv.Atoi(group)
		numbered := err == nil && number <= rule.From.NumSubexp() && strconv.Itoa(number) == group
		if group != "" && !numbered && rule.From.SubexpIndex(group) < 0 {
			d.fail(to, "%s uses the group %q, which from does not have; put a group between ( and ), and its number between braces, as in ${1}_x",
				to, brief(group))
		}
	}
}
