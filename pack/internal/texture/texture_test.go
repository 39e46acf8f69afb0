package texture

import (
	"crypto/sha256"
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/ktx"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
	"github.com/packrat-build/packrat/pack/internal/texel/texeltest"
)

// patchwork has more kinds of block than a worker remembers, and repeats them from near and far.
func patchwork(w, h int, seed uint64) *raster.Image {
	random, kinds := rand.New(rand.NewPCG(seed, 1)), texeltest.Invented(3*memoBlocks)
	m, kind := raster.New(w, h), 0
	for i := range blocksAlong(w) * blocksAlong(h) {
		kind = []int{kind, random.IntN(20), random.IntN(len(kinds))}[random.IntN(3)]
		writeBlock(m, &kinds[kind], place{i % blocksAlong(w), i / blocksAlong(w)})
	}
	return m
}

func writeBlock(m *raster.Image, block *texel.Block, at place) {
	left, top := side*at.column, side*at.row
	for y := range min(side, m.H-top) {
		copy(m.Pix[4*((top+y)*m.W+left):], block[4*side*y:][:4*min(side, m.W-left)])
	}
}

func encode(t *testing.T, c Codec, m *raster.Image, o Options, earlier Earlier) Result {
	t.Helper()
	result, err := Encode(t.Context(), c, Page{Pixels: m}, o, earlier)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	const want = "ff2c70da74ac99aa"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	page := patchwork(598, 250, 1)
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		hash := sha256.New()
		for _, c := range []Codec{BC7, ASTC} {
			hash.Write(encode(t, c, page, Options{Mipmaps: true}, Earlier{}).File)
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != want {
			t.Errorf("on %d cores the digest is %s, want %s; change it only along with an encoder", cores, got, want)
		}
	}
}

func TestEachBlockHasItsOwnCode(t *testing.T) {
	for _, c := range []Codec{BC7, ASTC} {
		encoder := c.workers.New().(*worker).encoder
		for _, size := range [][2]int{{1, 1}, {1, 9000}, {9000, 3}, {263, 258}} {
			page := patchwork(size[0], size[1], 2)
			// The earlier page has another size, and the same pixels where the two overlap.
			older := page.Crop(page.Bounds().Intersect(raster.New(130, 5000).Bounds()))
			for _, o := range []Options{{}, {Options: texel.Options{Data: true}, Measure: fidelity.Options{AsIs: true}}} {
				result := encode(t, c, page, o, Earlier{Page{Pixels: older}, encode(t, c, older, o, Earlier{}).File})
				file, err := ktx.Read(result.File)
				if err != nil {
					t.Fatal(err)
				}
				shown := raster.New(page.W, page.H)
				for i, block := range texeltest.Cut(&image.NRGBA{Pix: page.Pix, Stride: 4 * page.W, Rect: page.Bounds()}) {
					want, decoded := []texel.Code{encoder.Flat([4]byte(block[:]))}, []texel.Block{block}
					if !block.Flat() {
						encoder.Encode([]*texel.Block{&block}, o.Options, want, decoded)
					}
					if got := texel.Code(file.Levels[0][codeBytes*i:]); got != want[0] {
						t.Fatalf("%v: block %d is %x, and alone it is %x", size, i, got, want[0])
					}
					writeBlock(shown, &decoded[0], place{i % blocksAlong(page.W), i / blocksAlong(page.W)})
				}
				if want := fidelity.Measure(page, shown, o.Measure); result.Loss != want {
					t.Errorf("%v: the loss is %v, and that of its blocks %v", size, result.Loss, want)
				}
			}
		}
	}
}
