package decode

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

const exifPrefix = "Exif\x00\x00"

// exif is metadata in the form of a TIFF file. Whatever is damaged in it counts as missing.
type exif []byte

// exifOf drops the prefix that belongs in JPEG, and that some programs write in PNG and WebP too.
func exifOf(body []byte) exif { return bytes.TrimPrefix(body, []byte(exifPrefix)) }

func (e exif) order() binary.ByteOrder {
	if e[0] == 'I' {
		return le
	}
	return be
}

// find follows tags from the first directory, each but the last to another directory. It returns the
// last one's number, or its first four bytes in the order of text, or 0.
func (e exif) find(path ...uint16) (value uint32) {
	const entrySize, typeText, typeShort = 12, 2, 3
	if len(e) < 8 {
		return 0
	}
	order := e.order()
	value = order.Uint32(e[4:])
	for _, tag := range path {
		if value == 0 || int64(value)+2 > int64(len(e)) {
			return 0
		}
		count, entries := order.Uint16(e[value:]), e[value+2:]
		for count > 0 && len(entries) >= entrySize && order.Uint16(entries) != tag {
			count, entries = count-1, entries[entrySize:]
		}
		if count == 0 || len(entries) < entrySize {
			return 0
		}
		switch order.Uint16(entries[2:]) {
		case typeText:
			value = be.Uint32(entries[8:])
		case typeShort:
			value = uint32(order.Uint16(entries[8:]))
		default:
			value = order.Uint32(entries[8:])
		}
	}
	return value
}

// isAdobeRGB reports whether a camera says so, which it does without a profile.
func (e exif) isAdobeRGB() bool {
	const photoDirectory, colourSpace, interoperability, index = 0x8769, 0xa001, 0xa005, 1
	const adobeRGB, uncalibrated = 2, 0xffff
	space := e.find(photoDirectory, colourSpace)
	return space == adobeRGB || space == uncalibrated && e.find(photoDirectory, interoperability, index) == be.Uint32([]byte("R03\x00"))
}

// orientation is what sets a stored picture upright: a turn, and then perhaps an exchange of left and right.
type orientation struct {
	turn     raster.Turn
	mirrored bool
}

var orientations = map[uint32]orientation{
	2: {raster.Upright, true},
	3: {raster.UpsideDown, false},
	4: {raster.UpsideDown, true},
	5: {raster.Clockwise, true},
	6: {raster.Clockwise, false},
	7: {raster.CounterClockwise, true},
	8: {raster.CounterClockwise, false},
}

func (e exif) orientation() orientation {
	const tag = 0x0112
	return orientations[e.find(tag)]
}

// size returns what becomes of a stored size.
func (o orientation) size(w, h int) (int, int) {
	if o.turn == raster.Clockwise || o.turn == raster.CounterClockwise {
		return h, w
	}
	return w, h
}

// righting passes on each frame upright.
func (o orientation) righting(frame func(*raster.Canvas) error) func(*raster.Canvas) error {
	if o == (orientation{}) {
		return frame
	}
	return func(c *raster.Canvas) error {
		c, err := c.Extract(c.Bounds(), o.turn, image.Pt(o.size(c.W, c.H)), image.Point{})
		if err == nil && o.mirrored {
			c, err = mirrored(c)
		}
		if err != nil {
			return err
		}
		return frame(c)
	}
}

// mirrored uses up a four-byte canvas.
func mirrored(c *raster.Canvas) (*raster.Canvas, error) {
	out := raster.NewCanvas(c.W, c.H)
	for at, tile := range c.Tiles(c.Bounds()) {
		mirror(tile)
		if err := out.Paint(image.Pt(c.W-at.X-tile.W, at.Y), new(raster.CanvasOf(tile)), raster.Replace); err != nil {
			return nil, err
		}
	}
	return out, nil
}
