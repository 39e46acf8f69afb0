// Package tps turns a TexturePacker project file into the atlas that does the same.
package tps

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// formats maps TexturePacker's data formats to packrat's.
var formats = map[string]string{
	"json": "json-hash", "phaser-json-hash": "json-hash", "unity": "json-hash", "panda": "json-hash",
	"json-array": "json-array", "phaser-json-array": "json-array", "melonjs": "json-array",
	"phaser": "phaser", "pixijs": "pixi", "pixijs4": "pixi",
	"libgdx": "libgdx", "spine": "libgdx", "sparrow": "sparrow", "css": "css",
	"cocos2d": "cocos2d", "cocos2d-x": "cocos2d", "cocos2d-v2": "cocos2d", "unity-texture2d": "unity",
}

// converter carries one project file over.
type converter struct {
	*draft.Atlas
	project  string // the folder that the atlas's paths are relative to
	settings *node
	sprites  *node // the settings that all sprites share
	format   string
}

// Convert returns the atlas for data, which is the content of file in the folder project.
func Convert(project, file string, data []byte) (*draft.Atlas, error) {
	settings, err := parse(data)
	if err != nil {
		return nil, err
	}
	c := converter{
		Atlas:   &draft.Atlas{Name: draft.Stem(path.Base(file)), From: file},
		project: project, settings: settings, sprites: settings.get("globalSpriteSettings"),
	}
	c.outputs()
	if err := c.inputs(); err != nil {
		return nil, err
	}
	c.layout()
	c.trimming()
	c.pixels()
	c.scales()
	c.pivots()
	c.nineSlices()
	c.leftovers()
	return c.Atlas, nil
}

