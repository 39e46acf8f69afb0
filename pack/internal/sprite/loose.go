package sprite

import "image"

// ScaledSize returns the size that a frame has at a scale, unless it is a nine-slice.
func ScaledSize(size image.Point, scale float64) image.Point {
	return image.Pt(newAxis(size.X, 0, 0, scale).to.length(), newAxis(size.Y, 0, 0, scale).to.length())
}
