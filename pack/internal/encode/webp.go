package encode

import (
	"bytes"
	"fmt"
	"image"

	"github.com/HugoSmits86/nativewebp"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// WebP returns m as a lossless WebP. Colour under alpha 0 is kept.
func WebP(m *raster.Image) ([]byte, error) {
	var file bytes.Buffer
	img := &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: image.Rect(0, 0, m.W, m.H)}
	if err := nativewebp.Encode(&file, img, nil); err != nil {
		return nil, fmt.Errorf("encoding a %dx%d WebP: %w", m.W, m.H, err)
	}
	return file.Bytes(), nil
}