// resolve returns a path of the project file as one of the project.
func (c *converter) resolve(name string) string {
	return path.Join(path.Dir(c.From), strings.ReplaceAll(name, `\`, "/"))
}

func isAbsolute(name string) bool { return strings.HasPrefix(name, "/") || strings.Contains(name, ":") }

// placeholders stand for the page number and the scale, which packrat puts in names by itself.
var placeholders = strings.NewReplacer(
	"-{n}", "", "_{n}", "", "{n}", "", "-{n0}", "", "_{n0}", "", "{n0}", "", "-{n1}", "", "_{n1}", "", "{n1}", "", "{v}", "")

func (c *converter) outputs() {
	wanted := c.settings.get("dataFormat").text()
	c.format = formats[wanted]
	data := c.settings.get("dataFileName").text()
	for _, file := range c.settings.get("dataFileNames").entries {
		data = cmp.Or(data, file.get("name").text())
	}
	if c.format == "" {
		c.Lose("the data format %q; packrat's own is written, and a template can write any other", wanted)
		c.format = "packrat"
		data = ""
	}
	if strings.Contains(data, "{n") && c.format != "phaser" && c.format != "libgdx" {
		c.Lose("the page numbers in %s; one page has no number, and several end in _1, _2 and so on", data)
	}
	if isAbsolute(data) {
		c.Lose("the absolute path %s; set `out`", data)
		data = ""
	}
	if data == "" {
		c.Set("formats", []string{c.format})
		return
	}
	c.WriteTo(c.format, c.resolve(placeholders.Replace(data)))
	texture := c.settings.get("textureFileName").text()
	if texture == "" {
		return
	}
	texture = c.resolve(placeholders.Replace(texture))
	c.Set("basename", draft.Stem(path.Base(texture)))
	if path.Dir(texture) != c.Out {
		c.Lose("a folder of its own for %s; pages are written beside the data file, so load them from %s", texture, c.Out)
	}
}

func (c *converter) layout() {
	s, algorithm := c.settings, c.settings.get("algorithmSettings")
	defaults := spec.DefaultOptions("")
	width, height := s.get("maxTextureSize", "width").integer(), s.get("maxTextureSize", "height").integer()
	fixedWidth, fixedHeight := s.get("fixedTextureSize", "width").integer(), s.get("fixedTextureSize", "height").integer()
	if fixedWidth > 0 {
		width = fixedWidth
	}
	if fixedHeight > 0 {
		height = fixedHeight
	}
	if fixedWidth > 0 || fixedHeight > 0 {
		c.Lose("the fixed size; it is the largest size now, and pages shrink to fit")
	}
	if min(width, height) > 0 && (width != defaults.MaxWidth || height != defaults.MaxHeight) {
		c.SetMaxSize(min(width, spec.MaxSide), min(height, spec.MaxSide))
	}
	mode := s.get("multiPackMode").text()
	c.SetIf(!s.get("multiPack").isTrue() && (mode == "" || mode == "MultiPackOff"), "multipack", false)
	c.SetIf(s.get("shapePadding").integer() != defaults.Padding, "padding", s.get("shapePadding").integer())
	c.SetIf(s.get("borderPadding").integer() > 0, "border", s.get("borderPadding").integer())
	c.SetIf(c.sprites.get("extrude").integer() > 0, "extrude", c.sprites.get("extrude").integer())
	constraint := algorithm.get("sizeConstraints").text()
	c.SetIf(constraint == "POT", "power_of_two", true)
	c.SetIf(constraint == "MultipleOf4" || constraint == "WordAligned", "multiple_of", 4)
	c.SetIf(algorithm.get("forceSquared").isTrue(), "square", true)
	c.SetIf(!s.get("autoAliasEnabled").isTrue(), "dedupe", false)
	c.SetIf(c.isGrid(), "layout", spec.LayoutGrid)
	// Rotation only saves space, so nothing is lost where packrat's format has none.
	canRotate := !c.isGrid() && !slices.Contains([]string{"phaser", "css", "unity"}, c.format)
	c.SetIf(canRotate && s.get("allowRotation").isTrue(), "rotate", true)
}

func (c *converter) isGrid() bool {
	return c.settings.get("algorithmSettings", "algorithm").text() == "Grid"
}

func (c *converter) trimming() {
	mode := c.sprites.get("trimMode").text()
	switch {
	case c.isGrid():
		return
	case mode == "None":
		c.Set("trim", false)
		return
	case mode == "Crop":
		c.Set("trim", "crop")
	case mode == "CropKeepPos":
		c.Lose("the trim mode \"Crop, keep position\"; sprites are trimmed, and keep their full size")
	case mode == "Polygon":
		c.Lose("polygon outlines; sprites are trimmed to rectangles")
	}
	// TexturePacker's threshold is the lowest alpha that stays, and packrat's is the highest that goes.
	threshold := c.sprites.get("trimThreshold").integer() - 1
	c.SetIf(threshold > 0, "trim_threshold", min(threshold, 254))
}

func (c *converter) pixels() {
	s := c.settings
	handling := s.get("alphaHandling").text()
	switch {
	case handling == "PremultiplyAlpha" || s.get("premultiplyAlpha").isTrue():
		c.Set("alpha", spec.AlphaPremultiply)
	case handling == "ReduceBorderArtifacts" || s.get("reduceBorderArtifacts").isTrue():
		c.Set("alpha", spec.AlphaBleed)
	case handling == "KeepTransparentPixels":
		c.Set("alpha", spec.AlphaKeep)
	}
	quality := func(key string) { c.Set("quality", min(max(s.get(key).integer(), 1), 100)) }
	switch kind := s.get("textureFormat").text(); {
	case kind == "png" || kind == "":
	case kind == "png8":
		c.Set("image", "png8")
	case kind == "jpg":
		c.Set("image", spec.ImageJPEG)
		quality("jpgQuality")
	case kind == "webp" && s.get("webpQualityLevel").number(101) > 100:
		c.Set("image", spec.ImageWebP)
	case kind == "webp":
		c.Set("image", "webp-lossy")
		quality("webpQualityLevel")
	default:
		c.Lose("the texture format %q; pages are PNG, and `image` lists the other encodings", kind)
	}
	pixelFormat := s.get("outputFormat").text()
	if !slices.Contains([]string{"", "RGBA8888", "RGB888"}, pixelFormat) {
		c.Lose("the pixel format %s; pages have 8 bits a channel", pixelFormat)
	}
	if c.format == "libgdx" {
		c.SetIf(s.get("libGdx", "filtering", "y").text() == "Linear", "filter", "linear")
	}
	if s.get("packNormalMaps").isTrue() {
		c.Set("maps", []string{cmp.Or(s.get("normalMapSuffix").text(), "_n")})
	}
}

func (c *converter) scales() {
	base := c.sprites.get("scale").number(1)
	var scales []float64
	for _, variant := range c.settings.get("autoSDSettings").items() {
		scale := base * variant.get("scale").number(1)
		if !slices.Contains(scales, scale) {
			scales = append(scales, scale)
		}
		suffix := variant.get("extension").text()
		if suffix != draft.ScaleSuffix(scale) && (suffix != "" || base == 1) {
			c.Lose("the name %q of the variant at scale %g; its files end in %q", suffix, scale, draft.ScaleSuffix(scale))
		}
		if variant.get("spriteFilter").text() != "" {
			c.Lose("the sprite filter of the variant at scale %g; every scale has every sprite", scale)
		}
	}
	if base != 1 {
		c.Lose("the file names at sprite scale %g; scaled files end in a suffix such as %q", base, draft.ScaleSuffix(base))
	}
	if len(scales) == 0 {
		scales = []float64{base}
	}
	if slices.Equal(scales, []float64{1}) {
		return
	}
	c.Set("scales", scales)
	switch mode := c.sprites.get("scaleMode").text(); mode {
	case "Smooth", "":
	case "Fast":
		c.Set("scale_filter", spec.FilterNearest)
	default:
		c.Set("scale_filter", spec.FilterNearest)
		c.Lose("the scale mode %s; pixels are repeated", mode)
	}
}

// leftovers lists the settings that are in use and that packrat has no key for.
func (c *converter) leftovers() {
	s := c.settings
	for _, setting := range []struct {
		inUse bool
		what  string
	}{
		{s.get("contentProtection", "key").text() != "", "content protection; pages are not encrypted"},
		{s.get("textureSubPath").text() != "", "the texture path; the data file names its pages as lying beside it"},
		{len(s.get("replaceList").items()) > 0, "the replacements in sprite names; write them as [[atlas.rename]] rules"},
		{len(s.get("ignoreFileList").items()) > 0, "the list of ignored files; write it as `exclude`"},
		{s.get("commonDivisorX").integer() > 1 || s.get("commonDivisorY").integer() > 1, "the common divisor; sprites keep their sizes"},
		{s.get("forceIdenticalLayout").isTrue(), "the identical layout of variants; each scale is packed by itself"},
		{s.get("flipPVR").isTrue(), "flipping the pages upside down"},
		{s.get("multiPackMode").text() == "MultiPackManual", "the manual choice of sheets; packrat chooses each sprite's page"},
		{s.get("algorithmSettings", "polygon", "alignToGrid").integer() > 1, "aligning to a grid; see `align`"},
		{c.sprites.get("innerPadding").integer() > 0, "inner padding; sprites keep their sizes"},
		{c.sprites.get("heuristicMask").isTrue(), "the heuristic mask; give the sprites transparent backgrounds"},
	} {
		if setting.inUse {
			c.Lose("%s", setting.what)
		}
	}
}
