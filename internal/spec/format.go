package spec

import (
	"slices"
	"strings"
)

// Rotation is the way a rotated sprite is turned on its page.
type Rotation uint8

// The rotations a format can describe.
const (
	NoRotation Rotation = iota
	Clockwise
	CounterClockwise
)

// Format declares what one output format can express. The packer's constraints are the
// intersection of the declarations of an atlas's formats.
type Format struct {
	Name string
	// Files maps each key that `filenames` accepts for this format to the ending of the usual
	// file name, which follows the basename: "pixi" to ".pixi.json". Name is always one key.
	Files map[string]string

	Trim     bool
	Rotation Rotation
	// TrimOnRequest marks a format with readers that ignore trimming, so that it is not the default.
	TrimOnRequest bool
	// NamesOnly marks a format that holds no geometry, so it constrains neither trim nor rotation.
	NamesOnly bool
	// WholeRuns marks a format whose animations must share a page with all their frames and
	// with their `next`.
	WholeRuns bool
	// EqualPages marks a format whose pages must all have one size.
	EqualPages bool
	// Premultiplies is what the format's engine does as it loads a page.
	Premultiplies Premultiplying
}

// Premultiplying says which pages an engine blends as premultiplied, so that the colour under alpha 0 is of no use to it.
type Premultiplying uint8

// Each covers more than the one before.
const (
	PremultipliesNothing  Premultiplying = iota // or the format has many readers, and promises nothing
	PremultipliesPictures                       // but not compressed textures
	PremultipliesAlways
)

// IsLibGDX reports whether a format is one of the layouts of libGDX's atlas.
func IsLibGDX(format string) bool { return strings.HasPrefix(format, "libgdx") }

// NeedsTimelines reports whether the atlas writes Aseprite's JSON.
func (o *Options) NeedsTimelines() bool {
	return slices.Contains(o.Formats, "aseprite") || slices.Contains(o.Formats, "aseprite-hash")
}

// KeepsGuides reports whether a nine-patch with this path or key is packed with its guides. cocos2d
// reads those from the edge of any frame that is named so. Other formats cannot share such a
// frame, and scaling would smear its guides.
func (o *Options) KeepsGuides(name string) bool {
	return o.Keys == KeysFilename && strings.HasSuffix(name, ".9.png") &&
		slices.Equal(o.Formats, []string{"cocos2d"}) && slices.Equal(o.Scales, []float64{1})
}
