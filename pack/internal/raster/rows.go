package raster

import "image"

// rowReader reads an area of a canvas a row at a time, and copies only what lies on several tiles.
type rowReader struct {
	canvas  *Canvas
	area    image.Rectangle
	palette *Palette // set if the rows are indexed

	tile   *Image          // the one that holds all of the area, or nil
	within image.Rectangle // the area, on that tile

	left, right int // the columns that are wanted
	gathered    []byte
}

// rows returns a reader of the columns of an area from left up to right.
func (c *Canvas) rows(area image.Rectangle, left, right int) rowReader {
	if tile, at := c.tileAround(area); tile != nil {
		return rowReader{tile: tile, within: area.Sub(at), palette: tile.Palette}
	}
	return rowReader{canvas: c, area: area, left: left, right: right, gathered: make([]byte, 4*area.Dx())}
}

// row returns a whole row of the area, in which only the wanted columns count, or nil if no tile
// lies under those. It is valid until the next call.
func (r *rowReader) row(y int) []byte {
	if r.tile != nil {
		return r.tile.span(r.within.Min.Y+y, r.within.Min.X, r.within.Max.X)
	}
	var row []byte
	for at, tile := range r.canvas.Tiles(image.Rect(r.left, y, r.right, y+1).Add(r.area.Min)) {
		if row == nil {
			row = r.gathered
			clear(row[4*r.left : 4*r.right])
		}
		at = at.Sub(r.area.Min)
		left, right := max(r.left, at.X), min(r.right, at.X+tile.W)
		pixels := tile.span(y-at.Y, left-at.X, right-at.X)
		if tile.Palette == nil {
			copy(row[4*left:], pixels)
		} else {
			tile.Palette.Expand(row[4*left:], pixels)
		}
	}
	return row
}
