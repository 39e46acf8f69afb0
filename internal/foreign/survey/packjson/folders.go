package packjson

import (
	"bytes"
	"image/png"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/listed"
	"github.com/packrat-build/packrat/internal/spec"
)

// extensions lists the kinds of picture that the packer takes.
var extensions = []string{".png", ".jpg", ".jpeg"}

// tree holds the settings in force in each folder with pictures, by its path below the root.
type tree map[string]settings

// addFolder adds the atlas that the packer makes of a.Root, when it is started with some settings.
func (f *finder) addFolder(a draft.Atlas, start settings) {
	t := tree{}
	var pictures []string
	for _, file := range f.Files {
		rel, inside := draft.Below(a.Root, file)
		if !inside || !slices.Contains(extensions, strings.ToLower(path.Ext(file))) {
			continue
		}
		pictures = append(pictures, rel)
		if dir := path.Dir(rel); t[dir] == nil {
			t[dir] = f.inForce(a.Root, dir, start)
		}
	}
	a.Exclude = globs(t.where(has("ignore")))
	maps.DeleteFunc(t, func(_ string, s settings) bool { return s.isTrue("ignore") })
	f.KeepTo(&a, extensions...)
	for _, file := range pictures {
		f.dropIfBlank(&a, file, t[path.Dir(file)])
	}
	s := t.shared(&a, f.inForce(a.Root, ".", start))
	carry(&a, s)
	hasTwin := func(file string) bool {
		return strings.HasSuffix(file, ".9.png") && f.Exists(path.Join(a.Root, strings.TrimSuffix(file, "9.png")+"png"))
	}
	a.SetIf(slices.ContainsFunc(pictures, hasTwin), "keys", spec.KeysRegion)
	t.vary(&a)
	t.varySampling(&a, "filter", filterOf, s)
	t.varySampling(&a, "wrap", wrapOf, s)
	f.add(&a, s)
}

// inForce returns the settings of a folder: each pack.json on the way down changes those above it.
func (f *finder) inForce(root, dir string, s settings) settings {
	for _, above := range slices.Backward(listed.Upwards(dir)) {
		s = f.own[path.Join(root, above)].over(s)
	}
	return s
}

func has(key string) func(settings) bool { return func(s settings) bool { return s.isTrue(key) } }

// where returns the fewest folders that cover just the pictures whose settings pass a test.
func (t tree) where(test func(settings) bool) []listed.Input {
	mixed := map[string]bool{} // the folders that hold a picture which fails
	for dir, s := range t {
		for _, above := range listed.Upwards(dir) {
			mixed[above] = mixed[above] || !test(s)
		}
	}
	var cover []listed.Input
	for _, dir := range slices.Sorted(maps.Keys(t)) {
		in := listed.Input{Path: dir, IsFolder: true, Shallow: true}
		for _, above := range listed.Upwards(dir) {
			if !mixed[above] {
				in.Path, in.Shallow = above, false
			}
		}
		if test(t[dir]) && !slices.Contains(cover, in) {
			cover = append(cover, in)
		}
	}
	return cover
}

func globs(inputs []listed.Input) (all []string) {
	for _, in := range inputs {
		all = append(all, in.Glob())
	}
	return all
}

// perFolder lists the settings that may differ between folders: vary carries them over, or a game
// cannot notice them.
var perFolder = []string{
	"ignore", "ignoreBlankImages", "rotation", "flattenPaths", "maxWidth", "maxHeight", "stripWhitespaceX", "stripWhitespaceY",
	"filterMag", "wrapX", "wrapY", "combineSubdirectories", "fast", "debug", "silent", "limitMemory", "prettyPrint", "legacyOutput", "bleedIterations",
}

