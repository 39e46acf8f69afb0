package vp8

import (
	"bytes"
	"errors"
	"image"
	"testing"

	peer "golang.org/x/image/vp8"

	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

func byAlpha(price int64) Options {
	o := Options{BitPrice: 256 * price}
	for alpha := range o.Visibility {
		o.Visibility[alpha] = uint8(alpha)
	}
	return o
}

// checkUnfiltered encodes m with the loop filter off, so that an independent decoder must arrive at
// exactly the samples that the encoder predicted from.
func checkUnfiltered(t *testing.T, m *raster.Image, price, modeBytes int64) *encoder {
	t.Helper()
	e := newEncoder(t.Context(), m, byAlpha(price))
	e.filterLevel = 0
	err := e.choose(t.Context(), modeBytes)
	if err != nil {
		t.Fatal(err)
	}
	data, err := e.frame()
	if err != nil {
		t.Fatal(err)
	}
	d := peer.NewDecoder()
	d.Init(bytes.NewReader(data), len(data))
	_, err = d.DecodeFrameHeader()
	if err != nil {
		t.Fatal(err)
	}
	got, err := d.DecodeFrame()
	if err != nil || got.Rect != image.Rect(0, 0, m.W, m.H) {
		t.Fatalf("%dx%d at price %d: %v", m.W, m.H, price, err)
	}
	for y := range m.H {
		for x := range m.W {
			c, at := got.YCbCrAt(x, y), e.chroma[0].offset(x/2, y/2)
			if c.Y != e.luma.shown[e.luma.offset(x, y)] || c.Cb != e.chroma[0].shown[at] || c.Cr != e.chroma[1].shown[at] {
				t.Fatalf("%dx%d at price %d: the decoder differs at %d,%d", m.W, m.H, price, x, y)
			}
		}
	}
	return e
}

func TestADecoderSeesWhatTheEncoderDoes(t *testing.T) {
	checks := testart.Draw(40, 40, func(x, y int) [4]int { return [4]int{(x/5 + y/3) % 2 * 255, x / 16 % 2 * 255, y / 16 % 2 * 255, 255} })
	pictures := []*raster.Image{
		testart.Painting(97, 83), testart.Cutout(64, 64), testart.Noise(48, 33), checks,
		testart.Painting(1, 1), testart.Painting(1, 40), testart.Painting(40, 1), raster.New(20, 20),
	}
	used := map[uint8]bool{}
	for _, m := range pictures {
		for _, price := range []int64{0, 24, 300, 4000} {
			for _, mb := range checkUnfiltered(t, m, price, maxModeBytes).macroblocks {
				used[mb.modes[5]] = true
			}
		}
	}
	if len(used) != blockModes {
		t.Errorf("only these modes were tested: %v", used)
	}
}

func TestLargeFramesHaveSeveralPartitions(t *testing.T) {
	m := raster.New(2064, 2048)
	raster.Draw(m, 1000, 1000, testart.Painting(64, 200), 0)
	checkUnfiltered(t, m, 24, maxModeBytes)
}

func TestModesKeepToTheirAllowance(t *testing.T) {
	modeBytes := func(allowance int64) int {
		e := checkUnfiltered(t, testart.Painting(256, 256), 4, allowance)
		w := newBoolWriter()
		e.eachMacroblock(func(mb *macroblock, _ int, above, left *border) { mb.putModes(w, above, left) })
		return len(w.finish())
	}
	free, bound := modeBytes(maxModeBytes), modeBytes(500)
	if free <= 500 || bound > 500 {
		t.Errorf("the modes take %d bytes when free, and %d when allowed 500", free, bound)
	}
}

func TestTooWide(t *testing.T) {
	_, err := Encode(t.Context(), raster.New(maxSide+1, 1), byAlpha(24))
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
