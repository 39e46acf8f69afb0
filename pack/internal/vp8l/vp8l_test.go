package vp8l

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	peer "golang.org/x/image/vp8l"
	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

func readsBackAs(data []byte, m *raster.Image) bool {
	got, err := peer.Decode(bytes.NewReader(data))
	return err == nil && got.Bounds() == m.Bounds() && bytes.Equal(got.(*image.NRGBA).Pix, m.RGBA().Pix)
}

func withColours(w, h, n int) *raster.Image {
	return palette.Exact(testart.Draw(w, h, func(x, y int) [4]int {
		i := (x*x/7 + x*y/5 + y) % n
		return [4]int{i, i * 37 % 256, 9, i * 101 % 256}
	}))
}

func everyRecipe(m *raster.Image, colours []uint32) []recipe {
	left := recipe{indexed: colours != nil, unbundled: true, prediction: onePredictor, predictor: predictLeft}
	all := sample{pixels: m.W * m.H}.completed(slices.Concat(recipes(colours), variants, []recipe{left, {keepGreen: true}}))
	for _, cacheBits := range []int{0, 1, maxCacheBits} {
		all = append(all, recipe{care: care{deep: true, smooth: true}, groupBits: 3, cacheBits: cacheBits})
	}
	return all
}

type encoder func(context.Context, *raster.Image) ([]byte, error)

var encoders = []encoder{Encode, EncodeThoroughly}

func TestEveryRecipeReadsBack(t *testing.T) {
	pictures := []*raster.Image{
		testart.Painting(131, 140), testart.Cutout(70, 45), testart.Discs(200, 90), testart.Noise(65, 33),
		testart.Noise(1, 1), testart.Noise(1, 50), testart.Noise(50, 1), testart.Noise(2, 9), raster.New(300, 300),
	}
	for _, n := range []int{1, 2, 3, 4, 5, 16, 17, 256} {
		pictures = append(pictures, withColours(61, 37, n), withColours(3, 20, n))
	}
	for i, m := range pictures {
		colours := usedColours(m)
		for _, r := range everyRecipe(m, colours) {
			w := header(m)
			data, err := r.encode(t.Context(), w, m, colours)
			if err != nil || !readsBackAs(data, m) {
				t.Errorf("picture %d with %+v does not read back (%v)", i, r, err)
			}
		}
	}
}

// Patches of a few colours, repeated at any offset, reach the short distance codes at every width.
func TestRandomPatchworkReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := raster.New(rapid.IntRange(1, 40).Draw(t, "w"), rapid.IntRange(1, 30).Draw(t, "h"))
		noise := testart.Noise(m.W, m.H).Pix
		for at := 0; at < len(m.Pix); {
			distance := 4 * rapid.IntRange(0, min(at/4, 9*m.W)).Draw(t, "distance")
			for end := min(at+4*rapid.IntRange(1, 30).Draw(t, "length"), len(m.Pix)); at < end; at++ {
				m.Pix[at] = noise[at]
				m.Pix[at] = m.Pix[at-distance]
			}
		}
		data, err := EncodeThoroughly(t.Context(), m)
		if err != nil || !readsBackAs(data, m) {
			t.Fatalf("it does not read back (%v)", err)
		}
	})
}

func TestCopiesStayInsideTheWindow(t *testing.T) {
	patch := testart.Noise(500, 1).Pix
	sizes := []int{}
	for _, distance := range []int{maxDistance, maxDistance + 1} {
		m := raster.New(1024, 1025)
		copy(m.Pix, patch)
		copy(m.Pix[4*distance:], patch)
		w := header(m)
		data, err := recipe{groupBits: 4, cacheBits: maxCacheBits}.encode(t.Context(), w, m, nil)
		if err != nil || !readsBackAs(data, m) {
			t.Fatalf("a repeat %d pixels back does not read back (%v)", distance, err)
		}
		sizes = append(sizes, len(data))
	}
	if sizes[0]+300 > sizes[1] {
		t.Errorf("the furthest copy was not used: %v bytes", sizes)
	}
}

// sketch returns a small picture of flat, smooth, noisy and repeated patches.
func sketch(random *rand.Rand) *raster.Image {
	m := raster.New(1+random.IntN(2<<random.IntN(6)), 1+random.IntN(1<<random.IntN(6)))
	mask := random.Uint32() | random.Uint32()
	if random.IntN(2) == 0 {
		mask &= random.Uint32() & random.Uint32() // Few bits leave few colours.
	}
	fixed := uint32(random.IntN(2)) * 255 << 24
	for at := 0; at < m.W*m.H; {
		kind, colour, distance := random.IntN(4), random.Uint32(), random.IntN(at+1)
		for end := min(at+1+random.IntN(60), m.W*m.H); at < end; at++ {
			switch kind {
			case 1:
				colour += 0x01020301
			case 2:
				colour = random.Uint32()
			case 3:
				colour = le.Uint32(m.Pix[4*(at-distance):])
			}
			le.PutUint32(m.Pix[4*at:], colour&mask|fixed)
		}
	}
	return cmp.Or(palette.Exact(m), m)
}

func TestThousandsOfSmallPicturesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	for i := range 2000 {
		m := sketch(random)
		if i%3 == 0 {
			m = m.RGBA()
		}
		data, err := encoders[i%2](t.Context(), m)
		if err != nil || !readsBackAs(data, m) {
			t.Fatalf("picture %d, of %dx%d, does not read back (%v)", i, m.W, m.H, err)
		}
	}
}

// patchwork has many pieces, many kinds of tile, and repeats that cross pieces. It is made with
// integers, so it is the same on every processor.
func patchwork(w, h int) *raster.Image {
	random := rand.New(rand.NewPCG(3, 4))
	m := testart.Draw(w, h, func(x, y int) [4]int {
		kind := (x/48 + y/40*5) % 12
		if kind == 0 {
			return [4]int{}
		}
		grain := random.IntN(1 << (kind / 2))
		return [4]int{x%200 + grain, y%180 + grain*(kind%3), (x + y) % 90 * (kind % 2), 255 - kind%4/3*(x%64+grain)}
	})
	copy(m.Pix[len(m.Pix)/16*12+28:], m.Pix[:len(m.Pix)/8])
	return m
}

func TestLargePicturesAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	page := patchwork(701, 500)
	pictures := []*raster.Image{page, patchwork(1, MaxSide), patchwork(MaxSide, 9), withColours(600, 300, 200), withColours(900, 500, 3)}
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		all, err := EncodeAlpha(t.Context(), page)
		if err != nil {
			t.Fatal(err)
		}
		for i, m := range pictures {
			for _, encode := range encoders {
				data, err := encode(t.Context(), m)
				if err != nil || cores == 1 && !readsBackAs(data, m) {
					t.Fatalf("picture %d does not read back (%v)", i, err)
				}
				all = append(all, data...)
			}
		}
		const want = 0x60d189b7
		if got := crc32.ChecksumIEEE(all); got != want {
			t.Errorf("on %d cores the checksum is %#x, want %#x", cores, got, want)
		}
	}
}

func TestLibwebpReadsALargePicture(t *testing.T) {
	m := patchwork(1100, 600)
	data, err := EncodeThoroughly(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	// dwebp takes a stream without its container.
	if got := testart.FromPNG(t, testart.Run(t, data, "dwebp", "IN", "-o", "OUT")); !bytes.Equal(got.Pix, m.Pix) {
		t.Error("dwebp shows other pixels")
	}
}

func TestCancellingAtAnyPointGivesNoStream(t *testing.T) {
	for _, encode := range encoders {
		cancelEverywhere(t, encode)
	}
}

func cancelEverywhere(t *testing.T, encode encoder) {
	m := patchwork(300, 230)
	for after := int64(1); ; after += 1 + after/3 {
		ctx, cancel := context.WithCancel(t.Context())
		var yields atomic.Int64
		data, err := encode(parallel.WithPause(ctx, func() {
			if yields.Add(1) == after {
				cancel()
			}
		}), m)
		cancel()
		if yields.Load() < after {
			return
		}
		if data != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at yield %d, it gave %d bytes and %v", after, len(data), err)
		}
	}
}

func TestTheCacheOutlastsFlatPieces(t *testing.T) {
	s := newStream(1024, 128, 2)
	const colour = 0x12345678
	le.PutUint32(s.pix, colour)
	s.cacheBits = 4
	s.cut(4)
	s.primeCaches()
	if last := s.pieces[len(s.pieces)-1]; last.start == 0 || last.cache[cacheSlot(colour, s.cacheBits)] != colour {
		t.Errorf("at pixel %d the cache holds %x", last.start, last.cache)
	}
}

// Subtracting green would spread the noise of one channel over three.
func TestGreenIsKeptWhereRedAndBlueAreFlat(t *testing.T) {
	m := testart.Noise(128, 128)
	for at := 0; at < len(m.Pix); at += 4 {
		m.Pix[at], m.Pix[at+2] = 255, 255
	}
	data, err := EncodeThoroughly(t.Context(), m)
	if most := 2 * m.W * m.H * 102 / 100; err != nil || len(data) > most {
		t.Errorf("green and alpha take %d bytes (%v), want at most %d", len(data), err, most)
	}
}

func TestAlphaIsInGreen(t *testing.T) {
	m := testart.Discs(100, 70)
	data, err := EncodeAlpha(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	w := header(m)
	want := testart.Draw(m.W, m.H, func(x, y int) [4]int { return [4]int{0, int(m.Pix[4*(y*m.W+x)+3]), 0, 255} })
	if !readsBackAs(slices.Concat(w.Bytes, data), want) {
		t.Error("it does not read back")
	}
}
