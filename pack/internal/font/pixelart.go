package font

import (
	"math"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

// Pixel fonts are outlines of squares, and are meant to be drawn with those on whole pixels. Many miss that a little.

// specimen returns the outline of a character that is round in all but pixel fonts, or nil.
func (f *Font) specimen() shape.Path {
	for _, r := range "S2" {
		if path, err := f.path(r); err == nil && len(path) > 0 {
			return path
		}
	}
	return nil
}

// findPitch returns the side of the squares that the font is made of, or 0.
func (f *Font) findPitch() (pitch int) {
	specimen := f.specimen()
	for _, contour := range specimen {
		for _, c := range contour {
			if c.Degree > 1 {
				return 0
			}
			from, to := specimen[0][0].Points[0], c.Points[1]
			pitch = gcd(pitch, gcd(int(math.Abs(to.X-from.X)), int(math.Abs(to.Y-from.Y))))
		}
	}
	return pitch
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// crispSize returns size, unless that is the nearest a whole number gets to a size at which the font's squares are
// whole pixels. A font for 10 pixels with squares of 200 in an em of 2048 must be drawn at 10.24.
func (f *Font) crispSize(size float64) float64 {
	pitch, em := float64(f.pitch()), float64(f.head.UnitsPerEm)
	if side := math.Round(pitch * size / em); side > 0 && math.Abs(side*em/pitch-size) < 1 {
		return side * em / pitch
	}
	return size
}

// alignPixelArt moves a pixel font's glyph onto the pixels. It misses them if the font's figures were rounded, or
// if its side bearing is a fraction of a square.
func (f *Font) alignPixelArt(path shape.Path, size float64) {
	shift, ok := shiftToPixels(path)
	if !ok {
		return
	}
	// In any font, a bar may fit by chance.
	specimen := f.specimen()
	f.scale(specimen, size)
	if _, ok := shiftToPixels(specimen); !ok {
		return
	}
	for v := range path.Points {
		*v = shape.Vec{X: math.Round(v.X + shift.X), Y: math.Round(v.Y + shift.Y)}
	}
}

// shiftToPixels returns the least move that brings all of a path's points next to corners of pixels, if any does.
func shiftToPixels(path shape.Path) (shift shape.Vec, ok bool) {
	const slack = 1.0 / 16
	// Halves go the same way whatever their sign and their rounding error, so that all glyphs keep one baseline.
	toWhole := func(v float64) float64 { return math.Floor(v+0.5+slack) - v }
	for v := range path.Points {
		if !ok {
			shift, ok = shape.Vec{X: toWhole(v.X), Y: toWhole(v.Y)}, true
		}
		if math.Abs(toWhole(v.X+shift.X)) > slack || math.Abs(toWhole(v.Y+shift.Y)) > slack {
			return shift, false
		}
	}
	return shift, ok
}
