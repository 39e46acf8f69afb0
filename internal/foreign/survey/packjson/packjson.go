// Package packjson turns the settings of libGDX's packer into the atlases that do the same. They lie
// in pack.json files, in the programs and scripts that call it, and in the projects of its editor.
package packjson

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// carry sets the keys for the settings that hold for a whole atlas, but for the names of its files.
func carry(a *draft.Atlas, s settings) {
	a.Set("keys", spec.KeysPath)
	a.SetIf(!s.isTrue("useIndexes"), "animations", spec.AnimationsNone)
	a.SetMaxSize(min(s.integer("maxWidth"), spec.MaxSide), min(s.integer("maxHeight"), spec.MaxSide))
	layout(a, s)
	pixels(a, s)
	for _, key := range slices.Sorted(maps.Keys(s)) {
		if defaults()[key] == nil {
			a.Lose("%s, which is no setting of libGDX's own packer", key)
		}
	}
}

func layout(a *draft.Atlas, s settings) {
	a.SetIf(s.isTrue("pot"), "power_of_two", true)
	a.SetIf(s.isTrue("multipleOfFour"), "multiple_of", 4)
	a.SetIf(s.isTrue("square") || s.isTrue("forceSquareOutput"), "square", true)
	a.SetIf(!s.isTrue("alias"), "dedupe", false)
	if s.integer("minWidth") > 16 || s.integer("minHeight") > 16 {
		a.Lose("minWidth and minHeight; pages shrink to fit")
	}

	// libGDX repeats edge pixels into its padding, where packrat puts padding outside of them.
	padding, extrude := max(s.integer("paddingX"), s.integer("paddingY")), 0
	if s.isTrue("duplicatePadding") {
		extrude = padding / 2
		padding -= 2 * extrude
	}
	a.Set("padding", padding)
	a.SetIf(s.text("duplicatePadding") != unstated, "extrude", extrude)
	a.SetIf(s.isTrue("edgePadding") && padding > 0, "border", padding)

	if s.isTrue("grid") {
		a.Set("layout", spec.LayoutGrid)
		return
	}
	a.SetIf(s.isTrue("rotation"), "rotate", true)
	a.SetIf(!trims(s), "trim", false)
	a.SetIf(trims(s) && s.integer("alphaThreshold") > 0, "trim_threshold", min(s.integer("alphaThreshold"), 254))
	// It keeps a clear pixel on each side, so that what it repeats is clear.
	a.SetIf(trims(s) && s.isTrue("duplicatePadding"), "trim_margin", 1)
}

func trims(s settings) bool { return s.isTrue("stripWhitespaceX") && s.isTrue("stripWhitespaceY") }

func filterOf(s settings) string {
	filter, _ := sheetfile.Sampling("", s.text("filterMag"))
	return filter
}

func wrapOf(s settings) string {
	wrap := ""
	for _, axis := range []string{"X", "Y"} {
		// An atlas file has no way to say MirroredRepeat, so libGDX drops it too.
		if s.text("wrap"+axis) == "Repeat" {
			wrap += strings.ToLower(axis)
		}
	}
	return cmp.Or(wrap, "none")
}

func pixels(a *draft.Atlas, s settings) {
	a.SetFilters(sheetfile.FilterPair(s.text("filterMin"), s.text("filterMag")))
	a.SetIf(wrapOf(s) != "none", "wrap", wrapOf(s))
	isJPEG := strings.HasPrefix(strings.ToLower(s.text("outputFormat")), "jp")
	a.SetIf(s.isTrue("bleed") && !isJPEG, "alpha", spec.AlphaBleed)
	a.SetIf(!s.isTrue("bleed") && !isJPEG, "alpha", spec.AlphaClear)
	a.SetIf(s.isTrue("premultiplyAlpha"), "alpha", spec.AlphaPremultiply)
	if isJPEG {
		a.Set("image", spec.ImageJPEG)
		a.Set("quality", min(max(int(math.Round(100*number(s.text("jpegQuality")))), 1), 100))
	}
	if s.text("format") != "RGBA8888" {
		a.Lose("the format %s; textures are RGBA8888", s.text("format"))
	}
}
