package index

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Options say how an index is written. Only the format pixi has Aliases, and rules with an Alias or Data.
type Options struct {
	Format  string   // one of Formats
	Bundles []string // come first and in this order, even if they are empty
	Aliases []string // from AliasKinds
	Rules   []Rule
	// Alternatives makes one asset of the sounds that differ only in their extension.
	Alternatives bool
	// SourceExtensions names a converted sound or web font with the extension of its source.
	SourceExtensions bool
}

// Rule changes the assets whose paths it matches. What it leaves empty stays as it was.
type Rule struct {
	Match  []string // doublestar patterns
	Alias  string   // stands in for the path when aliases are made
	Bundle string
	Data   string // a JSON object
	Listed *bool
}

// FramesMark is the JSON string, in a rule's Data, that becomes the list of an atlas's frame keys.
const FramesMark = `"{frames}"`

// NeedsFrames reports whether Write must be given each atlas's Frames.
func (o *Options) NeedsFrames() bool {
	return slices.ContainsFunc(o.Rules, func(r Rule) bool { return strings.Contains(r.Data, FramesMark) })
}

// RuleFor returns what all the rules say of a path. Later ones win.
func (o *Options) RuleFor(file string) (sum Rule) {
	for _, r := range o.Rules {
		if slices.ContainsFunc(r.Match, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
			sum.Alias, sum.Bundle = cmp.Or(r.Alias, sum.Alias), cmp.Or(r.Bundle, sum.Bundle)
			sum.Data, sum.Listed = cmp.Or(r.Data, sum.Data), cmp.Or(r.Listed, sum.Listed)
		}
	}
	return sum
}

// The kinds of alias that an asset may have beside its path.
const (
	AliasName     = "name"
	AliasPathStem = "path-stem"
	AliasBasename = "basename"
	AliasStem     = "stem"
)

// AliasKinds lists those. The first is the default.
var AliasKinds = []string{AliasName, AliasPathStem, AliasBasename, AliasStem}

// aliases returns an entry's own name, and then the others of the given kinds.
func (e *entry) aliases(kinds []string) []string {
	own := cmp.Or(e.rule.Alias, e.Path)
	stem := stemOf(own)
	names := []string{own}
	for _, kind := range kinds {
		name := path.Base(own)
		switch {
		case kind == AliasName && e.Atlas:
			name = e.Target
		case kind == AliasPathStem:
			name = stem
		case kind == AliasStem:
			name = path.Base(stem)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (e *entry) data() json.RawMessage {
	frames, _ := json.Marshal(append([]string{}, e.Frames...))
	return json.RawMessage(strings.ReplaceAll(e.rule.Data, FramesMark, string(frames)))
}

func stemOf(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
