// Package assetpack turns an AssetPack project into the atlases, groups of files and index that do the same.
package assetpack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
)

// converter holds one config, and what it has become so far. Its paths are relative to the project.
type converter struct {
	project       *draft.Project
	entry, output string
	isLegacy      bool // the config is for AssetPack 0.x
	pipes         options
	assetSettings []assetSetting
	ignored       []string // globs

	tables     []*draft.Atlas
	listing    listing
	notCarried []string
	refusal    error
}

// convert reads the settings in a script, and the folder of assets that they name.
func convert(p *draft.Project, file string) (*converter, error) {
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return nil, err
	}
	c := &converter{project: &draft.Project{Dir: dir}, pipes: options{object{}, map[string]bool{}}}
	cwd := workingFolder(p, file)
	given, err := configIn(c.project, file, cwd)
	if err != nil {
		return nil, err
	}
	config := options{given, c.pipes.used}
	c.isLegacy = given["pipes"] == nil && given["plugins"] != nil
	c.addPipes([]any{given["pipes"], given["plugins"]})
	delete(given, "pipes")
	delete(given, "plugins")
	if err := c.locate(given, cwd); err != nil {
		return nil, err
	}
	c.ignored = c.globs(config.get("ignore"))
	c.readAssetSettings(config)

	tags := c.tagsIn(path.Base(c.entry))
	root := &asset{path: ".", own: tags, tags: tags, options: c.pipes}
	c.visit(root, c.newGroup(".", c.newBundle("default", "default")), nil)
	c.tables = slices.DeleteFunc(c.tables, func(a *draft.Atlas) bool { return a.Count == 0 })
	c.finishListing()
	c.leftovers(given)
	if !isConfigFile(file) {
		c.lose("this script, which would go on running AssetPack over packrat's outputs; stop calling it, and run `packrat build` or `packrat serve`")
	}
	return c, c.refusal
}

// locate finds the folder of assets, that of the outputs, and the manifest.
func (c *converter) locate(config object, cwd string) (err error) {
	locate := func(key string, v any) string {
		text, isText := v.(string)
		if !isText {
			err = cmp.Or(err, fmt.Errorf("only running it would give its %s; write that as a plain string", key))
		}
		return disk.Relative(c.project.Dir, resolve(c.project.Dir, cwd, text))
	}
	c.entry = locate("`entry`", merged("static", config["entry"]))
	c.output = locate("`output`", merged("dist", config["output"]))
	if c.pipes.has(manifest) {
		given, isObject := c.pipes.object[manifest].(object)
		file := given["output"]
		if name, isText := merged("manifest.json", file).(string); isObject && isText && (file == nil || path.Dir(name) == "." && !c.isLegacy) {
			file = resolve(c.project.Dir, c.output, name)
		}
		c.listing.file = locate("manifest's `output`", file)
	}
	if info, missing := os.Stat(c.onDisk(".")); err == nil && (missing != nil || !info.IsDir() || !filepath.IsLocal(c.entry)) {
		return errors.New("its `entry`, " + c.entry + ", is no folder of this project; correct it")
	}
	return err
}

func (c *converter) onDisk(file string) string { return filepath.Join(c.project.Dir, c.entry, file) }

func (c *converter) lose(text string) {
	if !slices.Contains(c.notCarried, text) {
		c.notCarried = append(c.notCarried, text)
	}
}

// refuse notes why the game would not work after the switch, so that nothing is proposed for it.
func (c *converter) refuse(format string, args ...any) {
	c.refusal = cmp.Or(c.refusal, fmt.Errorf(format, args...))
}

// group is the table for those files of a bundle that go into no atlas.
type group struct {
	*draft.Atlas
	bundle *bundle
}

func (c *converter) newGroup(folder string, b *bundle) group {
	g := &draft.Atlas{IsFiles: true, Name: b.name, Root: path.Join(c.entry, folder), Out: path.Join(c.output, untagged(folder))}
	// These mean the same below every root, and so hold for files that are added later.
	for _, glob := range c.ignored {
		if strings.HasPrefix(glob, "**/") {
			g.Exclude = append(g.Exclude, glob)
		}
	}
	c.addTable(g, b)
	return group{g, b}
}

func (c *converter) addTable(a *draft.Atlas, b *bundle) {
	c.tables, b.tables = append(c.tables, a), append(b.tables, a)
}

