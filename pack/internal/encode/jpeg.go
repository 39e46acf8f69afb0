package encode

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// JPEG returns m, laid over black, as a baseline JPEG of a quality from 1 to 100. Premultiplied
// pixels are over black already.
//
// Shown is the colour that the file decodes to, under m's alpha and in m's convention, so that
// comparing the two measures compression and not the loss of transparency.
func JPEG(m *raster.Image, quality int, premultiplied bool) (file []byte, shown *raster.Image, err error) {
	flat := &raster.Image{W: m.W, H: m.H, Pix: bytes.Clone(m.Pix)}
	if !premultiplied {
		flat.Premultiply()
	}
	// The encoder reads the colour of an image.RGBA and ignores its alpha.
	canvas := &image.RGBA{Pix: flat.Pix, Stride: 4 * m.W, Rect: m.Bounds()}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality}); err != nil {
		return nil, nil, fmt.Errorf("encoding a %dx%d JPEG: %w", m.W, m.H, err)
	}
	decoded, err := jpeg.Decode(bytes.NewReader(out.Bytes()))
	if err != nil {
		return nil, nil, fmt.Errorf("reading a %dx%d JPEG back: %w", m.W, m.H, err)
	}
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	for i := 0; i < len(flat.Pix); i += 4 {
		pixel, alpha := flat.Pix[i:i+4], int(m.Pix[i+3])
		pixel[3] = byte(alpha)
		if !premultiplied && 0 < alpha && alpha < 255 {
			for c := range 3 {
				pixel[c] = byte(min(255, (255*int(pixel[c])+alpha/2)/alpha))
			}
		}
	}
	return out.Bytes(), flat, nil
}
