package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/bytesize"
)

const (
	maxProblems = 200
	// maxEffort bounds what a config may grow to: [defaults] is repeated in every atlas, and
	// braces multiply a glob.
	maxEffort = 500_000
)

// decoder reads values as the types that keys need, and collects every mistake on the way. Its
// readers leave their destination alone after a mistake, so that one mistake gives one message.
type decoder struct {
	file     string // empty when the values come from flags
	dir      string
	formats  []spec.Format
	problems spec.Problems
	effort   int

	addrChosen bool
}

func (d *decoder) failAt(line int, format string, args ...any) {
	if len(d.problems) > maxProblems {
		return
	}
	p := spec.Problem{File: d.file, Line: line, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(d.problems, p) {
		d.problems = append(d.problems, p)
	}
}

// fail reports a mistake in a sentence that starts with v's key.
func (d *decoder) fail(v *value, format string, args ...any) {
	d.failAt(v.line, "%s %s", d.label(v.key), fmt.Sprintf(format, args...))
}

func (d *decoder) err() error {
	ps := slices.Clone(d.problems[:min(len(d.problems), maxProblems)])
	slices.SortStableFunc(ps, func(a, b spec.Problem) int { return cmp.Compare(a.Line, b.Line) })
	if len(d.problems) > maxProblems {
		ps = append(ps, spec.Problemf(d.file, "there are more mistakes; fix these %d to see the rest", maxProblems))
	}
	return ps.Err()
}

// spend reports whether the config is still within maxEffort.
func (d *decoder) spend(effort int) bool {
	d.effort += effort
	if d.effort > maxEffort {
		d.failAt(0, "the rules and globs of all atlases come to more than %d parts; use fewer rules or {braces}", maxEffort)
	}
	return d.effort <= maxEffort
}

// label spells a key the way the user did.
func (d *decoder) label(key string) string { return label(d.file, key) }

func label(file, key string) string {
	if file == "" {
		return "--" + strings.ReplaceAll(key, "_", "-")
	}
	return key
}

// setting spells a key with a value the way the user would write it.
func (d *decoder) setting(key string, v any) string {
	if d.file == "" {
		return fmt.Sprintf("%s=%v", d.label(key), v)
	}
	return fmt.Sprintf("%s = %#v", key, v)
}

func (v *value) String() string {
	switch v.kind {
	case kindTable:
		return "a table"
	case kindList:
		return fmt.Sprintf("a list of %d", len(v.items))
	case kindString, kindFlag:
		return strconv.Quote(brief(v.text))
	}
	return brief(v.text)
}

func (v *value) isText() bool { return v.kind == kindString || v.kind == kindFlag }

// word returns a single value as it is compared with the words that a key knows.
func (v *value) word() string { return strings.ToLower(strings.TrimSpace(v.text)) }

// part returns a piece of v's text as a value of its own.
func (v *value) part(text string) *value {
	return &value{kind: v.kind, key: v.key, line: v.line, text: strings.TrimSpace(text)}
}

// list returns the items of v. A single value is a list of one, and a flag is cut at the commas
// that are not inside a glob's braces.
func (v *value) list() []*value {
	switch v.kind {
	case kindList:
		return v.items
	case kindFlag:
		var items []*value
		for _, text := range splitCommas(v.text) {
			if item := v.part(text); item.text != "" {
				items = append(items, item)
			}
		}
		return items
	}
	return []*value{v}
}

func (d *decoder) text(v *value) (string, bool) {
	switch {
	case !v.isText():
		d.fail(v, "must be text between quotes, not %s", v)
	case strings.TrimSpace(v.text) == "":
		d.fail(v, "is empty; give it a value or leave it out")
	case strings.ContainsFunc(v.text, unicode.IsControl) && v.kind == kindFlag:
		d.fail(v, "%s holds a control character; remove it", v)
	case strings.ContainsFunc(v.text, unicode.IsControl):
		d.fail(v, "%s holds a control character: %s", v, backslashAdvice)
	default:
		return v.text, true
	}
	return "", false
}

// frameName reads a frame key or the name of an animation.
func (d *decoder) frameName(v *value) string {
	if v.kind == kindNumber {
		return v.text
	}
	text, _ := d.text(v)
	return strings.TrimPrefix(norm.NFC.String(strings.ReplaceAll(text, `\`, "/")), "./")
}

func (d *decoder) boolean(v *value, to *bool) bool {
	word := v.word()
	if word != "true" && word != "false" {
		d.fail(v, "must be true or false, not %s", v)
		return false
	}
	*to = word == "true"
	return true
}

func (d *decoder) optional(v *value, to **bool) {
	var on bool
	if d.boolean(v, &on) {
		*to = &on
	}
}

func (d *decoder) integer(v *value, to *int, low, high int) {
	n, err := strconv.ParseFloat(v.word(), 64)
	if err != nil || n != math.Trunc(n) || n < float64(low) || n > float64(high) {
		d.fail(v, "must be a whole number from %d to %d, not %s", low, high, v)
		return
	}
	*to = int(n)
}

func (d *decoder) number(v *value, to *float64, low, high float64) bool {
	n, err := strconv.ParseFloat(v.word(), 64)
	if err != nil || math.IsNaN(n) || n < low || n > high {
		d.fail(v, "must be a number from %g to %g, not %s", low, high, v)
		return false
	}
	*to = n
	if n == 0 {
		*to = 0 // minus zero would be written with its sign
	}
	return true
}

func (d *decoder) byteSize(v *value, to *int64, low int64) {
	switch n, ok := bytesize.Parse(v.word()); {
	case !ok:
		d.fail(v, `must be a number of bytes or a size such as "8 MiB" or "2 MB", not %s`, v)
	case n < low:
		d.fail(v, `must be at least %d bytes, not %s; add a unit, as in "256 MiB"`, low, v)
	default:
		*to = n
	}
}

// spellings are other names for the words that keys take.
var spellings = map[string]string{
	"jpg": spec.ImageJPEG, "premultiplied": spec.AlphaPremultiply, "godot4": "godot", "löve": "love",
	"counterclockwise": "counter-clockwise", "read-only": "read",
}

func (d *decoder) choice(v *value, to *string, words ...string) bool {
	word := strings.ReplaceAll(v.word(), "_", "-")
	word = cmp.Or(spellings[word], word)
	if slices.Contains(words, word) {
		*to = word
		return true
	}
	d.fail(v, "cannot be %s; %s", v, suggest(word, words))
	return false
}