// shared returns the settings of the whole atlas. libGDX gives each folder pages of its own, so it can
// vary settings that packrat has once. Where the folders disagree, those of the root count.
func (t tree) shared(a *draft.Atlas, root settings) settings {
	s := maps.Clone(root)
	dirs := slices.Sorted(maps.Keys(t))
	for _, key := range slices.Sorted(maps.Keys(defaults())) {
		others := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return t[dir].effect(key) == root.effect(key) })
		switch {
		case len(others) == 0:
		case !slices.ContainsFunc(dirs, func(dir string) bool { return t[dir].text(key) != t[dirs[0]].text(key) }):
			s[key] = t[dirs[0]][key]
		case key == "filterMin" && !slices.ContainsFunc(dirs, func(dir string) bool { return t[dir].text(key) != t[dir].text("filterMag") }):
		case !slices.Contains(perFolder, key):
			a.Lose("%s of %s; an atlas has one value for all its sprites, so make that folder an atlas of its own if it matters",
				key, path.Join(a.Root, others[0]))
		}
	}
	// The atlas allows what any folder does, and rules take it away: a rule that allowed it would reach nine-patches.
	for _, dir := range dirs {
		own := t[dir]
		for key, isMore := range map[string]bool{
			"maxWidth": own.integer("maxWidth") > s.integer("maxWidth"), "maxHeight": own.integer("maxHeight") > s.integer("maxHeight"),
			"stripWhitespaceX": trims(own), "stripWhitespaceY": trims(own), "rotation": own.isTrue("rotation"),
		} {
			if isMore {
				s[key] = own[key]
			}
		}
	}
	return s
}

func (s settings) effect(key string) string {
	if s.text(key) == unstated {
		return "false"
	}
	return s.text(key)
}

// vary adds the rules for what differs between folders.
func (t tree) vary(a *draft.Atlas) {
	whole := t.where(func(s settings) bool { return !trims(s) })
	if len(whole) > 0 && a.Get("trim") == nil && a.Get("layout") == nil {
		a.Sprite(globs(whole), "trim", false)
	}
	upright := t.where(func(s settings) bool { return !s.isTrue("rotation") })
	if len(upright) > 0 && a.Get("rotate") != nil {
		a.Sprite(globs(upright), "rotate", false)
	}
	if len(t.where(func(s settings) bool { return s.isTrue("stripWhitespaceX") != s.isTrue("stripWhitespaceY") })) > 0 {
		a.Lose("stripping white space on one axis only; those sprites are not trimmed")
	}
	var flat []string
	for _, in := range t.where(has("flattenPaths")) {
		switch {
		case in.Path == ".":
			a.SetIf(!in.Shallow, "flatten", true)
		case in.Shallow:
			flat = append(flat, regexp.QuoteMeta(in.Path))
		default:
			flat = append(flat, regexp.QuoteMeta(in.Path)+"(?:/.*)?")
		}
	}
	if len(flat) > 0 {
		a.Rename("^(?:"+strings.Join(flat, "|")+")/([^/]*)$", "${1}", "These folders have flattenPaths.")
	}
}

// varySampling adds a rule for each value of a key that some folders have in place of the shared one.
func (t tree) varySampling(a *draft.Atlas, key string, valueOf func(settings) string, shared settings) {
	done := map[string]bool{valueOf(shared): true}
	for _, dir := range slices.Sorted(maps.Keys(t)) {
		if value := valueOf(t[dir]); !done[value] && a.Get("layout") == nil {
			done[value] = true
			a.Sprite(globs(t.where(func(s settings) bool { return valueOf(s) == value })), key, value)
		}
	}
}

// dropIfBlank leaves out a picture of which the packer strips everything, since it would add a step to an animation.
func (f *finder) dropIfBlank(a *draft.Atlas, rel string, s settings) {
	// With duplicatePadding, a clear pixel always stays.
	strips := (s.isTrue("stripWhitespaceX") || s.isTrue("stripWhitespaceY")) && !s.isTrue("duplicatePadding")
	if !strips || !s.isTrue("ignoreBlankImages") || strings.HasSuffix(draft.Stem(rel), ".9") {
		return
	}
	file := path.Join(a.Root, rel)
	size := draft.Measure(filepath.Join(f.Dir, file))
	if max(size.X, size.Y) > 4096 {
		return
	}
	// A blank picture compresses to little more than its metadata, so most others need no decoding.
	data, _ := f.Read(file, int64(16<<10+size.X*size.Y/64))
	m, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return
	}
	threshold := s.integer("alphaThreshold")
	for i := range size.X * size.Y {
		if _, _, _, alpha := m.At(i%size.X, i/size.X).RGBA(); int(alpha>>8) > threshold {
			return
		}
	}
	a.Exclude = append(a.Exclude, draft.Literal(rel))
	a.Lose("ignoreBlankImages; %s is blank and so is in `exclude`, from which you must take it if you draw in it", file)
}
