package encode

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// JPEG returns m, laid over black, as a baseline JPEG of a quality from 1 to 100.
func JPEG(m *raster.Image, quality int) ([]byte, error) {
	flat := image.NewRGBA(image.Rect(0, 0, m.W, m.H))
	for i := 0; i < len(flat.Pix); i += 4 {
		src, dst := m.Pix[i:i+4], flat.Pix[i:i+4]
		for c := range 3 {
			dst[c] = byte((uint32(src[c])*uint32(src[3]) + 127) / 255)
		}
		dst[3] = 255
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, flat, &jpeg.Options{Quality: quality}); err != nil {
		return nil, fmt.Errorf("encoding a %dx%d JPEG: %w", m.W, m.H, err)
	}
	return file.Bytes(), nil
}
