// Package draft holds an atlas that `packrat init` proposes, and writes it as TOML.
package draft

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Atlas is one [[atlas]] table, or one [[files]] table, which has the same shape.
// Its paths are relative to the project, with forward slashes.
type Atlas struct {
	IsFiles bool // it is a [[files]] table
	Count   int  // of the files that it takes

	Name string
	Root string // "" for an atlas of only fonts
	Each string // a glob that takes the place of Name and Root, or ""
	Out  string // "" for the default
	From string // the other tool's file that it was made from, if any
	// Sheet is the data file that the other tool wrote, or "" if its settings do not say.
	Sheet string
	// Obstacle says why the table cannot do what From asks for, or is "". It may still tell more of a sheet.
	Obstacle string

	Include, Exclude []string // globs
	Keys             []Key
	Rules            []Rule

	// NotCarried lists what From asks for and the table does not do.
	NotCarried []string
}

// Key is one line of a table. Value is a string, a bool, a number, a list of those or a []Key.
type Key struct {
	Name    string
	Value   any
	Comment string
}

// Rule is a table below the atlas, such as [[atlas.sprite]].
type Rule struct {
	Kind    string
	Comment string
	Keys    []Key
}

// Set gives a key its value, in place of an earlier one.
func (a *Atlas) Set(name string, value any) { a.Explain(name, value, "") }

// Explain is Set with a comment.
func (a *Atlas) Explain(name string, value any, comment string) {
	i := slices.IndexFunc(a.Keys, func(k Key) bool { return k.Name == name })
	if i < 0 {
		i = len(a.Keys)
		a.Keys = append(a.Keys, Key{})
	}
	a.Keys[i] = Key{name, value, comment}
}

// Get returns the value of a key, or nil.
func (a *Atlas) Get(name string) any {
	for _, k := range a.Keys {
		if k.Name == name {
			return k.Value
		}
	}
	return nil
}

// Unset takes a key out.
func (a *Atlas) Unset(name string) {
	a.Keys = slices.DeleteFunc(a.Keys, func(k Key) bool { return k.Name == name })
}

// Clone returns a table that can be changed without changing a.
func (a *Atlas) Clone() *Atlas {
	c := *a
	c.Include, c.Exclude, c.NotCarried = slices.Clone(a.Include), slices.Clone(a.Exclude), slices.Clone(a.NotCarried)
	c.Keys, c.Rules = slices.Clone(a.Keys), slices.Clone(a.Rules)
	return &c
}

// SetIf sets a key when its value is not packrat's default.
func (a *Atlas) SetIf(differs bool, name string, value any) {
	if differs {
		a.Set(name, value)
	}
}

// SetMaxSize sets the size of the largest page.
func (a *Atlas) SetMaxSize(width, height int) {
	if width == height {
		a.Set("max_size", width)
		return
	}
	a.Set("max_size", []int{width, height})
}

// SetFilters gives libGDX's two filters, as sheetfile.FilterPair spells them, in the plainest way.
func (a *Atlas) SetFilters(pair string) {
	shrinking, growing, _ := strings.Cut(pair, ",")
	a.SetIf(growing == "Linear", "filter", "linear")
	a.SetIf(strings.HasPrefix(shrinking, "MipMap"), "mipmaps", true)
	a.SetIf(shrinking != growing && shrinking != "MipMap"+growing+growing || strings.HasPrefix(growing, "MipMap"), "libgdx_filter", pair)
}

// SetImage sets the encodings. The lossy WebP of other tools is VP8, which keeps gradients smooth.
// If alpha is set to premultiply, packrat's is a palette, which does that only when it is dithered.
func (a *Atlas) SetImage(encodings ...string) {
	a.Set("image", encodings)
	a.SetIf(len(encodings) == 1, "image", encodings[0])
	a.SetIf(slices.Contains(encodings, "webp-lossy") && a.Get("alpha") == spec.AlphaPremultiply, "dither", true)
}

