package assetpack

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The names of the pipes whose options matter, as `assetSettings` spells them.
const (
	packer        = "texture-packer"
	packerFormats = "texture-packer-compress"
	mipmap        = "mipmap"
	compress      = "compress"
	manifest      = "pixi-manifest"
	spineManifest = "spine-atlas-manifest"
	cacheBuster   = "cache-buster"
	webfont       = "webfont"
	audio         = "audio"
	jsonPipe      = "json"
	sdfFont       = "sdf-font"
	msdfFont      = "msdf-font"
)

// pipeNames gives the pipe that each of AssetPack's functions makes, in 1.x or 0.x.
var pipeNames = map[string]string{
	"texturePacker": packer, "pixiTexturePacker": packer, "mipmap": mipmap, "compress": compress, "pixiManifest": manifest,
	"webfont": webfont, "audio": audio, "json": jsonPipe, "cacheBuster": cacheBuster, "compressPng": compress,
	"sdfFont": sdfFont, "msdfFont": msdfFont,
}

// followers gives those whose options only repeat another pipe's. One with no name has no effect of its own.
var followers = map[string]string{
	"texturePackerCompress": packerFormats, "spineAtlasManifestMod": spineManifest, "texturePackerManifestMod": "", "compressJpg": "",
	"spineAtlasMipmap": "", "spineAtlasCompress": "", "spineAtlasCacheBuster": "", "texturePackerCacheBuster": "",
}

// otherPipes are the rest of AssetPack's. Their sources are copied.
var otherPipes = []string{"ffmpeg", "compressWebp", "compressAvif"}

const ownPipe = "only running it would show what a pipe (%s) does to the game's assets; take that out, and do its work with `run` or [[index.asset]]"

// pipeTags lists the tags that belong to each pipe. The manifest's data has all others at its top level.
var pipeTags = map[string][]string{
	packer: {"tps", "fix", "jpg", "nomip"}, packerFormats: {"tps", "nc"}, mipmap: {"fix", "nomip"}, compress: {"nc"},
	jsonPipe: {"nc"}, webfont: {"wf"}, manifest: {"m", "mIgnore"},
	sdfFont: {"sdf", "nc", "nomip"}, msdfFont: {"msdf", "nc", "nomip"},
}

// options holds the options of each pipe by its name, and notes the dotted paths that are read.
type options struct {
	object
	used map[string]bool
}

// addPipes adds what a config's `pipes`, or the `plugins` of 0.x, hold.
func (c *converter) addPipes(v any) {
	switch v := v.(type) {
	case nil:
	case []any:
		for _, pipe := range v {
			c.addPipes(pipe)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if _, isCall := v[key].(call); isCall {
				c.addPipes(v[key])
			} else {
				c.refuse(ownPipe, "its own")
			}
		}
	case call:
		c.addPipe(v)
	default:
		c.lose("a pipe that the script chooses as it runs")
	}
}

func (c *converter) addPipe(pipe call) {
	given, isObject := pipe.options.(object)
	if !isObject && pipe.options != nil {
		c.refuse("only running it would give the options of %s; write them as a plain object", pipe.name)
	}
	follower, isFollower := followers[pipe.name]
	switch name := pipeNames[pipe.name]; {
	case pipe.name == "pixiPipes":
		c.addPixiPipes(given)
	case isFollower:
		c.pipes.object[follower] = object{}
	case name == packer:
		c.pipes.object[name] = withResolutions(given)
	case name != "":
		c.pipes.object[name] = merged(given, object{})
	case slices.Contains(otherPipes, pipe.name):
		c.pipes.object[pipe.name] = object{}
		c.lose("the pipe " + pipe.name)
	default:
		c.refuse(ownPipe, pipe.name)
	}
}

func usualResolutions() object { return object{"default": 1.0, "low": 0.5} }

// withResolutions spells out the packer's default, to which `assetSettings` may add.
func withResolutions(given object) any {
	if (options{given, map[string]bool{}}).get("resolutionOptions.resolutions") != nil {
		return given
	}
	return merged(given, object{"resolutionOptions": object{"resolutions": usualResolutions()}})
}

