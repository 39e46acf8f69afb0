package encode

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"

	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// JPEG returns the colour of m, whatever its alpha, as a baseline JPEG of a quality from 1 to 100.
//
// Shown is the colour that libjpeg would decode, under m's alpha, so that comparing the two
// measures compression and not the loss of transparency.
func JPEG(m *raster.Image, quality int) (file []byte, shown *raster.Image, err error) {
	// The encoder reads the colour of an image.RGBA and ignores its alpha.
	canvas := &image.RGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: m.Bounds()}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality}); err != nil {
		return nil, nil, fmt.Errorf("encoding a %dx%d JPEG: %w", m.W, m.H, err)
	}
	_, err = new(decode.Decoder).Read("page.jpg", out.Bytes(), decode.Options{}, func(decoded *raster.Image) error {
		shown = decoded.Crop(decoded.Bounds())
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("reading a %dx%d JPEG back: %w", m.W, m.H, err)
	}
	for i := 3; i < len(m.Pix); i += 4 {
		shown.Pix[i] = m.Pix[i]
	}
	return out.Bytes(), shown, nil
}
