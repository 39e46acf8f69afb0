package raster

import (
	"image"
	"math/rand/v2"
	"testing"
)

func plainBleed(m *Image) *Image {
	sides := []image.Point{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}
	corners := []image.Point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	return paint(m.W, m.H, func(x, y int) pixel {
		if c := at(m, x, y); c[3] != 0 {
			return c
		}
		var best pixel
		for _, steps := range [][]image.Point{sides, corners} {
			for _, step := range steps {
				if p := step.Add(image.Pt(x, y)); p.In(m.Bounds()) && at(m, p.X, p.Y)[3] > best[3] {
					best = at(m, p.X, p.Y)
				}
			}
			if best[3] != 0 {
				break
			}
		}
		return pixel{best[0], best[1], best[2], 0}
	})
}

func TestBleed(t *testing.T) {
	eachPicture(func(_ *rand.Rand, m *Image) {
		want := plainBleed(m)
		same(t, m.Bleed(new(Sketch)), want)
	})
}

func TestBleedAroundALonePixelAtEveryPlace(t *testing.T) {
	const w, h = 131, 3
	for i := range w * h {
		m := New(w, h)
		copy(m.Pix[4*i:], []byte{9, 8, 7, 1 << (i % 8)})
		want := plainBleed(m)
		same(t, m.Bleed(new(Sketch)), want)
	}
}
