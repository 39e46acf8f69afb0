// Package client loads Packrat atlases into a Go game, and keeps them current while
// `packrat serve` runs. It depends on no engine: pages are images, and [Live.Update] says which
// of their rectangles to upload again.
package client

import (
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"time"
)

// Atlas is frames, animations and their pixels. Only [Live.Update] changes it, so it can be read
// from many goroutines between two such calls. Look frames up when drawing, and a reload needs
// no more code.
type Atlas struct{ now *contents }

// contents is one revision. Its fields are never reassigned, so any goroutine may read them;
// the pixels of its pages belong to the game's.
type contents struct {
	*manifest
	pages []page
}

// page is a decoded image with the name that the daemon has for it.
type page struct {
	blob   string
	pixels *image.NRGBA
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
}

// Edges are the widths of the borders that do not stretch, in pixels of the untrimmed picture.
type Edges struct{ Left, Top, Right, Bottom int }

// Load reads a native manifest, such as "dist/hero/atlas.json", and the pages beside it. PNG and
// JPEG pages need nothing more; for WebP, import golang.org/x/image/webp.
func Load(fsys fs.FS, name string) (*Atlas, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	m, err := parseManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	c := &contents{manifest: m}
	for i, file := range m.files {
		file = path.Join(path.Dir(name), file)
		if data, err = fs.ReadFile(fsys, file); err != nil {
			return nil, err
		}
		pixels, err := decodePage(data, m.sizes[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		c.pages = append(c.pages, page{blobName(data, path.Ext(file)), pixels})
	}
	return &Atlas{c}, nil
}

// Pages returns the images that frames lie on. Each is an [*image.NRGBA], or an [*image.RGBA]
// when the atlas is premultiplied. They are valid until the atlas next changes.
func (a *Atlas) Pages() []image.Image {
	images := make([]image.Image, len(a.now.pages))
	for i, p := range a.now.pages {
		if images[i] = p.pixels; a.now.premultiplied {
			images[i] = (*image.RGBA)(p.pixels)
		}
	}
	return images
}

// Scale returns the page pixels for each pixel of the source art: 0.5 for "atlas@0.5x.json".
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
