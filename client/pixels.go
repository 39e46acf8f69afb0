package client

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // a page format
	_ "image/png"  // a page format, and that of every patch

	"github.com/packrat-build/packrat/internal/spec"
)

// decodePage returns a picture that has the size its manifest gives.
func decodePage(data []byte, size image.Point) (*image.NRGBA, error) {
	m, err := decode(data)
	if err == nil && m.Rect.Size() != size {
		return nil, fmt.Errorf("the page is %dx%d and its manifest says %dx%d; run packrat build again", m.Rect.Dx(), m.Rect.Dy(), size.X, size.Y)
	}
	return m, err
}

// decode returns the channels exactly as the file stores them.
func decode(data []byte) (*image.NRGBA, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New(`the page is neither PNG nor JPEG; for WebP, add import _ "golang.org/x/image/webp" to the game`)
	case err != nil:
		return nil, err
	case max(header.Width, header.Height) > spec.MaxSide:
		return nil, fmt.Errorf("the page is %dx%d, past the limit of %d a side", header.Width, header.Height, spec.MaxSide)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if m, ok := decoded.(*image.NRGBA); ok {
		return m, nil
	}
	m := image.NewNRGBA(decoded.Bounds())
	if o, ok := decoded.(interface{ Opaque() bool }); ok && o.Opaque() {
		draw.Draw((*image.RGBA)(m), m.Rect, decoded, m.Rect.Min, draw.Src)
		return m, nil
	}
	// Package draw would premultiply on the way, and round faint colours.
	for y := range m.Rect.Dy() {
		for x := range m.Rect.Dx() {
			m.SetNRGBA(x, y, color.NRGBAModel.Convert(decoded.At(x, y)).(color.NRGBA))
		}
	}
	return m, nil
}

// paste replaces the part of page that patch's bounds name.
func paste(page, patch *image.NRGBA) {
	r := patch.Rect
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(page.Pix[page.PixOffset(r.Min.X, y):], patch.Pix[patch.PixOffset(r.Min.X, y):][:4*r.Dx()])
	}
}
