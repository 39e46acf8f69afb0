// Package packjson turns the pack.json files of libGDX's packer into the atlas that does the same.
package packjson

import (
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// FileName is the name of the settings in a folder of sprites.
const FileName = "pack.json"

// Convert returns the atlas for the folder root. byFolder holds the settings in it, under ".", and
// in the folders below it, by their path from it.
func Convert(root string, byFolder map[string]Settings) *draft.Atlas {
	a := &draft.Atlas{Root: root, From: path.Join(root, FileName)}
	s := byFolder["."].over(defaults())
	a.Set("formats", []string{"libgdx"})
	a.Set("filenames", []draft.Key{{Name: "libgdx", Value: "{atlas}" + s.text("atlasExtension")}})
	a.Set("basename", "{atlas}")
	a.Set("keys", spec.KeysPath)
	a.SetIf(!s.isTrue("useIndexes"), "animations", spec.AnimationsNone)
	a.SetIf(s.isTrue("flattenPaths"), "flatten", true)
	if s.isTrue("ignore") {
		a.Exclude = append(a.Exclude, "./*.*")
	}
	// A folder that asks for larger pages has sprites that need them.
	width, height := s.integer("maxWidth"), s.integer("maxHeight")
	for _, own := range byFolder {
		width, height = max(width, own.integer("maxWidth")), max(height, own.integer("maxHeight"))
	}
	a.SetMaxSize(min(width, spec.MaxSide), min(height, spec.MaxSide))
	layout(a, s)
	pixels(a, s)
	scales(a, s)
	for _, key := range slices.Sorted(maps.Keys(s)) {
		if defaults()[key] == nil {
			a.Lose("%s, which is no setting of libGDX's own packer", key)
		}
	}
	subfolders(a, s, byFolder)
	return a
}

func layout(a *draft.Atlas, s Settings) {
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
	a.SetIf(extrude > 0, "extrude", extrude)
	a.SetIf(s.isTrue("edgePadding") && padding > 0, "border", padding)

	if s.isTrue("grid") {
		a.Set("layout", spec.LayoutGrid)
		return
	}
	a.SetIf(s.isTrue("rotation"), "rotate", true)
	a.SetIf(!trims(s), "trim", false)
	a.SetIf(s.integer("alphaThreshold") > 0, "trim_threshold", min(s.integer("alphaThreshold"), 254))
	if s.isTrue("stripWhitespaceX") != s.isTrue("stripWhitespaceY") {
		a.Lose("stripping white space on one axis only; sprites are not trimmed")
	}
}

func trims(s Settings) bool { return s.isTrue("stripWhitespaceX") && s.isTrue("stripWhitespaceY") }

func pixels(a *draft.Atlas, s Settings) {
	filter, mipmaps := sheetfile.Sampling(s.text("filterMin"), s.text("filterMag"))
	a.Set("filter", filter)
	a.SetIf(mipmaps, "mipmaps", true)
	if shrinking, _ := sheetfile.Sampling("", s.text("filterMin")); shrinking != filter {
		a.Lose("a filterMin that differs from filterMag; both are %s", filter)
	}
	wrap := ""
	for _, axis := range []string{"X", "Y"} {
		// An atlas file has no way to say MirroredRepeat, so libGDX drops it too.
		if s.text("wrap"+axis) == "Repeat" {
			wrap += strings.ToLower(axis)
		}
	}
	a.SetIf(wrap != "", "wrap", wrap)
	isJPEG := strings.HasPrefix(strings.ToLower(s.text("outputFormat")), "jp")
	a.SetIf(s.isTrue("bleed") && !isJPEG, "alpha", spec.AlphaBleed)
	a.SetIf(s.isTrue("premultiplyAlpha"), "alpha", spec.AlphaPremultiply)
	if isJPEG {
		a.Set("image", spec.ImageJPEG)
		a.Set("quality", min(max(int(math.Round(100*number(s.text("jpegQuality")))), 1), 100))
	}
	if s.text("format") != "RGBA8888" {
		a.Lose("the format %s; textures are RGBA8888", s.text("format"))
	}
}

func scales(a *draft.Atlas, s Settings) {
	var all []float64
	for i, text := range s["scale"] {
		scale := number(text)
		all = append(all, scale)
		suffix := draft.ScaleSuffix(scale)
		former := ""
		if i < len(s["scaleSuffix"]) {
			former = s["scaleSuffix"][i]
		}
		inFolder := former == "" && len(s["scale"]) > 1
		if former != suffix || inFolder {
			a.Lose("the file names at scale %g; the atlas is NAME%s%s, directly in `out`", scale, suffix, s.text("atlasExtension"))
		}
	}
	if len(all) > 0 && !slices.Equal(all, []float64{1}) {
		a.Set("scales", all)
		a.SetIf(slices.Contains(s["scaleResampling"], "nearest"), "scale_filter", spec.FilterNearest)
	}
}

// harmless lists the settings whose change in a subfolder a game cannot notice, or that subfolders carries over.
var harmless = []string{
	"ignore", "stripWhitespaceX", "stripWhitespaceY", "rotation", "flattenPaths", "maxWidth", "maxHeight",
	"combineSubdirectories", "fast", "debug", "silent", "limitMemory", "prettyPrint", "legacyOutput", "bleedIterations",
}

// subfolders carries over what the files in subfolders change. libGDX gives each folder pages of its
// own, so it can vary settings that packrat has once for an atlas.
func subfolders(a *draft.Atlas, top Settings, byFolder map[string]Settings) {
	merged := map[string]Settings{".": top}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if folder == "." {
			continue
		}
		above := path.Dir(folder)
		for merged[above] == nil {
			above = path.Dir(above)
		}
		parent := merged[above]
		s := byFolder[folder].over(parent)
		merged[folder] = s
		glob := []string{draft.Literal(folder) + "/**"}
		if s.isTrue("ignore") {
			a.Exclude = append(a.Exclude, glob...)
			continue
		}
		if trims(s) != trims(parent) && !top.isTrue("grid") {
			a.Sprite(glob, "trim", trims(s))
		}
		if s.isTrue("rotation") != parent.isTrue("rotation") && !top.isTrue("grid") {
			a.Sprite(glob, "rotate", s.isTrue("rotation"))
		}
		var changed []string
		switch flat := s.isTrue("flattenPaths"); {
		case flat && !parent.isTrue("flattenPaths"):
			a.Rename("^"+regexp.QuoteMeta(folder)+"/(.*/)?", "", "flattenPaths in "+folder)
		case !flat && parent.isTrue("flattenPaths"):
			changed = append(changed, "flattenPaths")
		}
		for _, key := range slices.Sorted(maps.Keys(byFolder[folder])) {
			if s.text(key) != parent.text(key) && !slices.Contains(harmless, key) {
				changed = append(changed, key)
			}
		}
		if len(changed) > 0 {
			a.Lose("%s of %s; an atlas has one value for all its sprites, so make that folder an atlas of its own if it matters",
				strings.Join(changed, ", "), path.Join(folder, FileName))
		}
	}
}
