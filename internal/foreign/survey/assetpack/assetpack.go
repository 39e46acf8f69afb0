// Package assetpack turns an AssetPack project into the atlases, groups of files and index that do the same.
package assetpack

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// FileNames lists the names that a config file may have.
var FileNames = []string{".assetpack.js", ".assetpack.mjs", ".assetpack.cjs", ".assetpack.ts"}

// Project is what a config file and its folder of assets ask for.
type Project struct {
	Entry      string // the folder of assets
	Tables     []*draft.Atlas
	Index      string // the manifest's path, or ""
	NotCarried []string
}

type converter struct {
	Project
	*script
	dir    string
	output string
	isPixi bool // the config calls pixiPipes, which has defaults of its own
}

// Convert reads data, a config file in the folder dir, without running it.
func Convert(dir string, data []byte) (*Project, error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	tokens, err := tokensOf(string(text))
	if err != nil {
		return nil, err
	}
	c := converter{script: readScript(tokens), dir: dir}
	c.isPixi = c.calls["pixiPipes"]
	c.Entry = path.Clean(c.text("entry", "static"))
	c.output = path.Clean(c.text("output", "dist"))
	info, err := os.Stat(filepath.Join(dir, c.Entry))
	if err != nil || !info.IsDir() || !filepath.IsLocal(c.Entry) {
		return nil, errors.New("its `entry` is no folder of this project; write it there as a plain string")
	}
	if c.isPixi || c.calls["pixiManifest"] {
		c.Index = path.Clean(c.text("manifest.output", "manifest.json"))
		if path.Dir(c.Index) == "." {
			c.Index = path.Join(c.output, c.Index)
		}
	}
	c.visit(".", c.newGroup(".", "default"))
	c.Tables = slices.DeleteFunc(c.Tables, func(a *draft.Atlas) bool { return a.IsFiles && a.Count == 0 })
	c.leftovers()
	return &c.Project, nil
}

const tagPattern = `\{[^{}/]*\}`

var tag = lazy.Regexp(tagPattern)

func untagged(name string) string { return tag().ReplaceAllString(name, "") }

// tagsOf returns the tags in a path. Both "{m}{tps}" and "{m&tps}" give two.
func tagsOf(name string) []string {
	var tags []string
	for _, braces := range tag().FindAllString(name, -1) {
		tags = append(tags, strings.Split(strings.Trim(braces, "{}"), "&")...)
	}
	return tags
}

func hasTag(name, wanted string) bool { return slices.Contains(tagsOf(name), wanted) }

func (c *converter) lose(text string) {
	if !slices.Contains(c.NotCarried, text) {
		c.NotCarried = append(c.NotCarried, text)
	}
}

// newGroup starts the group of the files in a bundle's folder that go into no atlas.
func (c *converter) newGroup(folder, bundle string) *draft.Atlas {
	g := &draft.Atlas{IsFiles: true, Name: bundle, Root: path.Join(c.Entry, folder), Out: path.Join(c.output, untagged(folder))}
	g.Set("bundle", bundle)
	c.Tables = append(c.Tables, g)
	return g
}

// visit sorts what is in a folder of the entry into atlases and groups.
func (c *converter) visit(folder string, group *draft.Atlas) {
	entries, _ := os.ReadDir(filepath.Join(c.dir, c.Entry, folder))
	for _, e := range entries {
		name, rel := e.Name(), path.Join(folder, e.Name())
		inGroup, _ := draft.Below(group.Root, path.Join(c.Entry, rel))
		bundle, _ := group.Get("bundle").(string)
		if hasTag(name, "m") {
			bundle = untagged(name)
		}
		c.loseUnknownTags(name)
		switch {
		case strings.HasPrefix(name, "."):
		case hasTag(name, "ignore"):
			group.Exclude = append(group.Exclude, draft.Literal(inGroup))
		case !e.IsDir():
			c.addFile(group, inGroup)
		case hasTag(name, "tps") && !hasTag(rel, "copy") && (c.isPixi || c.calls["texturePacker"]):
			group.Exclude = append(group.Exclude, draft.Literal(inGroup))
			c.Tables = append(c.Tables, c.atlas(rel, bundle))
		case hasTag(name, "m"):
			group.Exclude = append(group.Exclude, draft.Literal(inGroup))
			c.visit(rel, c.newGroup(rel, bundle))
		default:
			c.visit(rel, group)
		}
	}
}

var knownTags = []string{"m", "tps", "fix", "nomip", "nc", "jpg", "ignore", "copy"}

func (c *converter) loseUnknownTags(name string) {
	for _, one := range tagsOf(name) {
		if !slices.Contains(knownTags, one) {
			c.lose("the tag {" + one + "}")
		}
	}
}

func dropTags(a *draft.Atlas) { a.Rename(tagPattern, "", "AssetPack's tags are no part of a name.") }

