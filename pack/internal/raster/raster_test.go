package raster

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
)

type pixel = [4]byte

func at(m *Image, x, y int) pixel {
	i := y*m.W + x
	if m.Palette == nil {
		return pixel(m.Pix[4*i:])
	}
	c := m.Palette[m.Pix[i]]
	return pixel{byte(c), byte(c >> 8), byte(c >> 16), byte(c >> 24)}
}

func paint(w, h int, colour func(x, y int) pixel) *Image {
	m := New(w, h)
	for i := range w * h {
		c := colour(i%w, i/w)
		copy(m.Pix[4*i:], c[:])
	}
	return m
}

func same(t *testing.T, got, want *Image) {
	t.Helper()
	if got.W != want.W || got.H != want.H {
		t.Fatalf("size %dx%d, want %dx%d", got.W, got.H, want.W, want.H)
	}
	for i := range want.W * want.H {
		if x, y := i%want.W, i/want.W; at(got, x, y) != at(want, x, y) {
			t.Fatalf("pixel %d,%d of %dx%d is %v, want %v", x, y, want.W, want.H, at(got, x, y), at(want, x, y))
		}
	}
}

// eachPicture calls f with indexed and four-byte pictures: a flat ground, mostly hidden, with
// anything from no specks to nothing but specks on it.
func eachPicture(f func(r *rand.Rand, m *Image)) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		m := &Image{W: 1 + r.IntN(150), H: 1 + r.IntN(24), Palette: new(Palette)}
		if r.IntN(4) == 0 {
			m.W, m.H = m.H, m.W
		}
		for i := range m.Palette {
			m.Palette[i] = r.Uint32()>>8 | []uint32{0, 0, 0, 1, 2, 255, 255, r.Uint32()}[r.IntN(8)]<<24
		}
		m.Pix = bytes.Repeat([]byte{byte(r.Uint32())}, m.W*m.H)
		for range []int{0, 1, 3, 20, 2 * len(m.Pix)}[r.IntN(5)] {
			m.Pix[r.IntN(len(m.Pix))] = byte(r.Uint32())
		}
		if r.IntN(2) == 0 {
			m = paint(m.W, m.H, func(x, y int) pixel { return at(m, x, y) })
		}
		f(r, m)
	}
}

func someRect(r *rand.Rand, m *Image) image.Rectangle {
	if r.IntN(2) == 0 {
		return m.Bounds()
	}
	return image.Rect(r.IntN(m.W+4)-2, r.IntN(m.H+4)-2, r.IntN(m.W+4)-2, r.IntN(m.H+4)-2)
}

func TestVisible(t *testing.T) {
	eachPicture(func(r *rand.Rand, m *Image) {
		for _, threshold := range []uint8{0, 1, 128, 255} {
			within := someRect(r, m)
			var want image.Rectangle
			for i := range m.W * m.H {
				if x, y := i%m.W, i/m.W; image.Pt(x, y).In(within) && at(m, x, y)[3] > threshold {
					want = want.Union(image.Rect(x, y, x+1, y+1))
				}
			}
			if got := m.Visible(within, threshold); got != want {
				t.Fatalf("within %v above %d: %v, want %v", within, threshold, got, want)
			}
		}
	})
}

func TestCrop(t *testing.T) {
	eachPicture(func(r *rand.Rand, m *Image) {
		rect := someRect(r, m)
		got := m.Crop(rect)
		rect = rect.Intersect(m.Bounds())
		want := paint(rect.Dx(), rect.Dy(), func(x, y int) pixel { return at(m, rect.Min.X+x, rect.Min.Y+y) })
		clear(m.Pix)
		if m.Palette != nil {
			clear(m.Palette[:])
		}
		same(t, got, want)
		if (got.Palette == nil) != (m.Palette == nil) {
			t.Fatal("the copy is of another kind")
		}
	})
}

