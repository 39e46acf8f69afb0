package raster

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// plainWeight is how much source pixel s of `from` counts in pixel i of `to`.
func plainWeight(s, i, from, to int) int {
	if to <= from {
		return max(0, min((s+1)*to, (i+1)*from)-max(s*to, i*from))
	}
	centre := min(max((2*i+1)*from, to), (2*from-1)*to)
	apart := centre - (2*s+1)*to
	return max(0, 2*to-max(apart, -apart))
}

func TestScale(t *testing.T) {
	eachPicture(func(r *rand.Rand, m *Image) {
		w, h := 1+r.IntN(30), 1+r.IntN(30)
		under := paint(w, h, func(x, y int) pixel { return at(m, (2*x+1)*m.W/(2*w), (2*y+1)*m.H/(2*h)) })
		same(t, m.Scale(w, h, false), under)
		same(t, m.Scale(w, h, true), paint(w, h, func(x, y int) pixel {
			var sum [3]int64
			var alpha, total int64
			for j := range m.H {
				down := plainWeight(j, y, m.H, h)
				for i := 0; down > 0 && i < m.W; i++ {
					c, weight := at(m, i, j), int64(down*plainWeight(i, x, m.W, w))
					for k := range sum {
						sum[k] += int64(c[k]) * int64(c[3]) * weight
					}
					alpha, total = alpha+int64(c[3])*weight, total+weight
				}
			}
			if alpha == 0 {
				return at(under, x, y)
			}
			c := pixel{3: byte((alpha + total/2) / total)}
			for k := 0; c[3] > 0 && k < 3; k++ {
				c[k] = byte((sum[k] + alpha/2) / alpha)
			}
			return c
		}))
	})
}

func TestScaleKeepsFlatColour(t *testing.T) {
	for _, alpha := range []byte{0, 1, 2, 127, 254, 255} {
		flat := func(_, _ int) pixel { return pixel{1, 200, 255, alpha} }
		for _, s := range [][4]int{{8, 1440, 4, 792}, {1, 1, 1, 1}, {1, 1, 7, 3}, {16384, 2, 1, 5}, {3, 5, 16384, 2}} {
			same(t, paint(s[0], s[1], flat).Scale(s[2], s[3], true), paint(s[2], s[3], flat))
		}
	}
}

func TestScaleKnownValues(t *testing.T) {
	for _, c := range []struct {
		name     string
		from, to []byte
	}{
		{"hidden colour does not tint", []byte{255, 0, 0, 255, 0, 255, 0, 0}, []byte{255, 0, 0, 128}},
		{"area", []byte{0, 0, 0, 255, 90, 0, 0, 255, 180, 0, 0, 255}, []byte{30, 0, 0, 255, 150, 0, 0, 255}},
		{"linear", []byte{0, 0, 0, 255, 200, 0, 0, 255}, []byte{0, 0, 0, 255, 50, 0, 0, 255, 150, 0, 0, 255, 200, 0, 0, 255}},
	} {
		m := &Image{W: len(c.from) / 4, H: 1, Pix: c.from}
		if got := m.Scale(len(c.to)/4, 1, true).Pix; !bytes.Equal(got, c.to) {
			t.Errorf("%s: %v, want %v", c.name, got, c.to)
		}
	}
}
