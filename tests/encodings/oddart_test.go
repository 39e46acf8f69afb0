package encodings_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
)

// edgeSides lie around the edges of a block (4), a byte of indexes (8), a macroblock (16) and a band (32).
var edgeSides = []int{1, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65}

// edgeColours lie around the limits of each depth of a palette.
var edgeColours = []int{1, 2, 3, 4, 5, 16, 17, 255, 256, 257}

// oddPicture is a small picture of a kind that encoders treat specially.
type oddPicture struct {
	*image.NRGBA
	kind   string
	smooth bool // neighbouring pixels are alike
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func oddSize(random *rand.Rand) image.Point {
	side := func() int { return pick(random, pick(random, edgeSides...), 1+random.IntN(24)) }
	long := 100 + random.IntN(200)
	switch random.IntN(20) {
	case 0:
		return image.Pt(1, 1)
	case 1:
		return image.Pt(long, 1)
	case 2:
		return image.Pt(1, long)
	}
	return image.Pt(side(), side())
}

func drawOdd(random *rand.Rand, size image.Point) oddPicture {
	colourName, colourAt := oddColour(random, size)
	alphaName, alphaAt := oddAlpha(random, size)
	grey := random.IntN(5) == 0
	m := paint(size.X, size.Y, func(x, y int) color.NRGBA {
		c := colourAt(x, y)
		if grey {
			c.G, c.B = c.R, c.R
		}
		c.A = alphaAt(x, y, c)
		return c
	})
	return oddPicture{
		NRGBA:  m,
		kind:   fmt.Sprintf("%dx%d, %s, grey %v, %s", size.X, size.Y, colourName, grey, alphaName),
		smooth: (colourName == "flat" || colourName == "gradient") && (alphaName == "opaque" || alphaName == "fading"),
	}
}

func oddColour(random *rand.Rand, size image.Point) (string, func(x, y int) color.NRGBA) {
	noise := func(_, _ int) color.NRGBA {
		n := random.Uint32()
		return color.NRGBA{R: uint8(n), G: uint8(n >> 8), B: uint8(n >> 16)}
	}
	first := noise(0, 0)
	switch random.IntN(6) {
	case 0:
		return "noise", noise
	case 1:
		flat := pick(random, first, first, color.NRGBA{}, color.NRGBA{R: 255, G: 255, B: 255})
		return "flat", func(_, _ int) color.NRGBA { return flat }
	case 2:
		return "gradient", func(x, y int) color.NRGBA {
			return color.NRGBA{R: first.R/2 + uint8(127*x/max(size.X, 32)), G: first.G/2 + uint8(127*y/max(size.Y, 32)), B: first.B}
		}
	}
	colours := make([]color.NRGBA, pick(random, edgeColours...))
	for i := range colours {
		colours[i] = color.NRGBA{R: first.R + uint8(37*i), G: first.G + uint8(i/256), B: noise(0, 0).B}
	}
	// Each colour is used once, if there is room, and the rest follow in runs or at random.
	run := pick(random, 0, 1, 7)
	return fmt.Sprint(len(colours), " colours"), func(x, y int) color.NRGBA {
		switch i := y*size.X + x; {
		case i < len(colours):
			return colours[i]
		case run > 0:
			return colours[i/run%len(colours)]
		}
		return pick(random, colours...)
	}
}

func oddAlpha(random *rand.Rand, size image.Point) (string, func(x, y int, c color.NRGBA) uint8) {
	switch random.IntN(10) {
	case 0:
		return "transparent", func(_, _ int, _ color.NRGBA) uint8 { return 0 }
	case 1:
		return "one-bit alpha", func(_, _ int, _ color.NRGBA) uint8 { return pick[uint8](random, 0, 255) }
	case 2:
		return "noisy alpha", func(_, _ int, _ color.NRGBA) uint8 { return uint8(random.Uint32()) }
	case 3:
		return "extreme alpha", func(_, _ int, _ color.NRGBA) uint8 { return pick[uint8](random, 0, 1, 254, 255) }
	case 4:
		return "alpha by colour", func(_, _ int, c color.NRGBA) uint8 { return 3 * c.R }
	case 5:
		return "fading", func(x, y int, _ color.NRGBA) uint8 { return uint8(255 - 255*(x+y)/max(size.X+size.Y-2, 32)) }
	}
	return "opaque", func(_, _ int, _ color.NRGBA) uint8 { return 255 }
}
