// Package spritename takes a source from the path of its file to the name that its frames go by. It
// knows nothing of the other sources, so grouping names into animations is not its job.
package spritename

import (
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	ninePatchMark      = ".9"
	ninePatchExtension = ".9.png"
)

// Normal returns a name as manifests spell it: valid UTF-8, in NFC.
func Normal(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return norm.NFC.String(strings.ToValidUTF8(name, "\uFFFD"))
		}
	}
	return name
}

// Extension returns the end of a path that is no part of its name, such as ".png" or ".9.png".
func Extension(file string) string {
	start := len(file) - len(ninePatchExtension)
	if start > 0 && strings.EqualFold(file[start:], ninePatchExtension) {
		return file[start:]
	}
	return path.Ext(file)
}

// HasGuides reports whether a file is a nine-patch by its extension alone.
func HasGuides(file string) bool { return len(Extension(file)) > len(path.Ext(file)) }

// Stem returns a path without its Extension, in normal form.
func Stem(file string) string { return Normal(file[:len(file)-len(Extension(file))]) }

// Name is what a source, or a part of one, is called.
type Name struct {
	Text      string
	NinePatch bool // its outer pixels are guides
}

// Step is a setting that changed a name.
type Step struct {
	Key    string // as in the config file
	Line   int    // of a rename rule
	Result string
}

// Of returns the name of the file at a path below the root. A part that is not empty is one of
// the file's layers or slices, or a region of a sheet.
func Of(o *spec.SourceOptions, file, part string) Name { return Trace(o, file, part, func(Step) {}) }

// Trace is Of, and also passes each step that changes the name to changed.
func Trace(o *spec.SourceOptions, file, part string, changed func(Step)) Name {
	name := Name{Text: Stem(file), NinePatch: HasGuides(file)}
	if part != "" {
		name = Name{Text: name.Text + "/" + Normal(part)}
	}
	step := func(key string, line int, result string) {
		if result != name.Text {
			name.Text = Normal(result)
			changed(Step{key, line, name.Text})
		}
	}
	for _, rule := range o.Renames {
		step("rename", rule.Line, rule.Apply(name.Text))
	}
	if o.Flatten {
		step("flatten", 0, name.Text[strings.LastIndexByte(name.Text, '/')+1:])
	}
	// An empty name stays empty, so that the caller refuses it with or without a prefix.
	if o.Prefix != "" && name.Text != "" {
		step("prefix", 0, o.Prefix+name.Text)
	}
	if o.NinePatches == spec.NinePatchesAny && !name.NinePatch && strings.HasSuffix(name.Text, ninePatchMark) {
		name.NinePatch = true
		step("nine_patches", 0, strings.TrimSuffix(name.Text, ninePatchMark))
	}
	return name
}