func (c *converter) addPixiPipes(given object) {
	resolutions := given["resolutions"]
	if resolutions == nil {
		resolutions = usualResolutions()
	}
	usual := object{"texturePacker": object{"nameStyle": "short"}, "resolutionOptions": object{"resolutions": resolutions}}
	maps.Copy(c.pipes.object, object{
		packer:   merged(usual, given["texturePacker"]),
		mipmap:   object{"resolutions": resolutions},
		compress: merged(object{}, given["compression"]),
		manifest: merged(object{"createShortcuts": true}, given["manifest"]),
		audio:    merged(object{}, given["audio"]),

		cacheBuster: merged(object{}, given["cacheBust"]), packerFormats: object{}, spineManifest: object{}, webfont: object{}, jsonPipe: object{},
	})
	c.loseUnread(given, "pixiPipes.", func(path string) bool {
		key := strings.Split(path, ".")[1]
		return slices.Contains([]string{"resolutions", "texturePacker", "compression", "manifest", "audio", "cacheBust"}, key)
	})
}

// merged lays one value over another, and objects key by key.
func merged(under, over any) any {
	base, _ := under.(object)
	top, isObject := over.(object)
	switch {
	case over == nil:
		return under
	case !isObject:
		return over
	}
	sum := object{}
	maps.Copy(sum, base)
	for key, v := range top {
		sum[key] = merged(sum[key], v)
	}
	return sum
}

// get returns the value at a dotted path. One that is not plain counts as unset, and as unread.
func (o options) get(path string) any {
	var v any = o.object
	for key := range strings.SplitSeq(path, ".") {
		within, _ := v.(object)
		v = within[key]
	}
	switch v.(type) {
	case computed, call:
		return nil
	}
	o.used[path] = true
	return v
}

// has reports whether a pipe runs.
func (o options) has(pipe string) bool { return o.object[pipe] != nil && o.get(pipe) != false }

// setting returns the value at a path if it has the type of otherwise.
func setting[T any](o options, path string, otherwise T) T {
	if v, ok := o.get(path).(T); ok {
		return v
	}
	return otherwise
}

// loseUnread says which of the settings within a value were neither read nor switched off.
func (c *converter) loseUnread(v any, prefix string, isRead func(path string) bool) {
	path := strings.TrimSuffix(prefix, ".")
	within, isObject := v.(object)
	switch {
	case isObject:
		for _, key := range slices.Sorted(maps.Keys(within)) {
			c.loseUnread(within[key], prefix+key+".", isRead)
		}
	case v == nil || v == false || isRead(path):
	case strings.Contains(path+".", ".exporter."):
		c.refuse("it has an exporter of its own, whose sheets may say more than packrat's; write the atlases with a template")
	case isPlain(v):
		c.lose(fmt.Sprintf("%s: %v", path, v))
	default:
		c.lose(path + ", which is no plain value")
	}
}

// isPlain reports whether JSON can hold a value.
func isPlain(v any) bool {
	switch v := v.(type) {
	case computed, call:
		return false
	case object:
		return isPlain(slices.Collect(maps.Values(v)))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isPlain(item) })
	}
	return true
}

// resolutions returns those in an object at a path, the largest first, and the one for the tag {fix}.
func (o options) resolutions(path string) (all []float64, fixed float64) {
	named := setting(o, path+".resolutions", object{})
	for name := range named {
		if r := setting(o, path+".resolutions."+name, 0.0); r > 0 {
			all = append(all, r)
		}
	}
	if all == nil {
		named, all = usualResolutions(), []float64{1, 0.5}
	}
	slices.Sort(all)
	slices.Reverse(all)
	fixed, isNamed := named[setting(o, path+".fixedResolution", "default")].(float64)
	if !isNamed || fixed <= 0 {
		fixed = all[0]
	}
	return slices.Compact(all), fixed
}
