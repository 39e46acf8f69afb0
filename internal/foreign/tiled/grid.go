package tiled

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/spec"
)

// Grid is how a tileset cuts its picture, and how far each tile is to be padded.
type Grid struct {
	TileWidth, TileHeight int
	Margin, Spacing       int
	Extrude               int
}

// tiles counts those that fit across a length as Tiled does, which needs no margin at the far edge.
func (g Grid) tiles(length, tile int) int {
	return max(0, (length-g.Margin+g.Spacing)/(tile+g.Spacing))
}

// padded returns the size of a picture once its tiles are padded and nothing else lies between them.
func (g Grid) padded(width, height int) (image.Point, error) {
	size := image.Pt(g.tiles(width, g.TileWidth)*(g.TileWidth+2*g.Extrude), g.tiles(height, g.TileHeight)*(g.TileHeight+2*g.Extrude))
	switch {
	case size.X == 0 || size.Y == 0:
		return size, fmt.Errorf("it is %dx%d, which holds no whole tile of %dx%d; correct the tileset", width, height, g.TileWidth, g.TileHeight)
	case max(size.X, size.Y, width, height) > spec.MaxSide:
		return size, fmt.Errorf("with its tiles padded it would be %dx%d, past the limit of %d for a side; lower `extrude`, or split it", size.X, size.Y, spec.MaxSide)
	}
	return size, nil
}

func notPNG(err error) error {
	return fmt.Errorf("it cannot be read as a PNG (%w), and only those are extruded; save it as one, or move its tileset to a group that copies", err)
}

// paddedSize is padded for a PNG file, of which it reads only the header.
func (g Grid) paddedSize(data []byte) (image.Point, error) {
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return image.Point{}, notPNG(err)
	}
	return g.padded(header.Width, header.Height)
}

// extrude returns a PNG in which each tile's edge pixels are repeated around it.
func (g Grid) extrude(data []byte) ([]byte, error) {
	size, err := g.paddedSize(data)
	if err != nil {
		return nil, err
	}
	decoded, err := checkPixels(data)
	if err != nil {
		return nil, err
	}
	var file []byte
	if full := alloc.Spend(decoded+4*int64(size.X*size.Y), func() { file, err = g.pad(data, size) }); full != nil {
		return nil, full
	}
	return file, err
}

// pad decodes a PNG, and encodes it with its tiles padded, which gives it the given size.
func (g Grid) pad(data []byte, size image.Point) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, notPNG(err)
	}
	from := func(at, tile int) int {
		cell := tile + 2*g.Extrude
		return g.Margin + at/cell*(tile+g.Spacing) + min(max(at%cell-g.Extrude, 0), tile-1)
	}
	result := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			result.SetNRGBA(x, y, straight(source.At(from(x, g.TileWidth), from(y, g.TileHeight))))
		}
	}
	var file bytes.Buffer
	err = png.Encode(&file, result)
	return file.Bytes(), err
}

// straight keeps the colour of a 16-bit pixel that is nearly transparent, which multiplying would lose.
func straight(c color.Color) color.NRGBA {
	if wide, ok := c.(color.NRGBA64); ok {
		return color.NRGBA{R: uint8(wide.R >> 8), G: uint8(wide.G >> 8), B: uint8(wide.B >> 8), A: uint8(wide.A >> 8)}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}
