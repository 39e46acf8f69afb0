// Package aseprite reads .aseprite files and flattens their frames as the editor does.
package aseprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode/fault"
)

const format fault.Format = "Aseprite"

// File is a sprite's structure. Its pixels stay compressed, in the bytes given to Parse.
type File struct {
	Width, Height int
	Tags          []Tag
	Slices        []Slice // those that are shown on some frame
	Warnings      []string
	Notes         []string // advice about a file that is read correctly

	Profile []byte  // an ICC profile, or nil
	Gamma   float64 // that takes the place of sRGB's curve, or 0

	// What the slices say about the whole canvas, which does not hold for a file that is split by them.
	Pivots         []*spec.Pivot     // nil, or one, possibly nil, for each frame
	NineSlices     []*spec.NineSlice // likewise
	CanvasWarnings []string

	pixelSize    int // in bytes: 4 RGBA, 2 grey and alpha, 1 indexed
	transparent  uint8
	layerOpacity bool // layers' opacity is valid
	groupsBlend  bool // groups have their own blend mode and opacity
	oldEditor    bool // saved before the editor corrected its hue and saturation modes

	layers     []*layer // bottom first, each group before its members
	frames     []frame
	tilesets   map[uint32]*tileset
	storedTags []spec.Tag
}

type frame struct {
	duration int // milliseconds
	cels     []cel
	palette  []paletteRun
}

// paletteRun replaces a part of the palette from its frame onwards.
type paletteRun struct {
	first   int
	colours []pixel
}

// Kinds of layer.
const (
	imageLayer = iota
	groupLayer
	tilemapLayer
)

type layer struct {
	name                           string
	index, kind                    int
	parent                         *layer
	top                            *layer // the outermost group around it, or itself
	sibling                        int    // its place among the members of its group, or among the top-level layers
	visible, background, reference bool
	mode                           blendMode
	opacity                        int
	tileset                        uint32
	note                           userData
}

// cel places a picture on a layer in one frame.
type cel struct {
	layer   *layer
	at      image.Point
	opacity int
	z       int
	picture *picture
}

// picture is a rectangle of pixels or of tiles. Linked cels share one.
type picture struct {
	w, h       int
	unit       int // bytes for each pixel or tile
	data       []byte
	compressed bool
	tiles      *tileMasks // nil for pixels
	note       userData
}

func (p *picture) area() int64 { return int64(p.w) * int64(p.h) }

// tileMasks say which bits of a tile mean what.
type tileMasks struct {
	id, flipX, flipY, diagonal uint32
}

type tileset struct {
	w, h, count int
	zeroIsEmpty bool
	picture     *picture // the tiles, stacked; nil when they are in another file
}

// IsGrey reports whether the sprite's colour mode is greyscale.
func (f *File) IsGrey() bool { return f.pixelSize == 2 }

// Durations returns the time of each frame in milliseconds.
func (f *File) Durations() []int {
	durations := make([]int, len(f.frames))
	for i := range f.frames {
		durations[i] = f.frames[i].duration
	}
	return durations
}

// tell adds a message to a list, unless the list is already too long to read.
func tell(list *[]string, text string, args ...any) {
	const most = 20
	if len(*list) < most {
		*list = append(*list, fmt.Sprintf(text, args...))
	}
}

func (f *File) warnf(text string, args ...any) { tell(&f.Warnings, text, args...) }