func (c *converter) addFile(group *draft.Atlas, file string) {
	group.Count++
	if tag().MatchString(file) && len(group.Rules) == 0 {
		dropTags(group)
	}
	switch ext := strings.ToLower(path.Ext(file)); {
	case hasTag(path.Join(group.Root, file), "copy"):
	case slices.Contains([]string{".wav", ".mp3", ".ogg"}, ext) && (c.isPixi || c.calls["audio"]):
		c.lose("converting sounds to MP3 and Ogg; they are copied, and `run` can call ffmpeg")
	case slices.Contains([]string{".png", ".jpg", ".jpeg"}, ext) && (c.isPixi || c.calls["mipmap"] || c.calls["compress"]):
		c.lose("scaling and compressing loose pictures and Spine pages; they are copied, and a group's `image` and `scales` can convert pictures")
	}
}

func (c *converter) atlas(folder, bundle string) *draft.Atlas {
	const packer = "texturePacker.texturePacker."
	name := untagged(path.Base(folder))
	a := &draft.Atlas{Name: name, Root: path.Join(c.Entry, folder), Include: []string{"**/*.{png,jpg,gif}"}}
	a.WriteTo("pixi", path.Join(c.output, untagged(folder)+".json"))
	a.Set("bundle", bundle)
	a.Set("keys", spec.KeysFilename)
	a.SetIf(c.flag(packer+"removeFileExtension", false), "keys", spec.KeysPath)
	usualStyle := "relative"
	if c.isPixi {
		usualStyle = "short"
	}
	a.SetIf(c.text(packer+"nameStyle", usualStyle) == "short", "flatten", true)
	a.SetIf(!c.flag(packer+"autodetectAnimations", true), "animations", spec.AnimationsNone)
	a.Set("max_size", int(c.number("texturePacker.resolutionOptions.maximumTextureSize", 4096)))
	padding := int(c.number(packer+"padding", 2))
	a.Set("padding", padding)
	a.Set("border", padding)
	a.SetIf(c.flag(packer+"powerOfTwo", false), "power_of_two", true)
	a.SetIf(c.flag(packer+"allowRotation", true), "rotate", true)
	a.SetIf(!c.flag(packer+"allowTrim", true), "trim", false)
	if scales := c.scales(); !hasTag(folder, "fix") && !hasTag(folder, "nomip") {
		a.Set("scales", scales)
	}
	a.Set("image", c.encodings(folder))
	tagged := false
	_ = fs.WalkDir(os.DirFS(filepath.Join(c.dir, a.Root)), ".", func(file string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && a.Includes(file) {
			a.Count++
			tagged = tagged || tag().MatchString(file)
		}
		return nil
	})
	if tagged {
		dropTags(a)
	}
	return a
}

func (c *converter) scales() []float64 {
	var scales []float64
	for _, setting := range slices.Concat(c.under("resolutions."), c.under("texturePacker.resolutionOptions.resolutions.")) {
		if scale := c.number(setting, 0); scale > 0 {
			scales = append(scales, scale)
		}
	}
	if len(scales) == 0 {
		return []float64{1, 0.5}
	}
	slices.Sort(scales)
	slices.Reverse(scales)
	if scales[0] != 1 {
		c.lose("art that is drawn at a resolution other than 1; packrat takes sources to be at scale 1, so the game would draw them at another size")
	}
	largest := scales[0]
	for i := range scales {
		scales[i] /= largest
	}
	return slices.Compact(scales)
}

// encodings returns a folder's list for `image`, with the fallback last.
func (c *converter) encodings(folder string) []string {
	compresses := (c.isPixi || c.calls["compress"]) && c.flag("compression", true) && !hasTag(folder, "nc")
	var list []string
	for _, e := range []struct {
		setting, encoding string
		usual             bool
	}{{"astc", "astc", false}, {"bc7", "bc7", false}, {"webp", "webp-lossy", true}} {
		setting := "compression." + e.setting
		if c.flag(setting, e.usual || len(c.under(setting+".")) > 0) && compresses {
			list = append(list, e.encoding)
		}
	}
	png := c.text("compression.png", "true")
	switch {
	case hasTag(path.Base(folder), "jpg"):
		return append(list, spec.ImageJPEG)
	case compresses && png == "true":
		return append(list, "png8")
	}
	return append(list, spec.ImagePNG)
}

// harmless lists the settings that change nothing a game sees, or whose effect packrat always has.
var harmless = []string{"pipes", "cache", "cacheLocation", "logLevel", "strict", "compression.jpg", "manifest.createShortcuts"}

func (c *converter) leftovers() {
	if c.flag("cacheBust", c.isPixi) || c.calls["cacheBuster"] {
		c.lose("hashes in file names; set `hashed_names = \"all\"` to have them")
	}
	for _, setting := range c.under("") {
		switch {
		case c.used[setting] || slices.Contains(harmless, setting):
		case c.values[setting] == computed:
			c.lose(setting + ", which is no plain value")
		case c.values[setting] != "false":
			c.lose(setting + ": " + c.values[setting])
		}
	}
}
