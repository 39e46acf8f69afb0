package palette

import (
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

// bledColumn returns a picture with one visible pixel in each row, and its bleed.
func bledColumn(rows int, colour func(y int) [4]int) *raster.Image {
	return testart.Draw(20, rows, func(x, y int) [4]int {
		c := colour(y)
		switch x {
		case 10:
			return c
		case 9, 11:
			return [4]int{c[0], c[1], c[2], 0}
		}
		return [4]int{}
	})
}

func TestTheLastEntryGoesToTheBleedAndNotToTheBlackAroundIt(t *testing.T) {
	m := bledColumn(255, func(y int) [4]int { return [4]int{255, 255, 255, y + 1} })
	out := mustQuantise(t, m, Options{Bleed: true}).RGBA()
	for y := range m.H {
		for x := 9; x <= 11; x++ {
			if got, want := colourAt(out.Pix, y*m.W+x), colourAt(m.Pix, y*m.W+x); got != want {
				t.Fatalf("%d,%d is %08x, want %08x", x, y, got, want)
			}
		}
	}
}

func TestLikeBledColoursShareAnEntry(t *testing.T) {
	m := bledColumn(150, func(y int) [4]int { return [4]int{100 + y, 0, 0, 255} })
	out := mustQuantise(t, m, Options{Bleed: true}).RGBA()
	bled := map[uint32]bool{}
	for y := range m.H {
		visible, beside := colourAt(out.Pix, y*m.W+10), colourAt(out.Pix, y*m.W+9)
		if off := int(beside&255) - (100 + y); visible != colourAt(m.Pix, y*m.W+10) || max(off, -off) > 20 {
			t.Fatalf("row %d has %08x beside %08x", y, beside, visible)
		}
		bled[beside] = true
	}
	if len(bled) > 12 {
		t.Errorf("%d bled colours", len(bled))
	}
}
