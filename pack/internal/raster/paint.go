package raster

import (
	"bytes"
	"image"
)

// Mix lays the four-byte pixels of src on as many in dst. It must make zeros of zeros on zeros.
type Mix func(dst, src []byte)

// Replace is the Mix that copies.
func Replace(dst, src []byte) { copy(dst, src) }

// blankRow is never written.
var blankRow [4 * TileSide]byte

// PaintRow mixes four-byte pixels into the canvas, on which they must lie. Zeros take no memory.
// Like all painting, it fails only when the process may take no more.
func (c *Canvas) PaintRow(at image.Point, row []byte, mix Mix) error {
	for len(row) > 0 {
		x, y := at.X%TileSide, at.Y%TileSide
		n := min(len(row)/4, TileSide-x)
		piece := row[:4*n]
		if c.tiles[c.slot(at)] != nil || !bytes.Equal(piece, blankRow[:4*n]) {
			tile, err := c.makeTile(at.Sub(image.Pt(x, y)))
			if err != nil {
				return err
			}
			mix(tile.span(y, x, x+n), piece)
		}
		row, at.X = row[4*n:], at.X+n
	}
	return nil
}

// Paint mixes the tiles of src into the canvas, on which it must lie with its top left on at.
func (c *Canvas) Paint(at image.Point, src *Canvas, mix Mix) error {
	var expanded []byte
	for corner, tile := range src.Tiles(src.Bounds()) {
		if tile.Palette != nil {
			expanded = make([]byte, 4*tile.W)
		}
		for y := range tile.H {
			row := tile.span(y, 0, tile.W)
			if tile.Palette != nil {
				tile.Palette.Expand(expanded, row)
				row = expanded
			}
			if err := c.PaintRow(at.Add(corner).Add(image.Pt(0, y)), row, mix); err != nil {
				return err
			}
		}
	}
	return nil
}

// Extract returns a new four-byte canvas of the given size. It holds an area of c, turned, with its
// top left on at, as far as that falls on it.
func (c *Canvas) Extract(area image.Rectangle, turn Turn, size, at image.Point) (*Canvas, error) {
	out := NewCanvas(size.X, size.Y)
	landing := turn.move(area, area).Add(at)
	wanted := turn.back().move(landing.Intersect(out.Bounds()), landing).Add(area.Min)
	for corner, tile := range c.Tiles(wanted) {
		lands := turn.move(tile.Bounds().Add(corner), area).Add(at)
		shown := lands.Intersect(landing)
		for origin := range out.places(shown) {
			dst, err := out.makeTile(origin)
			if err != nil {
				return nil, err
			}
			v := place(tile, lands.Min.X-origin.X, lands.Min.Y-origin.Y, turn)
			v.copyTo(dst, shown.Sub(origin).Intersect(dst.Bounds()))
		}
	}
	return out, nil
}

// Erase zeroes the pixels in r.
func (c *Canvas) Erase(r image.Rectangle) {
	for at, tile := range c.Tiles(r) {
		part := r.Sub(at).Intersect(tile.Bounds())
		if part == tile.Bounds() {
			c.tiles[c.slot(at)] = nil
			c.spare = append(c.spare, tile.Pix)
			continue
		}
		for y := part.Min.Y; y < part.Max.Y; y++ {
			clear(tile.span(y, part.Min.X, part.Max.X))
		}
	}
}

// makeTile returns the tile whose top left is at, which is transparent if it is new.
func (c *Canvas) makeTile(at image.Point) (*Image, error) {
	if tile := c.tiles[c.slot(at)]; tile != nil {
		return tile, nil
	}
	tile := &Image{W: min(TileSide, c.W-at.X), H: min(TileSide, c.H-at.Y)}
	if len(c.spare) == 0 {
		// Every tile has room for the largest, so that any can stand in for another.
		pix, err := c.meter.Bytes(4 * min(TileSide, c.W) * min(TileSide, c.H))
		if err != nil {
			return nil, err
		}
		tile.Pix = pix[:4*tile.W*tile.H]
	} else {
		last := len(c.spare) - 1
		tile.Pix, c.spare = c.spare[last][:4*tile.W*tile.H], c.spare[:last]
		clear(tile.Pix)
	}
	c.tiles[c.slot(at)] = tile
	return tile, nil
}
