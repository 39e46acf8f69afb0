package encode

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

// patchwork returns a picture of noise, runs, slopes and copies, each up to longest pixels long.
func patchwork(random *rand.Rand, w, h, colours, longest int) *raster.Image {
	m := &raster.Image{W: w, H: h, Pix: make([]byte, w*h), Palette: new(raster.Palette)}
	for i := range colours {
		m.Palette[i] = uint32(i)<<24 | random.Uint32()>>8
	}
	for i := 0; i < len(m.Pix); {
		sort, distance := random.IntN(4), []int{1, w, 1 + random.IntN(40), 1 + random.IntN(40000)}[random.IntN(4)]
		for end := min(i+1+random.IntN(longest), len(m.Pix)); i < end; i++ {
			switch {
			case sort == 0 || distance > i:
				m.Pix[i] = byte(random.IntN(colours))
			case sort == 1:
				m.Pix[i] = byte((int(m.Pix[i-distance]) + 1) % colours)
			default:
				m.Pix[i] = m.Pix[i-distance]
			}
		}
	}
	return m
}

// mustIndex returns m as a file that the standard library reads back exactly.
func mustIndex(t *testing.T, m *raster.Image, best bool) []byte {
	t.Helper()
	file, err := Indexed(t.Context(), m, IndexedOptions{Best: best, Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatalf("%dx%d: %v", m.W, m.H, err)
	}
	got := decoded.(*image.Paletted)
	var colours raster.Palette
	for i, c := range got.Palette {
		n := color.NRGBAModel.Convert(c).(color.NRGBA)
		colours[i] = binary.LittleEndian.Uint32([]byte{n.R, n.G, n.B, n.A})
	}
	if !slices.EqualFunc(got.Pix, m.Pix, func(a, b byte) bool { return colours[a] == m.Palette[b] }) {
		t.Fatalf("%dx%d does not decode to its colours", m.W, m.H)
	}
	return file
}

func TestIndexedPicturesDecodeExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		colours := []int{1, 2, 3, 4, 5, 16, 17, 255, 256}[i%9]
		mustIndex(t, patchwork(random, 1+random.IntN(50), 1+random.IntN(20), colours, 1<<random.IntN(10)), i%8 == 0)
	}
	for _, size := range []image.Point{{1, 9000}, {40000, 3}, {32767, 3}, {900, 700}} {
		for _, longest := range []int{6, 2000} {
			mustIndex(t, patchwork(random, size.X, size.Y, 200, longest), size.Y == 3)
		}
	}
}

func TestIndexedFiltersOnlyWhereThatPays(t *testing.T) {
	// Each row is the one above plus one, which nothing but a filter can tell.
	slope := patchwork(rand.New(rand.NewPCG(3, 4)), 400, 200, 256, 1)
	for i := slope.W; i < len(slope.Pix); i++ {
		slope.Pix[i] = slope.Pix[i-slope.W] + 1
	}
	// A filter would turn three indexes into seven differences.
	speckled := patchwork(rand.New(rand.NewPCG(3, 4)), 400, 200, 256, 1)
	for i, index := range speckled.Pix {
		speckled.Pix[i] = []byte{0, 10, 100}[index%3]
	}
	for _, plan := range []indexedPlan{quickIndexed, exactIndexed, bestIndexed} {
		chosen := func(m *raster.Image) byte {
			return plan.chooseFilter(t.Context(), indexRows{m.Pix, deflate.Shape{Stride: 1 + m.W, Step: 1}}, 0, m.H)
		}
		if a, b := chosen(slope), chosen(speckled); a != filterUp || b != filterNone {
			t.Errorf("the slope gets filter %d, and the speckles %d", a, b)
		}
	}
	if n := len(mustIndex(t, slope, false)); n > 3000 {
		t.Errorf("the slope takes %d bytes", n)
	}
}

func TestEachPartOfAnExactPictureGetsItsOwnFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	// Each row wanders on its own, so only the pixel to the left tells anything: under two bits are left.
	smooth := patchwork(random, 600, 450, 256, 1)
	for i := 1; i < len(smooth.Pix); i++ {
		smooth.Pix[i] = smooth.Pix[i-1] + byte(random.IntN(3)) - 1
	}
	speckled := &raster.Image{W: smooth.W, H: smooth.H, Palette: smooth.Palette}
	for range smooth.Pix {
		speckled.Pix = append(speckled.Pix, []byte{0, 10, 100}[random.IntN(3)])
	}
	both := &raster.Image{W: smooth.W, H: 2 * smooth.H, Pix: slices.Concat(smooth.Pix, speckled.Pix), Palette: smooth.Palette}
	if bits := 8 * len(mustIndex(t, both, false)); bits > 2*len(both.Pix) {
		t.Errorf("%d bits for %d pixels", bits, len(both.Pix))
	}
}

func TestTheBackgroundCostsTheSameAnywhereInThePalette(t *testing.T) {
	size := func(background byte) int {
		m := patchwork(rand.New(rand.NewPCG(7, 8)), 40, 900, 20, 1)
		for i := range m.Pix[m.W:] {
			m.Pix[m.W+i] = background
		}
		return len(mustIndex(t, m, false))
	}
	if first, other := size(0), size(9); other > first+8 {
		t.Errorf("%d bytes as the first entry, and %d as another", first, other)
	}
}

func TestIndexedIsNoLargerThanPngquantsForFewColours(t *testing.T) {
	for _, m := range []*raster.Image{testart.Discs(500, 400), testart.Discs(16, 16)} {
		for i := range m.Pix {
			m.Pix[i] = m.Pix[i] / 128 * 255 * (m.Pix[i|3] / 128)
		}
		peer := testart.Run(t, testart.ToPNG(t, m), "pngquant", "--nofs", "-o", "OUT", "IN")
		if n := len(mustIndex(t, palette.Exact(m), false)); n > len(peer) {
			t.Errorf("%dx%d takes %d bytes, and pngquant has %d", m.W, m.H, n, len(peer))
		}
	}
}

func TestPalettePNGsAreTheSameEverywhere(t *testing.T) {
	const want = "51d5f35499ca65a7"
	large, small := testart.Cutout(900, 620), testart.Noise(61, 47)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		sum := sha256.New()
		for _, c := range []struct {
			m *raster.Image
			o palette.Options
		}{{large, palette.Options{}}, {large, palette.Options{Dither: true}}, {small, palette.Options{Quality: 20, Bleed: true}}, {small, palette.Options{Data: true}}} {
			indexed, err := palette.Quantise(t.Context(), c.m, c.o)
			if err != nil {
				t.Fatal(err)
			}
			sum.Write(mustIndex(t, indexed, c.m == small))
		}
		if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != want {
			t.Errorf("%d cores give %s, want %s", cores, got, want)
		}
	}
}
