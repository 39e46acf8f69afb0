// Package texel holds what the GPU block formats share with their callers: a block of 4x4 pixels,
// what those pixels mean, and the 128 bits that it is encoded in.
package texel

import (
	"encoding/binary"
	"slices"
)

// Block is 4x4 RGBA pixels, row by row.
type Block [64]byte

// Code is an encoded block.
type Code = [16]byte

// MaxBlocks is how many blocks an Encoder takes at once.
const MaxBlocks = 256

// Encoder finds the codes that come closest to blocks. An alpha of 0 or 255 decodes exactly. A code
// depends on nothing but its own block and the options.
type Encoder interface {
	// Flat returns the code for a block of one colour, which decodes exactly.
	Flat(color [4]byte) Code
	// Encode sets a code for each block, and what that decodes to.
	Encode(blocks []*Block, o Options, codes []Code, shown []Block)
}

// Options says what the pixels of a block mean. The zero value is colour with straight alpha, where
// a pixel's colour matters as much as it shows.
type Options struct {
	// Premultiplied says that colour is already multiplied by alpha. Clear pixels that are all
	// zeros then decode to all zeros, since any colour left in them would glow.
	Premultiplied bool
	// Data says that the channels are numbers, as in a normal map, and count alike whatever alpha is.
	Data bool
}

// Opaque reports whether all the pixels are.
func (b *Block) Opaque() bool { return b.allHave(0xff) }

// NearlyOpaque reports whether every alpha is 224 or more.
func (b *Block) NearlyOpaque() bool { return b.allHave(0xe0) }

func (b *Block) allHave(alphaBits uint64) bool {
	alphas := alphaBits<<56 | alphaBits<<24
	all := alphas
	for at := 0; at < len(b); at += 8 {
		all &= binary.LittleEndian.Uint64(b[at:])
	}
	return all == alphas
}

// FewColors reports whether the pixels have four colours or fewer.
func (b *Block) FewColors() bool {
	var seen [4]uint32
	count := 0
	for at := 0; at < len(b); at += 4 {
		color := binary.LittleEndian.Uint32(b[at:])
		if slices.Contains(seen[:count], color) {
			continue
		}
		if count == len(seen) {
			return false
		}
		seen[count] = color
		count++
	}
	return true
}

// Flat reports whether all the pixels are the same.
func (b *Block) Flat() bool {
	return string(b[:60]) == string(b[4:])
}
