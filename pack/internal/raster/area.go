package raster

import "image"

// DrawArea is Draw for an area of a canvas, with its top left on at once it is turned. Where the canvas
// has no tile, dst stays as it is.
func (c *Canvas) DrawArea(dst *Image, at image.Point, area image.Rectangle, turn Turn) {
	landing := turn.move(area, area).Add(at)
	shown := landing.Intersect(dst.Bounds())
	if shown.Empty() {
		return
	}
	for corner, tile := range c.Tiles(turn.back().move(shown, landing).Add(area.Min)) {
		lands := turn.move(tile.Bounds().Add(corner), area).Add(at)
		v := place(tile, lands.Min.X, lands.Min.Y, turn)
		v.copyTo(dst, lands.Intersect(shown))
	}
}
