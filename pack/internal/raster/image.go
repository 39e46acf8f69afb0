// Package raster holds pictures in memory and the loops that work on their pixels. All of its
// arithmetic is integer, so every processor gives the same bytes.
//
// The hot loops here and in the packages that inflate, unfilter and deflate have AVX2 versions, and most have
// NEON ones. Each is tested beside guard pages, against a plain one that the build tag purego selects.
package raster

// Image is a picture whose rows follow each other without padding. A pixel is four bytes,
// R, G, B and straight alpha, or, when Palette is set, one byte that indexes it.
type Image struct {
	W, H    int
	Pix     []byte
	Palette *Palette
}

// Palette holds colours as R | G<<8 | B<<16 | A<<24.
type Palette [256]uint32

// New returns a transparent four-byte picture.
func New(w, h int) *Image {
	return &Image{W: w, H: h, Pix: make([]byte, 4*w*h)}
}
