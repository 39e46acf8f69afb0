package raster

import (
	"math/rand/v2"
	"testing"
)

// plainFlood sweeps the whole picture once for each ring.
func plainFlood(m *Image) *Image {
	const reached = 1
	now := paint(m.W, m.H, func(x, y int) pixel {
		if c := at(m, x, y); c[3] != 0 {
			return c
		}
		return pixel{}
	})
	for grew := true; grew; {
		grew = false
		now = paint(m.W, m.H, func(x, y int) pixel {
			if c := at(now, x, y); c[3] != 0 {
				return c
			}
			var r, g, b, n int
			for j := max(y-1, 0); j < min(y+2, m.H); j++ {
				for i := max(x-1, 0); i < min(x+2, m.W); i++ {
					if c := at(now, i, j); c[3] != 0 {
						r, g, b, n = r+int(c[0]), g+int(c[1]), b+int(c[2]), n+1
					}
				}
			}
			if n == 0 {
				return pixel{}
			}
			grew = true
			return pixel{byte((r + n/2) / n), byte((g + n/2) / n), byte((b + n/2) / n), reached}
		})
	}
	for i := range m.W * m.H {
		now.Pix[4*i+3] = at(m, i%m.W, i/m.W)[3]
	}
	return now
}

func TestFlood(t *testing.T) {
	eachPicture(func(_ *rand.Rand, m *Image) {
		m = m.Scale(min(m.W, 30), min(m.H, 30), false)
		before := m.Crop(m.Bounds())
		got := m.Flood()
		same(t, got, plainFlood(before))
		same(t, m, before)
		if got.Palette != nil {
			t.Fatal("the result is indexed")
		}
	})
}
