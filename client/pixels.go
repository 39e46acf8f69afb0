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

var errNoDecoder = errors.New(`the page is neither PNG nor JPEG; for WebP, add import _ "golang.org/x/image/webp" ` +
	`to the game, and end a list of GPU encodings with "png"`)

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
	header, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errNoDecoder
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
	if format == "webp" {
		switch lossy := decoded.(type) {
		case *image.YCbCr:
			return fromVideoRange(lossy, nil), nil
		case *image.NYCbCrA:
			return fromVideoRange(&lossy.YCbCr, lossy), nil
		}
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

// fromVideoRange converts a lossy WebP. Its luma runs from 16 to 235, where package image takes
// every YCbCr for JPEG's full range and would wash the colours out. Alpha may be nil.
func fromVideoRange(src *image.YCbCr, alpha *image.NYCbCrA) *image.NRGBA {
	// The factors are those of BT.601, times 2^16.
	channel := func(v int) uint8 { return uint8(min(max((v+1<<15)>>16, 0), 255)) }
	m := image.NewNRGBA(src.Rect)
	for y := range m.Rect.Dy() {
		for x := range m.Rect.Dx() {
			luma := 76309 * (int(src.Y[src.YOffset(x, y)]) - 16)
			cb, cr := chromaAt(src, src.Cb, x, y)-128, chromaAt(src, src.Cr, x, y)-128
			c := color.NRGBA{channel(luma + 104597*cr), channel(luma - 25675*cb - 53279*cr), channel(luma + 132201*cb), 255}
			if alpha != nil {
				c.A = alpha.A[alpha.AOffset(x, y)]
			}
			m.SetNRGBA(x, y, c)
		}
	}
	return m
}

// chromaAt weighs the four nearest samples of a half-size plane, as browsers do.
func chromaAt(src *image.YCbCr, plane []byte, x, y int) int {
	otherX := min(max(x+2*(x%2)-1, 0), src.Rect.Dx()-1)
	otherY := min(max(y+2*(y%2)-1, 0), src.Rect.Dy()-1)
	at := func(x, y int) int { return int(plane[y/2*src.CStride+x/2]) }
	return (9*at(x, y) + 3*at(otherX, y) + 3*at(x, otherY) + at(otherX, otherY) + 8) / 16
}

// paste replaces the part of page that patch's bounds name.
func paste(page, patch *image.NRGBA) {
	r := patch.Rect
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(page.Pix[page.PixOffset(r.Min.X, y):], patch.Pix[patch.PixOffset(r.Min.X, y):][:4*r.Dx()])
	}
}
