package pngread

import (
	"bytes"
	"image/png"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// overArt times one pass over each folder of the reference art.
func overArt(b *testing.B, each func(data []byte) error) {
	for _, folder := range []string{"particles", "tiles", "toon", "ui"} {
		b.Run(folder, func(b *testing.B) {
			files := sharedFiles(b, "art", folder)
			b.ReportAllocs()
			for b.Loop() {
				for _, f := range files {
					if err := each(f.data); err != nil {
						b.Fatal(f.name, err)
					}
				}
			}
		})
	}
}

func BenchmarkDecode(b *testing.B) {
	var d Decoder
	overArt(b, func(data []byte) error {
		_, err := d.Decode(data)
		return err
	})
}

func BenchmarkStandardLibrary(b *testing.B) {
	overArt(b, func(data []byte) error {
		_, err := png.Decode(bytes.NewReader(data))
		return err
	})
}

// BenchmarkFileToPage is all that happens to a sprite's pixels before its page is compressed.
func BenchmarkFileToPage(b *testing.B) {
	var d Decoder
	band := raster.New(2048, 32)
	overArt(b, func(data []byte) error {
		m, err := d.Decode(data)
		if err != nil {
			return err
		}
		m = m.Crop(m.Visible(m.Bounds(), 0))
		m.ClearHidden()
		m.Digest()
		for y := 0; y < m.H; y += band.H {
			raster.Draw(band, 0, -y, m, raster.Upright)
		}
		return nil
	})
}
