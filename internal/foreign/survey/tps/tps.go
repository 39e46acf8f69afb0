// Package tps turns a TexturePacker project file into the atlas that does the same.
package tps

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/listed"
	"github.com/packrat-build/packrat/internal/spec"
)

// libGDX is the layout that every version of libGDX and of Spine reads.
const libGDX = "libgdx-legacy"

// formats maps TexturePacker's data formats to packrat's.
var formats = map[string]string{
	"json": "json-hash", "phaser-json-hash": "json-hash", "unity": "json-hash", "panda": "json-hash",
	"json-array": "json-array", "phaser-json-array": "json-array", "melonjs": "json-array",
	"phaser": "phaser", "pixijs": "pixi", "pixijs4": "pixi",
	"libgdx": libGDX, "spine": libGDX, "sparrow": "sparrow", "css": "css",
	"cocos2d": "cocos2d", "cocos2d-x": "cocos2d", "cocos2d-v2": "cocos2d", "unity-texture2d": "unity",
	"defold": "defold", "defoldexporter": "defold",
}

// converter carries one project file over.
type converter struct {
	*draft.Atlas
	paths    *listed.Paths
	settings *node
	sprites  *node  // the settings that all sprites share
	exporter string // TexturePacker's name of the format
	format   string
}

// convert returns the atlases for data, which is the content of file.
func convert(p *draft.Project, file string, data []byte) ([]*draft.Atlas, error) {
	settings, err := parse(data)
	if err != nil {
		return nil, err
	}
	exporter := strings.ToLower(settings.get("dataFormat").text())
	var tables []*draft.Atlas
	for _, o := range outputs(settings) {
		c := converter{
			Atlas:    &draft.Atlas{Name: draft.Stem(path.Base(file)), From: file},
			paths:    &listed.Paths{Project: p, Dir: path.Dir(file)},
			settings: settings, sprites: settings.get("globalSpriteSettings"),
			exporter: exporter, format: cmp.Or(formats[exporter], "packrat"),
		}
		if formats[exporter] == "" {
			c.Obstacle = fmt.Sprintf("packrat does not write its data format, %q; write an atlas with a template for it", exporter)
		}
		if err := c.inputs(); err != nil {
			return nil, err
		}
		c.writeTo(o)
		c.names()
		c.layout()
		c.trimming()
		c.pixels()
		c.scaling()
		c.spriteScales()
		c.pivots()
		c.nineSlices()
		c.leftovers()
		tables = append(tables, c.Atlas)
	}
	return tables, nil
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
	c.SetIf(c.sprites.get("extrude").text() != "", "extrude", c.sprites.get("extrude").integer())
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
	margin := c.sprites.get("trimMargin").integer()
	c.SetIf(margin > 0, "trim_margin", margin)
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
	case handling == "ClearTransparentPixels":
		c.Set("alpha", spec.AlphaClear)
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
		c.SetImage("webp-lossy")
		quality("webpQualityLevel")
	default:
		c.Lose("the texture format %q; pages are PNG, and `image` lists the other encodings", kind)
	}
	pixelFormat := s.get("outputFormat").text()
	if !slices.Contains([]string{"", "RGBA8888", "RGB888"}, pixelFormat) {
		c.Lose("the pixel format %s; pages have 8 bits a channel", pixelFormat)
	}
	if c.format == libGDX {
		c.SetIf(s.get("libGdx", "filtering", "y").text() == "Linear", "filter", "linear")
	}
	if s.get("packNormalMaps").isTrue() {
		c.Set("maps", []string{cmp.Or(s.get("normalMapSuffix").text(), "_n")})
	}
}

func (c *converter) scaling() {
	for _, variant := range c.settings.get("autoSDSettings").items() {
		if filter := variant.get("spriteFilter").text(); filter != "" {
			c.Lose("the sprite filter %q of a variant; every scale has every sprite", filter)
		}
	}
	if c.Get("scales") == nil {
		return
	}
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
		{len(s.get("replaceList").items()) > 0, "the replacements in sprite names; write them as [[atlas.rename]] rules"},
		{s.get("commonDivisorX").integer() > 1 || s.get("commonDivisorY").integer() > 1, "the common divisor; sprites keep their sizes"},
		{s.get("forceIdenticalLayout").isTrue() && len(s.get("autoSDSettings").items()) > 1, "the identical layout of variants; each scale is packed by itself"},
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
