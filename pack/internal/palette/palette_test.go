package palette

import (
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"image"
	"runtime"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

func mustQuantise(t *testing.T, m *raster.Image, o Options) *raster.Image {
	t.Helper()
	out, err := Quantise(t.Context(), m, o)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func deflatedSize(indexed *raster.Image) int {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.DefaultCompression)
	_, _ = w.Write(indexed.Pix)
	_ = w.Close()
	return out.Len()
}

func TestFewColoursAreExactAtAnyQuality(t *testing.T) {
	m := testart.Draw(64, 16, func(x, y int) [4]int { return [4]int{x, 7, y % 4, y % 4 * 85} })
	for _, o := range []Options{{}, {Quality: 1}, {Dither: true}} {
		if !bytes.Equal(mustQuantise(t, m, o).RGBA().Pix, m.Pix) {
			t.Errorf("%+v changed a picture of 256 colours", o)
		}
	}
	m.Pix[1]++
	if Exact(m) != nil {
		t.Error("257 colours were called exact")
	}
}

func TestHiddenAndOpaquePixelsKeepTheirAlpha(t *testing.T) {
	pictures := []*raster.Image{testart.Noise(90, 70), testart.Cutout(130, 70), testart.Noise(1, 900), testart.Noise(900, 1)}
	for _, m := range pictures {
		for _, o := range []Options{{}, {Quality: 1}, {Quality: 100}, {Dither: true}, {Data: true}, {Bleed: true, Dither: true}} {
			indexed := mustQuantise(t, m, o)
			out := indexed.RGBA()
			for i := 3; i < len(m.Pix); i += 4 {
				if (m.Pix[i] == 0 || m.Pix[i] == 255) && out.Pix[i] != m.Pix[i] {
					t.Fatalf("%+v: alpha %d became %d", o, m.Pix[i], out.Pix[i])
				}
			}
			used := indexed.Palette[:int(slices.Max(indexed.Pix))+1]
			if !slices.IsSortedFunc(used, func(a, b uint32) int { return int(a>>24) - int(b>>24) }) {
				t.Errorf("%+v: the palette is not in order of alpha", o)
			}
		}
	}
}

func TestQualityTradesBytesForFidelity(t *testing.T) {
	m := testart.Cutout(192, 128)
	lastSize, lastFidelity := 0, 0.0
	for _, quality := range []int{1, 30, 60, defaultQuality, 100} {
		out := mustQuantise(t, m, Options{Quality: quality})
		size, fidelity := deflatedSize(out), testart.PSNR(m, out.RGBA())
		if size <= lastSize || fidelity <= lastFidelity {
			t.Errorf("quality %d: %d bytes at %.2f dB, after %d at %.2f", quality, size, fidelity, lastSize, lastFidelity)
		}
		lastSize, lastFidelity = size, fidelity
	}
}

func TestSomeQualityBeatsPngquantOnBothCounts(t *testing.T) {
	for _, m := range []*raster.Image{testart.Cutout(160, 128), testart.Painting(160, 128)} {
		peer := testart.FromPNG(t, testart.Run(t, testart.ToPNG(t, m), "pngquant", "--nofs", "-o", "OUT", "IN"))
		size, fidelity := deflatedSize(Exact(peer)), testart.PSNR(m, peer)
		beats := func(quality int) bool {
			out := mustQuantise(t, m, Options{Quality: quality})
			t.Logf("quality %d: %d bytes at %.2f dB", quality, deflatedSize(out), testart.PSNR(m, out.RGBA()))
			return deflatedSize(out) <= size && testart.PSNR(m, out.RGBA()) >= fidelity
		}
		if !slices.ContainsFunc([]int{90, 98}, beats) {
			t.Errorf("pngquant has %d bytes at %.2f dB", size, fidelity)
		}
	}
}

func TestColourUnderAlphaZero(t *testing.T) {
	m := testart.Cutout(128, 128)
	meanError := func(o Options, against *raster.Image) int {
		out := mustQuantise(t, m, o).RGBA()
		sum, n := 0, 0
		for i := range m.Pix {
			if m.Pix[i|3] == 0 && i%4 < 3 {
				d := int(out.Pix[i]) - int(against.Pix[i])
				sum, n = sum+max(d, -d), n+1
			}
		}
		return (sum + n - 1) / n
	}
	plain, bled, data := meanError(Options{}, raster.New(128, 128)), meanError(Options{Bleed: true}, m), meanError(Options{Data: true}, m)
	if plain != 0 || bled > 20 || data > 8 {
		t.Errorf("it is %d from black by default, and %d and %d from the source with Bleed and Data", plain, bled, data)
	}
}

func TestPremultipliedColourStaysWithinAlpha(t *testing.T) {
	m := testart.Noise(64, 64)
	m.Premultiply()
	for _, c := range mustQuantise(t, m, Options{Premultiplied: true}).Palette {
		if max(c&255, c>>8&255, c>>16&255) > c>>24 {
			t.Fatalf("the entry %08x is brighter than its alpha", c)
		}
	}
}

func TestDitherStaysInsideEachSprite(t *testing.T) {
	m := testart.Painting(96, 64)
	left, right := image.Rect(0, 0, 48, 64), image.Rect(48, 0, 96, 64)
	s := newSpace(Options{})
	book := choose(t.Context(), m, s, Options{Quality: 20}.BitPrice())
	rightHalf := func(sprites ...image.Rectangle) []byte {
		out := &raster.Image{W: m.W, H: m.H, Pix: make([]byte, m.W*m.H), Palette: new(raster.Palette)}
		book.paint(t.Context(), out.Pix, m, 0, &deflateCosts)
		book.dither(t.Context(), out.Pix, m, sprites, 0)
		return out.Crop(right).Pix
	}
	apart, together := rightHalf(left, right), rightHalf()
	raster.Draw(m, 0, 0, testart.Noise(48, 64), 0)
	for i := 3; i < len(m.Pix); i += 4 {
		m.Pix[i] = 255
	}
	if !bytes.Equal(apart, rightHalf(left, right)) {
		t.Error("a sprite changed with its neighbour")
	}
	if bytes.Equal(together, rightHalf()) {
		t.Error("no error crosses the middle even within one sprite")
	}
}

func TestDitherKeepsLocalMeans(t *testing.T) {
	m := testart.Draw(256, 128, func(x, y int) [4]int { return [4]int{x, 60 + y, 200 - x/2, 255} })
	blurredFidelity := func(o Options) float64 {
		return testart.PSNR(m.Scale(64, 32, true), mustQuantise(t, m, o).RGBA().Scale(64, 32, true))
	}
	plain, dithered := blurredFidelity(Options{Quality: 100}), blurredFidelity(Options{Quality: 100, Dither: true})
	if dithered < plain+3 {
		t.Errorf("from afar, dither gives %.1f dB and none %.1f", dithered, plain)
	}
}

func TestCoresDoNotShow(t *testing.T) {
	m := testart.Cutout(1100, 1000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := mustQuantise(t, m, Options{}).RGBA()
	runtime.GOMAXPROCS(5)
	if !bytes.Equal(one.Pix, mustQuantise(t, m, Options{}).RGBA().Pix) {
		t.Error("one core and five give different pictures")
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, o := range []Options{{}, {Dither: true}} {
		_, err := Quantise(ctx, testart.Cutout(128, 128), o)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestARareKindOfAlphaSurvivesInBusyArt(t *testing.T) {
	for _, alpha := range []byte{0, 255} {
		m := testart.Noise(500, 300)
		for i := 3; i < len(m.Pix); i += 4 {
			m.Pix[i] = min(max(m.Pix[i], 1), 254)
		}
		for _, place := range []int{77, 20_001, 140_000} {
			was := m.Pix[4*place+3]
			m.Pix[4*place+3] = alpha
			if got := mustQuantise(t, m, Options{}).RGBA().Pix[4*place+3]; got != alpha {
				t.Errorf("pixel %d: alpha %d became %d", place, alpha, got)
			}
			m.Pix[4*place+3] = was
		}
	}
}

func TestErrorIsTheSumOverPixels(t *testing.T) {
	m := testart.Cutout(77, 31)
	for _, o := range everySpace {
		indexed, s := mustQuantise(t, m, o), newSpace(o)
		var want int64
		for i, index := range indexed.Pix {
			want += int64(s.point(colourAt(m.Pix, i)).distance(s.point(indexed.Palette[index])))
		}
		if a, b := o.Error(m, indexed), o.Error(m, indexed.RGBA()); a != want || b != want || want == 0 {
			t.Errorf("%+v: got %d and %d, want %d", o, a, b, want)
		}
	}
}

func TestSharingChangesNoResult(t *testing.T) {
	m, shared := testart.Cutout(200, 150), new(Shared)
	first, _ := shared.QuantiseForWebP(t.Context(), m, Options{})
	second, _ := shared.Quantise(t.Context(), m, Options{})
	alone := mustQuantise(t, m, Options{})
	if !bytes.Equal(second.RGBA().Pix, alone.RGBA().Pix) || bytes.Equal(first.Pix, second.Pix) {
		t.Error("a shared palette gives other pixels, or is not fitted to each compressor")
	}
}

func TestASampleIsExactOnlyIfTheWholeWouldBe(t *testing.T) {
	sample := testart.Draw(200, 8, func(x, y int) [4]int { return [4]int{x / 4, y % 2, x % 2, 255} })
	for whole, exact := range map[*raster.Image]bool{sample: true, testart.Noise(40, 40): false} {
		out, err := QuantiseSample(t.Context(), sample, whole, Options{})
		if err != nil || bytes.Equal(out.RGBA().Pix, sample.Pix) != exact {
			t.Errorf("exact is not %v (%v)", exact, err)
		}
	}
}
