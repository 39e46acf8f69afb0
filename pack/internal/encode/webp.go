package encode

import (
	"bytes"
	"fmt"
	"image"

	"github.com/HugoSmits86/nativewebp"
	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	maxWebPSide = 1 << 14
	// maxLibraryPixels bounds memory: nativewebp takes some 60 bytes a pixel.
	maxLibraryPixels = 4096 * 4096
)

// WebP returns m as a lossless WebP. Colour under alpha 0 is kept.
func WebP(m *raster.Image) ([]byte, error) {
	if m.W < 1 || m.H < 1 || m.W > maxWebPSide || m.H > maxWebPSide {
		return nil, fmt.Errorf("a WebP has 1 to %d pixels a side, not %dx%d; lower max_size", maxWebPSide, m.W, m.H)
	}
	if m.W*m.H <= maxLibraryPixels {
		if file := libraryWebP(m); file != nil {
			return file, nil
		}
	}
	return plainWebP(m), nil
}

// libraryWebP returns nil unless nativewebp makes a file that reads back as m. Its prefix codes can
// pass the format's limits, and it panics on some histograms, such as the flat one of noise.
func libraryWebP(m *raster.Image) (file []byte) {
	defer func() {
		if recover() != nil {
			file = nil
		}
	}()
	var out bytes.Buffer
	if nativewebp.Encode(&out, &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: image.Rect(0, 0, m.W, m.H)}, nil) != nil {
		return nil
	}
	decoded, err := webp.Decode(bytes.NewReader(out.Bytes()))
	if back, ok := decoded.(*image.NRGBA); err == nil && ok && bytes.Equal(back.Pix, m.Pix) {
		return out.Bytes()
	}
	return nil
}
