package texture

import (
	"bytes"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

func TestTheEmptyPageStaysOutOfAMapsMips(t *testing.T) {
	flat, frame := []byte{128, 128, 255, 40}, image.Rect(4, 4, 9, 7)
	page := raster.New(32, 16)
	raster.Draw(page, 4, 4, &raster.Image{W: 5, H: 3, Pix: bytes.Repeat(flat, 15)}, raster.Upright)
	o := Options{Options: texel.Options{Data: true}, Mipmaps: true}
	for m, level := largestMip(Page{page, []image.Rectangle{frame}}, o), 0; level <= 5; m, level = m.halve(o.Options), level+1 {
		last := frame.Max.Sub(image.Pt(1, 1)).Div(1 << level)
		if got := m.Pix[4*(last.Y*m.W+last.X):][:4]; !bytes.Equal(got, flat) {
			t.Errorf("level %d has %v at the frame's corner", level, got)
		}
	}
}

func TestEvenSidesHalveAsOthersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, o := range []texel.Options{{}, {Premultiplied: true}, {Data: true}} {
		m := mip{Image: raster.New(128, 96)}
		for i := range m.Pix {
			m.Pix[i] = []byte{0, 255, byte(random.Uint32())}[random.IntN(3)]
		}
		for i := 0; o.Data && i < m.W*m.H; i++ {
			m.covered = append(m.covered, []int32{0, fullyCovered, random.Int32N(fullyCovered)}[random.IntN(3)])
		}
		got, want := m.halve(o), m.halveAny(o)
		if !bytes.Equal(got.Pix, want.Pix) || !slices.Equal(got.covered, want.covered) {
			t.Errorf("with %+v, the quick way gives another level", o)
		}
	}
}

func TestHalve(t *testing.T) {
	edge := []byte{200, 100, 40, 255, 0, 0, 0, 0}
	for name, c := range map[string]struct {
		row, want []byte
		options   texel.Options
	}{
		"straight colour is not darkened":   {edge, []byte{200, 100, 40, 128}, texel.Options{}},
		"premultiplied colour is averaged":  {edge, []byte{100, 50, 20, 128}, texel.Options{Premultiplied: true}},
		"data is averaged":                  {edge, []byte{100, 50, 20, 128}, texel.Options{Data: true}},
		"hidden colour stays, and is clear": {[]byte{10, 20, 30, 0, 30, 40, 50, 0}, []byte{20, 30, 40, 0}, texel.Options{}},
		"an odd side shares its middle pixel": {
			[]byte{0, 0, 0, 255, 0, 0, 0, 255, 250, 0, 0, 255, 0, 0, 0, 255, 0, 100, 0, 255},
			[]byte{50, 0, 0, 255, 50, 40, 0, 255}, texel.Options{},
		},
	} {
		n := len(c.row) / 4
		for _, m := range []*raster.Image{{W: n, H: 1, Pix: c.row}, {W: 1, H: n, Pix: c.row}} {
			if got := (mip{Image: m}).halve(c.options).Pix; !bytes.Equal(got, c.want) {
				t.Errorf("%s, %dx%d: got %v, want %v", name, m.W, m.H, got, c.want)
			}
		}
	}
}
