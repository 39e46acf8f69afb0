// Package client loads Packrat atlases into a Go game, and keeps them current while
// `packrat serve` runs. It depends on no engine: pages are images, and [Live.Update] says which
// of their rectangles to upload again.
package client

import (
	"fmt"
	"image"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"
)

// Atlas is frames, animations and their pixels. Only [Live.Update] changes it, so it can be read
// from many goroutines between two such calls. Look frames up when drawing, and a reload needs
// no more code.
type Atlas struct {
	now    *contents
	origin *origin // nil unless it was loaded
}

// contents is one revision. Its fields are never reassigned, so any goroutine may read them;
// the pixels of its pages belong to the game's.
type contents struct {
	*manifest
	layers layers
}

// Frame says where one sprite lies.
type Frame struct {
	Key   string
	Name  string // of its animation or file
	Index int    // among the frames of that name

	Page    int             // position in [Atlas.Pages]
	Rect    image.Rectangle // on the page; the sides are swapped when Rotated
	Rotated bool            // stored turned 90° clockwise
	Source  image.Point     // the size before trimming
	Offset  image.Point     // of the upright, trimmed picture within Source

	PivotX, PivotY float64 // fractions of Source, from the top left; zero when the art has none
	NineSlice      Edges   // zero when the art has none

	Padding    Edges // from each edge of a nine-patch to its content
	HasPadding bool  // without it, content lies within NineSlice
}

// Edges are the widths of four borders, in pixels of the untrimmed picture.
type Edges struct{ Left, Top, Right, Bottom int }

// Load reads a native manifest, such as "dist/hero/atlas.json", with the pages and companion maps
// beside it. PNG and JPEG need nothing more; for WebP, import golang.org/x/image/webp. Of several
// encodings it takes the first that is there and can be decoded, and the fallback last.
func Load(fsys fs.FS, name string) (*Atlas, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	m, err := parseManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	all, err := loadLayers(fsys, path.Dir(name), m)
	if err != nil {
		return nil, err
	}
	return &Atlas{&contents{m, all}, originOf(fsys, name, all[colour])}, nil
}

// Pages returns the images that frames lie on. Each is an [*image.NRGBA], or an [*image.RGBA]
// when the atlas is premultiplied. They are valid until the atlas next changes.
func (a *Atlas) Pages() []image.Image { return a.MapPages(colour) }

// Maps returns the suffixes of the companion maps, such as "_n", in order.
func (a *Atlas) Maps() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.now.layers)), func(suffix string) bool { return suffix == colour })
}

// MapPages returns the pages of a companion map, laid out like [Atlas.Pages], or none if the atlas
// lacks that map. Maps are never premultiplied, so each page is an [*image.NRGBA].
func (a *Atlas) MapPages(suffix string) []image.Image {
	images := make([]image.Image, len(a.now.layers[suffix]))
	for i, p := range a.now.layers[suffix] {
		images[i] = p.pixels
		if a.now.premultiplied && suffix == colour {
			images[i] = (*image.RGBA)(p.pixels)
		}
	}
	return images
}

// Sampling is how the config asks for pages to be sampled.
type Sampling struct {
	Filter       string // "nearest", "linear", or empty to leave it to the game
	WrapX, WrapY bool   // the pages repeat along that axis
	Mipmaps      bool
}

// Sampling returns the atlas's filter, wrap and mipmaps settings.
func (a *Atlas) Sampling() Sampling { return a.now.sampling }

// Slices returns a frame's named rectangles, such as hit boxes, in its untrimmed picture.
func (a *Atlas) Slices(key string) map[string]image.Rectangle { return maps.Clone(a.now.slices[key]) }

// Point is a place in pixels from the top left of an untrimmed picture.
type Point struct{ X, Y float64 }

// Points returns a frame's named places, such as the hand that holds a sword.
func (a *Atlas) Points(key string) map[string]Point { return maps.Clone(a.now.points[key]) }

// Scale returns the page pixels for each unit of length in the game: 0.5 for "atlas@0.5x.json".
func (a *Atlas) Scale() float64 { return a.now.scale }

// Frames returns every frame, by name and then by index.
func (a *Atlas) Frames() []Frame { return slices.Clone(a.now.frames) }

// Frame returns the frame with a key.
func (a *Atlas) Frame(key string) (Frame, bool) {
	i, ok := a.now.byKey[key]
	if !ok {
		return Frame{}, false
	}
	return a.now.frames[i], true
}

// Animation returns the animation with a name. A static frame has one of a single frame.
func (a *Atlas) Animation(name string) (Animation, bool) {
	t := a.now.timelines[name]
	if t == nil {
		return Animation{}, false
	}
	return t.animation(), true
}

// FrameAt returns the frame that shows when elapsed has passed since an animation began. One
// that does not loop hands over to its Next, or else stays on its last frame.
func (a *Atlas) FrameAt(animation string, elapsed time.Duration) (Frame, bool) {
	t := a.now.timelines[animation]
	if t == nil {
		return Frame{}, false
	}
	return a.Frame(a.now.timelines.keyAt(t, elapsed))
}
