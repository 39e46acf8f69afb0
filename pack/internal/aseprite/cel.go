package aseprite

import (
	"errors"
	"image"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// shown returns the part of the canvas that a cel covers.
func (r *renderer) shown(c *cel) image.Rectangle {
	size := image.Pt(c.picture.w, c.picture.h)
	if c.picture.tiles != nil {
		t := r.tilesets[c.layer.tileset]
		size = image.Pt(size.X*t.w, size.Y*t.h)
	}
	return image.Rectangle{Min: c.at, Max: c.at.Add(size)}.Intersect(r.bounds)
}

func (r *renderer) drawCel(canvas *raster.Canvas, c *cel) error {
	area := r.shown(c)
	if area.Empty() {
		return nil
	}
	stored, err := r.store.take(c.picture)
	if err != nil {
		return blame(err, "a cel", c.layer)
	}
	var tiles tilemap
	if c.picture.tiles != nil {
		tiles = tilemap{tileset: r.tilesets[c.layer.tileset], cel: c, cells: stored}
		tiles.pixels, err = r.store.take(tiles.picture)
		if err != nil {
			return blame(err, "the tileset", c.layer)
		}
	}

	b := brush{c.layer.mode, mul(c.opacity, c.layer.opacity), r.oldEditor}
	if c.layer.background {
		b.opacity = 255
	}
	x := area.Min.X - c.at.X
	for y := area.Min.Y - c.at.Y; y < area.Max.Y-c.at.Y; y++ {
		row := r.row[:4*area.Dx()]
		switch {
		case c.picture.tiles != nil:
			r.tileRow(row, &tiles, x, y)
		case r.pixelSize == 4:
			row = stored.row(y)[4*x:][:len(row)]
		default:
			from := stored.row(y)[x*r.pixelSize:]
			for i := range area.Dx() {
				*(*pixel)(row[4*i:]) = r.pixel(from[i*r.pixelSize:], c.layer)
			}
		}
		if err := canvas.PaintRow(image.Pt(area.Min.X, y+c.at.Y), row, b.row); err != nil {
			return err
		}
	}
	return nil
}

// blame says which picture of a layer has a flaw. It returns any other error as it is.
func blame(err error, what string, l *layer) error {
	if errors.As(err, new(flaw)) {
		return format.Damaged("%s of layer %q %v", what, l.name, err)
	}
	return err
}

// pixel reads the stored pixel at the start of b.
func (r *renderer) pixel(b []byte, l *layer) pixel {
	switch {
	case r.pixelSize == 4:
		return pixel(b)
	case r.pixelSize == 2:
		return pixel{b[0], b[0], b[0], b[1]}
	case b[0] == r.transparent && !l.background:
		return pixel{}
	}
	return r.palette[b[0]]
}

// tilemap is a tilemap cel and its tileset, both inflated.
type tilemap struct {
	*tileset
	cel           *cel
	cells, pixels inflated
}

// tileRow fills row with the pixels from (x, y) of the cel onwards.
func (r *renderer) tileRow(row []byte, t *tilemap, x, y int) {
	masks := t.cel.picture.tiles
	cells := t.cells.row(y / t.h)
	shift := bits.TrailingZeros32(masks.id)
	clear(row)
	for ; len(row) > 0; row, x = row[4:], x+1 {
		cell := le.Uint32(cells[4*(x/t.w):])
		id := cell & masks.id >> shift
		if id >= uint32(t.count) || id == 0 && t.zeroIsEmpty {
			rest := min(t.w-1-x%t.w, len(row)/4-1) // of this empty tile
			row, x = row[4*rest:], x+rest
			continue
		}
		u, v := x%t.w, y%t.h
		if cell&masks.flipX != 0 {
			u = t.w - 1 - u
		}
		if cell&masks.flipY != 0 {
			v = t.h - 1 - v
		}
		if cell&masks.diagonal != 0 {
			u, v = v, u
		}
		if u < t.w && v < t.h { // a turned tile that is not square leaves a gap
			*(*pixel)(row) = r.pixel(t.pixels.row(int(id)*t.h + v)[u*r.pixelSize:], t.cel.layer)
		}
	}
}
