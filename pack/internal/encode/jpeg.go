package encode

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	// unitSide is the side of the squares in which a JPEG with halved chroma is coded.
	unitSide = 16
	// stripUnits is about how many of those one core takes at a time.
	stripUnits = 1024
)

// JPEG's markers, each of which follows the byte 0xff.
const (
	markerFrame    = 0xc0
	markerRestart  = 0xd0 // and the next seven, in turn
	markerEnd      = 0xd9
	markerScan     = 0xda
	markerInterval = 0xdd
)

// JPEG returns the colour of m, whatever its alpha, as a baseline JPEG of a quality from 1 to 100. A large
// picture is coded in strips, on every core, which changes no pixel.
//
// Shown is the colour that libjpeg would decode, under m's alpha, so that comparing the two
// measures compression and not the loss of transparency.
func JPEG(ctx context.Context, m *raster.Image, quality int) (file []byte, shown *raster.Image, err error) {
	across := (m.W + unitSide - 1) / unitSide
	down := max(1, stripUnits/across)
	rows := down * unitSide
	strips := make([][]byte, (m.H+rows-1)/rows)
	decoded, failures := image.NewYCbCr(m.Bounds(), image.YCbCrSubsampleRatio420), make([]error, len(strips))
	parallel.For(len(strips), func(n int) {
		if failures[n] = parallel.Yield(ctx); failures[n] == nil {
			strips[n], failures[n] = encodeStrip(strip(m, n*rows, rows), quality, decoded, n*rows)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, nil, fmt.Errorf("encoding a %dx%d JPEG: %w", m.W, m.H, err)
	}
	shown = raster.New(m.W, m.H)
	if err := decode.PaintJPEG(shown, decoded); err != nil {
		return nil, nil, err
	}
	parallel.For(len(strips), func(n int) {
		from, to := strip(m, n*rows, rows).Pix, strip(shown, n*rows, rows).Pix
		for i := 3; i < len(from); i += 4 {
			to[i] = from[i]
		}
	})
	return joinStrips(strips, m.H, across*down), shown, nil
}

// encodeStrip returns some rows as a file of their own, and decodes that into a page from the row top on.
func encodeStrip(rows *raster.Image, quality int, page *image.YCbCr, top int) ([]byte, error) {
	// The encoder reads the colour of an image.RGBA and ignores its alpha.
	canvas := &image.RGBA{Pix: rows.Pix, Stride: 4 * rows.W, Rect: rows.Bounds()}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality}); err != nil {
		return nil, err
	}
	decoded, err := jpeg.Decode(bytes.NewReader(out.Bytes()))
	if err != nil {
		return nil, err
	}
	part := decoded.(*image.YCbCr)
	for y := range rows.H {
		copy(page.Y[page.YOffset(0, top+y):][:page.YStride], part.Y[part.YOffset(0, y):])
		copy(page.Cb[page.COffset(0, top+y):][:page.CStride], part.Cb[part.COffset(0, y):])
		copy(page.Cr[page.COffset(0, top+y):][:page.CStride], part.Cr[part.COffset(0, y):])
	}
	return out.Bytes(), nil
}

// joinStrips makes one file of several that have the same tables, and so many units each but for the last.
// A restart marker has a decoder begin afresh, as the encoder did for each.
func joinStrips(strips [][]byte, height, units int) []byte {
	first := strips[0]
	if len(strips) == 1 {
		return first
	}
	segmentEnd := func(at int) int { return at + 2 + int(binary.BigEndian.Uint16(first[at+2:])) }
	scan := 2 // past the start of the image
	for ; first[scan+1] != markerScan; scan = segmentEnd(scan) {
		if first[scan+1] == markerFrame {
			binary.BigEndian.PutUint16(first[scan+5:], uint16(height))
		}
	}
	file := append(bytes.Clone(first[:scan]), 0xff, markerInterval, 0, 4, byte(units>>8), byte(units))
	file = append(file, first[scan:segmentEnd(scan)]...)
	for n, s := range strips {
		file = append(file, s[segmentEnd(scan):]...)
		file[len(file)-1] = markerRestart + byte(n%8) // in place of its end
	}
	file[len(file)-1] = markerEnd
	return file
}
