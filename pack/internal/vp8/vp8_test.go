package vp8

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"testing"

	peer "golang.org/x/image/vp8"

	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

// checkDecoded encodes m, and requires an independent decoder to arrive at exactly the samples that
// the encoder did.
func checkDecoded(t *testing.T, m *raster.Image, o Options, modeBytes int64) *encoder {
	t.Helper()
	e := newEncoder(t.Context(), m, o, modeBytes)
	data, err := e.frame(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	e.deblock(t.Context(), e.luma)
	e.deblock(t.Context(), e.chroma)
	d := peer.NewDecoder()
	d.Init(bytes.NewReader(data), len(data))
	_, err = d.DecodeFrameHeader()
	if err != nil {
		t.Fatal(err)
	}
	got, err := d.DecodeFrame()
	if err != nil || got.Rect != image.Rect(0, 0, m.W, m.H) {
		t.Fatalf("%dx%d with %+v: %v", m.W, m.H, o, err)
	}
	for y := range m.H {
		for x := range m.W {
			c, at := got.YCbCrAt(x, y), e.chroma.offset(x&^1, y/2)
			if c.Y != e.luma.pix[e.luma.offset(x, y)] || c.Cb != e.chroma.pix[at] || c.Cr != e.chroma.pix[at+1] {
				t.Fatalf("%dx%d with %+v: the decoder differs at %d,%d", m.W, m.H, o, x, y)
			}
		}
	}
	return e
}

func atPrice(price int64) Options { return Options{BitPrice: 256 * price} }

// generated returns a picture of patches that are flat, smooth, noisy or at the extremes of each
// channel, and options for it.
func generated(random *rand.Rand, maxSide int) (*raster.Image, Options) {
	var styles, bases [4]int
	for c := range styles {
		styles[c], bases[c] = random.IntN(7), random.IntN(256)
	}
	styles[1], styles[2] = styles[random.IntN(2)], styles[2*random.IntN(2)]
	pitch, grain := 1+random.IntN(20), 1+random.IntN(12)
	m := testart.Draw(1+random.IntN(maxSide), 1+random.IntN(maxSide), func(x, y int) (colour [4]int) {
		either := random.IntN(2) * 255
		for c, style := range styles {
			colour[c] = [...]int{
				255, bases[c], either, random.IntN(256), (x/pitch + y/grain) % 2 * 255,
				bases[c] + (x-y)*grain/4, bases[c] + x/pitch*3 + random.IntN(grain),
			}[style]
		}
		return colour
	})
	o := atPrice([]int64{0, 2, 24, 24, 300, 4000}[random.IntN(6)])
	o.LeastVisibility = []uint8{0, 0, 32, 255}[random.IntN(4)]
	return m, o
}

func TestADecoderSeesWhatTheEncoderDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	used := map[uint8]bool{}
	for range 2000 {
		m, o := generated(random, 40)
		e := checkDecoded(t, m, o, maxModeBytes)
		for _, c := range e.luma.choices {
			used[c.modes[5]] = true
		}
	}
	if len(used) != blockModes {
		t.Errorf("only these modes were tested: %v", used)
	}
}

func TestLargeFramesHaveSeveralPartitions(t *testing.T) {
	m := raster.New(2064, 1024)
	raster.Draw(m, 1000, 300, testart.Painting(600, 600), 0)
	e := checkDecoded(t, m, atPrice(0), maxModeBytes)
	if e.partitionBits() != 3 {
		t.Errorf("there are %d partitions", 1<<e.partitionBits())
	}
}

func TestStripsJoinUpOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	m := raster.New(2400, 1290)
	raster.Draw(m, 700, 0, testart.Painting(200, 1290), 0)
	raster.Draw(m, 1550, 500, testart.Noise(100, 200), 0)
	runtime.GOMAXPROCS(5)
	e := checkDecoded(t, m, atPrice(24), maxModeBytes)
	five, _ := e.frame(t.Context())
	runtime.GOMAXPROCS(1)
	one, _, err := Encode(t.Context(), m, atPrice(24))
	if err != nil || e.luma.stripCount() != 3 || !bytes.Equal(one, five) {
		t.Errorf("%d strips give %d bytes on one core and %d on five (%v)", e.luma.stripCount(), len(one), len(five), err)
	}
}

// The hash is the same with the plain kernels, and so on every processor.
func TestBytesDependOnNothingButThePicture(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer func(usual kernels) { run = usual }(run)
	for i, cores := range []int{1, 2, 5, 2} {
		runtime.GOMAXPROCS(cores)
		if i == 3 {
			run = plain
		}
		random, hash := rand.New(rand.NewPCG(3, 4)), sha256.New()
		for n := range 150 {
			m, o := generated(random, 50)
			if n < 2 {
				m, o = []*raster.Image{testart.Cutout(551, 290), testart.Noise(200, 150)}[n], atPrice(24)
			}
			data, shown, err := Encode(t.Context(), m, o)
			if err != nil {
				t.Fatal(err)
			}
			hash.Write(data)
			hash.Write(raster.Collect(shown, m.W, m.H).Pix)
		}
		const want = "6c848e49c8799d1e"
		if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != want {
			t.Errorf("run %d, on %d cores, gives %s, not %s", i, cores, got, want)
		}
	}
}

func TestModesKeepToTheirAllowance(t *testing.T) {
	modeBytes := func(allowance int64) int {
		e := checkDecoded(t, testart.Painting(256, 256), atPrice(4), allowance)
		w := newBoolWriter()
		for i := range e.luma.choices {
			w.write(e.addModes(nil, i))
		}
		return len(w.finish())
	}
	free, bound := modeBytes(maxModeBytes), modeBytes(500)
	if free <= 500 || bound > 500 {
		t.Errorf("the modes take %d bytes when free, and %d when allowed 500", free, bound)
	}
}

func TestTooWide(t *testing.T) {
	_, _, err := Encode(t.Context(), raster.New(maxSide+1, 1), atPrice(24))
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
