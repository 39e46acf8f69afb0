// Package texel holds what the GPU block formats share with their callers: a block of 4x4 pixels,
// what those pixels mean, and the 128 bits that it is encoded in.
package texel

// Block is 4x4 RGBA pixels, row by row.
type Block [64]byte

// Options says what the pixels of a block mean. The zero value is colour with straight alpha, where
// a pixel's colour matters as much as it shows.
type Options struct {
	// Premultiplied says that colour is already multiplied by alpha. Clear pixels that are all
	// zeros then decode to all zeros, since any colour left in them would glow.
	Premultiplied bool
	// Data says that the channels are numbers, as in a normal map, and count alike whatever alpha is.
	Data bool
}

// Flat reports whether all the pixels are the same.
func (b *Block) Flat() bool {
	return [60]byte(b[:60]) == [60]byte(b[4:])
}
