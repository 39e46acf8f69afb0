package assetpack

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/build/index"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
)

// listing is what AssetPack's manifest would hold.
type listing struct {
	file    string // "" if there is no manifest
	bundles []*bundle
	folders []listed
	assets  []listed
	aliases []string // their kinds

	spinePages []string
	// hasConversions says that AssetPack converted a sound or a font, as a group with a program may do again.
	hasConversions bool
}

// listed is what the index must say of an asset, or of all in a folder that have no tags of their own.
type listed struct {
	path string // from the base
	index.Rule
}

type bundle struct {
	name, longName string
	tables         []*draft.Atlas
	file           string // if the tag {m} is on a file
}

var framesPlaceholder = json.RawMessage(index.FramesMark)

func (c *converter) newBundle(name, longName string) *bundle {
	if setting(c.pipes, manifest+".nameStyle", "short") == "relative" || c.isLegacy {
		name = longName
	}
	b := &bundle{name: name, longName: longName}
	c.listing.bundles = append(c.listing.bundles, b)
	return b
}

func (c *converter) listFolder(folder *asset) {
	c.listing.folders = append(c.listing.folders, listed{folder.name(), c.ruleFor(folder, nil)})
}

// list adds an asset. Its data gets the extra keys, which make up for a conversion.
func (c *converter) list(file, alias string, a *asset, extra object) {
	rule := c.ruleFor(a, extra)
	if alias != file {
		rule.Alias = alias
	}
	c.listing.assets = append(c.listing.assets, listed{file, rule})
}

func (c *converter) ruleFor(a *asset, extra object) (rule index.Rule) {
	data, _ := merged(extra, c.dataOf(a.tags)).(object)
	if len(data) > 0 {
		text, _ := json.Marshal(data)
		rule.Data = string(text)
	}
	if isSet(a.tags["mIgnore"]) && !c.isLegacy {
		rule.Listed = new(false)
	}
	return rule
}

// dataOf returns what the manifest says of an asset that has some tags.
func (c *converter) dataOf(tags object) object {
	switch {
	case c.isLegacy && len(tags) == 0, !setting(c.pipes, manifest+".includeMetaData", true):
		return nil
	case c.isLegacy:
		return object{"tags": tags}
	}
	internalNames := []string{"copy", "ignore"}
	for pipe, names := range pipeTags {
		if c.pipes.has(pipe) {
			internalNames = append(internalNames, names...)
		}
	}
	internal := object{}
	data := object{"tags": internal}
	for name, v := range tags {
		switch {
		case !slices.Contains(internalNames, name):
			data[name] = v
		case isSet(v):
			internal[name] = v
		}
	}
	if setting(c.pipes, manifest+".legacyMetaDataOutput", true) {
		data["tags"] = tags
	}
	return data
}

func (c *converter) noteSpinePages(atlas *asset) {
	data, _ := c.project.Read(path.Join(c.entry, atlas.path), maxAssetBytes)
	if gist := reference.GistOf(atlas.name(), data); gist != nil {
		for _, page := range gist.References {
			c.listing.spinePages = append(c.listing.spinePages, path.Join(path.Dir(atlas.name()), page.Path))
		}
	}
}

// finishListing settles what depends on all the assets together.
func (c *converter) finishListing() {
	l := &c.listing
	uses := map[string]int{}
	for _, b := range l.bundles {
		uses[b.name]++
	}
	for _, b := range l.bundles {
		if uses[b.name] > 1 {
			b.name = b.longName
		}
		for _, a := range b.tables {
			a.Set("bundle", b.name)
		}
		if i := slices.IndexFunc(l.assets, func(a listed) bool { return a.path == b.file }); i >= 0 {
			l.assets[i].Bundle = b.name
		}
	}
	for i, a := range l.assets {
		if a.Listed == nil && slices.Contains(l.spinePages, a.path) {
			l.assets[i].Listed = new(!c.pipes.has(spineManifest))
		}
	}
	shortcuts, stems := setting(c.pipes, manifest+".createShortcuts", false), setting(c.pipes, manifest+".trimExtensions", false)
	wanted := map[string]bool{index.AliasPathStem: stems, index.AliasBasename: shortcuts, index.AliasStem: shortcuts && stems}
	l.aliases = slices.DeleteFunc(slices.Clone(index.AliasKinds), func(kind string) bool { return !wanted[kind] })
}

