package raster

import (
	"math/rand/v2"
	"testing"
)

func clockwise(m *Image) *Image {
	return paint(m.H, m.W, func(x, y int) pixel { return at(m, y, m.H-1-x) })
}

func TestDrawTurnsTheRightWay(t *testing.T) {
	src := paint(2, 1, func(x, _ int) pixel { return pixel{byte(x + 1)} })
	for turn, top := range map[Turn]byte{Clockwise: 1, CounterClockwise: 2} {
		dst := New(1, 2)
		Draw(dst, 0, 0, src, turn)
		if dst.Pix[0] != top || dst.Pix[4] != 3-top {
			t.Errorf("turn %d gives %v", turn, dst.Pix)
		}
	}
}

func TestDraw(t *testing.T) {
	ground := pixel{9, 8, 7, 6}
	eachPicture(func(r *rand.Rand, src *Image) {
		for turn, quarters := range []int{Upright: 0, Clockwise: 1, CounterClockwise: 3} {
			turned := src
			for range quarters {
				turned = clockwise(turned)
			}
			dst := paint(1+r.IntN(170), 1+r.IntN(32), func(_, _ int) pixel { return ground })
			left, top := r.IntN(dst.W+turned.W+12)-turned.W-6, r.IntN(dst.H+turned.H+12)-turned.H-6
			margins := func() Margins { return Margins{int16(r.IntN(3)), int16(r.IntN(3)), int16(r.IntN(3)), int16(r.IntN(3))} }
			around := Surround{Solid: margins()}
			around.Whole = around.Solid.Union(margins())
			Draw(dst, left, top, src, Turn(turn))
			around.Draw(dst, left, top, src, Turn(turn))
			same(t, dst, paint(dst.W, dst.H, func(x, y int) pixel {
				x, y = x-left, y-top
				c := at(turned, min(max(x, 0), turned.W-1), min(max(y, 0), turned.H-1))
				isBeyond := func(m Margins) bool {
					return -x > int(m.Left) || -y > int(m.Top) || x >= turned.W+int(m.Right) || y >= turned.H+int(m.Bottom)
				}
				if isBeyond(around.Whole) {
					return ground
				}
				if isBeyond(around.Solid) {
					c[3] = 0
				}
				return c
			}))
		}
	})
}

func TestDrawTurnsLongIndexedPictures(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	palette := new(Palette)
	for i := range palette {
		palette[i] = r.Uint32()
	}
	for _, length := range []int{turnedRun - 1, turnedRun, turnedRun + 1, turnedRun + 8, 2*turnedRun + 13} {
		src := &Image{W: 21, H: length, Pix: make([]byte, 21*length), Palette: palette}
		for i := range src.Pix {
			src.Pix[i] = byte(r.Uint32())
		}
		for turn, want := range map[Turn]*Image{Clockwise: clockwise(src), CounterClockwise: clockwise(clockwise(clockwise(src)))} {
			dst := New(src.H, src.W)
			Draw(dst, 0, 0, src, turn)
			same(t, dst, want)
		}
	}
}
