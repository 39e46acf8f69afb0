package main

import "image/color"

// An ink is a colour of the palette, written as one letter in stencils.
type ink = byte

const (
	blank   ink = 0
	outline ink = 'k'
)

// palette lists each ramp from light to dark.
var palette = map[ink]uint32{
	'w': 0xfff4e0, outline: 0x261b33,
	'f': 0xd3cce0, 'g': 0xa49bbd, 'h': 0x716890, // fur and stone
	'p': 0xf9a8b0, 'q': 0xd66c88, // skin
	'T': 0xf0c58a, 't': 0xd49a5e, 'u': 0xa5683f, 'v': 0x70412f, // leather and wood
	'R': 0xff8266, 'r': 0xe5443f, 's': 0xa12a48, // red
	'a': 0x74e0cb, 'b': 0x2f9c9e, 'c': 0x23627a, // teal
	'Y': 0xfff6b0, 'y': 0xffd548, 'z': 0xf29f2c, 'x': 0xbd6325, // gold
	'L': 0xb9e36b, 'l': 0x6dbb56, 'm': 0x3a8a55, 'n': 0x275a4e, // leaves
	'D': 0x96604c, 'd': 0x70453f, 'e': 0x54333b, // earth
	'0': 0xffd9a0, '1': 0xfbb489, '2': 0xee8f86, '3': 0xc9708f, '4': 0x955c94, // sky
	'5': 0x674c8c, '6': 0x463d7a, '7': 0x312f62,
}

func colorOf(i ink) color.NRGBA {
	if i == blank {
		return color.NRGBA{}
	}
	rgb, ok := palette[i]
	if !ok {
		panic("no colour for the letter " + string(rune(i)))
	}
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}
