package webp

import (
	"bytes"
	"context"
	"errors"
	"image"
	"runtime"
	"sort"
	"strings"
	"sync/atomic"
	"testing"

	peer "golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

func dwebp(t *testing.T, file []byte) *raster.Image {
	t.Helper()
	return testart.FromPNG(t, testart.Run(t, file, "dwebp", "IN", "-o", "OUT"))
}

func cwebp(t *testing.T, m *raster.Image, flags ...string) []byte {
	t.Helper()
	return testart.Run(t, testart.ToPNG(t, m), "cwebp", append(flags, "IN", "-o", "OUT")...)
}

func lossy(ctx context.Context, m *raster.Image, o palette.Options) ([]byte, raster.RowSource, error) {
	return Lossy(ctx, m, o, func() (*raster.Image, error) { return palette.QuantiseForWebP(ctx, m, o) })
}

func mustLossy(t *testing.T, m *raster.Image, o palette.Options) ([]byte, *raster.Image) {
	t.Helper()
	file, shown, err := lossy(t.Context(), m, o)
	if err != nil {
		t.Fatal(err)
	}
	return file, raster.Collect(shown, m.W, m.H)
}

func firstChunk(file []byte) string { return string(file[12:16]) }

func TestLosslessIsExactAndNearCwebp(t *testing.T) {
	for i, m := range []*raster.Image{testart.Painting(200, 150), testart.Cutout(200, 150), testart.Discs(300, 200), testart.Noise(64, 64)} {
		file, err := Lossless(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		got, err := peer.Decode(bytes.NewReader(file))
		if err != nil || !bytes.Equal(got.(*image.NRGBA).Pix, m.Pix) {
			t.Errorf("picture %d differs in x/image (%v)", i, err)
		}
		if !bytes.Equal(dwebp(t, file).Pix, m.Pix) {
			t.Errorf("picture %d differs in dwebp", i)
		}
		limit := len(cwebp(t, m, "-lossless", "-exact")) * 105 / 100
		if len(file) > limit {
			t.Errorf("picture %d takes %d bytes, over %d", i, len(file), limit)
		}
	}
}

func TestLossyChoosesByTheArtAndReportsWhatDecodersShow(t *testing.T) {
	premultiplied := testart.Cutout(128, 96)
	premultiplied.Premultiply()
	flat := testart.Discs(128, 96)
	flat.Premultiply()
	for i := 3; i < len(flat.Pix); i += 4 {
		flat.Pix[i] = 255
	}
	pixelArt := testart.Draw(64, 64, func(x, y int) [4]int { return [4]int{x * y % 3 * 120, (x ^ y) % 4 * 80, 40, 255} })
	for _, c := range []struct {
		name  string
		m     *raster.Image
		o     palette.Options
		chunk string
		least float64 // dB
	}{
		{"painted", testart.Painting(131, 97), palette.Options{}, "VP8 ", 39},
		{"painted cut-out", testart.Cutout(131, 97), palette.Options{}, "VP8X", 38},
		{"bled", testart.Cutout(131, 97), palette.Options{Bleed: true}, "VP8X", 38},
		{"flat", flat, palette.Options{}, "VP8L", 39},
		{"pixel art", pixelArt, palette.Options{}, "VP8L", 1000},
		{"data", testart.Painting(131, 97), palette.Options{Data: true}, "VP8L", 35},
		{"premultiplied", premultiplied, palette.Options{Premultiplied: true}, "VP8L", 30},
		{"one pixel", testart.Noise(1, 1), palette.Options{}, "VP8L", 1000},
		{"too wide for VP8", testart.Painting(16384, 2), palette.Options{}, "VP8L", 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, shown := mustLossy(t, c.m, c.o)
			fidelity := testart.PSNR(c.m, shown)
			if firstChunk(file) != c.chunk || fidelity < c.least {
				t.Errorf("got %q at %.1f dB, want %q at %.0f", firstChunk(file), fidelity, c.chunk, c.least)
			}
			for i := 3; i < len(shown.Pix); i += 4 {
				alpha := c.m.Pix[i]
				if shown.Pix[i] != alpha && (alpha == 0 || alpha == 255 || c.chunk != "VP8L") {
					t.Fatalf("alpha %d became %d", alpha, shown.Pix[i])
				}
			}
			if !bytes.Equal(dwebp(t, file).Pix, shown.Pix) {
				t.Error("dwebp shows other pixels")
			}
		})
	}
}

func TestPaintedArtIsNearCwebp(t *testing.T) {
	for _, m := range []*raster.Image{testart.Painting(160, 128), testart.Cutout(160, 128)} {
		theirs := cwebp(t, m, "-q", "80")
		fidelity := testart.PSNR(m, dwebp(t, theirs))
		quality := 69 + sort.Search(31, func(i int) bool {
			_, shown := mustLossy(t, m, palette.Options{Quality: 69 + i})
			return testart.PSNR(m, shown) >= fidelity
		})
		file, shown := mustLossy(t, m, palette.Options{Quality: quality})
		if len(file) > len(theirs)*110/100 || testart.PSNR(m, shown) < fidelity {
			t.Errorf("quality %d takes %d bytes at %.2f dB; cwebp %d at %.2f", quality, len(file), testart.PSNR(m, shown), len(theirs), fidelity)
		}
	}
}

var encoders = map[string]func(context.Context, *raster.Image) ([]byte, error){
	"lossless": Lossless,
	"lossy": func(ctx context.Context, m *raster.Image) ([]byte, error) {
		file, _, err := lossy(ctx, m, palette.Options{})
		return file, err
	},
}

func TestCoresDoNotShow(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	m := testart.Cutout(300, 300)
	for name, encode := range encoders {
		runtime.GOMAXPROCS(1)
		one, _ := encode(t.Context(), m)
		runtime.GOMAXPROCS(5)
		five, err := encode(t.Context(), m)
		if err != nil || !bytes.Equal(one, five) {
			t.Errorf("%s differs on one core and five (%v)", name, err)
		}
	}
}

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingAtAnyPointGivesNoFile(t *testing.T) {
	m := testart.Cutout(40, 40)
	for name, encode := range encoders {
		for after := int64(0); ; after += 1 + after/8 {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(after)
			file, err := encode(ctx, m)
			if ctx.left.Load() >= 0 && after > 0 {
				break
			}
			if file != nil || !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, cancelled after %d checks, gave %d bytes and %v", name, after, len(file), err)
			}
		}
	}
}

func TestAnOversizePageIsRefused(t *testing.T) {
	for name, encode := range encoders {
		_, err := encode(t.Context(), raster.New(16385, 1))
		if err == nil || !strings.Contains(err.Error(), "max_size") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	m := testart.Cutout(1024, 1024)
	for name, encode := range encoders {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				file, err := encode(b.Context(), m)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(file)), "bytes")
			}
		})
	}
}
