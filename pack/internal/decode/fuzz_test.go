package decode

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// fuzz checks that whatever is accepted is self-consistent, and the same from a used decoder.
func fuzz(f *testing.F, ext string, prepare func([]byte) []byte) {
	for _, name := range samples(f) {
		if filepath.Ext(name) == ext {
			f.Add(load(f, name))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if prepare != nil {
			data = prepare(slices.Clone(data))
		}
		if claimsMuch(data) {
			t.Skip("allowed, but too slow to fuzz")
		}
		sums := func(d *Decoder) (sums []uint32) {
			info, err := d.Frames("a"+ext, data, Options{Color: spec.ColorSRGB}, func(c *raster.Canvas) error {
				if c.W < 1 || c.H < 1 {
					t.Fatalf("a canvas of %dx%d", c.W, c.H)
				}
				_, _ = NinePatch(c, c.Bounds())
				sums = append(sums, checksum(t, c))
				return nil
			})
			if err == nil && len(sums) != max(1, len(info.Durations)) {
				t.Fatalf("%d frames and %d durations", len(sums), len(info.Durations))
			}
			if declared := Survey("a"+ext, data).Frames; err == nil && declared != len(sums) {
				t.Fatalf("%d frames, but the survey found %d", len(sums), declared)
			}
			return sums
		}
		if !slices.Equal(sums(&used), sums(new(Decoder))) {
			t.Fatal("the pixels depend on what was decoded before")
		}
	})
}

// checksum covers the place and pixels of each tile, which must lie on the canvas.
func checksum(t *testing.T, c *raster.Canvas) uint32 {
	sum := crc32.NewIEEE()
	for at, tile := range c.Tiles(c.Bounds()) {
		m := tile.RGBA()
		if len(m.Pix) != 4*m.W*m.H || !m.Bounds().Add(at).In(c.Bounds()) {
			t.Fatalf("%d bytes for %dx%d at %v, on %dx%d", len(m.Pix), m.W, m.H, at, c.W, c.H)
		}
		fmt.Fprint(sum, at)
		sum.Write(m.Pix)
	}
	return sum.Sum32()
}

// claimsMuch reports whether data is a WebP of a large size, which a few bytes can fill with pixels.
func claimsMuch(data []byte) bool {
	if recognise("", data) != formatWebP {
		return false
	}
	config, _ := webp.DecodeConfig(bytes.NewReader(data))
	return config.Width*config.Height > 1<<20 && formatWebP.CheckSize(config.Width, config.Height, 1) == nil
}

func FuzzAPNG(f *testing.F) {
	f.Add(pngFile(ihdr(2, 1), actl(2, 0), fctl(0, 0, 2, 1, 9, undoPatch, 1), idat(pngRow(red, blue)), fctl(1, 1, 1, 0, 0, clearPatch, 1), fdat(2, pngRow(green))))
	// Mended checksums let changes reach the code behind them.
	fuzz(f, ".apng", func(data []byte) []byte {
		for c, rest := nextChunk(data[min(len(data), len(pngSignature)):]); c != nil; c, rest = nextChunk(rest) {
			be.PutUint32(c[len(c)-4:], crc32.ChecksumIEEE(c[4:len(c)-4]))
		}
		return data
	})
}

func FuzzGIF(f *testing.F) {
	f.Add(gifFile(16384, 16384, gifDot(9000, 16383)))
	f.Add(gifFile(2, 2, gifDot(0, 0), []byte("\x21\xf9\x04\x0d\x05\x00\x00\x00"), gifDot(1, 1), gifDot(3, 0)))
	fuzz(f, ".gif", nil)
}

func FuzzJPEG(f *testing.F) {
	f.Add(jpegOriented(f, le, 6))
	fuzz(f, ".jpg", nil)
}

func FuzzBMP(f *testing.F) {
	for _, c := range bmpVariants() {
		f.Add(c.data)
	}
	fuzz(f, ".bmp", nil)
}

func FuzzTGA(f *testing.F) {
	for _, c := range tgaVariants() {
		f.Add(c.data)
	}
	fuzz(f, ".tga", nil)
}

func FuzzWebP(f *testing.F) {
	f.Add(webpFile(4, 2, 1, webpDot(0, 0, 1), webpDot(2, 0, 2)))
	fuzz(f, ".webp", nil)
}

func FuzzPSD(f *testing.F) {
	for _, c := range psdVariants() {
		f.Add(c.bytes())
	}
	fuzz(f, ".psd", nil)
}

func FuzzArchive(f *testing.F) {
	f.Add(archive(f, kritaType, mergedImage, pngFile(ihdr(2, 1), idat(pngRow(red, blue)))))
	fuzz(f, ".kra", nil)
}

func FuzzQOI(f *testing.F) { fuzz(f, ".qoi", nil) }
