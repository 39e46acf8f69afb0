package raster

import (
	"image"
	"iter"

	"github.com/packrat-build/packrat/internal/base/alloc"
)

// TileSide is the side of the squares in which a canvas takes memory.
const TileSide = 128

// Canvas is a picture that holds only the tiles on which something has been painted. Every other
// pixel is zero, and so is every pixel beyond its edges: a rectangle that is read may overhang.
type Canvas struct {
	W, H int

	whole *Image   // the only tile of a canvas that was made of a picture
	tiles []*Image // along the rows; nil where there is none
	spare [][]byte // the memory of tiles that were cleared
	meter alloc.Meter
}

// NewCanvas returns a transparent canvas.
func NewCanvas(w, h int) *Canvas {
	return &Canvas{W: w, H: h, tiles: make([]*Image, tilesAlong(w)*tilesAlong(h))}
}

// CanvasOf returns a canvas that shares the pixels of m. It can be read, but not painted on.
func CanvasOf(m *Image) Canvas {
	return Canvas{W: m.W, H: m.H, whole: m}
}

func tilesAlong(length int) int { return (length + TileSide - 1) / TileSide }

// Bounds returns the whole canvas as a rectangle.
func (c *Canvas) Bounds() image.Rectangle { return image.Rect(0, 0, c.W, c.H) }

// places yields the top left of each place for a tile that r touches.
func (c *Canvas) places(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		r := r.Intersect(c.Bounds())
		for y := r.Min.Y / TileSide * TileSide; y < r.Max.Y; y += TileSide {
			for x := r.Min.X / TileSide * TileSide; x < r.Max.X; x += TileSide {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// slot returns the position in c.tiles of the tile under a pixel.
func (c *Canvas) slot(p image.Point) int { return p.Y/TileSide*tilesAlong(c.W) + p.X/TileSide }

// Tiles yields each tile that r touches, after the place of its top left.
func (c *Canvas) Tiles(r image.Rectangle) iter.Seq2[image.Point, *Image] {
	return func(yield func(image.Point, *Image) bool) {
		if c.whole != nil {
			if r.Overlaps(c.Bounds()) {
				yield(image.Point{}, c.whole)
			}
			return
		}
		for at := range c.places(r) {
			if tile := c.tiles[c.slot(at)]; tile != nil && !yield(at, tile) {
				return
			}
		}
	}
}

// tileAt returns the tile under a pixel, or nil, and the place of its top left.
func (c *Canvas) tileAt(p image.Point) (*Image, image.Point) {
	switch {
	case !p.In(c.Bounds()):
		return nil, image.Point{}
	case c.whole != nil:
		return c.whole, image.Point{}
	}
	return c.tiles[c.slot(p)], p.Div(TileSide).Mul(TileSide)
}

// tileAround is tileAt for a tile that holds all of r.
func (c *Canvas) tileAround(r image.Rectangle) (*Image, image.Point) {
	tile, at := c.tileAt(r.Min)
	if tile == nil || !r.Sub(at).In(tile.Bounds()) {
		return nil, image.Point{}
	}
	return tile, at
}

// At returns a pixel, packed like a palette entry.
func (c *Canvas) At(p image.Point) uint32 {
	tile, at := c.tileAt(p)
	if tile == nil {
		return 0
	}
	return tile.colour((p.Y-at.Y)*tile.W + p.X - at.X)
}

// Visible is Image.Visible for a canvas.
func (c *Canvas) Visible(r image.Rectangle, threshold uint8) image.Rectangle {
	var found image.Rectangle
	for at, tile := range c.Tiles(r) {
		if !tile.Bounds().Add(at).In(found) {
			found = found.Union(tile.Visible(r.Sub(at), threshold).Add(at))
		}
	}
	if found.Empty() {
		return image.Rectangle{}
	}
	return found
}

// Crop returns a copy of the pixels in r. It is indexed if they all lie on an indexed picture.
func (c *Canvas) Crop(r image.Rectangle) *Image {
	if tile, at := c.tileAround(r); tile != nil {
		return tile.Crop(r.Sub(at))
	}
	out := New(r.Dx(), r.Dy())
	for at, tile := range c.Tiles(r) {
		Draw(out, at.X-r.Min.X, at.Y-r.Min.Y, tile, Upright)
	}
	return out
}

// Picture returns the picture that the canvas was made of, or else a copy of all its pixels.
func (c *Canvas) Picture() *Image {
	if c.whole != nil {
		return c.whole
	}
	return c.Crop(c.Bounds())
}
