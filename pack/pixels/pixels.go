// Package pixels shows sources and packed frames as package pack sees them, so that they can be compared.
package pixels

import (
	"errors"
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// Tag is a named run of an Aseprite file's frames.
type Tag = decode.Tag

// Each calls use with every frame of a file, which is valid only during the call. layers is as in a sprite
// rule, and color as in an atlas.
func Each(name string, data []byte, layers []string, color string, use func(*image.NRGBA)) (_ decode.Info, err error) {
	defer survive(&err)
	return sprite.Decode(sprite.File{Path: name, Data: data}, decode.Options{Layers: layers, Color: color}, func(m *raster.Canvas) error {
		use(standard(m))
		return nil
	})
}

// UprightSize returns the size that a picture is shown in, given the start of its file and the size in its header.
func UprightSize(name string, start []byte, stored image.Point) image.Point {
	return image.Pt(decode.UprightSize(name, start, stored.X, stored.Y))
}

var errEnough = errors.New("no more frames are wanted")

// First returns the first frame of a file, with its colours as they are stored.
func First(name string, data []byte) (*image.NRGBA, error) { return Shown(name, data, "") }

// Shown is First under a value of the key `color`. Its decoder is never used again, so the frame need not be copied.
func Shown(name string, data []byte, color string) (first *image.NRGBA, err error) {
	defer survive(&err)
	_, err = new(decode.Decoder).Frames(name, data, decode.Options{Color: color}, func(m *raster.Canvas) error {
		first = standard(m)
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return first, nil
	}
	return nil, err
}

// PNG returns a page of any other encoding as a PNG.
func PNG(name string, data []byte) ([]byte, error) {
	m, err := First(name, data)
	if err != nil {
		return nil, err
	}
	return encode.Patch(&raster.Image{W: m.Rect.Dx(), H: m.Rect.Dy(), Pix: m.Pix}), nil
}

// survive turns a decoder's panic into an error, since any picture in a project may be looked at.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("packrat failed while decoding it (%v); this is a bug in packrat, so please report it", cause)
	}
}

// Cut returns a frame upright and untrimmed, with its colours as they are stored. The frame must lie on
// the page, which comes from First.
func Cut(page *image.NRGBA, f *sheetfile.Frame) (*image.NRGBA, error) {
	canvas := raster.CanvasOf(&raster.Image{W: page.Rect.Dx(), H: page.Rect.Dy(), Pix: page.Pix})
	m, err := cutout.Frame(&canvas, &sheetfile.Page{Frames: []sheetfile.Frame{*f}}, 0)
	if err != nil {
		return nil, err
	}
	return standard(m), nil
}

func standard(c *raster.Canvas) *image.NRGBA {
	m := c.Picture().RGBA()
	return &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: m.Bounds()}
}