// indexKeys returns those of the [[index]] table, or nil if there is no manifest or nothing to list.
func (c *converter) indexKeys() []draft.Key {
	l := &c.listing
	if l.file == "" || len(c.tables) == 0 {
		return nil
	}
	var names []string
	for _, b := range l.bundles {
		if !slices.Contains(names, b.name) {
			names = append(names, b.name)
		}
	}
	rules := l.rules()
	var table draft.Atlas
	table.Set("format", "pixi")
	table.Set("file", l.file)
	table.SetIf(path.Dir(l.file) != c.output, "base", c.output)
	table.SetIf(len(names) > 1, "bundles", names)
	table.Set("aliases", l.aliases)
	if l.hasTwinSounds() {
		table.Explain("alternatives", false, "AssetPack listed each sound by itself")
	} else if l.hasConversions {
		table.Explain("source_extensions", true, "a sound or a font keeps its aliases if a group converts it")
	}
	table.SetIf(rules != nil, "asset", rules)
	return table.Keys
}

// hasTwinSounds reports whether two sounds differ only in their extension. A game may play either by its name.
func (l *listing) hasTwinSounds() bool {
	stems := map[string]bool{}
	for _, a := range l.assets {
		if stem := draft.Stem(a.path); index.IsSound(a.path) {
			if stems[stem] {
				return true
			}
			stems[stem] = true
		}
	}
	return false
}

// rules returns one for each folder that needs it, which also serves files that are added later, and
// then one for each set of assets that differ from their folders in the same way.
func (l *listing) rules() ruleList {
	var o index.Options
	for _, folder := range l.folders {
		glob := path.Join(draft.Literal(folder.path), "**/*")
		serves := func(a listed) bool { return a.Data == folder.Data && matchesAny([]string{glob}, a.path) }
		if r := change(o.RuleFor(path.Join(folder.path, "*")), folder.Rule); settingsOf(r) != "" && slices.ContainsFunc(l.assets, serves) {
			r.Match = []string{glob}
			o.Rules = append(o.Rules, r)
		}
	}
	alike := map[string]index.Rule{}
	for _, a := range l.assets {
		r := change(o.RuleFor(a.path), a.Rule)
		if settings := settingsOf(r); settings != "" {
			r.Match = append(alike[settings].Match, draft.Literal(a.path))
			alike[settings] = r
		}
	}
	byPath := func(a, b index.Rule) int { return slices.Compare(a.Match, b.Match) }
	return append(o.Rules, slices.SortedFunc(maps.Values(alike), byPath)...)
}

// change returns the rule that, after the rules which give had, gives wanted.
func change(had, wanted index.Rule) index.Rule {
	isHidden := had.Listed != nil && !*had.Listed
	switch {
	case wanted.Listed == nil && isHidden:
		wanted.Listed = new(true)
	case wanted.Listed == nil || *wanted.Listed:
	case isHidden:
		return index.Rule{}
	default:
		return index.Rule{Listed: wanted.Listed}
	}
	if wanted.Data == had.Data {
		wanted.Data = ""
	}
	return wanted
}

// ruleList is written as TOML with one rule a line.
type ruleList []index.Rule

func (rules ruleList) String() string {
	var text strings.Builder
	for _, r := range rules {
		var globs []string
		for _, glob := range r.Match {
			globs = append(globs, draft.Quote(glob))
		}
		text.WriteString("  { match = [" + strings.Join(globs, ", ") + "]" + settingsOf(r) + " },\n")
	}
	return "[\n" + text.String() + "]"
}

// settingsOf returns what a rule sets, as TOML with a comma before each key.
func settingsOf(r index.Rule) (text string) {
	if r.Alias != "" {
		text += ", alias = " + draft.Quote(r.Alias)
	}
	if r.Bundle != "" {
		text += ", bundle = " + draft.Quote(r.Bundle)
	}
	if r.Data != "" {
		text += ", data = '" + strings.NewReplacer("'", `\u0027`, "\x7f", `\u007f`).Replace(r.Data) + "'"
	}
	if r.Listed != nil {
		text += ", listed = " + strconv.FormatBool(*r.Listed)
	}
	return text
}