// WriteTo makes the atlas write one format, at the path where a game already loads it.
func (a *Atlas) WriteTo(format, file string) {
	name := path.Base(file)
	a.Sheet, a.Out = file, path.Dir(file)
	a.Set("basename", Stem(name))
	a.Set("formats", []string{format})
	a.Set("filenames", []Key{{Name: format, Value: name}})
}

// Rename adds a rename rule.
func (a *Atlas) Rename(from, to, comment string) {
	a.Rules = append(a.Rules, Rule{"rename", comment, []Key{{Name: "from", Value: from}, {Name: "to", Value: to}}})
}

// Sprite adds a sprite rule with one key.
func (a *Atlas) Sprite(match []string, name string, value any) {
	a.Rules = append(a.Rules, Rule{"sprite", "", []Key{{Name: "match", Value: match}, {Name: name, Value: value}}})
}

// Lose records a setting that is not carried over.
func (a *Atlas) Lose(format string, args ...any) {
	a.NotCarried = append(a.NotCarried, fmt.Sprintf(format, args...))
}

// String returns the table as TOML.
func (a *Atlas) String() string {
	var b strings.Builder
	if a.From != "" {
		b.WriteString(Comment("From " + a.From))
	}
	for _, text := range a.NotCarried {
		b.WriteString(Comment("Not carried over: " + text))
	}
	keys := []Key{{Name: "name", Value: a.Name}}
	if a.Root != "" {
		keys = append(keys, Key{Name: "root", Value: a.Root})
	}
	if a.Each != "" {
		keys = []Key{{"each", a.Each, "an atlas for each, named after it"}}
	}
	if len(a.Include) > 0 {
		keys = append(keys, Key{Name: "include", Value: a.Include})
	}
	if len(a.Exclude) > 0 {
		keys = append(keys, Key{Name: "exclude", Value: a.Exclude})
	}
	if a.Out != "" {
		keys = append(keys, Key{Name: "out", Value: a.Out})
	}
	table := "atlas"
	if a.IsFiles {
		table = "files"
	}
	b.WriteString("[[" + table + "]]\n" + Lines(append(keys, a.Keys...)))
	for _, r := range a.Rules {
		b.WriteString("\n")
		if r.Comment != "" {
			b.WriteString(Comment(r.Comment))
		}
		b.WriteString("[[" + table + "." + r.Kind + "]]\n" + Lines(r.Keys))
	}
	return b.String()
}

// Lines returns keys as TOML, one a line.
func Lines(keys []Key) string {
	var b strings.Builder
	for _, k := range keys {
		name := k.Name
		if strings.Contains(name, ".") {
			name = Quote(name)
		}
		b.WriteString(name + " = " + value(k.Value))
		if k.Comment == "" {
			b.WriteString("\n")
		} else {
			b.WriteString(" " + Comment(k.Comment))
		}
	}
	return b.String()
}

// Comment returns text as one line of comment, whatever it holds.
func Comment(text string) string {
	return "# " + strings.Map(func(r rune) rune {
		if isControl(r) {
			return ' '
		}
		return r
	}, text) + "\n"
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func value(v any) string {
	switch v := v.(type) {
	case string:
		return Quote(v)
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case []string:
		return list(v)
	case []int:
		return list(v)
	case []float64:
		return list(v)
	case [2]float64:
		return list(v[:])
	case [4]int:
		return list(v[:])
	case []Key:
		return "{ " + strings.ReplaceAll(strings.TrimSpace(Lines(v)), "\n", ", ") + " }"
	}
	return fmt.Sprint(v)
}

// longestLine is the length at which a list gets a line for each item.
const longestLine = 100

func list[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = value(item)
	}
	line := "[" + strings.Join(texts, ", ") + "]"
	if len(line) <= longestLine {
		return line
	}
	return "[\n  " + strings.Join(texts, ",\n  ") + ",\n]"
}

// Quote returns a TOML string. Text with backslashes goes between single quotes, where it stays readable.
func Quote(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if strings.Contains(text, `\`) && !strings.Contains(text, "'") && !strings.ContainsFunc(text, isControl) {
		return "'" + text + "'"
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case isControl(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
