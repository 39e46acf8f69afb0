package encode

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func TestJPEGQuality(t *testing.T) {
	m := paint(64, 64, painters["smoke"])
	low, _, _ := JPEG(t.Context(), m, 20)
	high, _, _ := JPEG(t.Context(), m, 95)
	if len(low) == 0 || len(low) >= len(high) {
		t.Errorf("quality 20 takes %d bytes and 95 takes %d", len(low), len(high))
	}
}

func TestStripsOfAJPEGChangeNoPixel(t *testing.T) {
	// colours decodes a file under the alpha of a picture.
	colours := func(file []byte, under *raster.Image) (pixels []byte) {
		_, err := new(decode.Decoder).Read("page.jpg", file, decode.Options{}, func(m *raster.Image) error {
			pixels = bytes.Clone(m.Pix)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		for i := 3; i < len(pixels); i += 4 {
			pixels[i] = under.Pix[i]
		}
		return pixels
	}
	// The last has more strips than there are restart markers.
	for _, size := range []image.Point{{1, 1}, {17, 8193}, {1001, 513}, {8201, 147}} {
		m := paint(size.X, size.Y, painters["smoke"])
		file, shown, err := JPEG(t.Context(), m, 80)
		if err != nil {
			t.Fatal(err)
		}
		var whole bytes.Buffer
		_ = jpeg.Encode(&whole, &image.RGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: m.Bounds()}, &jpeg.Options{Quality: 80})
		want := colours(whole.Bytes(), m)
		if !bytes.Equal(colours(file, m), want) || !bytes.Equal(shown.Pix, want) || len(file) > whole.Len()+64 {
			t.Errorf("%v: %d bytes are not the picture that %d in one piece are", size, len(file), whole.Len())
		}
	}
}
