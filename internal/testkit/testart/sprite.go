// Package testart makes pictures and trees of files for tests, and reads atlases back.
package testart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"sync"
)

// Sprite returns a picture that differs for each seed. Its corners are opaque, so trimming leaves
// it whole, and it has no symmetry that could hide a wrong turn.
func Sprite(w, h int, seed uint64) *image.NRGBA {
	random := rand.New(rand.NewPCG(seed, 1))
	m := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			n := random.Uint32()
			c := color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), uint8(n>>24) | 1}
			if (x == 0 || x == w-1) && (y == 0 || y == h-1) {
				c.A = 255
			}
			m.SetNRGBA(x, y, c)
		}
	}
	return m
}

// Pad returns m with transparent margins.
func Pad(m *image.NRGBA, left, top, right, bottom int) *image.NRGBA {
	w, h := m.Rect.Dx(), m.Rect.Dy()
	padded := image.NewNRGBA(image.Rect(0, 0, left+w+right, top+h+bottom))
	for y := range h {
		copy(padded.Pix[padded.PixOffset(left, top+y):], m.Pix[y*m.Stride:][:4*w])
	}
	return padded
}

// encoderPool saves a megabyte of allocation for each small picture.
type encoderPool struct{ pool sync.Pool }

func (p *encoderPool) Put(b *png.EncoderBuffer) { p.pool.Put(b) }

func (p *encoderPool) Get() *png.EncoderBuffer {
	b, _ := p.pool.Get().(*png.EncoderBuffer)
	return b
}

var encoders encoderPool

// PNG encodes m with the standard library.
func PNG(m image.Image) []byte {
	var b bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &encoders}).Encode(&b, m); err != nil {
		panic(err)
	}
	return b.Bytes()
}

// Decode reads an image with the standard library's decoders, to 8-bit straight alpha.
func Decode(data []byte) (*image.NRGBA, error) {
	m, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if n, ok := m.(*image.NRGBA); ok {
		return n, nil
	}
	n := image.NewNRGBA(m.Bounds())
	for y := range n.Rect.Dy() {
		for x := range n.Rect.Dx() {
			// The models go through premultiplied colour, which would lose bits.
			if c, ok := m.At(x, y).(color.NRGBA64); ok {
				n.SetNRGBA(x, y, color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)})
			} else {
				n.Set(x, y, m.At(x, y))
			}
		}
	}
	return n, nil
}

// Same reports whether two pictures have one size and the same visible pixels.
func Same(a, b *image.NRGBA) bool {
	if a == nil || b == nil || a.Rect.Size() != b.Rect.Size() {
		return false
	}
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			if p, q := a.NRGBAAt(x, y), b.NRGBAAt(x, y); p != q && p.A|q.A != 0 {
				return false
			}
		}
	}
	return true
}