func TestRGBA(t *testing.T) {
	eachPicture(func(_ *rand.Rand, m *Image) {
		got := m.RGBA()
		same(t, got, m)
		if got.Palette != nil || (got == m) != (m.Palette == nil) {
			t.Fatal("want a four-byte picture, copied only if it was indexed")
		}
	})
}

func TestOpaque(t *testing.T) {
	eachPicture(func(_ *rand.Rand, m *Image) {
		want := true
		for i := range m.W * m.H {
			want = want && at(m, i%m.W, i/m.W)[3] == 255
		}
		if m.Opaque() != want {
			t.Fatalf("want %v", want)
		}
	})
}

func TestClearHidden(t *testing.T) {
	eachPicture(func(_ *rand.Rand, m *Image) {
		want := paint(m.W, m.H, func(x, y int) pixel {
			if c := at(m, x, y); c[3] != 0 {
				return c
			}
			return pixel{}
		})
		m.ClearHidden()
		same(t, m, want)
	})
}

func TestPremultiply(t *testing.T) {
	check := func(_ *rand.Rand, m *Image) {
		want := paint(m.W, m.H, func(x, y int) pixel {
			c := at(m, x, y)
			for i := range 3 {
				c[i] = byte((int(c[i])*int(c[3]) + 127) / 255)
			}
			return c
		})
		m.Premultiply()
		same(t, m, want)
	}
	check(nil, paint(256, 256, func(x, y int) pixel { return pixel{byte(x), ^byte(x), byte(x * 7), byte(y)} }))
	eachPicture(check)
}

func TestDigest(t *testing.T) {
	eachPicture(func(r *rand.Rand, m *Image) {
		want := m.Digest()
		twin := paint(m.W, m.H, func(x, y int) pixel { return at(m, x, y) })
		if twin.Digest() != want {
			t.Fatal("equal pictures differ")
		}
		if m.W != m.H && (&Image{W: m.H, H: m.W, Pix: twin.Pix}).Digest() == want {
			t.Fatal("the size does not count")
		}
		twin.Pix[r.IntN(len(twin.Pix))] ^= 1
		if twin.Digest() == want {
			t.Fatal("a changed bit does not count")
		}
	})
}

func TestDigestOfLargeIndexedPicture(t *testing.T) {
	m := disc(301)
	if m.Digest() != m.RGBA().Digest() {
		t.Fatal("it differs from its expansion")
	}
}

// disc returns an indexed picture that fades from the middle to nothing.
func disc(side int) *Image {
	m := &Image{W: side, H: side, Pix: make([]byte, side*side), Palette: new(Palette)}
	for i := range m.Palette {
		m.Palette[i] = uint32(i) * 0x01000101
	}
	for i := range m.Pix {
		x, y := i%side-side/2, i/side-side/2
		m.Pix[i] = byte(max(0, 255-(x*x+y*y)*1500/(side*side)))
	}
	return m
}

func BenchmarkLoops(b *testing.B) {
	band := New(2048, 32)
	draw := func(turn Turn) func(*Image) {
		return func(m *Image) {
			for y := 0; y < m.H; y += band.H {
				Draw(band, 0, -y, m, turn)
			}
		}
	}
	for _, loop := range []struct {
		name string
		run  func(*Image)
	}{
		{"Visible", func(m *Image) { m.Visible(m.Bounds(), 0) }},
		{"Digest", func(m *Image) { m.Digest() }},
		{"Bleed", func(m *Image) { m.Bleed(new(Sketch)) }},
		{"Halve", func(m *Image) { m.Scale(m.W/2, m.H/2, true) }},
		{"Draw", draw(Upright)},
		{"DrawTurned", draw(Clockwise)},
	} {
		for i, m := range []*Image{disc(512), disc(512).RGBA()} {
			b.Run(loop.name+[]string{"/indexed", "/rgba"}[i], func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					loop.run(m)
				}
			})
		}
	}
}
