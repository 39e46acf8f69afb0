package assetpack

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
	"github.com/packrat-build/packrat/internal/spec/numbered"
)

const packing = packer + ".texturePacker."

// addAtlas adds the table for a folder with the tag {tps}.
func (c *converter) addAtlas(folder *asset, b *bundle) {
	o, alias := folder.options, folder.name()
	name := filename.After(path.Base(alias))
	sheet := path.Join(path.Dir(alias), name)
	if c.isLegacy {
		sheet, alias = path.Join(alias, name), path.Join(alias, path.Base(alias)+".json")
	}
	a := &draft.Atlas{Name: name, Root: path.Join(c.entry, folder.path), Include: []string{"**/*.{png,jpg,gif}"}}
	a.WriteTo("pixi", path.Join(c.output, sheet+".json"))
	a.Set("keys", spec.KeysFilename)
	a.SetIf(setting(o, packing+"removeFileExtension", false), "keys", spec.KeysPath)
	a.SetIf(setting(o, packing+"nameStyle", "relative") == "short", "flatten", true)
	keys, longestSide := c.addSprites(a)
	if a.Count == 0 {
		return
	}
	padding := int(setting(o, packing+"padding", 2.0))
	// AssetPack makes a page larger than its limit for a sprite that needs one.
	a.Set("max_size", max(int(setting(o, packer+".resolutionOptions.maximumTextureSize", 4096.0)), longestSide+2*padding))
	a.Set("padding", padding)
	a.Set("border", padding)
	a.SetIf(setting(o, packing+"powerOfTwo", false), "power_of_two", true)
	a.SetIf(setting(o, packing+"allowRotation", true), "rotate", true)
	a.SetIf(!setting(o, packing+"allowTrim", true), "trim", false)
	c.setScales(a, folder)
	a.SetImage(encodings(folder)...)
	if setting(o, packing+"autodetectAnimations", !c.isLegacy) {
		addAnimations(a, keys)
	} else {
		a.Set("animations", spec.AnimationsNone)
	}
	if setting(o, packer+".addFrameNames", false) {
		folder.tags["frameNames"] = framesPlaceholder
	}
	c.addTable(a, b)
	c.list(sheet, alias, folder, nil)
}

// addSprites counts an atlas's files, and returns the key of each by its name in packrat.
func (c *converter) addSprites(a *draft.Atlas) (keys map[string]string, longestSide int) {
	keys = map[string]string{}
	files := map[string]string{} // by key
	root := resolve(c.project.Dir, a.Root)
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, e fs.DirEntry, _ error) error {
		if e == nil || e.IsDir() || !a.Includes(file) || strings.Contains("/"+file, "/.") {
			return nil
		}
		key := file
		if !c.isLegacy {
			key = untagged(file)
			dropTags(a, file)
		}
		if a.Get("flatten") != nil {
			key = path.Base(key)
		}
		name := draft.Stem(key)
		if a.Get("keys") == spec.KeysPath {
			key = name
		}
		if first, taken := files[key]; taken {
			a.Exclude = append(a.Exclude, draft.Literal(file))
			a.Lose("%s, which has the same key as %s; AssetPack kept either, so rename one", file, first)
			return nil
		}
		if strings.HasSuffix(file, ".9.png") {
			a.Lose("the key %q, since packrat reads %s as a nine-patch; rename the file", key, file)
		}
		if c.isAnimatedGIF(path.Join(a.Root, file)) {
			a.Lose("the key %q, since packrat packs every frame of %s and numbers them; save its first frame as a still", key, file)
		}
		a.Count++
		keys[name], files[key] = key, file
		size := draft.Measure(resolve(root, file))
		longestSide = max(longestSide, size.X, size.Y)
		return nil
	})
	return keys, longestSide
}

// isAnimatedGIF goes by the block that makes a GIF loop, and decodes nothing.
func (c *converter) isAnimatedGIF(file string) bool {
	if path.Ext(file) != ".gif" {
		return false
	}
	data, _ := c.project.Read(file, maxAssetBytes)
	return bytes.Contains(data, []byte("NETSCAPE2.0"))
}

var frameNumber = lazy.Regexp(`[-_]?\d+$`)

// addAnimations defines those that AssetPack finds and packrat would not, or not under that name.
func addAnimations(a *draft.Atlas, keys map[string]string) {
	names := slices.Sorted(maps.Keys(keys))
	wanted := map[string][]int{}
	var all []int
	for i, name := range names {
		all = append(all, i)
		if stem := frameNumber().ReplaceAllString(name, ""); stem != name {
			wanted[stem] = append(wanted[stem], i)
		}
	}
	for stem, members := range wanted {
		number := func(i int) string { return strings.TrimLeft(names[i][len(stem):], "-_") }
		slices.SortStableFunc(members, func(i, j int) int { return numbered.Compare(number(i), number(j)) })
	}
	for _, found := range numbered.Groups(names, all) {
		if slices.Equal(found.Members, wanted[found.Name]) {
			delete(wanted, found.Name)
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(wanted)) {
		var frames []string
		for _, i := range wanted[stem] {
			frames = append(frames, keys[names[i]])
		}
		switch {
		case len(frames) < 2:
		case strings.TrimSpace(stem) == "":
			a.Lose("the animation with no name; packrat calls it after the atlas")
		default:
			a.Rules = append(a.Rules, draft.Rule{Kind: "animation", Keys: []draft.Key{{Name: "name", Value: stem}, {Name: "frames", Value: frames}}})
		}
	}
}

// setScales takes the sprites to be drawn at the largest resolution, as AssetPack does.
func (c *converter) setScales(a *draft.Atlas, folder *asset) {
	resolutions, fixed := folder.options.resolutions(packer + ".resolutionOptions")
	density := resolutions[0]
	switch {
	case isSet(folder.tags["nomip"]) && !c.isLegacy:
		resolutions = resolutions[:1]
	case isSet(folder.tags["fix"]):
		resolutions = []float64{fixed}
	}
	var scales []float64
	for _, resolution := range resolutions {
		scales = append(scales, resolution/density)
	}
	isLone := slices.Equal(scales, []float64{1})
	a.SetIf(density != 1, "density", density)
	a.SetIf(!isLone, "scales", scales)
	a.SetIf(density != 1 && isLone, "scale_suffixes", []string{spec.DensityMark(density)})
}

// encodings returns a folder's list for `image`, with the fallback last.
func encodings(folder *asset) (list []string) {
	o := folder.options
	compresses := o.has(compress) && !isSet(folder.tags["nc"])
	for _, e := range []struct {
		setting, encoding string
		usual             bool
	}{{"astc", "astc", false}, {"bc7", "bc7", false}, {"webp", "webp-lossy", true}} {
		if isSet(merged(e.usual, o.get(compress+"."+e.setting))) && compresses && o.has(packerFormats) {
			list = append(list, e.encoding)
		}
	}
	png := o.get(compress + ".png")
	switch {
	case isSet(folder.own["jpg"]):
		return append(list, spec.ImageJPEG)
	case compresses && png != false && png != "skip":
		return append(list, "png8")
	}
	return append(list, spec.ImagePNG)
}
