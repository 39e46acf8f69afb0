package spec

import (
	"regexp"
	"slices"
)

// Values of the options that say how sources are read and named.
const (
	SplitLayers = "layers"
	SplitSlices = "slices"

	NinePatchesPNG = "png"
	NinePatchesAny = "any"

	ReadPSD        = "psd"
	ReadKrita      = "kra"
	ReadOpenRaster = "ora"
	ReadSheets     = "sheets"
	ReadSVG        = "svg"
)

// SourceExtensions lists, in lower case, the file extensions that packrat reads as art.
var SourceExtensions = []string{
	".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tga", ".qoi", ".aseprite", ".ase", ".atlas",
}

// Values of the key `color`.
const (
	ColorAuto   = "auto"   // wide and linear spaces are converted to sRGB
	ColorSRGB   = "srgb"   // all are
	ColorStored = "stored" // none is
)

// SourceOptions holds the settings that say which files are sources, how they look, and what they are called.
type SourceOptions struct {
	AlsoRead    []string // sorted
	Density     float64  // their pixels for each unit of length in the game; 0 when not set
	Color       string   // empty means ColorAuto
	Loose       bool     // the source is one picture of a group, and its pages have just its size
	SVGFonts    []string // relative to the project, with forward slashes
	Renames     Renames
	Flatten     bool
	Prefix      string
	FrameNames  string // the template for the keys of the frames inside one file; may be empty
	NinePatches string // empty means NinePatchesPNG
}

// Reads reports whether also_read lists a kind of source.
func (o *SourceOptions) Reads(kind string) bool { return slices.Contains(o.AlsoRead, kind) }

// Rename replaces every match of From in a name with To, in which ${1} is the first group.
type Rename struct {
	From *regexp.Regexp
	To   string
	Line int `json:"-"` // in the config file
}

// MaxNameBytes is the longest name that rename rules may make.
const MaxNameBytes = 4096

// Apply returns name after the rule. A name past MaxNameBytes is left alone, so that rules which
// each double it cannot use up the memory. The caller refuses such a name.
func (r Rename) Apply(name string) string {
	if len(name) > MaxNameBytes {
		return name
	}
	return r.From.ReplaceAllString(name, r.To)
}

// Renames are rules in the order in which they apply.
type Renames []Rename

// Apply returns name after every rule.
func (rules Renames) Apply(name string) string {
	for _, r := range rules {
		name = r.Apply(name)
	}
	return name
}

// Unmarked says along which sides a nine-patch has no guide. Its nine-slice then stretches as a
// whole on that axis, and its padding there is that of the nine-slice.
type Unmarked struct {
	StretchX, StretchY bool // the top and the left
	PaddingX, PaddingY bool // the bottom and the right
}
