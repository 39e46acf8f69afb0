package raster

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
)

func TestExpandStaysInItsBuffers(t *testing.T) {
	var colors Palette
	for i := range colors {
		colors[i] = uint32(i) * 0x01020305
	}
	noise := make([]byte, 100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		palette := guardpage.New(side, colors)
		for count := range len(noise) {
			// Runs of one index take a path of their own, and these two reach the palette's ends.
			for _, indices := range [][]byte{noise[:count], make([]byte, count), bytes.Repeat([]byte{255}, count)} {
				dst := guardpage.Copy(side, make([]byte, 4*count))
				palette.Expand(dst, guardpage.Copy(side, indices))
				for i, index := range indices {
					if le.Uint32(dst[4*i:]) != colors[index] {
						t.Fatalf("pixel %d of %d is wrong", i, count)
					}
				}
			}
		}
	})
}

func TestTurningStaysInItsBuffers(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		palette := new(Palette)
		for i := range palette {
			palette[i] = uint32(i) * 0x01020305
		}
		for n := range 40 {
			length := 1 + n/2
			src := New(8, length)
			if n%2 == 1 {
				src.Pix, src.Palette = src.Pix[:8*length], palette
			}
			_, _ = rand.NewChaCha8([32]byte{}).Read(src.Pix)
			src.Pix = guardpage.Copy(side, src.Pix)
			for turn, want := range map[Turn]*Image{Clockwise: clockwise(src), CounterClockwise: clockwise(clockwise(clockwise(src)))} {
				dst := &Image{W: length, H: 8, Pix: guardpage.Copy(side, make([]byte, 4*8*length))}
				Draw(dst, 0, 0, src, turn)
				same(t, dst, want)
			}
		}
	})
}

func TestClearStaysInItsBuffer(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		for count := range 70 {
			pix := guardpage.Copy(side, bytes.Repeat([]byte{1, 2, 3, 0}, count))
			done := clearVector(pix)
			if done > len(pix) || bytes.Count(pix, []byte{1}) != count-done/4 {
				t.Fatalf("claimed to clear %d bytes of %v", done, pix)
			}
		}
	})
}

func TestSkipsStayInTheirRow(t *testing.T) {
	const everyBit = 1<<64 - 1
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		for size := range 140 {
			row := guardpage.Copy(side, make([]byte, size))
			if skipForwardVector(row, everyBit, 0) > size || skipBackwardVector(row, everyBit, 0) > size {
				t.Fatalf("skipped more than all %d bytes", size)
			}
			for visible := range row {
				row[visible] = 1
				if skipForwardVector(row, everyBit, 0) > visible || skipBackwardVector(row, everyBit, 0) >= size-visible {
					t.Fatalf("skipped the visible byte %d of %d", visible, size)
				}
				row[visible] = 0
			}
		}
	})
}

func TestUnitsAndMarksStayInTheirBuffers(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		r := rand.New(rand.NewPCG(9, 9))
		for units := 1; units <= 65; units++ {
			pix := guardpage.Copy(side, make([]byte, units*unitBytes))
			for range units / 2 {
				pix[r.IntN(len(pix))] = 1 << r.IntN(8)
			}
			if got, want := differingUnits(pix), differingUnitsPortable(pix); got != want {
				t.Fatalf("of %d units %x differ, not %x", units, want, got)
			}
			m := Image{W: len(pix)/4 - r.IntN(8), H: 1}
			m.Pix = guardpage.Copy(side, pix[:4*m.W])
			marks := guardpage.Copy(side, make([]uint64, (m.W+63)/64))
			m.markVisible(marks, 0)
			for x := range m.W {
				if marks[x/64]>>(x%64)&1 != uint64(min(pix[4*x+3], 1)) {
					t.Fatalf("pixel %d of %d has the wrong mark", x, m.W)
				}
			}
		}
	})
}