// visit sorts what is in a folder into atlases and groups. It follows links, but not to a folder above.
func (c *converter) visit(folder *asset, g group, above []string) {
	target := disk.Real(c.onDisk(folder.path))
	if slices.Contains(above, target) {
		return
	}
	c.listFolder(folder)
	entries, _ := os.ReadDir(target)
	for _, e := range entries {
		a := c.child(folder, path.Join(folder.path, e.Name()))
		source := path.Join(c.entry, a.path)
		inGroup, _ := draft.Below(g.Root, source)
		info, err := os.Stat(c.onDisk(a.path))
		if err != nil || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		isIgnored := isSet(c.tagsIn(e.Name())["ignore"]) || matchesAny(c.ignored, a.path) || source == c.listing.file
		isAtlas := info.IsDir() && isSet(a.own["tps"]) && a.passes(packer)
		isBundle := isSet(a.own["m"]) && c.pipes.has(manifest)
		isFont := !info.IsDir() && a.fontPipe() != ""
		if (isIgnored || isAtlas || isFont || isBundle && info.IsDir()) && !matchesAny(g.Exclude, inGroup) {
			g.Exclude = append(g.Exclude, draft.Literal(inGroup))
		}
		b := g.bundle
		if isBundle && !isIgnored {
			b = c.newBundle(path.Base(a.name()), a.name())
		}
		switch {
		case isIgnored:
		case isAtlas:
			c.addAtlas(a, b)
		case isFont:
			c.addFont(a, b)
		case isBundle && info.IsDir():
			c.visit(a, c.newGroup(a.path, b), append(above, target))
		case info.IsDir():
			c.visit(a, g, append(above, target))
		default:
			if isBundle {
				b.file = a.name()
			}
			c.addFile(a, g, inGroup)
		}
	}
}

func dropTags(a *draft.Atlas, file string) {
	if tag().MatchString(file) && len(a.Rules) == 0 {
		a.Rename(tagPattern, "", "AssetPack's tags are no part of a name.")
	}
}

// addFile has a file copied. Where AssetPack converted it, the copy has the same aliases and data.
func (c *converter) addFile(a *asset, g group, inGroup string) {
	g.Count++
	dropTags(g.Atlas, inGroup)
	extra := object{}
	switch {
	case a.hasExtension(".wav", ".mp3", ".ogg") && a.passes(audio):
		c.listing.hasConversions = true
		c.lose("converting sounds to MP3 and Ogg; they are copied, and a group that runs ffmpeg would keep their aliases")
	case a.hasExtension(".png", ".jpg", ".jpeg", ".webp", ".avif") && (a.passes(mipmap) || a.passes(compress)):
		c.lose("scaling and compressing loose pictures and Spine pages; they are copied, and a group's `image` and `scales` can convert pictures")
		if r := a.resolution(); r != 1 {
			extra["resolution"] = r
		}
	case a.hasExtension(".svg") && isSet(a.tags["wf"]) && a.passes(webfont):
		c.refuse("packrat would copy %s, and browsers load no SVG fonts; convert it to WOFF2", a.path)
	case a.hasExtension(".ttf", ".otf") && isSet(a.tags["wf"]) && a.passes(webfont):
		c.listing.hasConversions = true
		if a.own["family"] == nil && !c.isLegacy {
			a.tags["family"] = draft.Stem(path.Base(a.name()))
		}
	case a.hasExtension(".json", ".json5") && a.passes(jsonPipe) && !isSet(a.own["nc"]):
		if text, err := readText(c.project, path.Join(c.entry, a.path), maxAssetBytes); a.hasExtension(".json5") || err == nil && !json.Valid([]byte(text)) {
			c.refuse("packrat would copy %s, and PixiJS loads only plain JSON; rewrite it as that, in a .json file", a.path)
		}
	case a.hasExtension(".atlas"):
		c.noteSpinePages(a)
	}
	c.list(a.name(), a.name(), a, extra)
}

// resolution returns the one at which a loose picture is taken to be drawn.
func (a *asset) resolution() float64 {
	all, fixed := a.options.resolutions(mipmap)
	if !a.passes(mipmap) || isSet(a.tags["nomip"]) || isSet(a.tags["fix"]) && fixed == 1 {
		return 1
	}
	return all[0]
}

// harmless lists the settings that locate reads, those that change nothing a game sees, and those
// that only matter for what is said to be lost.
var harmless = []string{
	"entry", "output", manifest + ".output", "cache", "cacheLocation", "logLevel", "strict",
	compress + ".jpg", mipmap + ".resolutions", audio,
}

func (c *converter) leftovers(config object) {
	if c.pipes.has(cacheBuster) {
		c.lose("hashes in file names; set `hashed_names = \"all\"` to have them")
	}
	isRead := func(path string) bool {
		return c.pipes.used[path] || slices.ContainsFunc(harmless, func(h string) bool { return strings.HasPrefix(path+".", h+".") })
	}
	if !slices.ContainsFunc(c.tables, func(a *draft.Atlas) bool { return !a.IsFiles && a.Root != "" }) {
		delete(c.pipes.object, packer)
		delete(c.pipes.object, compress)
	}
	for _, pipe := range []string{sdfFont, msdfFont} {
		if !c.pipes.used[pipe+".font.fontSize"] { // It has no font to work on.
			delete(c.pipes.object, pipe)
		}
	}
	c.loseUnread(config, "", isRead)
	c.loseUnread(c.pipes.object, "", isRead)
	for _, rule := range c.assetSettings {
		c.loseUnread(rule.settings, "", isRead)
	}
}
