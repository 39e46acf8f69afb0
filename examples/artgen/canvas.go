package main

import (
	"image"
	"strings"
)

// canvas is a grid of inks. Reading outside it gives blank and writing there does nothing.
type canvas struct {
	w, h int
	inks []ink
}

func newCanvas(w, h int) *canvas {
	return &canvas{w: w, h: h, inks: make([]ink, w*h)}
}

// stencil reads rows of palette letters, with a dot for no ink.
func stencil(text string) *canvas {
	rows := strings.Fields(text)
	c := newCanvas(len(rows[0]), len(rows))
	for y, row := range rows {
		if len(row) != c.w {
			panic("a stencil's rows differ in length: " + row)
		}
		for x := range len(row) {
			if row[x] != '.' {
				c.set(x, y, row[x])
			}
		}
	}
	return c
}

func (c *canvas) holds(x, y int) bool { return x >= 0 && y >= 0 && x < c.w && y < c.h }

func (c *canvas) at(x, y int) ink {
	if !c.holds(x, y) {
		return blank
	}
	return c.inks[y*c.w+x]
}

func (c *canvas) set(x, y int, i ink) {
	if c.holds(x, y) {
		c.inks[y*c.w+x] = i
	}
}

// shade paints every pixel for which pick returns an ink.
func (c *canvas) shade(pick func(x, y int) ink) *canvas {
	for y := range c.h {
		for x := range c.w {
			if i := pick(x, y); i != blank {
				c.set(x, y, i)
			}
		}
	}
	return c
}

func (c *canvas) stamp(s *canvas, left, top int) *canvas {
	return c.shade(func(x, y int) ink { return s.at(x-left, y-top) })
}

func (c *canvas) box(left, top, w, h int, i ink) *canvas {
	for y := range h {
		for x := range w {
			c.set(left+x, top+y, i)
		}
	}
	return c
}

// oval fills the ellipse that fits the given box.
func (c *canvas) oval(left, top, w, h int, i ink) *canvas {
	for y := range h {
		for x := range w {
			dx, dy := int64(2*x+1-w)*int64(h), int64(2*y+1-h)*int64(w)
			if r := int64(w * h); dx*dx+dy*dy <= r*r {
				c.set(left+x, top+y, i)
			}
		}
	}
	return c
}

func (c *canvas) mirrored() *canvas {
	return newCanvas(c.w, c.h).shade(func(x, y int) ink { return c.at(c.w-1-x, y) })
}

// recolored swaps inks; pairs holds each old letter followed by its new one.
func (c *canvas) recolored(pairs string) *canvas {
	return newCanvas(c.w, c.h).shade(func(x, y int) ink {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == c.at(x, y) {
				return pairs[i+1]
			}
		}
		return c.at(x, y)
	})
}

// outlined returns the picture with a line around it, one pixel larger on every side.
func (c *canvas) outlined() *canvas {
	return newCanvas(c.w+2, c.h+2).shade(func(x, y int) ink {
		if c.at(x-2, y-1)|c.at(x, y-1)|c.at(x-1, y-2)|c.at(x-1, y) != blank {
			return outline
		}
		return blank
	}).stamp(c, 1, 1)
}

func (c *canvas) image() *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, c.w, c.h))
	for i, letter := range c.inks {
		m.SetNRGBA(i%c.w, i/c.w, colorOf(letter))
	}
	return m
}

// noise returns a number below n that depends only on x and y.
func noise(x, y, n int) int {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca6b
	h = (h ^ h>>15) * 0x2c1b3c6d
	return int((h ^ h>>13) >> 4 % uint32(n))
}

// wave is close to height times the sine of a turn of phase/period. Phase must not be negative.
func wave(phase, period, height int) int {
	t := phase * 512 / period % 512
	arc := t % 256 * (256 - t%256) * height
	if t >= 256 {
		return -((arc + 8192) / 16384)
	}
	return (arc + 8192) / 16384
}
